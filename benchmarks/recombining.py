"""What recombining saves and what it costs, as parts of speed.py."""

import itertools
import statistics
from collections.abc import Callable

from measuring import Measure, Rows, timed

import impar_sim

COUNTER = ["counter", *["expert"] * 3]
DUCK = ["duck", *["random"] * 3]
SIX = ["counter", "simple", "duck", "sheet", "longest", "random"]
QUIET = {"workers": 1, "progress": False}
SEEDS = 21


def _with_and_without(measure: Callable[[bool], float]) -> tuple[Measure, Measure]:
    return lambda: measure(True), lambda: measure(False)


def _seconds(lineup: list[str], **options: object) -> tuple[Measure, Measure]:
    seeds = {recombine: itertools.count(1) for recombine in (True, False)}
    return _with_and_without(
        lambda it: timed(lambda: impar_sim.match(lineup, seed=next(seeds[it]), recombine=it, **options, **QUIET))
    )


def recombining() -> Rows:
    yield "4 `counter`, recombined : plain", *_seconds(["counter"] * 4, games=51_200), "s"
    yield "`counter` and 3 `random`, the same", *_seconds(["counter", *["random"] * 3], games=153_600), "s"
    yield "4 `random`, the same", *_seconds(["random"] * 4, games=2_000_000), "s"
    yield "`--precision 0.002` for `counter` among `expert`, the same", *_seconds(COUNTER, precision=0.002), "s"


def recombined_games() -> Rows:
    """The games and the variance that recombining saves. These are counts, so one turn is enough."""

    def to_settle(recombine: bool) -> float:
        options = {"recombine": recombine, "progress": False}
        runs = [impar_sim.compare("tips", "tips:duck_early=false", "counter", seed=x, **options) for x in range(SEEDS)]
        return statistics.median(each.games for each in runs)

    def variances(lineup: list[str], table: str = "table", **rules: str) -> tuple[Measure, Measure]:
        def variance(recombine: bool) -> float:
            result = impar_sim.match(lineup, 400_000, seed=1, rules=rules, recombine=recombine, progress=False)
            row = getattr(result, table).iloc[0]
            return result.games * ((row.win_rate_high - row.win_rate_low) / 3.92) ** 2

        return _with_and_without(variance)

    def to_reach(lineup: list[str], precision: float, **options: object) -> tuple[Measure, Measure]:
        def games(recombine: bool) -> float:
            asked = {"precision": precision, "recombine": recombine, **options, **QUIET}
            return statistics.mean(impar_sim.match(lineup, seed=seed, **asked).games for seed in range(SEEDS))

        return _with_and_without(games)

    def variance_of_gain(recombine: bool) -> float:
        """It is for one game, in a paired test such as `tune` makes."""
        options = {"baseline": {"high_weight": 2}, "games": 100_000, "seed": 1, "recombine": recombine, **QUIET}
        row = impar_sim.sweep("tips", {"high_weight": [2.5, 2]}, **options).table.iloc[0]
        return 100_000 * ((row.difference_high - row.difference_low) / 3.92) ** 2

    what = f"`compare tips tips:duck_early=false` among `counter`, median of {SEEDS} seeds"
    yield f"{what}, recombined : plain", *_with_and_without(to_settle), "games"
    yield "`counter` among `expert`, the same", *variances(COUNTER), "variance"
    yield "its first seat, the same", *variances(COUNTER, "by_seat"), "variance"
    yield "`counter` among `random`, the same", *variances(["counter", *["random"] * 3]), "variance"
    sorted_racks = variances(["expert", *["counter"] * 3], rack_order="sorted")
    yield "`expert` among `counter`, sorted, the same", *sorted_racks, "variance"
    yield "`counter` among five different strategies, the same", *variances(SIX), "variance"
    for precision in (0.05, 0.02, 0.005):
        yield f"`--precision {precision}` for `duck` among `random`, the same", *to_reach(DUCK, precision), "games"
    yield "`--precision 0.01` with fixed seats, the same", *to_reach(DUCK, 0.01, fixed_seats=True), "games"
    yield "`--precision 0.01` for six different strategies, the same", *to_reach(SIX, 0.01), "games"
    yield "the gain of `tips:high_weight=2.5` over `tips`, the same", *_with_and_without(variance_of_gain), "variance"
