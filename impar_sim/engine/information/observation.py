"""The observation and the numbering of actions: what a model is shown, as numbers. docs/models.md is the reference.

It reads only the view. Players are counted by *place*, from 0 for the mover, to the left.
"""

from collections.abc import Iterable

import numpy as np

from impar_sim.engine.information.view import View
from impar_sim.engine.rules import MAX_PLAYERS, MAX_ROUNDS
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator.rulebook import places_left
from impar_sim.engine.tiles import LETTERS, MAX_BAG, MAX_COLOURS, MAX_TILES, MAX_VALUE, STRIDE, Move
from impar_sim.native.jit import compiled, inlined

VERSION = 1  # users' models rest on these columns: a change needs a new version beside this one
POINTS = 50  # the unit of scores
_names: list[str] = []


def _columns(names: Iterable[str]) -> int:
    """Add columns with these names to the observation, and return the index of the first."""
    first = len(_names)
    _names.extend(names)
    return first


def _by_colour(name: str) -> int:
    return _columns(f"{name}_{letter}" for letter in LETTERS)


def _by_place(name: str) -> int:
    return _columns(f"{name}_{place}" for place in range(MAX_PLAYERS))


def _by_tile(name: str) -> int:
    return _columns(f"{name}_{letter}{value}" for letter in LETTERS for value in range(1, MAX_VALUE + 1))


def _by_opponent_and_colour(name: str) -> int:
    return _columns(f"{name}_{place}_{letter}" for place in range(1, MAX_PLAYERS) for letter in LETTERS)


def _column(name: str) -> int:
    return _columns([name])


# The racks.
OWN = _by_tile("own")
HOLDER = _by_tile("holder")
LOWEST = _by_opponent_and_colour("lowest")
HIGHEST = _by_opponent_and_colour("highest")
HELD = _by_colour("held")
MEAN = _by_colour("mean")
OVER = _by_colour("over")

# The dispute and the scores.
CURRENT = _by_colour("current")
LED = _by_colour("led")
PLAYED = _by_place("played")
WINNING = _by_place("winning")
TOTAL = _by_place("total")
SCORE = _by_place("round_score")
NAMING = _column("naming")
LEADING = _column("leading")
FOLLOWING = _column("following")
TURN = _column("turn")
TO_BEAT = _column("to_beat")
STAKE = _column("stake")
TILES_LEFT = _column("tiles_left")
ROUNDS_LEFT = _column("rounds_left")
OPENER = _column("opener")

# The rules.
PLAYERS = _column("players")
COLOURS = _column("colours")
TOP_VALUE = _column("top_value")
TILES_EACH = _column("tiles_each")
TARGET = _column("target")
SORTED_RACKS = _column("sorted_racks")
OFF_COLOUR_CHANGES = _column("off_colour_changes")
WINNER_LEADS = _column("winner_leads")
LAST_WINNER_OPENS = _column("last_winner_opens")
TEN_NAMES_COLOUR = _column("ten_names_colour")
SCORES_HIGHEST = _column("scores_highest")
SCORES_ONE = _column("scores_one")
SCORES_SUM = _column("scores_sum")
FIRST_OF_EQUALS_WINS = _column("first_of_equals_wins")
ONLY_LED_COLOUR_WINS = _column("only_led_colour_wins")

NAMES = tuple(_names)
SIZE = len(NAMES)

NAMINGS = MAX_BAG  # the first action that names a colour
ACTIONS = NAMINGS + MAX_COLOURS
ACTION_NAMES = (
    *(f"play_{letter}_{position}" for letter in LETTERS for position in range(STRIDE)),
    *(f"name_{letter}" for letter in LETTERS),
)


def bounds_of(setup: Setup) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and the highest value of each column. Only a house rule's points can be negative."""
    low = np.zeros(SIZE, np.float32)
    high = np.ones(SIZE, np.float32)
    scores = slice(TOTAL, SCORE + MAX_PLAYERS)
    high[scores] = 1 + setup.most_in_a_game // POINTS
    high[STAKE] = MAX_PLAYERS
    high[TARGET] = 1 + setup.rules.target // POINTS
    if setup.has_house_scores:
        high[STAKE] = 1 + setup.most_in_a_dispute // setup.top_value
        low[scores] = -high[scores]
        low[STAKE] = -high[STAKE]
    return low, high


@inlined
def action_of(move: Move, naming: bool) -> int:
    return NAMINGS + move.colour if naming else STRIDE * move.colour + move.position


@inlined
def move_of(action: int) -> Move:
    return Move(action - NAMINGS, 0) if action >= NAMINGS else Move(action // STRIDE, action % STRIDE)


@inlined
def mark_legal(view: View, legal: np.ndarray) -> None:
    for action in range(ACTIONS):
        legal[action] = False
    for move in view.moves:
        legal[action_of(move, view.naming)] = True


@inlined
def _place(view: View, seat: int) -> int:
    return places_left(view.seat, seat, view.players)


@inlined
def _own_tiles(view: View, row: np.ndarray, unit: float) -> None:
    if view.sorted_racks:
        ahead = view.lookahead
        for tile in view.unseen:
            row[OWN + STRIDE * tile.colour + tile.value - 1] = ahead.chance_held(tile)
    for colour in range(view.colours):
        held = view.held(colour)
        if held:
            unseen = view.unseen.of(colour)
            even_chance = held / len(unseen)
            total = over = 0.0
            for tile in unseen:
                column = OWN + STRIDE * colour + tile.value - 1
                chance = np.float64(row[column]) if view.sorted_racks else even_chance
                row[column] = chance
                total += chance * tile.value
                over += chance if view.would_win(tile) else 0.0
            row[HELD + colour] = held / MAX_VALUE
            row[MEAN + colour] = total / held * unit
            row[OVER + colour] = min(over / held, 1.0)


@inlined
def _opponents(view: View, row: np.ndarray, unit: float) -> None:
    for place in range(1, view.players):
        tiles = view.tiles(view.seat_after(place))
        start = (place - 1) * MAX_COLOURS
        for tile in tiles:
            row[HOLDER + STRIDE * tile.colour + tile.value - 1] = place * (1 / (MAX_PLAYERS - 1))
        for colour in range(view.colours):
            some = tiles.of(colour)
            row[LOWEST + start + colour] = min(some.lowest, some.highest) * unit  # 0 if there are none
            row[HIGHEST + start + colour] = some.highest * unit


@inlined
def _dispute(view: View, row: np.ndarray, unit: float) -> None:
    for play in view.dispute:
        row[PLAYED + _place(view, play.seat)] = play.value * unit
    if not view.leading:
        row[CURRENT + view.current_colour] = 1
        row[LED + view.led_colour] = 1
        row[WINNING + _place(view, view.winning_seat)] = 1
    for place in range(view.players):
        seat = view.seat_after(place)
        row[TOTAL + place] = view.score(seat) / POINTS
        row[SCORE + place] = view.round_score(seat, view.round) / POINTS
    row[NAMING] = view.naming
    row[LEADING] = view.leading
    row[FOLLOWING] = view.following
    row[TURN] = view.turn / (view.players - 1)
    row[TO_BEAT] = view.highest * unit
    row[STAKE] = view.stake * unit
    row[TILES_LEFT] = view.tiles_left / view.tiles_each
    row[ROUNDS_LEFT] = (view.rounds - 1 - view.round) / MAX_ROUNDS
    row[OPENER] = _place(view, view.opener) / (MAX_PLAYERS - 1)


@inlined
def _rules(view: View, row: np.ndarray) -> None:
    row[PLAYERS] = view.players / MAX_PLAYERS
    row[COLOURS] = view.colours / MAX_COLOURS
    row[TOP_VALUE] = view.top_value / MAX_VALUE
    row[TILES_EACH] = view.tiles_each / MAX_TILES
    row[TARGET] = view.target / POINTS
    row[SORTED_RACKS] = view.sorted_racks
    row[OFF_COLOUR_CHANGES] = view.off_colour_changes
    row[WINNER_LEADS] = view.winner_leads
    row[LAST_WINNER_OPENS] = view.last_winner_opens
    row[TEN_NAMES_COLOUR] = view.ten_names_colour
    row[SCORES_HIGHEST] = view.scores_highest
    row[SCORES_ONE] = view.scores_one
    row[SCORES_SUM] = view.scores_sum
    row[FIRST_OF_EQUALS_WINS] = view.first_of_equals_wins
    row[ONLY_LED_COLOUR_WINS] = view.only_led_colour_wins


@compiled
def observe(view: View, row: np.ndarray) -> None:
    """Write a view's observation into `row`. Tiles' values are given as shares of the top value."""
    for column in range(SIZE):
        row[column] = 0
    unit = 1 / view.top_value
    _own_tiles(view, row, unit)
    _opponents(view, row, unit)
    _dispute(view, row, unit)
    _rules(view, row)
