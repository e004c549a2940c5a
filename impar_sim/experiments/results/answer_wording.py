"""What `advise` and `check` found, in words and tables."""

from impar_sim.experiments.results.answers import Advice, Check
from impar_sim.reporting.phrases import company, counted, listed, marked
from impar_sim.reporting.tables import (
    AMOUNT,
    COUNT,
    DIFFERENCE,
    RATE,
    SETTING,
    TEXT,
    YES_NO,
    CaptionedTable,
    Columns,
    TextTable,
    text_table,
)
from impar_sim.stats.comparisons import estimates, sign_of

_SETTINGS: Columns = {
    "players": SETTING,
    "rules": SETTING,
    "games": COUNT,
    "fair_share": RATE,
    "legal": YES_NO,
    "reproducible": YES_NO,
    "win_rate": RATE,
    "mean_score": AMOUNT,
}
_MOVES: Columns = {
    "move": TEXT,
    "points": AMOUNT,
    "win_chance": RATE,
    "gap": DIFFERENCE,
    "clearly_worse": YES_NO,
}
_METHODS = {
    "exact": "The rest of the round was worked out in full, with each player making their own best move and knowing "
    "what you know. The points are from games in which all go on as master.",
    "roll-outs": "From up to {games} for each move (seed {seed}), to the end of the round, in which all go on as "
    "master. The intervals allow for picking the best of several.",
    "evaluator": "This is the evaluator's glance alone, if all go on as master. The intervals are its measured error.",
}


def check_in_words(check: Check) -> list[str | TextTable]:
    if check.table.empty:
        return [f"{check.strategy} failed under every option.", *check.problems]
    is_rule = "=" in check.strategy.partition(":")[0]
    name = marked(check.strategy, check.table.cheats.any())
    if check.passed:
        verdict = [f"{name} passed: it is legal and reproducible in all {len(check.table)} settings."]
    else:
        verdict = [
            f"{name} failed in {len(check.problems)} of {len(check.table)} settings. The first:",
            check.problems[0],
        ]
    speed = f"Speed: {check.games_per_second:,.0f} games a second on one thread, over these short runs."
    if check.seconds_per_decision:
        microseconds = float(f"{1e6 * check.seconds_per_decision:.2g}")
        speed += f" Each decision takes {microseconds:,.10g} microseconds, with four players."
    slow = ["\n  ".join(["Known to be slow:", *check.slow_lines])] if check.slow_lines else []
    return [
        text_table(
            CaptionedTable(
                f"{f'sheet, under {name},' if is_rule else name} against random, seed {check.seed}",
                check.table,
                _SETTINGS,
            )
        ),
        *([speed] if check.passed else []),
        *slow,
        *verdict,
        *check.remarks,
    ]


def advice_in_words(advice: Advice) -> list[str | TextTable]:
    table = advice.table
    if "method" in table:
        worse = table.worse[1:].tolist()
        assumed = _METHODS[table.method[0]].format(games=counted(advice.samples, "game"), seed=advice.seed)
    else:
        worse = [sign_of(gap, among=len(table) - 1) < 0 for gap in estimates(table[1:], "gap")]
        assumed = (
            f"From {counted(advice.samples, 'game')} for each move (seed {advice.seed}), in which the opponents play "
            f"as {company(advice.field, ())} and you go on as {advice.me}."
        )
    close = [move for move, clear in zip(table.move[1:], worse, strict=True) if not clear]
    if len(table) == 1:
        verdict = f"Your only move: {table.move[0]}."
    else:
        verdict = f"Best: {table.move[0]}." + (f" It is not shown to be better than: {listed(close)}." if close else "")
        table = table.assign(clearly_worse=[None, *worse])
    caption = "Moves, best first (points: yours in the rest of this round; gap: win chance less the best move's)"
    verdict += f" {advice.why}" if advice.why and any(worse) else ""
    return [
        verdict,
        text_table(CaptionedTable(caption, table.dropna(axis=1, how="all"), _MOVES)),
        f"{assumed} {advice.note}",
    ]
