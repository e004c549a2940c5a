"""Playing one chunk of a matchup. This is all that a worker does, on this machine or another."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.substituting import Substitution, substitute
from impar_sim.engine.driver.table import LANES, Failure, Table, flags_of, prepare_kernels
from impar_sim.engine.external import scheduler
from impar_sim.engine.external.slots import ScheduledTable
from impar_sim.engine.rules import WIN, rule_flags
from impar_sim.engine.simulator.game_hooks import collect_statistics, room_for_statistics
from impar_sim.engine.simulator.recombining import Mixing, recombine
from impar_sim.errors import RuleError, StrategyError, as_command
from impar_sim.native.requests import Packed
from impar_sim.running import blocks
from impar_sim.running.audit import Disagreement, ensure_audited
from impar_sim.running.matchups import FinishedGame, Matchup, Reader, Tally, count_gaps, stream_seed
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.arrays import UNNAMED
from impar_sim.strategies.defining.parameterised import plugin_flags
from impar_sim.strategies.house_rule import rulers_of, rules_of

MAX_CHUNK = 1 << 20  # deals: a kernel's 64-bit sums of squares hold a thousand times as many
_MOVES_READ_AT_ONCE = 1_200_000  # enough that pandas' own overhead is small


def prepare(matchup: Matchup, *hooks: Kernel) -> None:
    """What every run does before it plays a matchup: load it, and audit it."""
    load(matchup, *hooks)
    ensure_audited(matchup)


def load(matchup: Matchup, *hooks: Kernel) -> None:
    """Compile or load what a matchup needs, so that neither the wait nor an error falls inside the run."""
    kernels = [*hooks, *([scheduler.run_scheduler, scheduler.supply_games] if matchup.batched else [])]
    kernels += [collect_statistics] if "statistics" in matchup.collect else []
    kernels += [recombine] if matchup.recombine else []
    kernels += [History.kernel] if matchup.rival or matchup.reader or "seats" in matchup.collect else []
    if matchup.substitute:
        kernels.append(substitute)
        matchup.substitute.player.policy(matchup.setup)
    for each in (matchup, matchup.of_rival) if matchup.rival else (matchup,):
        for player in each.entries:
            player.policy(each.setup)
        for ruler in rulers_of(each.setup):
            ruler.address(each.setup.sizes)
        prepare_kernels(flags_of(each.setup), max(player.depth for player in each.entries), kernels)
    if matchup.examiner:
        matchup.examiner.prepare(matchup.setup)


def set_table(matchup: Matchup, entries: tuple[Player, ...], stop: np.ndarray | None = None) -> Table:
    depth = max(player.depth for player in entries)
    answers = {entry: player.answer for entry, player in enumerate(entries) if player.batched}
    table = ScheduledTable(matchup.setup, depth, stop, answers) if answers else Table(matchup.setup, depth, stop)
    return matchup.seated(table, entries)


@contextlib.contextmanager
def blaming(matchup: Matchup, entries: tuple[Player, ...]) -> Iterator[None]:
    """Turn a failure inside into an error that names its strategy or rule, and the command that replays its game."""
    try:
        yield
    except Failure as failure:
        player = next(each for each in entries if each.policy(matchup.setup) == failure.policy)
        reason, cause = player.explain_failure(failure, matchup.setup)
        if cause is None and not (player.in_python or player.strategy._builtin):
            raise Disagreement(player.title, f"in game {failure.game}, {reason}") from None
        replay = _to_replay(matchup, entries, failure, "--interpreted")
        raise StrategyError(f"strategy {player.label!r} failed in game {failure.game}: {reason}{replay}") from cause
    except RuleError as error:
        told = str(error).replace(" failed:", f" failed in game {error.game}:", 1)
        raise RuleError(told + _to_replay(matchup, entries, error)) from error.__cause__


def _to_replay(matchup: Matchup, entries: tuple[Player, ...], failure: Failure | RuleError, *flags: str) -> str:
    if any(f"={UNNAMED}" in entry.label for entry in entries):  # no command can give an array that has no file
        return ""
    command = ["impar-sim", "record", *(entries[entry].label for entry in matchup.lineup)]
    seed = stream_seed(matchup.seed, matchup.stream) if failure.seed is None else failure.seed
    command += ["--seed", str(seed), "--game", str(failure.game), *rule_flags(matchup.rules)]
    command += ["--fixed-seats"] if matchup.fixed_seats else []
    strategies = [each for entry in entries for each in entry.strategy._family()]
    command += plugin_flags([*strategies, *rules_of(matchup.setup).values()])
    return f"\nTo replay that game: {as_command([*command, *flags])}"


def _stepped(matchup: Matchup, deals: range) -> range:
    return range(deals.start, deals.stop, 1 if matchup.stepwise else deals.stop - deals.start)


def play_history(matchup: Matchup, deals: range, stop: np.ndarray | None, rotation: int | None = None) -> History:
    """With a `rotation`, only that game of each deal is played."""
    history, table = History(matchup.setup, deals, matchup.rotations), set_table(matchup, matchup.entries, stop)
    if rotation is not None:
        table.play_only(rotation)
    with blaming(matchup, matchup.entries):
        table.play(_stepped(matchup, deals), [history.hook])
    return history


def _read(matchup: Matchup, reader: Reader, deals: range, stop: np.ndarray | None) -> Tally:
    size = max(1, _MOVES_READ_AT_ONCE // (matchup.setup.most_moves * matchup.rotations * LANES)) * LANES
    parts = (deals[start : start + size] for start in range(0, len(deals), size))
    return sum((reader.read(play_history(matchup, part, stop)) for part in parts), Tally(len(deals)))


def play_chunk(matchup: Matchup, start: int, stop: int, stop_flag: np.ndarray | None = None) -> tuple[Tally, float]:
    """The tally of the deals from `start` up to `stop`, and the seconds that playing them took."""
    prepare(matchup)
    began, tally, deals = time.perf_counter(), Tally(stop - start), range(start, stop)
    if matchup.reader:
        return _read(matchup, matchup.reader, deals, stop_flag), time.perf_counter() - began
    played: list[list[FinishedGame]] = [[] for _ in (deals if matchup.examiner else ())]
    statistics = room_for_statistics(matchup.setup, len(matchup.entries)) if "statistics" in matchup.collect else None

    mixings: list[Mixing] = []

    def play(own: Matchup) -> tuple[list[int], Any]:
        """The sums, and how each seat did if that is wanted."""
        wanted = matchup.rival or "seats" in matchup.collect
        history, games = History(own.setup, deals, own.rotations, whole=False) if wanted else None, dict[int, State]()
        hooks = [history.hook] if history else []
        hooks += [] if statistics is None else [(collect_statistics, statistics.ctypes.data)]
        if matchup.recombine:
            mixings.append(blocks.mixing_for(own, len(deals), blocks.turns_rounds(matchup)))
            request = Packed(mixings[-1])
            hooks.append((recombine, request.address))
        with blaming(own, own.entries):
            table = set_table(own, own.entries, stop_flag)
            if own.substitute:
                situations = sum(1 << each for each in own.substitute.situations)
                substitution = Packed(Substitution(own.substitute.player.policy(own.setup), situations))
                table.set_decision_hook(substitute, substitution.address)
            sums = table.play(_stepped(matchup, deals), hooks, games if matchup.examiner else None)
        for number, state in sorted(games.items()):
            played[number // matchup.rotations - start].append(FinishedGame(number, state, own is not matchup))
        return sums, history

    tally.sums, history = play(matchup)
    if matchup.rival:
        tally.rival_sums, rivals = play(matchup.of_rival)
        gaps = _first_entrys_shares(history) - _first_entrys_shares(rivals)
        tally.differences = count_gaps(gaps, WIN * matchup.rotations)
    tally.blocks = blocks.sums_of(*mixings) if mixings else []
    tally.statistics = [] if statistics is None else statistics.tolist()
    tally.seats = [_seat_rows(history).tobytes()] if "seats" in matchup.collect else []
    if matchup.examiner:
        with blaming(matchup, matchup.entries):  # an examiner may let them play on
            tally += matchup.examiner.examine(played, stop_flag)
    return tally, time.perf_counter() - began


def _first_entrys_shares(history: History) -> np.ndarray:
    """By deal."""
    return (history.shares * (history.entries == 0)).sum((0, 1), dtype=np.int16)


def _seat_rows(history: History) -> np.ndarray:
    """For each game and seat: the entry, its shares, the rounds played and each round's score."""
    rounds = np.broadcast_to(history.last_round + 1, history.entries.shape)
    return by_game(np.stack([history.entries, history.shares, rounds, *history.scores], axis=1)).astype("<i2")
