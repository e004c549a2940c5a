"""The rulebook's three tips."""

from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import listed, sign_of
from impar_sim.reporting.study.evidence import Evidence, at_four, verdicts
from impar_sim.reporting.study.exhibits import grid, lines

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
    helps = {name: sum(sign_of(gain) > 0 for gain in strong[name].values()) for name in TIPS}
    most = max(TIPS, key=lambda name: sum(gain.value for gain in strong[name].values()))
    summary = listed(f"{name} in {count}" for name, count in helps.items())
    findings = [
        f"Of 8 settings against experts, the tips clearly help in: {summary}. The most valuable overall is {most}: "
        f"at four players it is worth {at_four(strong[most])}."
    ]
    findings += [
        f"{claim}: {verdicts(strong[name], 'it helps', 'it does harm')}. At four players it is worth "
        f"{at_four(strong[name])}."
        for name, claim in CLAIMS.items()
    ]
    return Section(
        TITLE,
        findings,
        [lines("tips", f"Against experts, {most} is worth the most", strong, "win rate gained, in points")],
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
