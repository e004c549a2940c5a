"""The result of `sweep` in words and tables."""

import re
from typing import Any

import pandas as pd

from impar_sim.engine.rules import RULE_NAMES, VARIANTS, changed_options
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.experiments.sweep.result import SweepResult
from impar_sim.reporting.findings import Finding, Findings, against_fair_share
from impar_sim.reporting.phrases import company, marked, more_games, percent, some_of, written
from impar_sim.reporting.tables import AMOUNT, COUNT, DIFFERENCE, RATE, SETTING, STRATEGY, TEXT, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, estimates, may_be_best, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

# Columns that are added for showing. With their spaces, no parameter can have these names.
_EDGE, _BEST = "over fair share", "is it best?"


def points_of(result: SweepResult) -> list[str]:
    """Each row's settings, as they are typed."""
    rows = result.table[result.axes].to_dict("records")
    return [", ".join(f"{axis}={written(value)}" for axis, value in row.items()) for row in rows]


def sizes_differ(result: SweepResult) -> bool:
    return bool(result.table.fair_share.nunique() > 1)


def measured(result: SweepResult) -> list[Estimate]:
    """What the points are compared by: their win rates or, at tables of several sizes, those less the fair share."""
    rates = estimates(result.table)
    if not sizes_differ(result):
        return rates
    return [rate.less(share) for rate, share in zip(rates, result.table.fair_share, strict=True)]


def _setting_matters(values: list[Estimate]) -> bool:
    return sign_of(difference_of(max(values), min(values)), among=len(values) * (len(values) - 1) // 2) > 0


def contenders(values: list[Estimate]) -> list[bool]:
    """For each point, whether it may be the best."""
    return may_be_best(values) if _setting_matters(values) else [True] * len(values)


def _verdicts(result: SweepResult) -> Findings:
    values, names = measured(result), points_of(result)
    order = sorted(range(len(values)), key=values.__getitem__, reverse=True)
    best, worst, row = order[0], order[-1], result.table.iloc[order[0]]
    name = marked(result.strategy, row.cheats)
    if sizes_differ(result):
        at_best, at_worst = (
            f"it wins {more_games(values[best])} than its fair share",
            f"it wins {more_games(values[worst])}",
        )
    else:
        share = against_fair_share(estimate_in(row), round(1 / row.fair_share), len(values))
        at_best, at_worst = f"it wins {percent(values[best])}; {share}", f"it wins {percent(values[worst])}"
    if len(values) == 1:
        return {"curves": Finding(f"{name} at {names[best]}", at_best)}
    if not _setting_matters(values):
        evidence = f"any gap may be chance, so no effect is shown. At {names[best]} {at_best}"
        return {"curves": Finding(f"No setting of {name} is clearly best", evidence)}
    close, low = contenders(values), f"At {names[worst]} {at_worst}"
    if rivals := [f"({names[index]})" for index in order[1:] if close[index]]:
        claim = f"The setting matters to {name}, but none is clearly best"
        evidence = f"at {names[best]} {at_best}. It may do as well at {some_of(rivals)}. {low}"
        return {"curves": Finding(claim, evidence)}
    relative = ", relative to its fair share," if sizes_differ(result) else ""
    return {"curves": Finding(f"{name} does best{relative} at {names[best]}", f"{at_best}. {low}", names[best])}


def _setting(result: SweepResult) -> str:
    seats = ", fixed seats" if result.arguments.get("fixed_seats") else ""
    setting = setting_with(result, f"against {company(result.field, result.cheaters)}{seats}")
    swept = sorted({rule for rule, _ in _options(result)}.intersection(changed_options(result.rules)))
    return setting + (f" The grid's values take the place of {', '.join(swept)}." if swept else "")


def _tables(result: SweepResult) -> list[CaptionedTable]:
    values = measured(result)
    close = contenders(values)
    shown = pd.concat([result.table, pd.DataFrame([each.columns(_EDGE) for each in values])], axis="columns")
    shown[_BEST] = [("yes" if sum(close) == 1 else "perhaps") if each else "no" for each in close]
    columns: Columns = {
        **dict.fromkeys(result.axes, SETTING),
        **({"strategy": STRATEGY} if result.cheaters else {}),
        "games": COUNT,
        "fair_share": RATE,
        "win_rate": RATE,
        **({_EDGE: DIFFERENCE} if sizes_differ(result) else {}),
        **({"difference": DIFFERENCE} if "baseline" in result.arguments else {}),
        **({_BEST: TEXT} if len(values) > 1 else {}),
        "mean_score": AMOUNT,
    }
    chosen = ", ".join(f"{axis}={written(value)}" for axis, value in result.arguments.get("baseline", {}).items())
    return [
        CaptionedTable("By point of the grid" + (chosen and f", with its difference from {chosen}"), shown, columns)
    ]


def _options(result: SweepResult) -> list[tuple[str, Any]]:
    """A parameter may have a variant's name. The labels then show it, and the rule's axis is `rules.NAME`."""
    parameters = {name for label in result.table.strategy for name in re.findall(r"[:,](\w+)=", label)}
    rules = {axis: axis.removeprefix("rules.") for axis in result.axes if axis not in parameters.intersection(VARIANTS)}
    return [
        (rule, value) for axis, rule in rules.items() if rule in RULE_NAMES for value in result.table[axis].tolist()
    ]


WORDING = Wording(_setting, _verdicts, _tables, options=_options)
