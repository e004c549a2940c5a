"""From the function of a strategy or a house rule to machine code."""

import contextlib
import dataclasses
import functools
import threading
import types
import weakref
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from impar_sim.compiler.failures import Place
from impar_sim.compiler.kernels import Flags
from impar_sim.compiler.library.intrinsics import new_shared, sharing
from impar_sim.compiler.numba_objects import forget_code, python_behind
from impar_sim.compiler.reach import Reach
from impar_sim.engine.information.deciding import Choose, Values, cheapest, in_compiled_code
from impar_sim.engine.information.dependence import WATCHED
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.native import cache
from impar_sim.native.linking import Program
from impar_sim.native.memory import Callback
from impar_sim.strategies.compiling.host import HOST
from impar_sim.strategies.defining.answers import as_move, as_price
from impar_sim.strategies.defining.parameterised import Function, Parameterised
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.ownership import is_own

Obstacles = list[tuple[Place, str]]


class Site(NamedTuple):
    """Where a value is put: in a variable, or with the name "return" in the function's result."""

    file: str
    function: str
    line: int
    name: str


# From a site's number, its code and itself, to the function that is to be given each of its values.
Reporter = Callable[[int, types.CodeType, Site], Function]


def chooser(function: Function, prices: bool) -> Choose:
    """The move that a strategy or a heuristic makes. It runs both compiled and as plain Python."""
    function = positional(function)

    def chosen(view: View, values: Values) -> Move:
        return as_move(function(view, *values))

    def price_of(view: View, move: Move, given: Values) -> float:
        shared, values = given
        return as_price(sharing(shared, function, view, move, *values))

    cheapest_move = cheapest(price_of)

    def priced(view: View, values: Values) -> Move:
        return cheapest_move(view, (new_shared(), values))

    return priced if prices else chosen


def positional(function: Function) -> Function:
    """A copy of a function in which keyword-only arguments may be given by position."""
    code = function.__code__
    code = code.replace(
        co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0, co_posonlyargcount=0
    )
    return types.FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)


class Compilation:
    """A strategy's or a rule's, as it stands now. All that it gives is cached."""

    def __init__(
        self,
        owner: Parameterised,
        references: References,
        use: object,
        entry: Callable[[], Function],
        watched: Collection[str],
    ) -> None:
        """`entry()` is what the engine calls, and `use` tells apart the entries that one function can have."""
        _renew_helpers(references)
        self._owner, self._entry, self._watched, self._keep = owner, entry, watched, not references.precompiled
        codes = [function.__code__ for function in references.functions]
        lines = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
        self._key = f"{references.digest} {use} {kinds_of(owner)} {lines}"  # it names lines in what it reports

    def obstacles(self) -> Obstacles:
        """Every line that keeps it from compiling, with the reason and what to write there."""
        if self._key not in _obstacles:
            found = cache.stored(self._key) if self._keep else None
            if found is None:
                code = self._owner._function.__code__
                first = Place(code.co_filename, code.co_firstlineno)
                try:
                    found = sorted({(place or first, reason) for place, reason in self._translation.obstacles})
                    cache.store(self._key, found)
                except Exception as error:  # the strategy is valid Python all the same
                    found = [(first, f"the compiler failed on this function ({error!r:.80}); please report it")]
            _obstacles[self._key] = found
        return _obstacles[self._key]

    def program(self, flags: Flags) -> Program:
        return cache.program(self._key, flags, self._owner.name, lambda: self._translation.linked(flags), self._keep)

    def afresh(self, flags: Flags) -> Program | None:
        """Compiled again, in place of what the cache has. It is None if the code no longer compiles."""
        vars(self).pop("_translation", None)
        _obstacles.pop(self._key, None)
        _reaches.pop(self._key, None)
        for key in (self._key, (self._key, flags), (self._key, flags, "reporting")):
            cache.forget(key)
        return None if self.obstacles() else self.program(flags)

    def reporting(self, reporter: Reporter, flags: Flags) -> tuple[Program | None, list[Site]]:
        """A build that reports what its author's lines assign and return, if one can be made, and its sites."""
        key = self._key, flags, "reporting"
        program, sites = (cache.stored(key) if self._keep else None) or (None, list[Site]())

        @functools.cache
        def noting(code: types.CodeType, line: int, name: str) -> Function:
            sites.append(Site(code.co_filename, code.co_name, line, name))
            return reporter(len(sites) - 1, code, sites[-1])

        if program is None:
            with contextlib.suppress(Exception), cache.compiling():
                program = translation_of(self._entry(), noting=noting).linked(flags)
            if program and program.portable:
                cache.store(key, (dataclasses.replace(program, keeps=[]), sites))
        return (program if program and program.load() else None), sites

    def reach(self) -> Reach:
        """What it uses of what is watched."""
        if self._key not in _reaches:
            found = cache.stored((self._key, "reach")) if self._keep else None
            _reaches[self._key] = found or self._translation.reach
        return _reaches[self._key]

    @functools.cached_property
    def _translation(self) -> Any:
        translation = translation_of(self._entry(), self._watched)
        cache.store((self._key, "reach"), translation.reach)
        return translation


_obstacles: dict[str, Obstacles] = {}
_reaches: dict[str, Reach] = {}
_helpers = weakref.WeakKeyDictionary[Any, str]()  # each @njit of an author's, with its digest when it was last seen


def _renew_helpers(references: References) -> None:
    """Numba keeps the constants that a helper had when it was first called, and Python must see today's."""
    for helper in references.objects:
        if (function := python_behind(helper)) and is_own(function):
            digest = References(function).digest
            if _helpers.get(helper) != digest:
                forget_code(helper)
                _helpers[helper] = digest


class Runnable:
    """What a strategy and a house rule share once they are ready for the engine, compiled or as Python."""

    title: str  # as messages name it
    references: References
    compilation: Compilation
    in_python: bool
    slow_lines: set[str]
    _records: dict[Any, tuple[np.ndarray, Callback]]

    def __init__(self, function: Function) -> None:
        self.place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
        self.is_audited = False
        self.is_distrusted = False
        self._programs: dict[Flags, Program] = {}
        self._records = {}
        self._lock = threading.Lock()

    def program(self, flags: Flags) -> Program:
        """The one that plays for it, even after the cache has dropped that."""
        if flags not in self._programs:
            self._programs[flags] = self.compilation.program(flags)
        return self._programs[flags]

    def distrust(self) -> None:
        """Have Python play for it from now on, also at the tables that already have its address."""
        with self._lock:
            self.is_distrusted = True
            self.in_python = True
            for record, python in self._records.values():
                record[0] = python.address


def kinds_of(owner: Parameterised) -> list[Any]:
    return [parameter.kind for parameter in owner._parameters.values()]


def compilation_of(strategy: Strategy, references: References) -> Compilation:
    def entry() -> Function:
        return in_compiled_code(chooser(strategy._function, strategy._prices), kinds_of(strategy))

    return Compilation(strategy, references, strategy._prices, entry, WATCHED)


def translation_of(function: Function, watched: Collection[str] = (), noting: Any = None) -> Any:
    """Of a function of three whole numbers."""
    from impar_sim.compiler.translation import translate  # not needed for a start from the cache

    with cache.compiling():
        return translate(function, HOST, watched, noting)
