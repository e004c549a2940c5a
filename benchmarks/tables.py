"""Games as tables, against a plain match of the same games."""

import collections
import functools
import random
import sys
from collections.abc import Callable

from measuring import PLAYS, SCRATCH, Measure, Rows, ours, peak_memory, timed

import impar_sim

LINEUP = ["random"] * 4
OPTIONS = {"seed": 1, "workers": 1, "progress": False}


def rate(play: Callable[..., object], games: int, **options: object) -> Measure:
    return lambda: games / timed(functools.partial(play, LINEUP, games, **OPTIONS, **options))


def tables() -> Rows:
    plain = rate(impar_sim.match, 500_000)
    for rows, games in (("seats", 300_000), ("racks", 200_000), ("disputes", 200_000), ("plays", 100_000)):
        yield f"`simulate`, {rows} : a match", rate(impar_sim.simulate, games, rows=rows), plain, "games/s"
    grouped = rate(impar_sim.breakdown, 500_000, rows="racks", by="top_tiles")
    yield "`breakdown` of racks : a match", grouped, plain, "games/s"
    recorded = lambda: 5000 / timed(lambda: collections.deque(impar_sim.record(LINEUP, 5000, seed=1), 0))  # noqa: E731
    yield "`record` : a match", recorded, plain, "games/s"


def starts() -> Rows:
    """Plays a second, from a position with so many plays to come."""
    for strategy, games in (("random", 300_000), ("counter", 10_000)):
        for rack_order in ("shuffled", "sorted"):
            rules = {"rack_order": rack_order}
            whole = plays_a_second(strategy, games, PLAYS["impar"], rules=rules)
            for left in (140, 70, 20, 6):
                start = position_with(left, rules)
                rest = plays_a_second(strategy, games * PLAYS["impar"] // left, left, start=start)
                yield f"4 `{strategy}`, {rack_order}, with {left} plays to go : a match", rest, whole, "plays/s"


def plays_a_second(strategy: str, games: int, plays: int, **options: object) -> Measure:
    games_a_second = ours([strategy] * 4, games, **options)
    return lambda: plays * games_a_second()


def position_with(plays_left: int, rules: dict[str, str], seed: int = 1) -> impar_sim.Position:
    """A position of four players, which random moves have led to."""
    generator = random.Random(seed)
    game = impar_sim.Game(4, rules, seed)
    played = 0
    while played < PLAYS["impar"] - plays_left or game.view().naming:
        played += not game.view().naming
        game.play(generator.choice(list(game.view().moves)))
    return game.position()


def table_memory() -> Rows:
    def peak(command: str, games: str, *words: object) -> Measure:
        options = ["--rows", "racks", "--games", games, "--seed", 1, "--force", *words]
        return peak_memory(sys.executable, "-m", "impar_sim", command, *LINEUP, *options)

    many, few = (peak("breakdown", games, "--by", "top_tiles") for games in ("1e8", "1e6"))
    yield "peak memory, `breakdown` of 1e8 games : 1e6", many, few, "MiB"
    many, few = (peak("simulate", games, "--out", SCRATCH / "racks.parquet") for games in ("2e6", "2e5"))
    yield "peak memory, `simulate` to Parquet, 2e6 games : 2e5", many, few, "MiB"
