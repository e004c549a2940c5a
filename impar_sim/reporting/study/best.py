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


def answer(evidence: Evidence) -> Section:
    search, cheater = evidence.label("search"), evidence.label("cheater")
    rankings = {setting: evidence.tournament(setting).table for setting in SETTINGS}
    fast = list(rankings[USUAL[0]].strategy)
    casual, strong = (
        {named(label, [cheater]): evidence.rates(label, field) for label in [cheater, search, *fast]}
        for field in ("random", "expert")
    )

    def total_edge(label: str) -> float:
        return sum(
            each[label][setting].value - 1 / setting.players for each in (casual, strong) for setting in SETTINGS
        )

    top, second, *_ = sorted([search, *fast], key=total_edge, reverse=True)
    first = Counter(table.strategy[0] for table in rankings.values()).most_common(1)[0][0]
    clear = [each for each, table in rankings.items() if table.strategy[0] == first and table.beats_next[0]]
    leads = {
        each: difference_of(estimate_in(table.iloc[0]), estimate_in(table.iloc[1])) for each, table in rankings.items()
    }
    rivals = {each: max(strong[label][each] for label in fast if label != "expert") for each in SETTINGS}
    among_search = evidence.rates("expert", search)
    more, less = "it wins more than a fair share", "it wins less than a fair share"
    findings = [
        f"Of the honest strategies, {top} wins most overall. Against three random players, where the fair share is "
        f"25%, it wins {at_four(casual[top], percent)}.",
        f"Next is {second}, with {at_four(casual[second], percent)}. Against random players, "
        f"{verdicts(evidence.gains(top, second, 'random'), 'the first is ahead', 'the second is ahead')}.",
        f"In tournaments of the {len(fast)} fast strategies, {first} is clearly first {where(clear)}. "
        f"At four players, the winner leads the runner-up by {at_four(leads)}.",
        f"When everyone else plays expert, take the best other fast strategy: {verdicts(edges(rivals), more, less)}. "
        f"Take {search}: {verdicts(edges(strong[search]), more, less)}. Among three it wins "
        f"{at_four(strong[search], percent)}.",
        f"When everyone else plays {search}, take expert: {verdicts(edges(among_search), more, less)}.",
    ]
    invades = sum(sign_of(edge) > 0 for edge in edges(strong[search]).values())
    ranking = [
        [
            str(setting),
            table.strategy[0],
            percent(estimate_in(table.iloc[0])),
            table.strategy[1],
            percent(estimate_in(table.iloc[1])),
        ]
        for setting, table in rankings.items()
    ]
    return Section(
        TITLE,
        findings,
        [
            ladder(
                "ladder",
                f"Against three random players, {top.partition(':')[0]} wins {casual[top][USUAL[0]].value:.0%} of "
                f"games, or {casual[top][USUAL[1]].value:.0%} with sorted racks",
                casual,
                "win rate, with 95% interval",
            ),
            lines(
                "among-experts",
                f"Among experts, search clearly beats the fair share in {invades} of 8 settings",
                {
                    label: edges(rates)
                    for label, rates in strong.items()
                    if label != "expert" and label in [*list(strong)[:2], *fast[:4], "random"]
                },
                "win rate less fair share, in points",
                "fair share",
                strategies=True,
            ),
        ],
        [
            grid("Win rate against random players", "strategy", casual, percent),
            grid(
                "Win rate against experts",
                "strategy",
                {label: rates for label, rates in strong.items() if label != "expert"},
                percent,
            ),
            grid(f"Win rate against {search}", "strategy", {"expert": among_search}, percent),
            Sheet(
                "Tournaments of the fast strategies", ["setting", "first", "win rate", "second", "win rate"], ranking
            ),
        ],
        [
            "A setting is a number of players and a rack order. With sorted racks each colour stands from low to high; "
            "the rulebook does not say whether it should. "
            f"The two searching strategies are slow, so they play as {search} and {cheater}, below their default "
            "budget, and their intervals are wide. Their search models careful opponents as expert, which flatters "
            "them against it."
        ],
    )
