"""The grid of a sweep or an assessment, as people type it."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sized
from decimal import Decimal
from typing import Any

from impar_sim.engine.rules import (
    Rules,
    RulesLike,
    as_rules,
    changed_options,
    house_rules_in,
    is_parameter,
    named_options,
    option_key,
    option_of,
)
from impar_sim.errors import InputError, Overruled, brief, unknown
from impar_sim.inputs import fold, real_number, split_list

MAX_POINTS = 10_000
PARAMETER_PREFIX = "params."
RULE_PREFIX = "rules."


def read_grid(over: Any, names: Mapping[str, str], rules: Rules) -> dict[str, list[Any]]:
    """The values along each axis. `names` gives the axis for each key that may be typed."""
    if not isinstance(over, Mapping) or not over:
        raise InputError(
            f"over must give values for a parameter, a rule or players, as in players=3,4; got {brief(over)}"
        )
    grid = {}
    for key, values in over.items():
        axis = _axis_for(key, names, rules)
        if axis in grid:
            raise InputError(f"over names {key!r} twice; keep one")
        grid[axis] = _read_values(key, values)
    points = math.prod(map(len, grid.values()))
    if points > MAX_POINTS:
        shape = " × ".join(f"{len(values):,}" for values in grid.values())
        most_values = int(MAX_POINTS ** (1 / len(grid)) + 1e-9)
        raise InputError(
            f"the grid has {points:,} points ({shape}), and the limit is {MAX_POINTS:,}; "
            f"keep to {most_values:,} values of each, or use tune"
        )
    return grid


def combinations_in(grid: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    """Every point of a grid, as its value on each axis."""
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def check_rules_are_swept(given: RulesLike, swept: Iterable[str], played: list[Rules]) -> None:
    """Refuse a rule that was asked for, and that the grid replaces at every point."""
    options = changed_options(given) if isinstance(given, Rules) else named_options(given or {})
    for name in swept:
        if not _is_set_in(options, name):
            continue
        asked = option_of(as_rules(given), name)
        if all(option_of(rules, name) != asked for rules in played):
            rule = f"{name}={str(asked).lower()}"
            raise Overruled(
                f"the rule {rule} would never be played, as over gives other values; drop one", "rules", name
            )


def _is_set_in(options: Mapping[str, Any], name: str) -> bool:
    """Whether an option is given. A house rule's parameter may be given inside it, as in points=poison:cost=3."""
    if name in options:
        return True
    option, _, parameter = name.partition(".")
    return is_parameter(name) and f"{parameter}=" in str(options.get(option)).lower()


def _axis_for(key: str, names: Mapping[str, str], rules: Rules) -> str:
    """The axis that a typed key means: one of `names`, or a house rule's parameter such as points.cost."""
    folded = fold(key)
    for spelling in (folded, folded.replace("-", "_").replace("color", "colour")):
        if spelling in names:
            return names[spelling]
    if is_parameter(option_key(key)):
        return option_key(key)
    choices = [name for name in names if not name.startswith((PARAMETER_PREFIX, RULE_PREFIX))]
    for option, rule in house_rules_in(rules).items():
        choices += [f"{option}.{name}" for name in rule.params]
    with_that_ending = [choice for choice in choices if choice.endswith(f".{folded}")]
    raise unknown("thing to sweep over:", key, with_that_ending or choices)


def _read_values(key: str, values: Any) -> list[Any]:
    """The values of one axis, from a list, "a,b,c", or "start:stop:step" with both ends included."""
    if isinstance(values, str):
        if values.count(":") == 2 and "=" not in values:
            return _read_range(key, values)
        values = split_list(values)
    if not isinstance(values, Iterable):
        return [values]
    if isinstance(values, list) and any(isinstance(each, str) and re.fullmatch(r"0\d+", each) for each in values):
        raise InputError(f"the values of {key} are ambiguous: commas separate them, so write 1000 and 0.05, or use ;")
    found = list(itertools.islice(values, MAX_POINTS + 1))  # it may have no end
    if len(found) > MAX_POINTS:
        raise _too_many(key, f"{len(values):,}" if isinstance(values, Sized) else f"over {MAX_POINTS:,}")
    if not found:
        raise InputError(f"{key} has no values to sweep over; give at least one")
    return found


def _read_range(key: str, text: str) -> list[float]:
    """The values of "start:stop:step". Decimals keep a step such as 0.1 exact."""
    start, stop, step = (Decimal(str(real_number(f"the range of {key}", part))) for part in text.split(":"))
    if step <= 0 or stop < start:
        raise InputError(f"write the range of {key} as start:stop:step, going upward; got {text!r}")
    count = int((stop - start) / step) + 1
    if count > MAX_POINTS:
        raise _too_many(key, f"{count:,}")
    return [float(start + index * step) for index in range(count)]


def _too_many(key: str, count: str) -> InputError:
    return InputError(f"{key} has {count} values, and the limit is {MAX_POINTS:,}; take larger steps, or use tune")
