"""The rule options, and what the number of players fixes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from impar_sim.errors import InputError, brief, unknown
from impar_sim.inputs import fold, switch, whole_number

MIN_PLAYERS, MAX_PLAYERS = 3, 6
MAX_ROUNDS = 30
WIN = 60  # shares in one win: any number of tied players divides it
RACK_SIZE = {3: 12, 4: 12, 5: 10, 6: 8}
COLOURS_IN_PLAY = {3: 4, 4: 5, 5: 5, 6: 5}
CHOICES = {
    "rack_order": ("shuffled", "sorted"),
    "off_colour": ("changes", "keeps"),
    "next_leader": ("winner", "left"),
    "next_round": ("left", "last_winner"),
}


@dataclass(frozen=True, init=False)
class Rules:
    """The readings of the rulebook to play by. See docs/rules.md.

    Args:
        rack_order: "shuffled", or "sorted" if each colour stands from low to high.
        off_colour: whether a tile played for want of the current colour "changes" that colour or "keeps" it.
        next_leader: who leads the next dispute, the "winner" or the seat "left" of the last leader.
        next_round: who opens the next round, the seat "left" of the last opener or the "last_winner".
        ten_names_colour: whether a 10 names the colour for the next player.
        rounds: the length of a game, 1 to 30.
    """

    rack_order: str
    off_colour: str
    next_leader: str
    next_round: str
    ten_names_colour: bool
    rounds: int

    def __init__(
        self,
        *,
        rack_order: str = "shuffled",
        off_colour: str = "changes",
        next_leader: str = "winner",
        next_round: str = "left",
        ten_names_colour: bool = True,
        rounds: int = 3,
        **others: object,
    ) -> None:
        for name in others:
            raise unknown("rule", name, RULE_NAMES)
        for name, value in zip(CHOICES, (rack_order, off_colour, next_leader, next_round), strict=True):
            if fold(value) not in CHOICES[name]:
                raise unknown(f"{name} value", value, CHOICES[name])
            object.__setattr__(self, name, fold(value))
        object.__setattr__(self, "ten_names_colour", switch("ten_names_colour", ten_names_colour))
        object.__setattr__(self, "rounds", whole_number("rounds", rounds, 1, MAX_ROUNDS))


RULE_NAMES = tuple(field.name for field in fields(Rules))
RulesLike = Rules | Mapping[str, Any] | None


def as_rules(rules: RulesLike) -> Rules:
    """Rules from a Rules, a mapping of options, or None for the defaults."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None and not isinstance(rules, Mapping):
        raise InputError(f'rules must be a Rules or a table such as {{"rack_order": "sorted"}}; got {brief(rules)}')
    options = {fold(name).replace("-", "_"): value for name, value in (rules or {}).items()}
    if len(options) < len(rules or {}):
        raise InputError(f"a rule is given twice in {brief(rules)}; keep one")
    for name in options.keys() - RULE_NAMES:
        raise unknown("rule", name, RULE_NAMES)
    return Rules(**options)


def changed_options(rules: Rules) -> dict[str, Any]:
    """The options that differ from the defaults."""
    usual = asdict(Rules())
    return {name: value for name, value in asdict(rules).items() if value != usual[name]}


def changed_rules(rules: Rules) -> list[str]:
    """The same, each as `key=value`."""
    return [f"{name}={str(value).lower()}" for name, value in changed_options(rules).items()]
