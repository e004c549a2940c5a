"""The rule options: one table of them, from which they are read, checked, stored and written."""

import inspect
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from impar_sim.engine.house_rules import HOUSE_OPTIONS, HouseRule, find_rule
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, MAX_VALUE, USUAL_TOP
from impar_sim.errors import InputError, brief, unknown
from impar_sim.inputs import fold, switch, whole_number

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_ROUNDS = 30
USUAL_ROUNDS = 3
WIN = 60  # shares in one win: any number of tied players divides it
AUTO = "auto"
RULEBOOK = "rulebook"


def _option(*words: str, default: Any = None, span: tuple[int, int] | None = None, variant: bool = False) -> Any:
    """Declare an option.

    It is one of `words`, the first by default; or a number within `span`; or else true or false.
    """
    about = {"words": words, "span": span, "variant": variant}
    return field(default=words[0] if words else default, metadata=about)


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """The rules to play by. The defaults are the rulebook's game. See docs/rules.md.

    Args:
        rack_order: "shuffled", or "sorted" if each colour stands from low to high.
        off_colour: whether a tile played for want of the current colour "changes" that colour or "keeps" it.
        next_leader: who leads the next dispute, the "winner" or the seat "left" of the last leader.
        next_round: who opens the next round, the seat "left" of the last opener or the "last_winner".
        ten_names_colour: whether a tile of the top value names the colour for the next player.
        rounds: the length of a game, 1 to 30. With a `target` it is the limit, and 30 unless given.
        colours: in the bag, 2 to 6. "auto" is one more than the players, and at most 5.
        top_value: each colour has the values from 1 to this, 4 to 12.
        tiles_each: 2 to 15. "auto" is as many as the bag allows, and at most 12.
        points: the winner of a dispute scores its "lowest" or "highest" value, "one" point, or the "sum".
        ties: the "last" or the "first" of equal highest values wins.
        contest: "all" tiles can win, or only those of the "led_colour".
        target: if not 0, the game ends after the first round in which a total reaches it.
        taker: a house rule that says who takes a dispute. See docs/house_rules.md.
        round_scores: one that turns a round's points into its scores.
        winners: one that says who wins the game. `points` and `next_round` take one too.
    """

    rack_order: str = _option("shuffled", "sorted")
    off_colour: str = _option("changes", "keeps")
    next_leader: str = _option("winner", "left")
    next_round: str | HouseRule = _option("left", "last_winner")
    ten_names_colour: bool = _option(default=True)
    rounds: int = _option(default=USUAL_ROUNDS, span=(1, MAX_ROUNDS))
    colours: int | str = _option(AUTO, span=(2, MAX_COLOURS), variant=True)
    top_value: int = _option(default=USUAL_TOP, span=(4, MAX_VALUE), variant=True)
    tiles_each: int | str = _option(AUTO, span=(2, MAX_TILES), variant=True)
    points: str | HouseRule = _option("lowest", "highest", "one", "sum", variant=True)
    ties: str = _option("last", "first", variant=True)
    contest: str = _option("all", "led_colour", variant=True)
    target: int = _option(default=0, span=(0, 1000), variant=True)
    taker: str | HouseRule = _option(RULEBOOK, variant=True)
    round_scores: str | HouseRule = _option(RULEBOOK, variant=True)
    winners: str | HouseRule = _option(RULEBOOK, variant=True)

    _rounds_given = True

    def __new__(cls, *_: Any, **options: Any) -> "Rules":
        """Refuse an unknown option, and note whether `rounds` was given, neither of which the dataclass would."""
        _check_names(options)
        rules = super().__new__(cls)
        vars(rules)["_rounds_given"] = "rounds" in options
        return rules

    def __post_init__(self) -> None:
        for name in _OPTIONS:
            vars(self)[name] = _read(name, getattr(self, name))
        if not self._rounds_given:
            vars(self)["rounds"] = _default("rounds", self)
        if self.taker == RULEBOOK:
            return
        for name in ("ties", "contest"):
            if name in changed_options(self):
                raise InputError(
                    f"taker={self.taker} alone decides who takes a dispute, so {name}={getattr(self, name)} would have "
                    "no effect; drop one, or write it into the rule"
                )

    def __repr__(self) -> str:
        options = stored_options(self) | written_options(self)
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in options.items())})"


_OPTIONS = {each.name: each for each in fields(Rules)}
# Without this, help() and editors would show the signature of __new__.
Rules.__signature__ = inspect.signature(Rules.__init__.__get__(0)).replace(return_annotation=Rules)  # type: ignore[attr-defined]
RULE_NAMES = tuple(_OPTIONS)
VARIANTS = tuple(name for name, option in _OPTIONS.items() if option.metadata["variant"])
CHOICES = {name: option.metadata["words"] for name, option in _OPTIONS.items() if len(option.metadata["words"]) > 1}
RulesLike = Rules | Mapping[str, Any] | None


def _check_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in _OPTIONS:
            raise unknown("rule", name, _OPTIONS)


def _read(name: str, value: Any) -> Any:
    """Check an option's value, however it was spelt, and return it as Rules holds it."""
    words = _OPTIONS[name].metadata["words"]
    span = _OPTIONS[name].metadata["span"]
    word = fold(value).replace("-", "_").replace(" ", "_").replace("color", "colour")
    if word == RULEBOOK and name in HOUSE_OPTIONS:
        word = words[0]
    may_name_a_house_rule = name in HOUSE_OPTIONS and word not in words
    if isinstance(value, HouseRule) or callable(value) or may_name_a_house_rule:
        return _read_house_rule(name, value)
    if word in words:
        return word
    if span:
        return whole_number(f'{name}, unless it is "auto",' if words else name, value, *span)
    if words:
        raise unknown(f"{name} value", value, words)
    return switch(name, value)


def _read_house_rule(name: str, value: Any) -> HouseRule:
    if name not in HOUSE_OPTIONS:
        raise InputError(f"{name} cannot be a house rule; the options that can are {', '.join(HOUSE_OPTIONS)}")
    if isinstance(value, Mapping):
        return HouseRule(value)
    if callable(value) and not isinstance(value, HouseRule):
        raise InputError(f"{name}={brief(value)} is not a house rule; write @impar_sim.rule above its def")
    found = value if isinstance(value, HouseRule) else find_rule(str(value))
    if found is None:
        error = unknown(f"{name} value", value, _OPTIONS[name].metadata["words"])
        if "did you mean" in str(error):
            raise error
        raise InputError(f"{error}, or load the plug-in that has a house rule of that name")
    return found._pinned()


def _default(name: str, rules: Rules) -> Any:
    return MAX_ROUNDS if name == "rounds" and rules.target else _OPTIONS[name].default


def named_options(options: Any) -> dict[str, Any]:
    """A mapping of options under their own names, each value checked."""
    if not isinstance(options, Mapping):
        raise InputError(f'rules must be a Rules or a table such as {{"rack_order": "sorted"}}; got {brief(options)}')
    named = {option_key(name): value for name, value in options.items()}
    if len(named) < len(options):
        raise InputError(f"a rule is given twice in {brief(options)}; keep one")
    _check_names(name for name in named if not is_parameter(name))
    return {name: _read(name, value) if name in _OPTIONS else value for name, value in named.items()}


def option_key(written: object) -> str:
    """The usual spelling of an option's name, or of a house rule's parameter such as `points.cost`."""
    name, dot, parameter = fold(written).replace("-", "_").partition(".")
    return name.replace("color", "colour") + dot + parameter


def is_parameter(key: str) -> bool:
    """Whether a key names a house rule's parameter, as `points.cost` does, and not an option."""
    return "." in key and key.partition(".")[0] in HOUSE_OPTIONS


def stored_rules(options: Any) -> Rules:
    """Rules from the options that a file holds. They can be shown, and no house rule's code is looked for."""
    return overridden(Rules(), named_options({} if options is None else options))


def as_rules(rules: RulesLike) -> Rules:
    """Rules to play by, from a Rules, a mapping of options, or None for the defaults. House rules get their code."""
    if not isinstance(rules, Rules):
        rules = stored_rules(rules)
    current = {name: rule._current() for name, rule in house_rules_in(rules).items()}
    return overridden(rules, current) if current else rules


def overridden(rules: Rules, options: Mapping[str, Any]) -> Rules:
    """The same rules with other options, or other parameters of house rules. An unset `rounds` is decided anew."""
    values = {name: getattr(rules, name) for name in _OPTIONS}
    if not rules._rounds_given:
        del values["rounds"]
    values |= {name: value for name, value in options.items() if not is_parameter(name)}
    for key in filter(is_parameter, options):
        name, _, parameter = key.partition(".")
        rule = _read(name, values[name])
        if not isinstance(rule, HouseRule):
            raise InputError(
                f"{key} is for a house rule, and {name}={rule} is not one; give one with --rule {name}=NAME"
            )
        values[name] = rule.with_params(**{parameter: options[key]})
    return Rules(**values)


def option_of(rules: Rules, key: str) -> Any:
    """An option or a house rule's parameter, as a table's cell holds it."""
    name, _, parameter = key.partition(".")
    value = getattr(rules, name)
    if parameter:
        params = {fold(own_name): own_value for own_name, own_value in value.params.items()}
        return params[parameter]
    return str(value) if isinstance(value, HouseRule) else value


def house_rules_in(rules: Rules) -> dict[str, HouseRule]:
    values = {name: getattr(rules, name) for name in HOUSE_OPTIONS}
    return {name: value for name, value in values.items() if isinstance(value, HouseRule)}


def fingerprints_in(rules: Rules) -> list[str]:
    return [rule.fingerprint for rule in house_rules_in(rules).values()]


def described_house_rules(played: Iterable[Rules]) -> list[dict[str, Any]] | None:
    """Each house rule among some rules, once, as a result keeps it. It is None if there are none."""
    described = {}
    for rules in played:
        for name, rule in house_rules_in(rules).items():
            described[name, str(rule)] = {"option": name} | rule._stored()
    return list(described.values()) or None


def values_of_option(name: str) -> list[Any]:
    """Every value that an option may have, but for house rules. The default comes first."""
    words = _OPTIONS[name].metadata["words"]
    span = _OPTIONS[name].metadata["span"]
    values = [_OPTIONS[name].default, *words]
    if span:
        values += range(span[0], span[1] + 1)
    elif not words:
        values += [True, False]
    return list(dict.fromkeys(values))


def changed_options(rules: Rules) -> dict[str, Any]:
    """The options that differ from the defaults."""
    return {name: getattr(rules, name) for name in _OPTIONS if getattr(rules, name) != _default(name, rules)}


def written_options(rules: Rules) -> dict[str, Any]:
    """The changed options as someone would type them, with each house rule by its name."""
    return {name: option_of(rules, name) for name in changed_options(rules)}


def stored_options(rules: Rules) -> dict[str, Any]:
    """What files hold: every reading of the rulebook, but only the variants in use."""
    changed = changed_options(rules)
    options = {name: getattr(rules, name) for name in _OPTIONS if name in changed or name not in VARIANTS}
    return options | {name: rule._stored() for name, rule in house_rules_in(rules).items()}


def changed_rules(rules: Rules, stating: Collection[str] = ()) -> list[str]:
    """The changed options, each as `key=value`. A parameter in `stating`, such as `points.cost`, is never left out."""
    options = changed_options(rules)
    for name, rule in house_rules_in(rules).items():
        parameters = [key.removeprefix(f"{name}.") for key in stating if key.startswith(f"{name}.")]
        if parameters:
            options[name] = rule._stating(parameters)
    return _written(options)


def rules_in_words(rules: Rules) -> str:
    return ", ".join(changed_rules(rules)) or "default rules"


def rule_flags(options: Rules | Mapping[str, Any]) -> list[str]:
    """The changed options of some rules, or all those given, as words of a command."""
    given = changed_options(options) if isinstance(options, Rules) else options
    return [word for rule in _written(given) for word in ("--rule", rule)]


def _written(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={str(value).lower()}" for name, value in options.items()]
