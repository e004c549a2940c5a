"""The conformance suite: does a strategy play legally and reproducibly under every rule, and as its Python does?"""

import contextlib
import time
from collections import defaultdict
from dataclasses import replace
from random import Random
from types import SimpleNamespace
from typing import Any, cast

import pandas as pd

from impar_sim.engine.rules import (
    Rules,
    as_rules,
    changed_options,
    changed_rules,
    house_rules_in,
    named_options,
    overridden,
)
from impar_sim.engine.setups import RULEBOOK_PLAYERS, Setup
from impar_sim.errors import InputError, RuleError, RunError, StrategyError, notice
from impar_sim.experiments.questions.check_rules import PLAYER, idle_rules, options_that_suit, rule_named
from impar_sim.experiments.questions.declarations import CheckArguments
from impar_sim.experiments.results.answers import Check
from impar_sim.experiments.shared.declaration import declared_by
from impar_sim.experiments.shared.experiment import deals_for
from impar_sim.experiments.shared.roster import Roster
from impar_sim.inputs import read_seed
from impar_sim.running.audit import FLOOR, Disagreement
from impar_sim.running.chunks import blaming, load, set_table
from impar_sim.running.examining import Account, examine
from impar_sim.running.matchups import Matchup, one_against
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner
from impar_sim.running.tallies import Tally
from impar_sim.running.threads import run_all
from impar_sim.running.trials import StrategyTrial, trials_in
from impar_sim.stats.tables import entry_row
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.house_rule import Rule, rulers_of

# Any two options meet in every combination of their values.
READINGS = [
    Rules(),
    Rules(rack_order="sorted"),
    Rules(off_colour="keeps", next_leader="left", rounds=1),
    Rules(next_round="last_winner", ten_names_colour=False, off_colour="keeps"),
    Rules(rack_order="sorted", off_colour="keeps", next_round="last_winner", rounds=4),
    Rules(rack_order="sorted", next_leader="left", ten_names_colour=False),
    Rules(next_leader="left", next_round="last_winner", rounds=2),
]
SETUPS = [Setup(players, rules) for players in RULEBOOK_PLAYERS for rules in READINGS]
# Every value of every variant, with the smallest and the largest bags and racks.
VARIANT_SETUPS = [
    Setup(2, Rules()),
    Setup(2, Rules(rack_order="sorted", colours=2, top_value=4, points="one")),
    Setup(4, Rules(colours=2, top_value=4, ties="first")),
    Setup(4, Rules(colours=6, top_value=12, tiles_each=15, points="sum", rack_order="sorted")),
    Setup(6, Rules(colours=6, top_value=12, contest="led_colour", points="highest")),
    Setup(3, Rules(tiles_each=2, target=10, off_colour="keeps", ties="first", contest="led_colour")),
    Setup(5, Rules(top_value=7, target=25, rack_order="sorted", next_leader="left")),
]
# In each setting: the steps that the audit may take, and the answers that it must have.
_STEPS = FLOOR / 2
_ANSWERS = 10
_ANSWERS_WITH_ROLL_OUTS = 2
# The usual games in each setting: for a compiled strategy, a batched one, and one that is slow.
_MANY_GAMES = 2000
_BATCHED_GAMES = 200
_FEW_GAMES = 12


@declared_by(CheckArguments)
def check(asked: SimpleNamespace) -> Check:
    rules = asked.rules
    fixed = changed_options(rules) if isinstance(rules, Rules) else named_options(rules or {})
    settings = [*SETUPS, *VARIANT_SETUPS] if asked.variants else SETUPS
    if asked.strategy is None:
        return _check_rules(_with_options(settings, fixed), asked)
    named = rule_named(asked.strategy)
    if named is None:
        return _check(asked.strategy, None, _with_options(settings, fixed), asked)
    option, rule = named
    if option:
        suited = [option]
    else:
        suited, reasons = options_that_suit(cast(Rule, rule._current()))
        if not suited:
            return Check(str(rule), read_seed(asked.seed), 0.0, reasons, pd.DataFrame())
        if reasons:
            notice(f"{rule} suits only {' and '.join(suited)}; to see why not another option, check OPTION={rule}")
    setups = [setup for each in suited for setup in _with_options(settings, fixed | {each: rule})]
    return _check_rules(setups, asked)


def _with_options(settings: list[Setup], options: dict[str, Any]) -> list[Setup]:
    """Each setting with these options, unless it cannot be played with them."""
    if not options:
        return settings
    options = options | house_rules_in(as_rules(options))
    found = []
    for setting in settings:
        with contextlib.suppress(InputError):
            found.append(Setup(setting.players, overridden(setting.rules, options)))
    if not found:
        Setup(settings[0].players, as_rules(options))  # it raises the error that says why
    return list(dict.fromkeys(found))


def _check_rules(setups: list[Setup], asked: SimpleNamespace) -> Check:
    """Check the house rules that these settings have, by playing a built-in strategy under them."""
    labels = [f"{option}={rule}" for setup in setups for option, rule in setup.house_rules.items()]
    if not labels:
        raise InputError("give a strategy to check, or a house rule, as in points=poison")
    checked = _check(PLAYER, " and ".join(dict.fromkeys(labels)), setups, asked)
    if checked.passed:
        checked.remarks = idle_rules(setups)
    return checked


def _check(strategy: Any, rule_label: str | None, setups: list[Setup], asked: SimpleNamespace) -> Check:
    """Audit and play a strategy in each setting. With a `rule_label`, it is the house rules that are on trial."""
    is_of_rules = rule_label is not None
    roster = Roster()
    player = roster.add(strategy)
    random = roster.add("builtin.random")
    for setup in setups:
        player.check_suits(setup)
    seed = read_seed(asked.seed)

    def matchup_of(setup: Setup, games: int) -> Matchup:
        field = [random] * (setup.players - 1)
        return Matchup(*one_against(player, field), setup.rules, seed, deals_for(games, setup.players))

    # The audits come first, as they leave no trace, while a game that is played could fill a strategy's memory.
    accounts = defaultdict[object, Account](lambda: Account(Random(seed)))
    findings = [_finding(matchup_of(setup, 2 * setup.players), is_of_rules, accounts) for setup in setups]

    usual = next((setup for setup in setups if setup.players == 4), setups[0])
    games = _usual_games(matchup_of(usual, _FEW_GAMES)) if asked.games is None else asked.games
    matchups = [matchup_of(setup, games) for setup in setups]
    games_in_all = sum(2 * matchup.stop * matchup.rotations for matchup in matchups)  # each is played twice
    rows = []
    problems = []
    with contextlib.closing(Bar(games_in_all, asked.progress)) as bar:
        alone = Runner(bar, 1, None, audits=False)
        together = Runner(bar, asked.workers, None, audits=False)
        for matchup, finding in zip(matchups, findings, strict=True):
            row, problem = _try(matchup, is_of_rules, alone, together, finding)
            rows.append(row)
            if problem:
                problems.append(problem)

    speed = sum(row["games"] for row in rows if "win_rate" in row) / max(alone.seconds, 1e-9)
    seconds = None if problems or is_of_rules else _seconds_per_decision(matchup_of(usual, games))
    rulers = [ruler for setup in setups for ruler in rulers_of(setup)]
    slow_lines = sorted({line for each in (player, *rulers) for line in each.slow_lines})
    return Check(rule_label or player.label, seed, speed, problems, pd.DataFrame(rows), seconds, slow_lines)


def _usual_games(trial: Matchup) -> int:
    """How many games to play in each setting. A few show whether compiled code leaves some decisions to Python."""
    player = trial.entries[0]
    if player.batched:
        return _BATCHED_GAMES
    if player.depth or trial.interpreted:
        return _FEW_GAMES
    with contextlib.suppress(StrategyError, RuleError):  # the settings will report it
        Runner(Bar(0, False), 1, None, audits=False).play([trial])
    return _FEW_GAMES if player.slow_lines else _MANY_GAMES


def _try(
    matchup: Matchup, is_of_rules: bool, alone: Runner, together: Runner, finding: RunError | None
) -> tuple[dict[str, Any], str | None]:
    """Play a setting twice, whole and in halves. It gives the setting's row of the table, and what is wrong in it."""
    player = matchup.entries[0]
    players = matchup.setup.players
    rules = ", ".join(changed_rules(matchup.rules)) or "default"
    row = {
        "players": players,
        "rules": rules,
        "games": matchup.stop * players,
        "fair_share": 1 / players,
        "cheats": player.cheats,
    }
    setting = f"with {players} players and {rules} rules"
    if finding and not isinstance(finding, Disagreement):
        return row | {"legal": True, "reproducible": False}, f"{setting}, {finding}"
    problem = f"{setting}, {finding}" if finding else None
    middle = matchup.stop // 2
    try:
        (whole,) = alone.play([matchup])
        halves = together.play([replace(matchup, start=middle), replace(matchup, stop=middle)])
    except (StrategyError, RuleError) as error:
        return row | {"legal": False, "reproducible": False}, problem or str(error)
    same = sum(halves, Tally()) == whole
    if not same:
        problem = f"{setting}, one seed gave two results; {_how_to_be_reproducible(player, is_of_rules)}"
    row |= {"legal": True, "reproducible": same} | entry_row(matchup, whole)
    return row, problem


def _how_to_be_reproducible(player: Player, is_of_rules: bool) -> str:
    if player.batched:
        return "draw with batch.random, and let no row's answer depend on the other rows"
    if is_of_rules:
        return "a house rule must depend only on what it is given, and keep no state"
    return "draw with view.random() or view.random_below(), and keep no state"


def _finding(matchup: Matchup, is_of_rules: bool, accounts: dict[object, Account]) -> RunError | None:
    """What a run's audit would find in its first games. Unlike that, it tries a built-in too, and mends nothing."""
    load(matchup)
    player = matchup.entries[0]
    trials = list(trials_in(matchup))
    if player.strategy._builtin and not is_of_rules:
        trials.append(StrategyTrial(player, matchup, 0, is_seated=True))
    for trial in trials:
        trial.subject.is_audited = True  # so that playing them starts no audit, which would hide a fault
    for trial in trials:
        account = accounts[trial.subject.title, trial.flags]
        account.games = 0  # so that it takes this setting's first games
        try:
            cause = examine(trial, account, _STEPS, _ANSWERS_WITH_ROLL_OUTS if player.depth else _ANSWERS)
        except (StrategyError, RuleError) as refusal:
            return refusal
        if cause:
            return Disagreement(trial.subject.title, cause)
    return None


def _seconds_per_decision(matchup: Matchup) -> float | None:
    """The first entry's time for a decision, among copies of itself on one thread. The engine's work is included."""
    player = matchup.entries[0]
    matchup = replace(matchup, entries=(player,), lineup=(0,) * len(matchup.lineup), fixed_seats=True)
    table = set_table(matchup, matchup.entries)

    def timed() -> float:
        began = time.perf_counter()
        with blaming(matchup, matchup.entries):
            table.play(range(0, matchup.stop, matchup.stop))
        return (time.perf_counter() - began) / table.decisions

    with contextlib.suppress(StrategyError):  # only the settings in the table are held against it
        return run_all([timed], table.stop, player.interpreted)[0]
    return None
