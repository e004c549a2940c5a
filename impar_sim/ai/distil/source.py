"""Clauses as Python: the plug-in that a person reads, and the one strategy with which the search plays any clauses.

Both are written from the same features and functions, so they play the same games.
"""

import builtins
import functools
import inspect
import keyword
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

from impar_sim.ai.distil import plugin_functions
from impar_sim.ai.distil.clauses import Clause, Clauses, Scope, what_to_note
from impar_sim.ai.distil.features import CONDITIONS, MEASURES, SITUATIONS
from impar_sim.ai.distil.original import lines_that_find, needs_numpy
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, brief
from impar_sim.strategies.defining.strategy import Strategy

_FUNCTIONS = {
    name: function
    for name, function in vars(plugin_functions).items()
    if getattr(function, "__module__", "") == plugin_functions.__name__
}
_TYPES = ("Move", "Tile", "Tiles", "View")
_RESERVED = {*_FUNCTIONS, *_TYPES, *vars(builtins), "original", "impar_sim", "Callable"}
_IMPORTS = "from collections.abc import Callable\n\nimport impar_sim\nfrom impar_sim import Move, Tile, Tiles, View\n"
_WIDTH = 116
_ANY_CLAUSES = """
def candidate(view, clauses=np.zeros((1, 7), np.int64)):
    moves = list(view.moves)
    for row in range(1, len(clauses)):
        situation, condition, limit, number, a, b, sign = [int(clauses[row, column]) for column in range(7)]
        if len(moves) > 1 and in_situation(view, situation, 0, 0) and holds(view, condition, limit, 0):
            moves = keep(min, moves, lambda move: sign * measure(view, move, number, a, b))
"""


def check_name(name: Any) -> None:
    """Refuse a name that the plug-in's function cannot have."""
    is_identifier = isinstance(name, str) and name.isidentifier()
    if not is_identifier or keyword.iskeyword(name) or name in _RESERVED:
        raise InputError(
            f"{brief(name)} cannot name the strategy's function; choose another name, of letters, digits and _"
        )


def _functions_called_by(code: str) -> list[str]:
    """The source of each of `plugin_functions` that some code needs, directly or not, in the order of that file."""
    sources: dict[str, str] = {}
    unread = [code]
    while unread:
        text = unread.pop()
        for name, function in _FUNCTIONS.items():
            if name not in sources and re.search(rf"(?<![.\w]){name}\(", text):
                sources[name] = inspect.getsource(function)
                unread.append(sources[name])
    return [sources[name] for name in _FUNCTIONS if name in sources]


def _last_lines(start: Strategy | None) -> str:
    """The lines that choose among the moves that the clauses leave."""
    if start is None:
        return "    return moves[view.random_below(len(moves))]\n"
    if start._prices:
        return "    return min(moves, key=lambda move: original(view, move))\n"
    return "    own = original(view)\n    return own if own in moves else moves[view.random_below(len(moves))]\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="    # ", subsequent_indent="    # ") + "\n"


def _test_of(scope: Scope) -> str:
    """The expression that says whether a scope applies, with no part of it said twice."""
    situation = SITUATIONS[scope.situation].code
    condition = CONDITIONS[scope.condition].code.format(a=scope.limit)
    parts = dict.fromkeys(f"{situation} and {condition}".split(" and "))
    return " and ".join(part for part in parts if part != "True")


def _lines_of(number: int, clause: Clause, setup: Setup) -> str:
    """A clause's sentence as a comment, and then its code."""
    preference = clause.preference
    best = "max" if preference.most else "min"
    measure = MEASURES[preference.measure].code.format(a=preference.a, b=preference.b)
    arguments = f"{best}, moves, lambda move: {measure}"
    keeping = f"        moves = keep({arguments})"
    if len(keeping) > _WIDTH:
        lines = textwrap.fill(arguments, _WIDTH, initial_indent=" " * 12, subsequent_indent=" " * 12)
        keeping = f"        moves = keep(\n{lines}\n        )"
    return _comment(f"{number}. {clause.sentence(setup)}") + f"    if {_test_of(clause.scope)}:\n{keeping}\n"


def _function(clauses: Clauses, setup: Setup, start: Strategy | None, name: str) -> str:
    """The source of the strategy's own function."""
    last_resort = "pick any" if start is None else "do as the original does"
    source = f"def {name}(view):\n"
    source += f'    """Each rule only settles what those before it leave open. After that, {last_resort}."""\n'
    if notes := what_to_note(clauses, setup):
        source += _comment(notes)
    source += "    moves = list(view.moves)\n"
    for number, clause in enumerate(clauses, 1):
        source += _lines_of(number, clause, setup)
    return source + _last_lines(start)


def plugin_of(clauses: Clauses, setup: Setup, start: Strategy | None, name: str, about: str = "") -> str:
    """The text of a plug-in that tries the clauses before `start`. It begins with `about`, as a comment."""
    function = _function(clauses, setup, start, name)
    definitions = [f"@impar_sim.strategy\n{function}", *_functions_called_by(function)]
    head = textwrap.dedent(_comment(about))
    if clauses:
        head += "from collections.abc import Callable\n"
    if needs_numpy(start):
        head += "\nimport numpy as np\n"
    head += "\nimport impar_sim\n"
    if types := [each for each in _TYPES if re.search(rf"\b{each}\b", "".join(definitions))]:
        head += f"from impar_sim import {', '.join(types)}\n"
    if start:
        head += f"\n{lines_that_find(start)}"
    return "\n\n".join([head, *definitions])


def _defined(parts: Iterable[str], start: Strategy | None) -> dict[str, Any]:
    """Run some definitions, and give their names. Only text that is written in this package gets here."""
    names = {"__name__": "distilled", "np": np, "original": start}
    exec(compile("\n".join([_IMPORTS, *parts]), "<distilled>", "exec"), names)
    return names


def strategy_of(clauses: Clauses, setup: Setup, start: Strategy | None, name: str) -> Strategy:
    """The plug-in's own function, which is not made known by name."""
    check_name(name)
    function = _function(clauses, setup, start, name)
    return Strategy(_defined([function, *_functions_called_by(function)], start)[name], "strategy", name, {}, False)


def _switch(signature: str, features: dict[str, Any], result: str) -> str:
    """The source of a function that works out whichever of the features has a given `number`, as the type `result`."""
    source = f"def {signature}:\n"
    for number, feature in enumerate(features.values()):
        code = feature.code.format(a="a", b="b")
        source += f"    if number == {number}:\n        return {result}({code})\n"
    return source + f"    return {result}(0)\n"


@functools.cache
def switchboards() -> str:
    """The source of a function for each part of the table of features, and of all that those and `keep` need."""
    switches = (
        _switch("in_situation(view, number, a, b)", SITUATIONS, "bool")
        + _switch("holds(view, number, a, b)", CONDITIONS, "bool")
        + _switch("measure(view, move, number, a, b)", MEASURES, "float")
    )
    return "\n".join([switches, *_functions_called_by(switches + "keep(")])


def feature_functions() -> tuple[Any, Any, Any]:
    """The functions that work out a situation, a condition and a measure, each given by its number."""
    names = _defined([switchboards()], None)
    return names["in_situation"], names["holds"], names["measure"]


def any_clauses(start: Strategy | None) -> Strategy:
    """A strategy whose parameter `clauses` takes what `as_rows` gives, so that no candidate need be compiled."""
    return Strategy(
        _defined([switchboards(), _ANY_CLAUSES + _last_lines(start)], start)["candidate"], "strategy", None, {}, False
    )


def number_in(features: dict[str, Any], name: str) -> int:
    return list(features).index(name)


def numbers_of(scope: Scope) -> list[int]:
    """A scope as compiled code takes it."""
    return [number_in(SITUATIONS, scope.situation), number_in(CONDITIONS, scope.condition), scope.limit]


def as_rows(clauses: Clauses) -> np.ndarray:
    """Clauses as the parameter of `any_clauses`. The first row is not used, as an array may not be empty."""
    rows = [[0] * 7]
    for scope, preference in clauses:
        measure = number_in(MEASURES, preference.measure)
        sign = -1 if preference.most else 1
        rows.append([*numbers_of(scope), measure, preference.a, preference.b, sign])
    return np.array(rows, np.int64)
