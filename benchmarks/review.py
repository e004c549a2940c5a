"""The figures of docs/review.md. `perfect.py --review` has those against perfect play.

python benchmarks/review.py verdicts   # against independent roll-outs, ten times as long; about five minutes
python benchmarks/review.py errors     # of the evaluator, which verdicts.py takes its intervals from
python benchmarks/review.py accounts   # the size of the remainder
python benchmarks/review.py starts     # each seat's `start`, against a match of masters; about ten minutes
python benchmarks/review.py luck       # what --adjust-luck saves, and what it costs
python benchmarks/review.py coverage   # of its intervals, also with a model whose weights are shuffled
"""

import functools
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

import impar_sim
from impar_sim.ai.judging.choices import Due, dues_in, reviewed_in, steps_of
from impar_sim.ai.judging.decision_search import DecisionSearch
from impar_sim.ai.judging.findings import Subject
from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge
from impar_sim.ai.judging.starts import starts_of
from impar_sim.ai.judging.verdicts import RolledOut
from impar_sim.ai.models import SHIPPED, Model
from impar_sim.ai.network import HEADER
from impar_sim.engine.setups import Setup
from impar_sim.game.record_checks import checked
from impar_sim.reporting.phrases import percent
from impar_sim.stats.intervals import wilson

SEED = 424_242
ORDERS = ("shuffled", "sorted")
MIXED = ["counter", "simple", "expert", "tips"]
JUDGE = Judge(samples=USUAL_SAMPLES)
LEAST_LONGER = 1280


def choices_of(players: int, order: str, games: int) -> list[Due]:
    lineup = (MIXED * 2)[:players]
    found = []
    for record in impar_sim.record(lineup, games, seed=SEED, rules={"rack_order": order}, fixed_seats=True):
        game = checked(record)
        JUDGE.prepare(game.setup)
        subject = Subject(game.game, game.end, len(game.rounds), dict(enumerate(game.seats)))
        steps = steps_of(JUDGE, subject)
        found += dues_in(subject, steps, reviewed_in(subject, steps))
    return found


def longer_gap(due: Due, best: int, samples: int) -> float:
    """The gap between the best move and the one made, by roll-outs that the judge has not seen."""
    search = DecisionSearch(due.state, JUDGE.weights_for(due.state.setup), SEED, None)
    for move in (best, due.made):
        search.roll_out(move, samples)
    return float(np.subtract(*RolledOut([search.rows[best], search.rows[due.made]], 1).chances))


def share(flags: pd.Series) -> str:
    return f"{percent(wilson(flags.mean(), len(flags)))} of {len(flags)}"


def rows_by(function, items: list) -> pd.DataFrame:
    with ThreadPoolExecutor(2) as threads:
        return pd.DataFrame([row for row in threads.map(function, items) if row])


def checked_verdict(due: Due) -> dict | None:
    """Every flagged move is checked, and a fifth of the others that were not the best."""
    verdict = JUDGE.verdict(due.state, due.made)
    flagged = bool(verdict.grade(due.made))
    sampled = due.choice.step % 5 == 0
    if due.made == verdict.best or not (flagged or (sampled and verdict.method == "roll-outs")):
        return None
    gap = longer_gap(due, verdict.best, max(LEAST_LONGER, 10 * len(verdict.rows[due.made])))
    cost = verdict.cost(due.made)
    found = {"flagged": flagged, "sampled": sampled, "method": verdict.method, "worse": gap > 0}
    return found | {"covered": cost.low <= max(gap, 0) <= cost.high}


def verdicts() -> None:
    print(
        "| Racks | Flagged moves found worse | Of those worked out in full | Intervals that cover | Of flagged moves |"
    )
    print("|---|--:|--:|--:|--:|")
    for order, games in zip(ORDERS, (30, 16), strict=True):
        rows = rows_by(checked_verdict, choices_of(4, order, games))
        flagged = rows[rows.flagged]
        rolled = rows[rows.method == "roll-outs"]
        cells = flagged.worse, flagged.worse[flagged.method == "exact"]
        cells += rolled.covered[rolled.sampled], rolled.covered[rolled.flagged]
        print(f"| {order} | {' | '.join(map(share, cells))} |", flush=True)


def evaluators_error(judge: Judge, due: Due) -> dict:
    glance = judge.glance(due.state)
    verdict = judge.verdict(due.state)
    if verdict.method == "exact":
        gap = verdict.chances[glance.best] - verdict.chances[due.made]
    else:
        gap = longer_gap(due, glance.best, 768)
    middle = (due.choice.chance + due.choice.best_chance) / 2
    error = abs(gap - due.choice.cost)
    return {"last": due.choice.round == 2, "error": error, "scaled": error / np.sqrt(middle * (1 - middle) + 1e-12)}


def errors() -> None:
    """The evaluator's error on the moves that it finds worse than its best, against the solver or long roll-outs."""
    print("| Racks | Round | Moves | Typical error | 95% of the scaled errors are under |\n|---|---|--:|--:|--:|")
    solver = Judge(think=50)
    for order in ORDERS:
        each_size = ([due for due in choices_of(players, order, 40) if due.choice.cost > 0] for players in (3, 4, 5, 6))
        some = list(itertools.chain.from_iterable(each[:: len(each) // 150] for each in each_size))
        for last, rows in rows_by(functools.partial(evaluators_error, solver), some).groupby("last"):
            typical = 100 * np.sqrt((rows.error**2).mean())
            cells = f"{len(rows)} | {typical:.1f} | {rows.scaled.quantile(0.95):.2f}"
            print(f"| {order} | {'last' if last else 'earlier'} | {cells} |", flush=True)


def accounts() -> None:
    print("| Racks | Line-up | Mean remainder | Its size in one game |\n|---|---|--:|--:|")
    for order in ORDERS:
        for lineup in (["master"] * 4, MIXED, ["expert", "random", "random", "random"]):
            records = list(impar_sim.record(lineup, 1200, seed=SEED, rules={"rack_order": order}, fixed_seats=True))
            table = impar_sim.review([each | {"seats": ["all"] * 4} for each in records], samples=0).table.iloc[0]
            size = np.mean([impar_sim.review(each, samples=0).table.remainder.abs().mean() for each in records[:30]])
            interval = f"{table.remainder:.3f} ({table.remainder_low:.3f} to {table.remainder_high:.3f})"
            print(f"| {order} | {', '.join(dict.fromkeys(lineup))} | {interval} | {size:.2f} |", flush=True)


def luck() -> None:
    print("| One of | Among three | Racks | Variance of its win rate | Of its score | Time | Pays |")
    print("|---|---|---|--:|--:|--:|---|")
    for one, field, order, games in (
        ("counter", "expert", "shuffled", 12_000),
        ("counter", "expert", "sorted", 12_000),
        ("master", "expert", "shuffled", 8000),
        ("master:think=2", "expert", "shuffled", 4000),
        ("search", "expert", "shuffled", 800),
    ):
        options = {"seed": SEED, "rules": {"rack_order": order}, "progress": False}
        plain, adjusted = (impar_sim.match([one] + [field] * 3, games, adjust_luck=x, **options) for x in (False, True))
        wins, score = (
            (np.ptp(adjusted.table.loc[0, ends].to_numpy()) / np.ptp(plain.table.loc[0, ends].to_numpy())) ** 2
            for ends in (["win_rate_low", "win_rate_high"], ["mean_score_low", "mean_score_high"])
        )
        time = adjusted.seconds / plain.seconds
        pays = "yes" if wins * time < 1 else "no"
        print(f"| `{one}` | `{field}` | {order} | {wins:.2f} | {score:.2f} | {time:.1f} | {pays} |", flush=True)


def starts() -> None:
    games = 30_000
    print("| Players | Rules | Start | Match of masters | Largest gap |\n|--:|---|---|---|--:|")
    cases = [(players, {"rack_order": order}) for order in ("shuffled", "sorted") for players in range(2, 7)]
    cases += [(3, {"rounds": 1}), (6, {"rounds": 1}), (4, {"rounds": 1, "rack_order": "sorted"}), (4, {"rounds": 2})]
    for players, rules in [*cases, (6, {"next_round": "last_winner"}), (4, {"next_leader": "left"})]:
        match = impar_sim.match(["master"] * players, games, seed=1, rules=rules, fixed_seats=True, progress=False)
        start = starts_of(Judge(), Setup(players, match.rules))
        played = match.by_seat.win_rate.to_numpy()
        print(f"| {players} | {rules} | {start.round(3)} | {played.round(3)} | {abs(start - played).max():.3f} |")


def coverage() -> None:
    lineup = ["simple", "longest", "random", "random"]
    options = {"rules": {"rounds": 1}, "progress": False}
    seeds = 600
    truth = impar_sim.match(lineup, 20_000_000, seed=0, **options).table.iloc[0]
    setup = Setup(4, impar_sim.Rules())
    weights = SHIPPED.weights_for(setup).copy()
    np.random.default_rng(SEED).shuffle(weights[HEADER:])
    print("| Model | Win rate covered | Mean score covered |\n|---|--:|--:|")
    for name, model in {"shipped": None, "its weights shuffled": Model([weights], [setup], "poor")}.items():
        rows = pd.concat(
            impar_sim.match(lineup, 160, seed=seed, adjust_luck=True, model=model, **options).table[:1]
            for seed in range(1, seeds + 1)
        )
        covered = [
            ((rows[f"{x}_low"] < truth[x]) & (truth[x] < rows[f"{x}_high"])).mean() for x in ("win_rate", "mean_score")
        ]
        print(f"| {name} | {' | '.join(percent(wilson(each, seeds)) for each in covered)} |", flush=True)


if __name__ == "__main__":
    {each.__name__: each for each in (verdicts, errors, accounts, starts, luck, coverage)}[sys.argv[1]]()
