"""The rulebook's three tips."""

from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import listed, points, sign_of
from impar_sim.reporting.study.evidence import USUAL, Evidence, at_four, verdicts
from impar_sim.reporting.study.exhibits import bare_points, greatest, grid, lines

TITLE = "Are the rulebook's tips true?"
# Each tip, and the strategy that follows all but it.
TIPS = {
    "tip 1": "tips:duck_early=false,plan_high=false",
    "tip 2": "tips:force_colour=false",
    "tip 3": "tips:track_tiles=false",
}
HALVES = {"tip 1a: duck early": "tips:duck_early=false", "tip 1b: shed high tiles": "tips:plan_high=false"}
CLAIMS = {
    "tip 1": "Tip 1 says not to win disputes early, and to plan when the high tiles go",
    "tip 1a: duck early": "Its first half alone is not winning disputes early",
    "tip 1b: shed high tiles": "Its second half alone is getting rid of high tiles when that is cheap",
    "tip 2": "Tip 2 says to use a 10 to force a colour",
    "tip 3": "Tip 3 says to keep track of the tiles that are visible or gone",
}


def answer(evidence: Evidence) -> Section:
    strong, casual = (
        {name: evidence.gains("tips", (TIPS | HALVES)[name], field) for name in CLAIMS}
        for field in ("expert", "random")
    )
    true = [name for name in TIPS if all(sign_of(gain) > 0 for gain in strong[name].values())]
    helping = "All three" if len(true) == len(TIPS) else f"Only {listed(true)}" if true else "None of them"
    worths = {name: bare_points(gains[USUAL[0]]) for name, gains in strong.items()}
    early = strong["tip 1a: duck early"][USUAL[0]]
    findings = [
        f"{helping} clearly helped at every table size and with both rack orders. Against three experts with shuffled "
        f"racks, they are worth {listed(worths[name] for name in TIPS)} points of win rate. Avoiding early disputes, "
        f"the first half of tip 1, is worth {points(early)} "
        f"alone{', which includes no effect' * (sign_of(early) == 0)}."
    ]
    title = f"Against experts, {greatest({name: strong[name] for name in TIPS})}"
    findings += [
        f"{claim}: {verdicts(strong[name], 'it helps', 'it does harm')}. At four players it is worth "
        f"{at_four(strong[name])}."
        for name, claim in CLAIMS.items()
    ]
    return Section(
        TITLE,
        findings,
        [lines("tips", title, strong, "win rate gained, in points")],
        [
            grid("Points of win rate gained against experts", "tip", strong),
            grid("The same against random players", "tip", casual),
        ],
        [
            "A tip's worth is what the strategy called tips loses when that tip alone is switched off. The tips are "
            "vague, and that strategy is one way to make them exact: another reading of a tip could be worth more or "
            "less."
        ],
    )
