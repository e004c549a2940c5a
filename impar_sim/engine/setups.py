"""A setup: the rules together with a number of players, and the sizes and bounds that follow from the two."""

import functools
import math
from dataclasses import dataclass

from impar_sim.engine.house_rules import MOST_POINTS, MOST_SCORE, HouseRule
from impar_sim.engine.rules import AUTO, MAX_PLAYERS, MIN_PLAYERS, VARIANTS, Rules, house_rules_in
from impar_sim.engine.tiles import USUAL_COLOURS, USUAL_TOP, Tile
from impar_sim.errors import InputError
from impar_sim.inputs import whole_number

USUAL_TILES = 12  # in a rack
FEWEST_TILES = 2
RULEBOOK_PLAYERS = range(3, MAX_PLAYERS + 1)
# By number of players, the standard deviation of a round's score in the rulebook's game, roughly.
_RULEBOOK_SPREAD = {3: 5.6, 4: 4.0, 5: 2.8, 6: 1.9}


def read_players(players: object) -> int:
    return whole_number("players", players, MIN_PLAYERS, MAX_PLAYERS)


@dataclass(frozen=True)
class Setup:
    """A game that can be played. If the bag has too few tiles for it, making one raises InputError."""

    players: int
    rules: Rules

    def __post_init__(self) -> None:
        tiles = max(self.tiles_each, FEWEST_TILES)
        if self.players * tiles > self.bag_size:
            raise InputError(
                f"{self.players} players × {tiles} tiles needs {self.players * tiles}, and the bag has {self.bag_size} "
                f"({self.colours} colours of {self.top_value}); deal fewer tiles, or raise colours or top_value"
            )

    @functools.cached_property
    def colours(self) -> int:
        if self.rules.colours == AUTO:
            return min(self.players + 1, USUAL_COLOURS)
        return int(self.rules.colours)

    @property
    def top_value(self) -> int:
        return self.rules.top_value

    @property
    def bag_size(self) -> int:
        return self.colours * self.top_value

    @functools.cached_property
    def bag(self) -> list[Tile]:
        return [Tile(colour, value) for colour in range(self.colours) for value in range(1, self.top_value + 1)]

    @functools.cached_property
    def tiles_each(self) -> int:
        if self.rules.tiles_each == AUTO:
            return min(self.bag_size // self.players, USUAL_TILES)
        return int(self.rules.tiles_each)

    def _value_of(self, option: str) -> object:
        """An option's value, with "auto" replaced by the number that it comes to."""
        if option in ("colours", "tiles_each"):
            return getattr(self, option)
        return getattr(self.rules, option)

    @property
    def variants(self) -> list[str]:
        """The ways in which this game differs from the rulebook's, each as `key=value`."""
        usual = Setup(self.players, Rules())
        differences = []
        if self.players not in RULEBOOK_PLAYERS:
            differences.append(f"players={self.players}")
        for option in dict.fromkeys([*VARIANTS, *self.house_rules]):
            if self._value_of(option) != usual._value_of(option):
                differences.append(f"{option}={self._value_of(option)}")
        return differences

    @property
    def most_moves(self) -> int:
        """A bound on the plays and namings of a game."""
        return self.rules.rounds * (self.players * self.tiles_each + self.colours)

    @functools.cached_property
    def house_rules(self) -> dict[str, HouseRule]:
        """The house rules in force, by the option that each stands for."""
        return house_rules_in(self.rules)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The sizes of the game, in the order in which `Dispute` and `Round` end with them."""
        return self.players, self.colours, self.top_value, self.tiles_each, self.rules.rounds

    @property
    def has_house_scores(self) -> bool:
        """Whether a house rule gives the points or the scores. Only then can they be negative."""
        return "points" in self.house_rules or "round_scores" in self.house_rules

    @property
    def least_in_a_game(self) -> int:
        return -self.most_in_a_game if self.has_house_scores else 0

    @property
    def least_in_a_round(self) -> int:
        return -self.most_in_a_round if self.has_house_scores else 0

    @property
    def most_in_a_game(self) -> int:
        """A bound on a seat's total, and without house rules on all the points of a game."""
        return self.rules.rounds * self.most_in_a_round

    @property
    def most_in_a_round(self) -> int:
        """A bound on a seat's points in one round, both before the round is scored and after."""
        if self.rules.points == "sum":
            values = sorted((tile.value for tile in self.bag), reverse=True)
            points = sum(values[: self.players * self.tiles_each])
        else:
            points = self.tiles_each * self.most_in_a_dispute
        return max(points, MOST_SCORE) if "round_scores" in self.house_rules else points

    @property
    def most_in_a_dispute(self) -> int:
        if isinstance(self.rules.points, HouseRule):
            return MOST_POINTS
        if self.rules.points == "one":
            return 1
        if self.rules.points == "sum":
            return self.players * self.top_value
        return self.top_value

    @property
    def round_spread(self) -> float:
        """Roughly the standard deviation of one player's score in a round."""
        has_usual_rounds = all(variant.startswith("target") for variant in self.variants)
        if has_usual_rounds:
            return _RULEBOOK_SPREAD[self.players]
        return self.usual_stake * math.sqrt(self.tiles_each * (self.players - 1)) / self.players

    @property
    def round_mean(self) -> float:
        """Roughly one player's mean score in a round."""
        return self.usual_stake * self.tiles_each / self.players

    @property
    def usual_stake(self) -> float:
        """Roughly the points of a dispute between random tiles. A house rule is taken to give the rulebook's."""
        mean_lowest = (self.top_value + 1) / (self.players + 1)
        if self.rules.points == "one":
            return 1.0
        if self.rules.points == "highest":
            return self.players * mean_lowest
        if self.rules.points == "sum":
            return self.players * (self.top_value + 1) / 2
        return max(1.0, mean_lowest)

    @property
    def has_usual_tiles(self) -> bool:
        return self.top_value == USUAL_TOP and self.colours <= USUAL_COLOURS
