"""What `check` does for house rules: which are meant, and whether they change anything."""

from typing import Any

from impar_sim.engine.house_rules import HOUSE_OPTIONS, Dispute, HouseRule, Round, find_rule
from impar_sim.engine.rules import RULEBOOK, Rules, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import RuleError
from impar_sim.experiments.roster import Roster
from impar_sim.inputs import assignments, fold
from impar_sim.running.chunks import play_chunk
from impar_sim.running.matchups import Matchup, one_against
from impar_sim.stats.tables import entry_row
from impar_sim.strategies.defining import registry
from impar_sim.strategies.house_rule import Rule

PLAYER = "builtin.sheet"  # it is quick, and asks about disputes that are not yet whole
_TRIAL_DEALS, _IDLE_DEALS = 12, 256


def rule_named(given: Any) -> tuple[str | None, HouseRule] | None:
    """The rule, and its option if that is stated, from itself, `name` or `option=name`. None for a strategy."""
    if not isinstance(given, str):
        return (None, given) if isinstance(given, HouseRule) else None
    if fold(given.partition("=")[0]) in HOUSE_OPTIONS and "=" in given:
        ((option, written),) = assignments("rule", [given]).items()
        rule = getattr(Rules(**{fold(option): written}), fold(option))  # type: ignore[arg-type]
        return (fold(option), rule) if isinstance(rule, HouseRule) else None
    is_strategy = fold(given.partition(":")[0]) in registry.names()
    return None if is_strategy or (rule := find_rule(given)) is None else (None, rule)


def options_that_suit(rule: Rule) -> tuple[list[str], list[str]]:
    """Those under which it lasts a few games, and why it fails under the others that give it what it reads."""
    roster, suited, reasons = Roster(), [], []
    seats = one_against(roster.add(PLAYER), [roster.add("builtin.random")] * 3)
    for option in HOUSE_OPTIONS:
        try:
            play_chunk(Matchup(*seats, overridden(Rules(), {option: rule.interpreted()}), 0, 0), 0, _TRIAL_DEALS)
        except RuleError as error:
            if not isinstance(getattr(error.__cause__, "obj", None), Dispute | Round):
                reasons.append(str(error))
            last = str(error)
        else:
            suited.append(option)
    return suited, reasons or ([] if suited else [last])


def idle_rules(setups: list[Setup]) -> list[str]:
    """A sentence for each rule under which some games go just as they do without it."""
    roster, found = Roster(), []
    for option in dict.fromkeys(option for setup in setups for option in setup.house_rules):
        setup = min((each for each in setups if option in each.house_rules), key=lambda each: abs(each.players - 4))
        seats = one_against(roster.add(PLAYER), [roster.add("builtin.random")] * (setup.players - 1))
        both = [
            Matchup(*seats, rules, 0, _IDLE_DEALS)
            for rules in (setup.rules, overridden(setup.rules, {option: RULEBOOK}))
        ]
        rows = [entry_row(each, play_chunk(each, 0, _IDLE_DEALS)[0]) for each in both]
        if len({(row["win_rate"], row["mean_score"]) for row in rows}) == 1:
            found.append(
                f"But {option}={setup.house_rules[option]} changed nothing in {_IDLE_DEALS * setup.players:,} games. "
                "Does its condition ever hold? A tile's colour is a number, 0 to 5 for R, Y, G, B, P, O."
            )
    return found
