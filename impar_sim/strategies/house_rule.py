"""The Rule object, and the decorator that makes one."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Collection
from typing import Any, cast, overload

import numpy as np

from impar_sim.engine.house_rules import HOUSE_OPTIONS, PREFIX, SCHEME, HouseRule
from impar_sim.engine.rules import Rules, house_rules_in, overridden, values_of_option
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice
from impar_sim.inputs import fold
from impar_sim.own_code import playing_code
from impar_sim.strategies.compiling.compiled_rule import Ruler
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.nested_calls import with_defaults
from impar_sim.strategies.defining.parameterised import Function, Parameterised
from impar_sim.strategies.defining.parameters import Bounds, parameters_of
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.strategies.probing.questionnaire import conduct_of

_BUILT_IN_VALUES = {value for option in HOUSE_OPTIONS for value in values_of_option(option)}
_FINGERPRINT_DIGITS = 16
_conducts: dict[tuple[str, str], str] = {}  # by fingerprint and parameters


class Rule(Parameterised, HouseRule):
    """A house rule, with values for its parameters. Made by `@rule`. See docs/house_rules.md."""

    _noun = "rule"

    def __init__(self, function: Function, name: str | None, bounds: Bounds) -> None:
        self._define(function, name)
        self._parameters = parameters_of(self._function, ("dispute or round",), bounds)
        for parameter in self._parameters.values():
            if parameter.kind not in (bool, int, float):
                raise InputError(
                    f"parameter {parameter.name!r} of {self.name} must be a number or a switch; make anything else a "
                    "constant at the top of the file"
                )
        self._fingerprint = ""  # until it is pinned
        self._interpreted = False

    @property
    def params(self) -> dict[str, Any]:
        """Every parameter's value."""
        return self._settings

    @property
    def fingerprint(self) -> str:
        """A digest of its code, and of all that this reaches."""
        return self._fingerprint or self._fingerprint_now()

    def _fingerprint_now(self) -> str:
        return (_scheme() + References(self._function).digest)[:_FINGERPRINT_DIGITS]

    @property
    def _conduct(self) -> str:
        key = self.fingerprint, repr(self.params)
        if key not in _conducts:
            _conducts[key] = conduct_of(with_defaults(self._function, self.params), References(self._function))
        return _conducts[key]

    def interpreted(self) -> Rule:
        """The same rule run as plain Python: the same games, far slower, and `print` and `breakpoint()` work."""
        return self._but(_interpreted=True)

    def __call__(self, *arguments: Any, **values: Any) -> Any:
        """Ask it from inside another rule, or from a test."""
        return self._compiled_as()(*arguments, **values)

    def _compiled_as(self) -> Function:
        """A call of it as a plain function, which is also what the compiler follows."""
        if "_caller" not in vars(self):
            self._caller = with_defaults(self._function, self.params)
        return self._caller

    def __str__(self) -> str:
        return self._stating(())

    def _stating(self, parameters: Collection[str]) -> str:
        label = PREFIX + self.name if fold(self.name) in _BUILT_IN_VALUES else self.name
        shown = [name for name in self._parameters if name in self._chosen or fold(name) in parameters]
        if not shown:
            return label
        return label + ":" + ",".join(f"{name}={str(self.params[name]).lower()}" for name in shown)

    def _plain_state(self) -> dict[str, Any]:
        """What is pickled. A rule whose compiled code was found wrong is plain Python in the other process too."""
        is_distrusted = any(ruler.is_distrusted for ruler in vars(self).get("_rulers", {}).values())
        return vars(self._but(_interpreted=self._interpreted or is_distrusted))

    def _pinned(self) -> Rule:
        return self if self._fingerprint else self._current()

    def _current(self) -> Rule:
        fingerprint = self._fingerprint_now()
        return self if fingerprint == self._fingerprint else self._but(_fingerprint=fingerprint)

    def _with_code(self) -> Rule:
        return self

    def _ruler(self, option: str) -> Ruler:
        rulers: dict[str, Ruler] = vars(self).setdefault("_rulers", {})
        if option not in rulers:
            # Another thread may have made one meanwhile, and have given its address to the engine.
            rulers.setdefault(option, Ruler(self, option, self._interpreted))
        return rulers[option]

    def _address(self, option: str, sizes: tuple[int, ...], in_python: bool = False) -> int:
        return self._ruler(option).address(sizes, in_python)


def renewed(rules: Rules) -> Rules:
    """The same rules with copies of their house rules, which know nothing of what an earlier run's audit found."""
    copies = {option: cast(Rule, rule)._but() for option, rule in house_rules_in(rules).items()}
    return overridden(rules, copies) if copies else rules


def rules_of(setup: Setup) -> dict[str, Rule]:
    """A game's house rules with their code, by option."""
    return {option: cast(Rule, rule._with_code()) for option, rule in setup.house_rules.items()}


def rulers_of(setup: Setup) -> list[Ruler]:
    """A game's house rules, made ready for the engine."""
    return [rule._ruler(option) for option, rule in rules_of(setup).items()]


@functools.cache
def _scheme() -> str:
    """The first digits of a fingerprint, which stand for the versions that worked it out.

    The rest is of bytecode and of our own modules' names, so two can be compared only if these digits are the same.
    """
    return digest_of((sys.version_info[:2], np.__version__, playing_code()))[:SCHEME]


@overload
def rule(function: Function, *, name: str | None = ..., bounds: Bounds | None = ...) -> Rule: ...
@overload
def rule(*, name: str | None = ..., bounds: Bounds | None = ...) -> Callable[[Function], Rule]: ...
def rule(function: Function | None = None, *, name: str | None = None, bounds: Bounds | None = None) -> Any:
    """Make a house rule of `function(dispute, ...)` or `function(round, ...)`, to give as the value of an option.

    Args:
        function: for `taker` or `points` it is given a Dispute, and for `round_scores`, `next_round` or `winners` a
            Round. Its further arguments, each a number or a switch with a default, are the rule's parameters.
        name: what to call it, if not by the function's name.
        bounds: the lowest and highest value of any parameter that has limits.
    """

    def define(function: Function) -> Rule:
        made = Rule(function, name, bounds or {})
        if fold(made.name) in _BUILT_IN_VALUES:
            notice(f"{made.name} is also a built-in value; where your rule is given as text, write {made}")
        registry.register(made)
        return made

    return define if function is None else define(function)
