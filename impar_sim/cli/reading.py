"""From what was typed to the arguments of a library function."""

import re
from pathlib import Path
from typing import Any

from impar_sim.cli.flags import flag_of
from impar_sim.cli.streams import reserve_stdout
from impar_sim.experiments.shared.declaration import Pairs, Strategies, arguments_of
from impar_sim.inputs import assignments

# A value with = or : in it, as in points=poison:cost=3,colour=1, has pairs of its own, and so is never split.
_SEVERAL_PAIRS = re.compile(r"[\w.]+=[^=:]+(,\s*[\w.]+=[^=:]+)+")
_COMMA_BEFORE_A_KEY = re.compile(r",(?=\s*[\w.]+=)")


def given(**values: Any) -> dict[str, Any]:
    """The flags that were used. The others are left to the library's defaults."""
    return {name: value for name, value in values.items() if value is not None and value != []}


def rules_from(rule: list[str] | None) -> dict[str, str] | None:
    return _pairs("--rule", rule) if rule else None


def _pairs(flag: str, typed: list[str]) -> dict[str, str]:
    """Read a flag's KEY=VALUE items. Plain ones may share a flag, with commas between them, as parameters do."""
    items: list[str] = []
    for item in typed:
        if _SEVERAL_PAIRS.fullmatch(item):
            items += _COMMA_BEFORE_A_KEY.split(item)
        else:
            items.append(item)
    return assignments(flag, items)


def load_plugins(plugins: list[Path] | None) -> None:
    """Run the plug-ins. From here on, whatever a user's code prints goes to stderr."""
    from impar_sim.strategies.plugins import load_plugin

    reserve_stdout()
    for plugin in plugins or []:
        load_plugin(plugin)


def values_from(declaration: Any, typed: dict[str, Any]) -> dict[str, Any]:
    """The declared arguments that were typed, with each list of KEY=VALUE as a mapping. It imports nothing slow."""
    values = given(**typed)
    for name, value in values.items():
        argument = arguments_of(declaration)[name]
        if isinstance(argument, Pairs):
            values[name] = _pairs(flag_of(name, argument), value)
    return values


def arguments_from(
    declaration: Any, typed: dict[str, Any], plugins: list[Path] | None, interpreted: bool = False
) -> dict[str, Any]:
    """Load the plug-ins, and give the declared arguments that were typed, with their strategies looked up."""
    load_plugins(plugins)
    values = values_from(declaration, typed)
    written = {name: value for name, value in values.items() if isinstance(arguments_of(declaration)[name], Strategies)}
    return values | strategies_from(written, interpreted)


def strategies_from(written: dict[str, str | list[str]], interpreted: bool) -> dict[str, Any]:
    """The strategy, or the list of them, that is written under each key.

    `interpreted` applies to the user's own strategies, or to the built-in ones if there is no other.
    """
    from impar_sim.strategies.defining.strategy import resolve

    found = {}
    for texts in written.values():
        for text in [texts] if isinstance(texts, str) else texts:
            found[text] = resolve(text)
    if interpreted:
        own = [text for text, strategy in found.items() if not strategy._builtin]
        for text in own or list(found):
            found[text] = found[text].interpreted()
    return {
        key: found[texts] if isinstance(texts, str) else [found[text] for text in texts]
        for key, texts in written.items()
    }
