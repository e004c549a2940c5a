"""Making a finished game's record. docs/formats.md has the format."""

import copy
import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.state import FinishedDispute, State
from impar_sim.engine.rules import MAX_PLAYERS, stored_options
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import LETTERS, MAX_BAG, NONE, STRIDE, Tile, code_of, tile_of
from impar_sim.game.scoring import totals_of
from impar_sim.version import ENGINE, FORMAT

Record = dict[str, Any]
# For each play, the colours that its naming could have been if nobody wrote it down. It may stop before the last play.
Inferred = Sequence[Sequence[int]]

_TEXT_OF_CODE = np.array([str(tile_of(code)) if code else "" for code in range(MAX_BAG + 1)], object)


def _play(seat: int, code: int, names: int) -> Record:
    play = {"seat": seat, "tile": _TEXT_OF_CODE[code]}
    if names != NONE:
        play["names"] = LETTERS[names]
    return play


@functools.cache
def _every_play() -> np.ndarray:
    """Returns every play's record, by [seat, code, naming + 1]. Copying one is several times quicker than making it."""
    axes = range(MAX_PLAYERS), range(MAX_BAG + 1), range(NONE, len(LETTERS))
    plays = [_play(seat, code, names) for seat, code, names in itertools.product(*axes)]
    return np.array(plays, object).reshape([len(axis) for axis in axes])


def _record(
    options: dict[str, Any],
    seed: int | None,
    number: int,
    seats: Sequence[str],
    cheaters: Sequence[int],
    rounds: list[Record],
    winners: list[int],
) -> Record:
    record = {"format": FORMAT, "engine": ENGINE, "rules": options, "seed": seed, "game": number, "seats": list(seats)}
    if cheaters:
        record["cheaters"] = list(cheaters)
    record["rounds"] = rounds
    record["totals"] = totals_of([round_["scores"] for round_ in rounds])
    record["winners"] = winners
    return record


def _dealt(bags: np.ndarray, setup: Setup) -> tuple[np.ndarray, np.ndarray]:
    """Returns the racks and the undealt tiles, as text. Each bag's codes lie along the last axis."""
    count = setup.players * setup.tiles_each
    racks = bags[..., :count].reshape(*bags.shape[:-1], setup.players, setup.tiles_each)
    colours = (racks - 1) // STRIDE
    order = (racks if setup.rules.rack_order == "sorted" else colours).argsort(kind="stable")
    return _TEXT_OF_CODE[np.take_along_axis(racks, order, -1)], _TEXT_OF_CODE[bags[..., count:]]


def _dispute(dispute: FinishedDispute) -> Record:
    plays = [_play(play.seat, code_of(Tile(play.colour, play.value)), play.names) for play in dispute.plays]
    return {"plays": plays, "winner": dispute.winner, "points": dispute.points}


def record_of(state: State, seed: int | None, number: int, seats: Sequence[str], cheaters: Sequence[int]) -> Record:
    """Returns the record of a game's whole rounds."""
    setup = state.setup
    size = setup.tiles_each
    disputes = list(map(_dispute, state.disputes()))
    bags = state.bags()
    rounds = []
    for round_, scores in enumerate(state.scores[: len(disputes) // size]):
        racks, undealt = _dealt(np.array(list(map(code_of, bags[round_]))), setup)
        own = disputes[round_ * size : (round_ + 1) * size]
        rounds.append({"racks": racks.tolist(), "undealt": undealt.tolist(), "scores": scores, "disputes": own})
    return _record(stored_options(setup.rules), seed, number, seats, cheaters, rounds, state.winners)


def records_in(
    history: History, seed: int, labels: Sequence[str], cheaters: Collection[int], rotation: int | None = None
) -> Iterator[Record]:
    """Yields the record of each game, or with a `rotation` of one on each deal. `labels` and `cheaters` go by entry."""
    setup = history.setup
    options = stored_options(setup.rules)
    turns = np.arange(setup.players, dtype=np.int8)[:, None, None]
    seats = history.round_the_table(history.leaders[:, :, None] + turns)
    plays = _every_play()[by_game(seats), by_game(history.tiles), by_game(history.namings) + 1]
    racks, undealt = _dealt(by_game(history.bags), setup)
    arrays = (history.last_round, history.entries, history.shares, history.scores, history.winners, history.points)
    last_rounds, entries, shares, scores, takers, points = (by_game(array).tolist() for array in arrays)
    games = range(len(plays)) if rotation is None else range(rotation, len(plays), history.rotations)
    for game in games:
        own_plays = map(dict.copy, plays[game].ravel().tolist())
        by_dispute = zip(*[own_plays] * setup.players, strict=True)  # as itertools.batched, which Python 3.11 lacks
        rounds = []
        for round_ in range(last_rounds[game] + 1):
            # `by_dispute` comes last, so that the next round's first dispute is not taken from it and lost.
            outcomes = zip(takers[game][round_], points[game][round_], by_dispute, strict=False)
            disputes = [{"plays": list(made), "winner": taker, "points": taken} for taker, taken, made in outcomes]
            rounds.append(
                {
                    "racks": racks[game, round_].tolist(),
                    "undealt": undealt[game, round_].tolist(),
                    "scores": scores[game][round_],
                    "disputes": disputes,
                }
            )
        yield _record(
            copy.deepcopy(options) if setup.house_rules else dict(options),  # only a house rule is a nested value
            seed,
            history.deals.start * history.rotations + game,
            [labels[entry] for entry in entries[game]],
            [seat for seat, entry in enumerate(entries[game]) if entry in cheaters],
            rounds,
            [seat for seat, share in enumerate(shares[game]) if share],
        )


def inferred_in_letters(colours: Sequence[int]) -> str:
    return f"{'/'.join(LETTERS[colour] for colour in colours)} (inferred)"


def mark_inferred(record: Record, inferred: Inferred) -> None:
    """Adds the key `inferred` to each play of a record whose naming nobody wrote down."""
    plays = [play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"]]
    for play, colours in zip(plays, inferred, strict=False):
        if colours:
            play["inferred"] = [LETTERS[colour] for colour in colours]
