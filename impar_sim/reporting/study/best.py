"""Which strategy is best, by how much, and whether it holds up."""

from collections import Counter

from impar_sim.analysis.intervals import difference_of
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import estimate_in, named, percent, sign_of
from impar_sim.reporting.sheets import Sheet
from impar_sim.reporting.study.evidence import SETTINGS, USUAL, BySetting, Evidence, at_four, verdicts, where
from impar_sim.reporting.study.exhibits import grid, ladder, lines

TITLE = "Which strategy is best?"


def edges(rates: BySetting) -> BySetting:
    return {setting: rate.less(1 / setting.players) for setting, rate in rates.items()}


def standing(rates: BySetting) -> str:
    return verdicts(edges(rates), "it wins more than a fair share", "it wins less than a fair share")


def tournaments(evidence: Evidence) -> tuple[str, Sheet]:
    tables = {setting: evidence.tournament(setting).table for setting in SETTINGS}
    first = Counter(table.strategy[0] for table in tables.values()).most_common(1)[0][0]
    clear = [each for each, table in tables.items() if table.strategy[0] == first and table.beats_next[0]]
    tops = {each: [estimate_in(table.iloc[place]) for place in (0, 1)] for each, table in tables.items()}
    leads = {each: difference_of(*rates) for each, rates in tops.items()}
    rows = [
        [str(each), table.strategy[0], percent(tops[each][0]), table.strategy[1], percent(tops[each][1])]
        for each, table in tables.items()
    ]
    return (
        f"In tournaments of the fast strategies, {first} is clearly first {where(clear)}. "
        f"At four players, the winner leads the runner-up by {at_four(leads)}.",
        Sheet("Tournaments of the fast strategies", ["setting", "first", "win rate", "second", "win rate"], rows),
    )


def answer(evidence: Evidence) -> Section:
    labels = {name: evidence.label(name) for name in ("cheater", "search")}
    fast = list(evidence.tournament(USUAL[0]).table.strategy)
    casual, strong = (
        {named(name, ["cheater"]): evidence.rates(labels.get(name, name), field) for name in [*labels, *fast]}
        for field in ("random", "expert")
    )

    def total(name: str) -> float:
        return sum(rate.value for field in (casual, strong) for rate in field[name].values())

    top, second, *_ = sorted(["search", *fast], key=total, reverse=True)
    lead = evidence.gains(labels.get(top, top), labels.get(second, second), "random")
    rivals = {each: max(strong[name][each] for name in fast if name != "expert") for each in SETTINGS}
    among_search = evidence.rates("expert", labels["search"])
    ranking, rankings = tournaments(evidence)
    findings = [
        f"Of the honest strategies, {top} wins most. Against three random players, where the fair share is 25%, "
        f"it wins {at_four(casual[top], percent)}.",
        f"Next is {second}, which wins {at_four(casual[second], percent)}. Between the two, against random players, "
        f"{verdicts(lead, f'{top} is ahead', f'{second} is ahead')}.",
        ranking,
        f"When everyone else plays expert, how does the best other fast strategy do? {standing(rivals).capitalize()}.",
        f"How does search do among experts? {standing(strong['search']).capitalize()}. "
        f"At four players it wins {at_four(strong['search'], percent)}.",
        f"When everyone else plays search, how does expert do? {standing(among_search).capitalize()}.",
    ]
    del strong["expert"]
    shuffled, ordered = (casual[top][setting].value for setting in USUAL)
    invades = sum(sign_of(edge) > 0 for edge in edges(strong["search"]).values())
    shown = {name: edges(strong[name]) for name in [*list(strong)[:5], "random"] if name in strong}
    pictures = [
        ladder(
            "ladder",
            f"Against three random players, {top} wins {shuffled:.0%} of games, or {ordered:.0%} with sorted racks",
            casual,
        ),
        lines(
            "among-experts",
            f"Among experts, search clearly beats the fair share in {invades} of 8 settings",
            shown,
            "win rate less fair share, in points",
            "fair share",
            strategies=True,
        ),
    ]
    sheets = [
        grid("Win rate against random players", "strategy", casual, percent),
        grid("Win rate against experts", "strategy", strong, percent),
        grid("Win rate against search", "strategy", {"expert": among_search}, percent),
        rankings,
    ]
    note = (
        "A setting is a number of players and a rack order. With sorted racks each colour stands from low to high; the "
        "rulebook does not say whether it should. The two searching strategies are slow, so throughout this study "
        f"they play as {labels['search']} and {labels['cheater']}, and their intervals are wide. They model careful "
        "opponents as expert, which flatters them against it."
    )
    return Section(TITLE, findings, pictures, sheets, [note])
