"""A finished game as a record. docs/formats.md has the format."""

import copy
import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.state import State
from impar_sim.engine.rules import MAX_PLAYERS, stored_options
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import LETTERS, MAX_BAG, NONE, STRIDE, code_of, tile_of
from impar_sim.version import ENGINE, HOUSE_FORMAT, PLAIN_FORMAT

Record = dict[str, Any]
# For each play, the colours that its naming could have been if nobody wrote it down. It may stop before the last play.
Inferred = Sequence[Sequence[int]]


_TEXTS = np.array([str(tile_of(code)) if code else "" for code in range(MAX_BAG + 1)], object)


def _play(seat: int, code: int, names: int) -> Record:
    return {"seat": seat, "tile": _TEXTS[code]} | ({} if names == NONE else {"names": LETTERS[names]})


@functools.cache
def _every_play() -> np.ndarray:
    """[seat, code, naming + 1]. Copying one is several times quicker than making it."""
    sides = range(MAX_PLAYERS), range(MAX_BAG + 1), range(NONE, len(LETTERS))
    return np.array(list(itertools.starmap(_play, itertools.product(*sides))), object).reshape(list(map(len, sides)))


def _record(about: Record, cheaters: Sequence[int], rounds: list[Record], winners: list[int]) -> Record:
    totals = [sum(each) for each in zip(*(each["scores"] for each in rounds), strict=True)]
    return (
        about
        | ({"cheaters": list(cheaters)} if cheaters else {})
        | {"rounds": rounds, "totals": totals, "winners": winners}
    )


def _about(setup: Setup, options: dict[str, Any], seed: int | None, number: int, seats: Sequence[str]) -> Record:
    return {
        "format": HOUSE_FORMAT if setup.house_rules else PLAIN_FORMAT,
        "engine": ENGINE,
        "rules": options,
        "seed": seed,
        "game": number,
        "seats": list(seats),
    }


def _dealt(bags: np.ndarray, setup: Setup) -> tuple[np.ndarray, np.ndarray]:
    """The racks and the undealt tiles, as text. Each bag's codes lie along the last axis."""
    count = setup.players * setup.tiles_each
    racks = bags[..., :count].reshape(*bags.shape[:-1], setup.players, setup.tiles_each)
    order = (racks if setup.rules.rack_order == "sorted" else (racks - 1) // STRIDE).argsort(kind="stable")
    return _TEXTS[np.take_along_axis(racks, order, -1)], _TEXTS[bags[..., count:]]


def record_of(state: State, seed: int | None, number: int, seats: Sequence[str], cheaters: Sequence[int]) -> Record:
    """Of its whole rounds."""
    setup, rounds = state.setup, []
    disputes = [
        {"plays": [_play(play.seat, STRIDE * play.colour + play.value, play.names) for play in each.plays]}
        | {"winner": each.winner, "points": each.points}
        for each in state.disputes()
    ]
    for round_, (bag, scores) in enumerate(
        zip(state.bags(), state.scores[: len(disputes) // setup.tiles_each], strict=False)
    ):
        racks, undealt = _dealt(np.array(list(map(code_of, bag))), setup)
        own = disputes[round_ * setup.tiles_each :][: setup.tiles_each]
        rounds.append({"racks": racks.tolist(), "undealt": undealt.tolist(), "scores": scores, "disputes": own})
    return _record(_about(setup, stored_options(setup.rules), seed, number, seats), cheaters, rounds, state.winners)


def records_in(
    history: History, seed: int, labels: Sequence[str], cheaters: Collection[int], rotation: int | None = None
) -> Iterator[Record]:
    """Of each game, or of one on each deal. `labels` and `cheaters` go by entry."""
    setup, options = history.setup, stored_options(history.setup.rules)
    turns = np.arange(setup.players, dtype=np.int8)[:, None, None]
    seats = history.round_the_table(history.leaders[:, :, None] + turns)
    plays = _every_play()[by_game(seats), by_game(history.tiles), by_game(history.namings) + 1]
    racks, undealt = _dealt(by_game(history.bags), setup)
    arrays = (history.last_round, history.entries, history.shares, history.scores, history.winners, history.points)
    last_rounds, entries, shares, scores, winners, points = (by_game(each).tolist() for each in arrays)
    for game in range(len(plays))[rotation or 0 :: 1 if rotation is None else history.rotations]:
        made = zip(*[map(dict.copy, plays[game].ravel().tolist())] * setup.players, strict=True)
        rounds = [
            {
                "racks": racks[game, round_].tolist(),
                "undealt": undealt[game, round_].tolist(),
                "scores": scores[game][round_],
                "disputes": [
                    {"plays": list(own), "winner": winner, "points": taken}
                    for winner, taken, own in zip(winners[game][round_], points[game][round_], made, strict=False)
                ],
            }
            for round_ in range(last_rounds[game] + 1)
        ]
        number = history.deals.start * history.rotations + game
        about = _about(
            setup,
            copy.deepcopy(options) if setup.house_rules else dict(options),
            seed,
            number,
            [labels[entry] for entry in entries[game]],
        )
        cheating = [seat for seat, entry in enumerate(entries[game]) if entry in cheaters]
        yield _record(about, cheating, rounds, [seat for seat, share in enumerate(shares[game]) if share])


def inferred_in_letters(colours: Sequence[int]) -> str:
    """A naming that nobody wrote down, as text and positions give it."""
    return f"{'/'.join(LETTERS[colour] for colour in colours)} (inferred)"


def mark_inferred(record: Record, colours: Inferred) -> None:
    plays = [play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"]]
    for play, possible in zip(plays, colours, strict=False):
        if possible:
            play["inferred"] = [LETTERS[colour] for colour in possible]
