"""The one table of what a rule can say: its situation, its condition and its preference, in Python and in words.

`{a}` and `{b}` stand for whole numbers, and a feature's `values` gives the pairs to try in a game. It gives none where
the feature makes no sense. Saved results name these features, so none may be renamed or given another meaning: add one.

The code of a feature is one expression over the view, and anything longer goes in `plugin_functions.py`. The search,
the plug-in and the cheat sheets all come from here, and the tests check that they agree.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.setups import Setup
from impar_sim.reporting.languages import translatable

Pairs = list[tuple[int, int]]  # each is a value for `a` and one for `b`
TABLE = "table"  # the reach of a person at a table
COMPUTER = "computer"
REACHES = (TABLE, COMPUTER)


def _is_sorted(setup: Setup) -> bool:
    return setup.rules.rack_order == "sorted"


def least_noted(setup: Setup) -> int:
    """The lowest value that a person remembers: they note the three highest, or on a sorted rack the four highest."""
    return max(2, setup.top_value - (3 if _is_sorted(setup) else 2))


def _no_numbers(setup: Setup) -> Pairs:
    return [(0, 0)]


def _noted(setup: Setup) -> Pairs:
    return [(least_noted(setup), 0)]


def _if_sorted(setup: Setup) -> Pairs:
    return _noted(setup) if _is_sorted(setup) else []


def _if_shuffled(setup: Setup) -> Pairs:
    return [] if _is_sorted(setup) else _noted(setup)


def _top(setup: Setup) -> Pairs:
    return [(setup.top_value, 0)]


def _shares_of_a_stake(setup: Setup, *shares: float) -> set[int]:
    """These shares of what a dispute is usually worth, in whole points."""
    return {max(1, round(setup.usual_stake * share)) for share in shares}


def _stakes(setup: Setup) -> Pairs:
    """The points that may part a cheap dispute from a dear one."""
    limits = _shares_of_a_stake(setup, 0.5, 1, 1.4)
    if "points" in setup.house_rules:
        limits |= {0, setup.top_value}
    return [(limit, 0) for limit in sorted(limits) if limit < setup.most_in_a_dispute]


def _stages(setup: Setup) -> Pairs:
    """The numbers of tiles in hand that may part the start of a round from its end."""
    stages = {setup.tiles_each // 3, setup.tiles_each // 2, 2 * setup.tiles_each // 3}
    return [(tiles, 0) for tiles in sorted(stages) if tiles > 1]


def _counts_taken(setup: Setup) -> Pairs:
    """Numbers of disputes taken, which matter only if a house rule scores the round."""
    if "round_scores" not in setup.house_rules:
        return []
    return [(count, 0) for count in range(1, min(setup.tiles_each, 6))]


def _colours(setup: Setup) -> Pairs:
    """The colours, which differ from one another only under a house rule for disputes."""
    if not setup.house_rules.keys() & DISPUTE_OPTIONS:
        return []
    return [(colour, 0) for colour in range(setup.colours)]


def _half_a_stake(setup: Setup) -> Pairs:
    return [(points, 0) for points in _shares_of_a_stake(setup, 0.5)]


def _weights(*values_of_b: int) -> Callable[[Setup], Pairs]:
    """For `a`, the points that being rid of the worst tile may be worth. Each is tried with each value of `b`."""

    def values(setup: Setup) -> Pairs:
        worths = sorted(_shares_of_a_stake(setup, 0.5, 1, 1.4, 2, 3))
        return list(itertools.product(worths, values_of_b))

    return values


class Predicate(NamedTuple):
    """A situation or a condition. `effort` is what it adds to a rule, for whoever must remember it."""

    code: str
    words: str | None  # None if it goes without saying
    values: Callable[[Setup], Pairs] = _no_numbers
    effort: int = 1
    needs_a_tile: bool = False  # on the table, so that it is not for a lead


SITUATIONS = {
    "playing": Predicate("not view.naming", None, effort=0),
    "leading": Predicate("view.leading", translatable("you lead")),
    "answering": Predicate("not view.naming and not view.leading", translatable("you do not lead")),
    "off_colour": Predicate(
        "not view.naming and not view.leading and not view.following",
        translatable("you cannot follow"),
    ),
    "following": Predicate("view.following", translatable("you follow"), _if_sorted),
    "naming": Predicate("view.naming", translatable("you name a colour"), effort=0),
}
CONDITIONS = {
    "always": Predicate("True", None, effort=0),
    "last": Predicate("view.turn == view.players - 1", translatable("you play last")),
    "not_last": Predicate("view.turn < view.players - 1", translatable("someone plays after you")),
    "early": Predicate("view.tiles_left > {a}", translatable("you hold more than {a} tiles"), _stages, effort=2),
    "late": Predicate("view.tiles_left <= {a}", translatable("you hold at most {a} tiles"), _stages, effort=2),
    "dear": Predicate(
        "view.stake > {a}",
        translatable("the dispute is worth more than {a} so far"),
        _stakes,
        needs_a_tile=True,
    ),
    "cheap": Predicate(
        "view.stake <= {a}",
        translatable("the dispute is worth at most {a} so far"),
        _stakes,
        needs_a_tile=True,
    ),
    "high": Predicate(
        "view.highest >= {a}",
        translatable("a tile of {a} or more is taking the dispute"),
        _noted,
        effort=2,
        needs_a_tile=True,
    ),
    "low": Predicate(
        "view.highest < {a}",
        translatable("a tile under {a} is taking the dispute"),
        _noted,
        effort=2,
        needs_a_tile=True,
    ),
    "last_round": Predicate("view.round == view.rounds - 1", translatable("it is the last round"), effort=2),
    "took_many": Predicate(
        "view.taken(view.seat) >= {a}",
        translatable("your disputes in this round come to {a} or more"),
        _counts_taken,
        effort=2,
    ),
    "took_few": Predicate(
        "view.taken(view.seat) < {a}",
        translatable("your disputes in this round come to less than {a}"),
        _counts_taken,
        effort=2,
    ),
}


# What the words of a measure take for granted, by a pattern in its code. {least} is the least value that is noted.
TERMS = {
    "noted|share_that_would_take": translatable(
        "At the deal, note the tiles from {least} up that you cannot see. Count them as yours until you play them."
    ),
    "counted_as|is_covered": translatable(
        "At the deal, note the tiles from {least} up that you cannot see. Count them as the top tiles of your"
        " colours until you play them. Count any other tile as a {middling}, or as a {low} if it is the "
        "lowest of its colour. So if you hold three reds and have noted the red {least}, count them as {low},"
        " {middling} and {least}."
    ),
    "share_that_would_take": translatable("A noted tile is dangerous if, played now, it would be taking the dispute."),
    "is_covered": translatable("A tile is covered if a player after you holds its colour, and nothing lower in it."),
    r"max\(\(rack.lowest": translatable(
        "Each player after you has a floor in each of their colours: their lowest tile there."
    ),
    r"min\(\(rack.highest": translatable(
        "Each player after you has a ceiling in each of their colours: their highest tile there."
    ),
}


class Measure(NamedTuple):
    """A number for each move. A preference keeps the moves with the `least` of it or the `most`, if that has words.

    In its words, `{colour}` is the colour numbered `{a}`, and `{top}` is the top value.
    """

    code: str
    least: str | None
    most: str | None
    values: Callable[[Setup], Pairs] = _no_numbers
    effort: int = 1
    for_playing: bool = True
    for_naming: bool = False
    reach: str = TABLE

    def suits(self, naming: bool) -> bool:
        return self.for_naming if naming else self.for_playing


MEASURES = {
    "held": Measure(
        "view.held(move.colour)",
        translatable("the colour that you hold least of"),
        translatable("the colour that you hold most of"),
        for_naming=True,
    ),
    "only_tile": Measure("view.held(move.colour) == 1", None, translatable("your last tile of a colour")),
    "colour": Measure(
        "move.colour == {a}",
        translatable("anything but {colour}"),
        translatable("{colour}"),
        _colours,
        for_naming=True,
    ),
    "in_sight": Measure(
        "in_sight(view, move)",
        translatable("the colour that the others hold least of"),
        translatable("the colour that the others hold most of"),
        effort=3,
        for_naming=True,
    ),
    # With what a person has noted, on a shuffled rack.
    "highest_noted": Measure(
        "noted(view, move, {a}).highest",
        translatable("the colour whose highest noted tile is lowest, or has none"),
        translatable("the colour of your highest noted tile"),
        _if_shuffled,
    ),
    "any_noted": Measure(
        "len(noted(view, move, {a})) > 0",
        translatable("a colour with no noted tile"),
        translatable("a colour with a noted tile"),
        _if_shuffled,
    ),
    "noted_top": Measure(
        "noted(view, move, {a}).highest == view.top_value",
        translatable("a colour whose {top} is not yours"),
        translatable("a colour whose {top} you have noted"),
        _if_shuffled,
    ),
    "share_noted": Measure(
        "min(1.0, len(noted(view, move, {a})) / view.held(move.colour))",
        translatable("the colour whose tile is least likely to be a noted one"),
        translatable("the colour whose tile is most likely to be a noted one"),
        _if_shuffled,
        effort=2,
    ),
    "any_would_take": Measure(
        "share_that_would_take(view, move, {a}) > 0",
        translatable("a colour with no dangerous tile"),
        None,
        _if_shuffled,
        effort=2,
    ),
    "share_would_take": Measure(
        "share_that_would_take(view, move, {a})",
        translatable("the colour whose tile is least likely to be a dangerous one"),
        None,
        _if_shuffled,
        effort=3,
    ),
    # The same on a sorted rack.
    "value": Measure(
        "counted_as(view, move, {a}).value + move.position / 100",
        translatable("your lowest tile; of equals, the one with fewest tiles under it in its colour"),
        translatable("your highest tile; of equals, the one with most tiles under it in its colour"),
        _if_sorted,
    ),
    "is_lowest": Measure(
        "move.position == 0",
        translatable("a tile that is not the lowest of its colour"),
        translatable("the lowest tile of a colour"),
        _if_sorted,
    ),
    "is_highest": Measure(
        "move.position == view.held(move.colour) - 1",
        translatable("a tile that is not the highest of its colour"),
        translatable("the highest tile of a colour"),
        _if_sorted,
    ),
    "is_top": Measure(
        "counted_as(view, move, {a}).value == view.top_value",
        translatable("anything but a {top}"),
        translatable("a {top} if you can"),
        _if_sorted,
    ),
    "would_take": Measure(
        "view.would_win(counted_as(view, move, {a}))",
        translatable("a tile that would not be taking the dispute"),
        translatable("a tile that would be taking the dispute"),
        _if_sorted,
    ),
    "is_covered": Measure(
        "is_covered(view, move, {a})",
        None,
        translatable("a covered tile"),
        _if_sorted,
        effort=2,
    ),
    "is_safe": Measure(
        "not view.would_win(counted_as(view, move, {a})) or is_covered(view, move, {a})",
        None,
        translatable("a tile that is covered, or that would not be taking the dispute"),
        _if_sorted,
        effort=3,
    ),
    "stake_with": Measure(
        "view.stake_with(counted_as(view, move, {a}))",
        translatable("the tile that leaves the dispute worth least"),
        translatable("the tile that leaves the dispute worth most"),
        _if_sorted,
        effort=2,
    ),
    # From the racks of those still to play.
    "next_has": Measure(
        "view.turn < view.players - 1 and len(view.tiles(view.seat_after(1)).of(move.colour)) > 0",
        translatable("a colour that the next player lacks"),
        translatable("a colour that the next player holds"),
        for_naming=True,
    ),
    "holders": Measure(
        "len(later(view, move))",
        translatable("the colour that fewest of the later players hold"),
        translatable("the colour that most of the later players hold"),
        effort=2,
        for_naming=True,
    ),
    "only_top": Measure(
        "any(rack.lowest == {a} for rack in later(view, move))",
        None,
        translatable("a colour in which a later player holds only the {a}"),
        _top,
        for_naming=True,
    ),
    "has_top": Measure(
        "any(rack.highest == {a} for rack in later(view, move))",
        translatable("a colour whose {a} no later player holds"),
        translatable("a colour whose {a} a later player holds"),
        _top,
        for_naming=True,
    ),
    "highest_floor": Measure(
        "max((rack.lowest for rack in later(view, move)), default=0)",
        None,
        translatable("the colour with the highest floor"),
        effort=2,
        for_naming=True,
    ),
    "lowest_ceiling": Measure(
        "min((rack.highest for rack in later(view, move)), default=99)",
        translatable("the colour with the lowest ceiling"),
        None,
        effort=2,
        for_naming=True,
    ),
    "lowest_later": Measure(
        "min((rack.lowest for rack in later(view, move)), default=99)",
        translatable("the colour of the lowest tile that a later player holds"),
        None,
        effort=2,
        for_naming=True,
    ),
    # With the odds and the forecast.
    "mean": Measure(
        "view.odds(move).mean",
        translatable("the tile that is lowest on average"),
        translatable("the tile that is highest on average"),
        reach=COMPUTER,
    ),
    "chance": Measure(
        "chance_to_take(view, move)",
        translatable("whatever is least likely to take the dispute"),
        translatable("whatever is most likely to take the dispute"),
        for_naming=True,
        reach=COMPUTER,
    ),
    "points": Measure(
        "points_now(view, move)",
        translatable("whatever costs least in this dispute"),
        None,
        for_naming=True,
        reach=COMPUTER,
    ),
    "points_and_chance": Measure(
        "points_now(view, move) + {a} * chance_to_take(view, move)",
        translatable("whatever costs least in this dispute, counting {a} more for taking it"),
        None,
        _half_a_stake,
        effort=2,
        for_playing=False,
        for_naming=True,
        reach=COMPUTER,
    ),
    "net_of_height": Measure(
        "points_now(view, move) - {a} * height(view, move, {b})",
        translatable(
            "whatever costs least in this dispute, counting a gain of {a} × (value / {top})^{b} for shedding it"
        ),
        None,
        _weights(2, 4),
        effort=2,
        reach=COMPUTER,
    ),
    "net_of_danger": Measure(
        "points_now(view, move) - {a} * (height(view, move, 3) + danger(view, move)) / 2"
        " - {b} / 10 / view.held(move.colour)",
        translatable(
            "whatever costs least in this dispute, less up to {a} for shedding a tile that would take a later "
            "one, and {b}/10 over the length of its colour"
        ),
        None,
        _weights(2, 6, 12),
        effort=3,
        reach=COMPUTER,
    ),
}
