"""What `check` does for house rules: which are meant, and whether they change anything."""

from typing import Any

from impar_sim.engine.house_rules import HOUSE_OPTIONS, Dispute, HouseRule, Round, find_rule
from impar_sim.engine.rules import RULEBOOK, Rules, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import RuleError
from impar_sim.experiments.shared.roster import Roster
from impar_sim.inputs import assignments, fold
from impar_sim.running.chunks import play_chunk
from impar_sim.running.matchups import Matchup, one_against
from impar_sim.stats.tables import entry_row
from impar_sim.strategies.defining import registry
from impar_sim.strategies.house_rule import Rule

PLAYER = "builtin.sheet"  # it is quick, and asks about disputes that are not yet whole
_TRIAL_DEALS = 12  # to see whether a rule suits an option
_IDLE_DEALS = 256  # to see whether it changes anything


def rule_named(given: Any) -> tuple[str | None, HouseRule] | None:
    """The rule, and its option if that is stated, from itself, `name` or `option=name`. None for a strategy."""
    if not isinstance(given, str):
        return (None, given) if isinstance(given, HouseRule) else None
    if fold(given.partition("=")[0]) in HOUSE_OPTIONS and "=" in given:
        key, written = assignments("rule", [given]).popitem()
        option = fold(key)
        value = getattr(overridden(Rules(), {option: written}), option)
        return (option, value) if isinstance(value, HouseRule) else None
    if fold(given.partition(":")[0]) in registry.names():
        return None
    rule = find_rule(given)
    return None if rule is None else (None, rule)


def options_that_suit(rule: Rule) -> tuple[list[str], list[str]]:
    """The options under which a rule lasts a few games, and its errors under the others.

    An error that only comes of being given a Round for a Dispute, or the reverse, is left out unless all are such.
    """
    roster = Roster()
    suited = []
    errors = []
    seats = one_against(roster.add(PLAYER), [roster.add("builtin.random")] * 3)
    for option in HOUSE_OPTIONS:
        try:
            play_chunk(Matchup(*seats, overridden(Rules(), {option: rule.interpreted()}), 0, 0), 0, _TRIAL_DEALS)
        except RuleError as error:
            errors.append(error)
        else:
            suited.append(option)
    telling = [error for error in errors if not isinstance(getattr(error.__cause__, "obj", None), Dispute | Round)]
    if not telling and not suited:
        telling = errors[-1:]
    return suited, [str(error) for error in telling]


def idle_rules(setups: list[Setup]) -> list[str]:
    """A sentence for each rule under which some games go just as they do without it."""
    roster = Roster()
    found = []
    for option in dict.fromkeys(option for setup in setups for option in setup.house_rules):
        setup = min((each for each in setups if option in each.house_rules), key=lambda each: abs(each.players - 4))
        seats = one_against(roster.add(PLAYER), [roster.add("builtin.random")] * (setup.players - 1))
        with_it = Matchup(*seats, setup.rules, 0, _IDLE_DEALS)
        without = Matchup(*seats, overridden(setup.rules, {option: RULEBOOK}), 0, _IDLE_DEALS)
        if _outcome_of(with_it) == _outcome_of(without):
            found.append(
                f"But {option}={setup.house_rules[option]} changed nothing in {_IDLE_DEALS * setup.players:,} games. "
                "Does its condition ever hold? A tile's colour is a number, 0 to 5 for R, Y, G, B, P, O."
            )
    return found


def _outcome_of(matchup: Matchup) -> tuple[float, float]:
    """The first entry's win rate and mean score."""
    tally, _ = play_chunk(matchup, 0, matchup.stop)
    row = entry_row(matchup, tally)
    return row["win_rate"], row["mean_score"]
