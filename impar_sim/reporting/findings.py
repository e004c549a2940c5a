"""What a result says, in plain sentences. The first is the headline."""

from impar_sim.reporting.glossary import MEASURES, glossary_of
from impar_sim.reporting.phrases import company, counted, rules_in_words
from impar_sim.reporting.verdicts import verdicts_of
from impar_sim.results.kinds import (
    AssessResult,
    CompareResult,
    ExploitResult,
    MatchResult,
    Result,
    ReviewResult,
    SweepResult,
    TournamentResult,
    TrainResult,
    TuneResult,
)


def setting_of(result: Result) -> str:
    """One line on what was played."""
    match result:
        case MatchResult():
            seats = "fixed seats" if result.fixed_seats else "seats rotated"
            what = f"{len(result.lineup)} players, {seats}"
        case TournamentResult():
            lineups = "all" if result.exhaustive else f"a balanced sample of {result.lineups:,} from the"
            what = f"{result.players} players, {lineups} {result.possible_lineups:,} line-ups"
        case CompareResult() | SweepResult() | TuneResult():
            what = f"against {company(result.field, result.cheaters)}" + ", fixed seats" * bool(
                result.arguments.get("fixed_seats")
            )
        case TrainResult() | ExploitResult():
            what = f"{result.players} players, {counted(result.arguments['games'], 'game')} of training"
            return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. Seed {result.seed}."
        case ReviewResult() if "strategy" not in result.arguments:
            what = f"game {result.record['game']}" if result.record else counted(result.games, "game")
            unfinished = ", which is unfinished" * bool(result.record and not result.record["winners"])
            return f"Review of {what}{unfinished}, {rules_in_words(result.rules)}"
        case ReviewResult():
            what = f"against {company(result.arguments['field'], result.cheaters)}"
        case AssessResult():
            what = f"{counted(len(result.table), 'variant')}, played by {result.arguments['strategy'] or 'master'}"
        case _:
            raise TypeError(result)
    what += ", with the luck taken out" * ("adjust_luck" in result.arguments)
    size = f"{counted(result.games, 'game')} on {counted(result.deals, 'deal')}"
    return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. {size}, seed {result.seed}."


def findings_of(result: Result) -> list[str]:
    found = [verdict.sentence for verdict in verdicts_of(result).values() if verdict.evidence]
    if isinstance(result, TrainResult):
        return [*found, f"Play it as {result.strategy}"]
    return [*found, result.note] if isinstance(result, ExploitResult) else found


def terms_of(result: Result) -> list[str]:
    """What its own columns mean."""
    if isinstance(result, AssessResult):
        return [f"{each.name.capitalize()}: {each.meaning}." for each in MEASURES.values()]
    account = (
        "Each term is a chance of winning, from what that player knew: result = start + luck - own cost + others' "
        "cost + remainder. Luck is the deals and the tiles that turned up, and the remainder is the evaluator "
        "changing its mind."
    )
    return [account] * isinstance(result, ReviewResult)


def names_in(result: Result) -> list[str]:
    """What its strategies and rule options are."""
    axes = [(axis, value) for axis in getattr(result, "axes", ()) for value in result.table[axis].tolist()]
    return glossary_of(result.fingerprints, result.rules, axes)
