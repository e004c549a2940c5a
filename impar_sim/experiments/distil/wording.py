"""The result of `distil` in words and tables."""

from impar_sim.experiments.distil.result import PLUGIN, SHEETS, DistilResult
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, counted, listed, more_games, percent
from impar_sim.reporting.tables import COUNT, DIFFERENCE, RESULTS, STRATEGY, TEXT, CaptionedTable
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of


def _verdicts(result: DistilResult) -> Findings:
    gain, other = estimate_in(result.gain.iloc[0], "gain"), result.start or "choosing at random"
    rates = Finding("Win rates on fresh deals")
    if result.table.empty:
        found = "the best rules that were found did not clearly gain on fresh deals" if gain.value else "none was found"
        kept = f", so {result.start} is unchanged" if result.start else ""
        evidence = f"{found}{kept}; with more games, a smaller gain could be told"
        return {"win_rates": Finding(f"No rule was shown to improve on {other}", evidence)}
    rules, own = counted(len(result.table), "rule"), result.rates.iloc[-2]
    evidence = (
        f"on fresh deals {result.name} wins {percent(estimate_in(own))}, which is {more_games(gain)} than {other}"
    )
    if not result.start:
        evidence += f"; master wins {percent(estimate_in(result.rates.iloc[0]))}"
    verb = "improve" if result.start else "beat"
    return {"rules": Finding(f"{rules} {verb}{'s' * (len(result.table) == 1)} {other}", evidence), "win_rates": rates}


def _remarks(result: DistilResult) -> list[str]:
    from impar_sim.ai.distil.clauses import what_to_note
    from impar_sim.engine.setups import Setup

    if result.table.empty:
        return []
    rest = f"do as {result.start} does" if result.start else "pick any"
    how = f"Take the rules by their steps: each only settles what those before it leave open. After that, {rest}."
    doubtful = [
        step
        for step, worth in zip(result.table.step, estimates(result.table, "worth"), strict=True)
        if sign_of(worth) <= 0
    ]
    doubt = (
        f"Not shown to be needed, given the others: step {', '.join(map(str, sorted(doubtful)))}." if doubtful else ""
    )
    files = (
        f"Saved, it has the plug-in {PLUGIN}, whose strategy is {result.name}, and {listed(SHEETS.values())} to print."
    )
    return list(filter(None, [what_to_note(result._clauses(), Setup(result.players, result.rules)), how, doubt, files]))


def _setting(result: DistilResult) -> str:
    what = f"rules for {'a person' if result.arguments['reach'] == 'table' else 'a computer'}"
    return setting_with(result, f"{what}, against {company(result.field, result.cheaters)}")


def _tables(result: DistilResult) -> list[CaptionedTable]:
    examples = result.table.assign(position=[f"positions/{step}.toml" for step in result.table.step])
    return [
        CaptionedTable(
            f"The rules{', most valuable first' * bool(result.start)}, and the wins lost without each on fresh deals",
            result.table,
            {"step": COUNT, "rule": TEXT, "worth": DIFFERENCE},
        ),
        CaptionedTable("Results on those deals", result.rates, {"strategy": STRATEGY, **RESULTS}),
        CaptionedTable(
            "A position in which each matters, as saved with the result",
            examples.dropna() if result.start else None,
            {"step": COUNT, "position": TEXT, "better": TEXT, "worse": TEXT},
        ),
    ]


WORDING = Wording(
    _setting, _verdicts, _tables, remarks=_remarks, missing_chart=lambda name: "no rule was found to draw"
)
