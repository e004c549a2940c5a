"""What a person should do at the table: the rules of `simple`, and what each adds."""

import re

from impar_sim.authoring.definition import get_strategy
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import percent
from impar_sim.reporting.study.evidence import Evidence, at_four, verdicts
from impar_sim.reporting.study.exhibits import greatest, grid, lines

TITLE = "What should a person do at the table?"


def answer(evidence: Evidence) -> Section:
    rules = {
        name: " ".join(text.split())
        for name, text in re.findall(
            r"(?s)\d\. `(\w+)`: (.*?)(?=\n\d\.|$)", get_strategy("builtin.simple").__doc__ or ""
        )
    }
    switches = list(rules)
    # With no rule, with the first, with the first two, and so on.
    steps = [
        "simple" + ":" * (known < len(rules)) + ",".join(f"{name}=false" for name in switches[known:])
        for known in range(len(rules) + 1)
    ]
    casual, strong = (
        {f"rule {number}": evidence.gains(steps[number], steps[number - 1], field) for number in range(1, len(steps))}
        for field in ("random", "expert")
    )
    findings = [
        f"Against three random players, {len(rules)} rules of thumb that need no memory win "
        f"{at_four(evidence.rates('simple', 'random'), percent)}.",
        f"Against three experts the same rules win {at_four(evidence.rates('simple', 'expert'), percent)}.",
    ]
    for (name, gains), text in zip(casual.items(), rules.values(), strict=True):
        findings.append(
            f"{name.capitalize()}. {text} Against three random players this adds {at_four(gains)}; "
            f"{verdicts(gains, 'it helps', 'it does harm')}."
        )
    title = f"Against random players, {greatest(casual)}"
    return Section(
        TITLE,
        findings,
        [lines("rules-of-thumb", title, casual, "win rate added, in points")],
        [
            grid("Points of win rate that each rule adds, against random players", "rule", casual),
            grid("The same against experts", "rule", strong),
        ],
        ["These are the rules of the strategy called simple. Each is measured as an addition to the rules before it."],
    )
