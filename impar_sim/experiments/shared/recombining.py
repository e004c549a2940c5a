"""Deciding whether an experiment's rounds may be recombined, and saying so."""

from collections.abc import Collection, Iterable

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice, notice_once
from impar_sim.strategies.compiling.independence import why_rounds_may_depend
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.house_rule import rulers_of

LONG_RUN = 10.0  # seconds


def _carried_over(setup: Setup) -> str | None:
    """How the rules make a round depend on earlier ones, or None if they do not."""
    rules = setup.rules
    if rules.target:
        return f"under target={rules.target}, earlier rounds decide whether there is another"
    if rules.next_round != "left":
        return f"under next_round={rules.next_round}, each round decides who opens the next"
    if "winners" in setup.house_rules:
        return f"under winners={rules.winners}, the win does not follow from the rounds' scores alone"
    for ruler in rulers_of(setup):
        if ruler.option == "round_scores" and ruler.may_read("Round.totals"):
            how = "runs as plain Python, so it may read" if ruler.in_python else "reads"
            return f"the rule {ruler.label} {how} round.totals, which depends on earlier rounds"
    return None


def why_not_to_recombine(players: Iterable[Player], setups: Iterable[Setup]) -> str | None:
    """Why mixing the rounds of different deals would bias the result, or None if it would not."""
    for setup in setups:
        if reason := _carried_over(setup):
            return reason
    for player in players:
        if reason := why_rounds_may_depend(player):
            return f"{player.label} {reason}"
    return None


def check_recombining(players: Iterable[Player], setups: Collection[Setup], has_luck_option: bool) -> None:
    """Refuse to recombine where it would be biased. The advice mentions adjust_luck if the experiment has it."""
    if reason := why_not_to_recombine(players, setups):
        advice = "For narrower intervals, play more games."
        if has_luck_option:
            model = ", once `train` has made a model for these rules" if any(each.variants for each in setups) else ""
            advice += f" With slow strategies, --adjust-luck (adjust_luck=True) needs fewer{model}."
        raise InputError(f"the rounds cannot be recombined: {reason}. {advice}")
    if all(setup.rules.rounds == 1 for setup in setups):
        notice("recombining has no effect here, as a game has only one round")


def is_worth_recombining(players: Iterable[Player], setups: Collection[Setup]) -> bool:
    """Whether recombining is allowed, and every game has several rounds to mix."""
    return all(setup.rules.rounds > 1 for setup in setups) and why_not_to_recombine(players, setups) is None


def suggest_recombining(players: Iterable[Player], setups: Collection[Setup], seconds: float) -> None:
    """After a long run that did not recombine, say once that it could have."""
    if seconds >= LONG_RUN and is_worth_recombining(players, setups):
        notice_once(
            "these strategies ignore earlier rounds, so --recombine (recombine=True) would need fewer games for this"
        )
