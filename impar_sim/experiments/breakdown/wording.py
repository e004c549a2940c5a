"""The result of `breakdown` in words and tables."""

import itertools
from collections.abc import Sequence

import pandas as pd

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.breakdown.result import BreakdownResult
from impar_sim.experiments.results.wording import Wording
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import amount, company, counted, listed, named, percent, some_of, written
from impar_sim.reporting.tables import AMOUNT, COUNT, RATE, SETTING, STRATEGY, CaptionedTable, Columns, Unit
from impar_sim.stats.comparisons import estimates, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

_TERMS = "A breakdown shows what goes together, not what causes what. Each interval takes the deal as its unit."


def unit_of(result: BreakdownResult, name: str) -> Unit:
    return RATE if name in result.shares else AMOUNT


def label_of(result: BreakdownResult, column: str, value: object) -> str:
    if pd.isna(value):
        is_taken = "none" in result.levels[result.by.index(column)]
        return "(missing)" if is_taken else "none"
    if column == "strategy":
        return named(str(value), result.cheaters)
    return written(int(value) if isinstance(value, float) and value.is_integer() else value)


def groups_of(result: BreakdownResult, table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    rows = table[list(columns)].to_dict("records") if columns else [{}] * len(table)
    return [
        ", ".join(f"{name}={label_of(result, name, value)}" for name, value in row.items()) or "all" for row in rows
    ]


def _verdict(result: BreakdownResult, name: str) -> Finding:
    """It quotes the groups that are most surely high and low, as the extreme means are often of a few rows."""
    table = result.table.dropna(subset=name)
    values, groups = estimates(table, name), groups_of(result, table, result.by)

    def shown(value: Estimate) -> str:
        return percent(value) if name in result.shares else amount(value)

    if len(values) < 2:
        where = f" at {groups[0]}" if result.by and groups else ""
        return Finding(f"The mean of {name}{where}", shown(values[0]) if values else "no row has a value")
    high = max(range(len(values)), key=lambda at: values[at].low)
    low = min(range(len(values)), key=lambda at: values[at].high)
    if sign_of(difference_of(values[high], values[low]), among=len(values) * (len(values) - 1) // 2) <= 0:
        evidence = f"any gap between the {len(values):,} groups may be chance"
        return Finding(f"No link of {name} with {listed(result.by)} is shown", evidence)
    evidence = f"it is {shown(values[high])} at {groups[high]}, and {shown(values[low])} at {groups[low]}"
    if len(result.by) == 1 and result.ordered and table[result.by[0]].notna().all():
        way = 1 if high > low else -1
        pairs = [difference_of(later, each) for at, each in enumerate(values) for later in values[at + 1 : at + 20]]
        steps = [sign_of(difference_of(later, each).scaled(way)) > 0 for each, later in itertools.pairwise(values)]
        turns_back = any(sign_of(gap.scaled(way), among=len(pairs)) < 0 for gap in pairs)
        if 2 * sum(steps) > len(steps) and not turns_back:
            return Finding(f"Mean {name} {'rises' if way > 0 else 'falls'} as {result.by[0]} rises", evidence)
    way_of = "varies with" if len(result.by) == 1 else "differs among groups by"  # it may not vary with each of them
    return Finding(f"Mean {name} {way_of} {listed(result.by)}", evidence)


def chart_name(result: BreakdownResult, name: str) -> str:
    """It is also a file's name, which a column's may not suit."""
    plain = name.isascii() and name.isidentifier() and name.islower() and len(name) < 40
    return name if plain else f"mean-{result.of.index(name) + 1}"


def _verdicts(result: BreakdownResult) -> Findings:
    return {chart_name(result, name): _verdict(result, name) for name in result.of}


def _joined(result: BreakdownResult) -> str:
    """Who played in the tables that were joined, and by which rules."""
    lineups, rule_sets = result.lineups or [], result.rule_sets or []
    who = company(lineups[0].split(), result.cheaters) if len(lineups) == 1 else f"{len(lineups)} line-ups"
    rules = rule_sets if len(rule_sets) < 2 else [f"{len(rule_sets)} sets of rules"]
    return ", ".join([who, *rules])


def _setting(result: BreakdownResult) -> str:
    about = result.arguments
    size = f"{counted(result.games, 'game')} on {counted(result.deals, 'deal')}"
    if result.seeds:
        size += f", seeds {some_of(list(map(str, result.seeds)), 5)}"
    elif result.seed is not None:
        size += f", seed {result.seed}"
    through = f", through {about['derive']}" if about.get("derive") else ""
    if result.lineups:
        return f"Breakdown of a table{through}: {_joined(result)}. {size}."
    if "lineup" not in about:
        return f"Breakdown of a table{through}. {size}."
    table = f"{company(about['lineup'], result.cheaters)}, {rules_in_words(result.rules)}"
    return f"Breakdown of {about['rows']}{through}: {table}. {size}."


def _tables(result: BreakdownResult) -> list[CaptionedTable]:
    table = result.table
    labels = {name: [label_of(result, name, each) for each in table[name]] for name in result.by if name != "strategy"}
    columns: Columns = {
        **{name: STRATEGY if name == "strategy" else SETTING for name in result.by},
        "rows": COUNT,
        **{name: unit_of(result, name) for name in result.of},
        **{f"{name}_rows": COUNT for name in result.of if f"{name}_rows" in table},
    }
    headings = {name: name for name in result.of} | {f"{name}_rows": f"rows with {name}" for name in result.of}
    caption = f"Means by {listed(result.by)}" if result.by else "Means"
    return [CaptionedTable(caption, table.assign(**labels), columns, headings)]


WORDING = Wording(_setting, _verdicts, _tables, terms=lambda result: [_TERMS])
