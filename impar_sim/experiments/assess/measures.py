"""What `assess` measures, in words. docs/assess.md has the same list."""

from typing import NamedTuple


class Measure(NamedTuple):
    """A change under `matters` is passed over. `phrase` tells its figure, which is in 100 if it `is_rate`."""

    name: str
    meaning: str
    phrase: str
    matters: float
    is_rate: bool = True

    def figure(self, value: float) -> str:
        shown = 100 * value if self.is_rate else value
        return f"{shown:z.{0 if abs(shown) >= 9.95 else 1}f}".removesuffix(".0")


MEASURES = {
    "seat_advantage": Measure(
        "seat advantage",
        "how many more games in 100 the best seat wins than the worst",
        "the best seat wins {} more games in 100 than the worst",
        0.01,
    ),
    "skill": Measure(
        "reward for skill",
        "how many games in 100 a strong player wins beyond its fair share, among random players",
        "skill is worth {} wins in 100",
        0.02,
    ),
    "luck": Measure(
        "luck",
        "how often a random player beats a strong one's score, where 100% is as often as by coin toss",
        "luck stands at {} in 100",
        0.05,
    ),
    "choices": Measure(
        "real choices",
        "how many times a game a player has more than one way to play a tile",
        "a player has {} real choices",
        2.0,
        is_rate=False,
    ),
    "key_choices": Measure(
        "choices that matter",
        "how many times a game a player's best move beats their worst by 4 wins in 100",
        "a player has {} choices that matter",
        0.7,
        is_rate=False,
    ),
    "lead_changes": Measure(
        "changes of lead",
        "how many times a game the sole lead passes to another player",
        "the lead changes {} times",
        0.5,
        is_rate=False,
    ),
    "comebacks": Measure(
        "comebacks",
        "how often the winner was not in the lead half-way through the game",
        "{} games in 100 are comebacks",
        0.04,
    ),
    "left_behind": Measure(
        "players left behind",
        "how often a player enters the last round with under 2 chances in 100 of winning",
        "{} players in 100 enter the last round with next to no chance",
        0.03,
    ),
    "kingmaking": Measure(
        "kingmaking",
        "in how many games such a player has a choice that moves half a win or more from one rival to another",
        "a player with no chance picks the winner in {} games in 100",
        0.03,
    ),
    "tied_games": Measure(
        "ties",
        "how often the lowest total is shared, so that the last round must decide",
        "{} games in 100 end in a tie",
        0.03,
    ),
    "length": Measure("length", "how many disputes a game has", "a game has {} disputes", 3.0, is_rate=False),
}
OF_THE_ENDGAME = {"left_behind", "kingmaking"}
