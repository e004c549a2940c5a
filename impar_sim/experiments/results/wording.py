"""What a result says, in sentences and tables. Each kind of experiment supplies a Wording."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments import catalogue
from impar_sim.experiments.results.base import Result
from impar_sim.reporting.findings import Findings
from impar_sim.reporting.glossary import glossary_of, house_rules_in_words
from impar_sim.reporting.phrases import counted
from impar_sim.reporting.tables import CaptionedTable, TextTable, text_table


@dataclass(frozen=True)
class Wording:
    """Each function takes a result of its own kind."""

    setting: Callable[[Any], str]  # one line on what was played
    verdicts: Callable[[Any], Findings]  # by the name of its chart, the main one first
    tables: Callable[[Any], list[CaptionedTable]]  # the main one first; one that is None or empty is left out
    remarks: Callable[[Any], list[str]] = lambda result: []  # sentences to follow the verdicts
    terms: Callable[[Any], list[str]] = lambda result: []  # what its own columns mean
    notes: Callable[[Any], list[str]] = lambda result: []  # for the report, of what the terminal was told in passing
    missing_chart: Callable[[str], str] | None = None  # from a chart's name, why a result may lack it
    options: Callable[[Any], list[tuple[str, Any]]] = lambda result: []  # the rule options that it varies, by value


def wording_of(result: Result) -> Wording:
    wording: Wording = catalogue.part_of(result.kind, "wording").WORDING
    return wording


def setting_with(result: Result, what: str) -> str:
    """The usual form of a setting, round what is particular to the experiment."""
    if "adjust_luck" in result.arguments:
        what += ", with the luck taken out"
    if "recombine" in result.arguments:
        what += ", with the rounds recombined"
    size = f"{counted(result.games, 'game')} on {counted(result.deals, 'deal')}"
    return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. {size}, seed {result.seed}."


def setting_of(result: Result) -> str:
    return wording_of(result).setting(result)


def verdicts_of(result: Result) -> Findings:
    return wording_of(result).verdicts(result)


def findings_of(result: Result) -> list[str]:
    """The first is the headline."""
    found = [verdict.sentence for verdict in verdicts_of(result).values() if verdict.evidence]
    return found + wording_of(result).remarks(result)


def sheets_of(result: Result) -> list[TextTable]:
    tables = wording_of(result).tables(result)
    return [text_table(each, result.cheaters) for each in tables if each.table is not None and len(each.table)]


def terms_of(result: Result) -> list[str]:
    return wording_of(result).terms(result)


def notes_of(result: Result) -> list[str]:
    return wording_of(result).notes(result)


def names_in(result: Result) -> list[str]:
    """What its strategies and rule options are."""
    built_in = glossary_of(result.fingerprints, result.rules, wording_of(result).options(result))
    return built_in + house_rules_in_words(result.house_rules or ())
