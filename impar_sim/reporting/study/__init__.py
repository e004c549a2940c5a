"""The report of a job that says `report = "study"`: it answers set questions from whichever experiments fit."""

from impar_sim.reporting.pages import Section
from impar_sim.reporting.study import best, cheat_sheet, luck, options, seats, tips
from impar_sim.reporting.study.evidence import Evidence, NotMeasured
from impar_sim.results.loading import Results


def study_sections(results: Results) -> list[Section]:
    evidence, sections = Evidence(results), []
    for question in (best, tips, cheat_sheet, seats, luck, options):
        try:
            sections.append(question.answer(evidence))
        except NotMeasured as missing:
            sections.append(Section(question.TITLE, [f"This cannot be answered, because the job has no {missing}."]))
    return sections
