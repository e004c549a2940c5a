"""What the rule of the 10 adds, and which readings of the rulebook change the other answers."""

from typing import Any

from impar_sim.analysis.intervals import difference_of
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import listed, points, sign_of
from impar_sim.reporting.sheets import Sheet
from impar_sim.reporting.study.evidence import COUNTS, SETTINGS, BySetting, Evidence, Setting, at_four, verdicts, where
from impar_sim.reporting.study.exhibits import bare_points, grid, lines
from impar_sim.reporting.study.luck import FORGETFUL
from impar_sim.reporting.study.tips import TIPS

TITLE = "Which rules matter?"
NO_TEN = "ten_names_colour=false"
READINGS = ("off_colour=keeps", "next_leader=left", "next_round=last_winner")
SKILL = "expert's edge over random"
# The other answers, each as one strategy's win rate less another's against a field.
ANSWERS = {
    SKILL: ("expert", "random", "random"),
    "the five rules' edge over random": ("simple", "random", "random"),
    "expert's lead over tips": ("expert", "tips", "expert"),
    **{f"the worth of {name}": ("tips", without, "expert") for name, without in TIPS.items()},
    "the worth of memory": ("expert", FORGETFUL, "expert"),
}
Answers = dict[str, BySetting]


def answers_under(evidence: Evidence, option: str | None) -> Answers:
    options: Any = dict([option.split("=")]) if option else {}
    return {name: evidence.gains(*who, **options) for name, who in ANSWERS.items()}


def effect(option: str, before: Answers, after: Answers) -> tuple[str, Answers, bool]:
    """A sentence on what an option does to the answers, their shifts, and whether any clearly moved."""
    shifts: Answers = {
        name: {each: difference_of(after[name][each], before[name][each]) for each in after[name]} for name in after
    }
    looks = sum(map(len, shifts.values()))
    moved = [name for name in shifts if any(sign_of(shift, among=looks) for shift in shifts[name].values())]
    reversals = [
        f"{name} {where(settings)}"
        for name in after
        if (settings := [each for each in after[name] if sign_of(after[name][each]) * sign_of(before[name][each]) < 0])
    ]
    if not moved:
        return f"With {option}, no answer moves by more than chance explains: no effect is shown.", shifts, False
    name, setting = max(
        ((name, each) for name in moved for each in shifts[name]), key=lambda key: abs(shifts[key[0]][key[1]].value)
    )
    return (
        f"With {option}, {len(moved)} of the {len(shifts)} answers change in size, most of all {name}, by "
        f"{points(shifts[name][setting])} at {setting.players} players. "
        + (f"It reverses {'; '.join(reversals)}." if reversals else "None is reversed."),
        shifts,
        True,
    )


def answer(evidence: Evidence) -> Section:
    usual = answers_under(evidence, None)
    shuffled: Answers = {
        name: {Setting(each, "sorted"): usual[name][Setting(each, "shuffled")] for each in COUNTS} for name in usual
    }
    ordered: Answers = {name: {each: usual[name][each] for each in shuffled[name]} for name in usual}
    effects = {"rack_order=sorted": effect("rack_order=sorted", shuffled, ordered)}
    effects |= {option: effect(option, usual, answers_under(evidence, option)) for option in (*READINGS, NO_TEN)}
    shifts = {option: each[1] for option, each in effects.items()}

    def largest(option: str, name: str) -> Any:
        return max(shifts[option][name].values(), key=lambda shift: abs(shift.value))

    ambiguities = sorted(
        effects.keys() - {NO_TEN},
        key=lambda option: (-max(abs(largest(option, name).value) for name in ANSWERS), option),
    )
    matter = [option for option in ambiguities if effects[option][2]]
    idle = [option for option in ambiguities if option not in matter]
    ten = {setting: shifts[NO_TEN][SKILL][setting].scaled(-1) for setting in SETTINGS}
    findings = [
        (
            f"The readings of the rulebook that change these answers are, from most to least: {listed(matter)}."
            if matter
            else "No reading is shown to change these answers."
        )
        + (f" For {listed(idle)} no effect is shown." if matter and idle else ""),
        f"Letting a 10 name the colour changes an expert's edge over three random players by {at_four(ten)}; "
        f"{verdicts(ten, 'it rewards skill', 'it adds luck')}.",
        *(effects[option][0] for option in (*ambiguities, NO_TEN)),
    ]
    skill = {option: shifts[option][SKILL] for option in (NO_TEN, *READINGS)}
    strongest = max(skill, key=lambda option: sum(abs(shift.value) for shift in skill[option].values()))
    rows = [[name, *(bare_points(largest(option, name)) for option in effects)] for name in ANSWERS]
    return Section(
        TITLE,
        findings,
        [
            lines(
                "options",
                f"Rack order aside, {strongest} moves an expert's edge over random players most",
                skill,
                "change in win rate, in points",
            )
        ],
        [
            Sheet(
                "The largest change in any setting, in points (the largest of several overstates)",
                ["answer", *effects],
                rows,
            ),
            grid("Change in an expert's win rate against random players, in points", "option", skill),
        ],
        [
            "Each option is changed alone. A change counts only if it survives Bonferroni's correction over all the "
            "answers and settings. The section on seats gives the options' effect on fairness. The weights of expert "
            "were fitted mostly under the default rules, so part of a fall in its edge may be its own."
        ],
    )
