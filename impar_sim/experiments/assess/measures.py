"""What `assess` measures, in words. docs/assess.md has the same list."""

from typing import NamedTuple

import pandas as pd

from impar_sim.reporting.tables import AMOUNT, CHANGE, DIFFERENCE, RATE, WINS, Unit

_HALVED = Unit(50, "%")  # the column `luck` is 1 for a coin toss, and a reader is told the plain frequency


class Measure(NamedTuple):
    """A change under `matters` is passed over.

    `phrase` tells a figure, with the words of the table's Company. `rise` and `fall` say which way it has moved.
    """

    name: str
    meaning: str
    phrase: str
    rise: str
    fall: str
    matters: float
    unit: Unit = RATE

    @property
    def unit_of_change(self) -> Unit:
        return CHANGE if self.unit == AMOUNT else DIFFERENCE._replace(scale=self.unit.scale)

    @property
    def definition(self) -> str:
        unit = self.unit_of_change
        least = f"{unit.scale * self.matters:g}{unit.symbol}"
        return f"{self.name.capitalize()}: {self.meaning}. A change matters from {least}."

    def figure(self, value: float) -> str:
        """A value as a sentence gives it. 1.0 keeps its decimal, so that a plural may follow.

        A large one is a whole number, unless that could hide a change that matters.
        """
        shown = self.unit.scale * value
        is_whole = abs(shown) >= 9.95 and self.unit.scale * self.matters >= 1
        text = f"{shown:z.{0 if is_whole else 1}f}"
        return text if text == "1.0" else text.removesuffix(".0")


MEASURES = {
    "seat_advantage": Measure(
        "seat advantage",
        "how many more games in 100 the best seat wins than the worst",
        "the best seat wins {} more games in 100 than the worst {at}",
        "the seats are less even",
        "the seats are more even",
        0.01,
        WINS,
    ),
    "skill": Measure(
        "reward for skill",
        "how many games in 100 the strong player wins beyond its fair share, among weaker ones",
        "skill is worth {} wins in 100 {against}",
        "skill pays more",
        "skill pays less",
        0.02,
        DIFFERENCE,
    ),
    "luck": Measure(
        "luck",
        "how often a weaker player ends with fewer points than the strong one, where a coin toss would give 50%",
        "{weak} outscores {strong} in {} games in 100",
        "luck counts for more",
        "luck counts for less",
        0.05,
        _HALVED,
    ),
    "choices": Measure(
        "real choices",
        "how many times a game a player has more than one way to play a tile",
        "a player has {} real choices {at}",
        "there are more real choices",
        "there are fewer real choices",
        2.0,
        AMOUNT,
    ),
    "key_choices": Measure(
        "choices that matter",
        "how many times a game a player's best move beats their worst by 4 wins in 100",
        "a player has {} choices that matter {at}",
        "more choices matter",
        "fewer choices matter",
        0.7,
        AMOUNT,
    ),
    "lead_changes": Measure(
        "changes of lead",
        "how many times a game the lead is lost, where the leader is whoever would win if the game stopped",
        "the lead changes {} times a game {at}",
        "the lead changes more often",
        "the lead changes less often",
        0.5,
        AMOUNT,
    ),
    "comebacks": Measure(
        "comebacks",
        "how often the winner was not in the lead half-way through the game",
        "{} games in 100 are comebacks {at}",
        "there are more comebacks",
        "there are fewer comebacks",
        0.04,
    ),
    "left_behind": Measure(
        "players left behind",
        "how often a player enters the last round with under 2 chances in 100 of winning",
        "{} players in 100 enter the last round with next to no chance {at}",
        "more players are left behind",
        "fewer players are left behind",
        0.03,
    ),
    "kingmaking": Measure(
        "kingmaking",
        "how often a player who is left behind has a choice that moves half a win or more from one rival to another",
        "a player with no chance picks the winner in {} games in 100 {at}",
        "there is more kingmaking",
        "there is less kingmaking",
        0.03,
    ),
    "tied_games": Measure(
        "ties",
        "how often the win is shared",
        "{} games in 100 end in a shared win {at}",
        "more wins are shared",
        "fewer wins are shared",
        0.03,
    ),
    "tie_breaks": Measure(
        "tie-breaks",
        "how often the lowest total is shared, and the last round's score picks one winner",
        "{} games in 100 are won on the tie-break {at}",
        "more games are won on the tie-break",
        "fewer games are won on the tie-break",
        0.03,
    ),
    "length": Measure(
        "length",
        "how many disputes a game has",
        "a game has {} disputes",
        "the game is longer",
        "the game is shorter",
        3.0,
        AMOUNT,
    ),
}
OF_THE_ENDGAME = {"left_behind", "kingmaking"}
OF_THE_JUDGE = {"seat_advantage", "key_choices"}
OF_THE_STRONG_PLAYER = {"skill", "luck"}
OF_A_LEVEL = {"win_rate": MEASURES["skill"], "left_behind": MEASURES["left_behind"]}  # each is judged as that measure

# Up to release 3, these went by the lowest total whatever the rules, and two of them counted something else.
BY_LOWEST_TOTAL = ("luck", "lead_changes", "comebacks", "tied_games")
_IN_RELEASE_3 = {
    "lead_changes": MEASURES["lead_changes"]._replace(
        meaning="how many times a game the sole lowest total passes to another player"
    ),
    "tied_games": Measure(
        "level totals",
        "how often the lowest total is shared, before the tie-break",
        "the lowest total is shared in {} games in 100 {at}",
        "the lowest total is shared more often",
        "the lowest total is shared less often",
        0.03,
    ),
}


def is_from_release_3(rows: pd.DataFrame) -> bool:
    """Whether these rows were stored by release 3, or an earlier one."""
    return "tie_breaks" not in rows


def measures_in(rows: pd.DataFrame) -> dict[str, Measure]:
    """The measures for which these rows have a value, with the meanings that they have there."""
    known = MEASURES | _IN_RELEASE_3 if is_from_release_3(rows) else MEASURES
    return {name: measure for name, measure in known.items() if name in rows and rows[name].notna().any()}
