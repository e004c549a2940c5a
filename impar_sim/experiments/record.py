"""Game records, from the engine that plays matches."""

import contextlib
import functools
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from impar_sim.engine.driver.history import History
from impar_sim.engine.driver.table import LANES, new_stop_flag
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.engine.rules import MAX_PLAYERS, RulesLike
from impar_sim.errors import InputError
from impar_sim.experiments.data_files import resumable_file
from impar_sim.experiments.match.experiment import Match
from impar_sim.experiments.repeats import RepeatWatch
from impar_sim.experiments.roster import StrategyLike
from impar_sim.game.records import Record, records_in
from impar_sim.inputs import MAX_GAMES, Count, whole_number
from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable, write_atomically
from impar_sim.running.chunks import play_history, prepare
from impar_sim.running.matchups import Matchup
from impar_sim.running.threads import run_all


def record(
    lineup: Sequence[StrategyLike],
    games: Count = 1,
    *,
    seed: Count | None = None,
    rules: RulesLike = None,
    fixed_seats: bool = False,
    game: Count | None = None,
) -> Iterator[Record]:
    """Yield the games that `match` plays with the same arguments, each as a dict (see docs/formats.md).

    With `game`, play only the one of that number, counted from 0.
    """
    match = Match(lineup, games, seed=seed, rules=rules, fixed_seats=fixed_seats)
    matchup = match.matchup()
    if game is None:
        prepare(matchup, History.kernel)
        return _records(matchup, range(matchup.stop), None, RepeatWatch())
    number = whole_number("game", game, 0, MAX_GAMES + MAX_PLAYERS)
    if match.arguments["games"] > 1 and number >= match.games:
        raise InputError(f"game {number:,} is not among the first {match.games:,} games; leave out games")
    prepare(matchup, History.kernel)
    deal, rotation = divmod(number, matchup.rotations)
    return _records(matchup, range(deal, deal + 1), rotation, RepeatWatch())


def lines_of(records: Iterable[Record]) -> Iterator[str]:
    return (json.dumps(each) + "\n" for each in records)


def write_records(path: Path, force: bool, game: Count | None = None, games: Count = 1, **arguments: Any) -> None:
    """The same as a file with a game to a line. Until it is whole, the same call goes on from what has been played."""
    if game is not None:
        lines = lines_of(record(**arguments, games=games, game=game))
        with claim_file(path):
            check_replaceable(path, force)
            write_atomically(path, lines)
        return
    with resumable_file(path, force, Match, games=games, **arguments) as (match, progress):
        matchup = match.matchup()
        prepare(matchup, History.kernel)
        size, watch = _deals_at_once(matchup), RepeatWatch()
        ranges = (range(start, min(start + size, matchup.stop)) for start in range(0, matchup.stop, size))

        def part_of(deals: range) -> bytes:
            kept = progress / f"{deals.start}-{deals.stop}.jsonl.gz"
            if kept.exists():
                with contextlib.suppress(OSError, EOFError, zlib.error):  # a damaged part is played again
                    return gzip.decompress(kept.read_bytes())
            text = "".join(lines_of(_records(matchup, deals, None, watch))).encode()
            write_atomically(kept, gzip.compress(text, compresslevel=1))
            return text

        write_atomically(path, map(part_of, ranges))


def _deals_at_once(matchup: Matchup) -> int:
    if matchup.stepwise or any(player.depth for player in matchup.entries):
        return 1
    return GAMES_AT_ONCE // matchup.rotations if matchup.batched else LANES


def _records(matchup: Matchup, deals: range, rotation: int | None, watch: RepeatWatch) -> Iterator[Record]:
    step, labels = _deals_at_once(matchup), [player.label for player in matchup.entries]
    cheaters, stop = {entry for entry, player in enumerate(matchup.entries) if player.cheats}, new_stop_flag()
    for start in range(0, len(deals), step):
        play = functools.partial(play_history, matchup, deals[start : start + step], stop, rotation)
        (history,) = run_all([play], stop, matchup.interpreted)
        if rotation is None:
            watch.see(history.games_of_first_deal())
        yield from records_in(history, matchup.seed, labels, cheaters, rotation)
