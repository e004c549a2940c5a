"""The names of a sweep's axes. A strategy's parameter may share its name with a rule, or with a result's column."""

from collections.abc import Iterable, Mapping
from typing import Any

from impar_sim.engine.rules import RULE_NAMES, VARIANTS, is_parameter
from impar_sim.errors import InputError, unknown
from impar_sim.experiments.shared.grids import PARAMETER_PREFIX, RULE_PREFIX
from impar_sim.inputs import fold
from impar_sim.strategies.defining.strategy import Strategy

_ESTIMATES = [name + end for name in ("win_rate", "mean_score") for end in ("", "_low", "_high")]
_COLUMNS = ("players", "strategy", "seat", "games", "cheats", "fair_share", *_ESTIMATES)
# A parameter with one of these names gets the prefix. One that is named as a variant keeps its name, and the rule's
# axis gets a prefix instead.
_RESERVED = (*_COLUMNS, *(name for name in RULE_NAMES if name not in VARIANTS))


def axis_names(strategy: Strategy) -> dict[str, str]:
    """For each key that may be typed in `over`, the name of its axis."""
    names = {name: name for name in ("players", *RULE_NAMES)}
    names |= {RULE_PREFIX + name: name for name in RULE_NAMES}
    for name in strategy.params:
        axis = PARAMETER_PREFIX + name if name in _RESERVED else name
        names[PARAMETER_PREFIX + fold(name)] = axis
        if name in VARIANTS:
            names[fold(name)] = name
            names[RULE_PREFIX + name] = RULE_PREFIX + name
        names.setdefault(fold(name), axis)
    return names


def rule_axes(axes: Iterable[str], strategy: Strategy) -> dict[str, str]:
    """For each axis that varies the rules, the option or the house rule's parameter that it sets."""
    taken_by_parameters = strategy.params.keys() & VARIANTS
    found = {}
    for axis in axes:
        rule = axis.removeprefix(RULE_PREFIX)
        is_option = rule in RULE_NAMES and axis not in taken_by_parameters
        if is_option or is_parameter(axis):
            found[axis] = rule
    return found


def read_baseline(baseline: Any, names: dict[str, str], axes: list[str]) -> dict[str, Any]:
    """The baseline's values by axis. It is empty if there is no baseline."""
    if baseline is None:
        return {}
    if not isinstance(baseline, Mapping) or not baseline:
        raise InputError('baseline must give a value for some of over, as in baseline={"shed": 0}')
    names = names | {axis: axis for axis in axes if is_parameter(axis)}
    for name in baseline:
        if names.get(fold(name)) not in axes:
            raise unknown("name in baseline", name, axes)
    if any(axis.startswith("difference") for axis in axes):
        raise InputError("a parameter that is named difference would take the baseline's column; rename it")
    return {names[fold(name)]: value for name, value in baseline.items()}
