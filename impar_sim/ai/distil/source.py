"""Clauses as Python: the plug-in that a person reads, and the one strategy with which the search plays any clauses.

Both are written from the same table and helpers, so they play the same games.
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

_HELPERS = {
    name: each
    for name, each in vars(plugin_functions).items()
    if getattr(each, "__module__", "") == plugin_functions.__name__
}
_RESERVED = {*_HELPERS, *vars(builtins), "original", "impar_sim", "Callable", "Move", "Tile", "Tiles", "View"}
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
    if not (isinstance(name, str) and name.isidentifier()) or keyword.iskeyword(name) or name in _RESERVED:
        raise InputError(
            f"{brief(name)} cannot name the strategy's function; choose another name, of letters, digits and _"
        )


def _with_helpers(code: str) -> list[str]:
    """The source of each helper that some code needs, directly or not."""
    needed: dict[str, str] = {}
    while new := [name for name in _HELPERS if name not in needed and re.search(rf"(?<![.\w]){name}\(", code)]:
        needed |= {name: inspect.getsource(_HELPERS[name]) for name in new}
        code = "".join(needed.values())
    return [needed[name] for name in _HELPERS if name in needed]


def _last_word(start: Strategy | None) -> str:
    """What settles the moves that the clauses leave."""
    if start is None:
        return "    return moves[view.random_below(len(moves))]\n"
    if start._prices:
        return "    return min(moves, key=lambda move: original(view, move))\n"
    return "    own = original(view)\n    return own if own in moves else moves[view.random_below(len(moves))]\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="    # ", subsequent_indent="    # ") + "\n"


def _lines_of(number: int, clause: Clause, setup: Setup) -> str:
    (situation, condition, limit), (name, a, b, most) = clause
    tests = SITUATIONS[situation].code.split(" and ") + CONDITIONS[condition].code.format(a=limit).split(" and ")
    test = " and ".join(each for each in dict.fromkeys(tests) if each != "True")
    arguments = f"{'max' if most else 'min'}, moves, lambda move: {MEASURES[name].code.format(a=a, b=b)}"
    keeps = f"        moves = keep({arguments})"
    if len(keeps) > _WIDTH:
        lines = textwrap.fill(arguments, _WIDTH, initial_indent=" " * 12, subsequent_indent=" " * 12)
        keeps = f"        moves = keep(\n{lines}\n        )"
    return f"{_comment(f'{number}. {clause.sentence(setup)}')}    if {test}:\n{keeps}\n"


def _function(clauses: Clauses, setup: Setup, start: Strategy | None, name: str) -> str:
    notes = what_to_note(clauses, setup)
    rest = "pick any" if start is None else "do as the original does"
    return (
        f"def {name}(view):\n"
        f'    """Each rule only settles what those before it leave open. After that, {rest}."""\n'
        + (_comment(notes) if notes else "")
        + "    moves = list(view.moves)\n"
        + "".join(_lines_of(number, clause, setup) for number, clause in enumerate(clauses, 1))
        + _last_word(start)
    )


def plugin_of(clauses: Clauses, setup: Setup, start: Strategy | None, name: str, about: str = "") -> str:
    function = _function(clauses, setup, start, name)
    parts = [f"@impar_sim.strategy\n{function}", *_with_helpers(function)]
    types = [each for each in ("Move", "Tile", "Tiles", "View") if re.search(rf"\b{each}\b", "".join(parts))]
    imports = textwrap.dedent(_comment(about)) + "from collections.abc import Callable\n" * bool(clauses)
    imports += "\nimport numpy as np\n" * needs_numpy(start)
    imports += "\nimport impar_sim\n" + (f"from impar_sim import {', '.join(types)}\n" if types else "")
    return "\n\n".join([imports + (f"\n{lines_that_find(start)}" if start else ""), *parts])


def _defined(parts: Iterable[str], start: Strategy | None) -> dict[str, Any]:
    """Only text that is written in this package gets here. It is treated as an author's own code would be."""
    names = {"__name__": "distilled", "np": np, "original": start}
    exec(compile("\n".join([_IMPORTS, *parts]), "<distilled>", "exec"), names)
    return names


def strategy_of(clauses: Clauses, setup: Setup, start: Strategy | None, name: str) -> Strategy:
    """The plug-in's own function, which is not made known by name."""
    check_name(name)
    function = _function(clauses, setup, start, name)
    return Strategy(_defined([function, *_with_helpers(function)], start)[name], "strategy", name, {}, False)


@functools.cache
def switchboards() -> str:
    """A function for each part of the table, which works out any of its features, given by number."""

    def switchboard(head: str, table: dict[str, Any], kind: str) -> str:
        codes = (each.code.format(a="a", b="b") for each in table.values())
        cases = "".join(f"    if number == {at}:\n        return {kind}({code})\n" for at, code in enumerate(codes))
        return f"def {head}, number, a, b):\n{cases}    return {kind}(0)\n"

    own = (
        switchboard("in_situation(view", SITUATIONS, "bool")
        + switchboard("holds(view", CONDITIONS, "bool")
        + switchboard("measure(view, move", MEASURES, "float")
    )
    return "\n".join([own, *_with_helpers(own + "keep(")])


def feature_functions() -> tuple[Any, Any, Any]:
    names = _defined([switchboards()], None)
    return names["in_situation"], names["holds"], names["measure"]


def any_clauses(start: Strategy | None) -> Strategy:
    """Its parameter `clauses` takes what `as_rows` gives, so that nothing is compiled again for a candidate."""
    return Strategy(
        _defined([switchboards(), _ANY_CLAUSES + _last_word(start)], start)["candidate"], "strategy", None, {}, False
    )


def number_in(table: dict[str, Any], name: str) -> int:
    return list(table).index(name)


def numbers_of(scope: Scope) -> list[int]:
    return [number_in(SITUATIONS, scope.situation), number_in(CONDITIONS, scope.condition), scope.limit]


def as_rows(clauses: Clauses) -> np.ndarray:
    """The first row is not used, as an array may not be empty."""
    rows = [
        [*numbers_of(scope), number_in(MEASURES, name), a, b, -1 if most else 1]
        for scope, (name, a, b, most) in clauses
    ]
    return np.array([[0] * 7, *rows], np.int64)
