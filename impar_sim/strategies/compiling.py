"""From a strategy's function to machine code that answers a batch of decisions."""

import math
import types as python_types
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import overload

from impar_sim.engine import layout as at
from impar_sim.engine.bits import lowest_bit, without_lowest
from impar_sim.engine.cache import machine_code
from impar_sim.engine.jit import INLINED, NO_WRAPPERS, define, inlined
from impar_sim.engine.knowledge import first_draw
from impar_sim.engine.memory import F64, I64, flag, pointer, set_byte, set_word, word
from impar_sim.engine.tiles import COLOURS, TEN, Move
from impar_sim.engine.values import kind_of
from impar_sim.engine.view import Policy, View
from impar_sim.errors import InputError
from impar_sim.strategies.compile_errors import explain
from impar_sim.strategies.definition import Function, Strategy
from impar_sim.strategies.sources import Sources, cells_of, names_in, overloads_of

_KINDS = {bool: types.boolean, int: types.int64, float: types.float64, str: kind_of(Policy)}


def as_move(answer: Any) -> Move:
    """A strategy's answer, if it is a Move of whole numbers."""
    if isinstance(answer, Move) and all(hasattr(field, "__index__") for field in answer):
        return answer
    raise TypeError(f"it returned {answer!r}, which is not an impar_sim.Move; return one of view.moves")


def as_price(answer: Any) -> float:
    """A heuristic's answer, if it is a number."""
    if hasattr(answer, "__float__") and not math.isnan(answer):
        return float(answer)
    raise TypeError(f"it priced a move at {answer!r}; return a number")


def _refuse(stand_in: Any) -> Any:
    def refuse(answer: Any) -> Any:
        if lowest_bit(1) == 0:  # always; but Numba needs a return that it can reach, to infer the type from
            raise TypeError
        return stand_in

    return refuse


@overload(as_move, jit_options=INLINED, strict=False)
def _compiled_as_move(answer: Any) -> Any:
    kind = answer.type if isinstance(answer, types.Optional) else answer
    if getattr(kind, "instance_class", None) is not Move or not all(
        isinstance(f, types.Integer | types.Boolean) for f in kind
    ):
        return _refuse(Move(0, 0))
    return lambda answer: Move(numba.int64(answer.colour), numba.int64(answer.position))


@overload(as_price, jit_options=INLINED, strict=False)
def _compiled_as_price(answer: Any) -> Any:
    kind = answer.type if isinstance(answer, types.Optional) else answer
    if not isinstance(kind, types.Integer | types.Float | types.Boolean):
        return _refuse(0.0)

    def number(answer: Any) -> float:
        price = answer + 0.0
        if price != price:
            raise TypeError
        return price

    return number


def chooser(function: Function, prices: bool) -> Callable[[View, tuple[Any, ...]], Move]:
    """The move that a strategy or a heuristic makes. It runs both compiled and as plain Python."""

    def chosen(view: View, values: tuple[Any, ...]) -> Move:
        return as_move(function(view, *values))

    def cheapest(view: View, values: tuple[Any, ...]) -> Move:
        moves = view.moves
        best, best_price = moves._first(), math.inf
        for move in moves:
            price = as_price(function(view, move, *values))
            if price < best_price:
                best, best_price = move, price
        return best

    return cheapest if prices else chosen


@inlined
def open_decision(table: int, lane: int) -> View:
    set_word(table, at.LANE, lane)
    set_word(table, at.DRAWS, first_draw(table))
    set_word(table, at.SURVEYED, 0)
    return View(lane, table)


def batcher(choose: Callable[..., Move], read_values: Callable[[int], Any]) -> Callable[[int, int, int], int]:
    """What the engine calls: make a move in each of `lanes`. It runs both compiled and as plain Python."""

    def decide_all(table: int, lanes: int, policy: int) -> int:
        values, stop = read_values(policy), word(table, at.STOP)
        while lanes:
            if flag(stop):
                return at.STOPPED
            lane, lanes = lowest_bit(lanes), without_lowest(lanes)
            colour, position = choose(open_decision(table, lane), values)
            if not (0 <= colour < COLOURS and 0 <= position < TEN):  # the engine checks the rest
                return at.FAILED
            set_byte(table, at.MOVE_COLOUR + lane, colour)
            set_byte(table, at.MOVE_POSITION + lane, position)
        return at.DONE

    return decide_all


def positional(function: Function, namespace: dict[str, Any], cells: Any = None) -> Any:
    """A copy of a function in which keyword-only arguments may be given by position."""
    code = function.__code__
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    defaults = (*(function.__defaults__ or ()), *((function.__kwdefaults__ or {}).get(name) for name in keywords))
    code = code.replace(co_argcount=code.co_argcount + len(keywords), co_kwonlyargcount=0, co_posonlyargcount=0)
    return python_types.FunctionType(
        code, namespace, function.__name__, defaults or None, cells or function.__closure__
    )


def compile_strategy(strategy: Strategy, sources: Sources) -> int:
    """The address of a strategy's machine code."""
    kinds = [parameter.kind for parameter in strategy._parameters.values()]
    key = f"{sources.digest} {strategy._prices} {kinds}"

    def build() -> Callable[..., int]:
        jit = _Jitter(sources)
        choose = jit.wrap(chooser(jit.convert(strategy._function, []), strategy._prices), forceinline=True)
        decide_all = jit.wrap(batcher(choose, _value_reader(kinds)), forceinline=True)

        def guarded(table: int, lanes: int, policy: int) -> int:
            try:  # an exception cannot cross into the engine
                return decide_all(table, lanes, policy)
            except Exception:
                return at.FAILED

        return jit.rename(guarded)

    try:
        # Code that calls back into Python holds this process's objects, so it cannot be kept for the next.
        return machine_code(key, strategy.name, build, keep=not sources.names & {"print", "objmode"})
    except Exception as error:
        raise InputError(explain(strategy, sources, error)) from error.with_traceback(None)


class _Jitter:
    """Makes compiled copies of a function and its helpers, so that authors need not decorate them."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._copies: dict[Function, Any] = {}

    def rename(self, function: Any) -> Any:
        # Machine code from different runs meets in one process, where equal symbols would be taken for one.
        function.__qualname__ = f"{function.__name__}_{self._sources.digest[:16]}"
        return function

    def wrap(self, function: Function, **options: Any) -> Any:
        return numba.njit(**NO_WRAPPERS, **options)(self.rename(function))

    def convert(self, value: Any, names: list[str]) -> Any:
        if isinstance(value, Strategy):
            return self._copy(value._function, tuple(value.params.values()))
        if type(value) is list:
            return tuple(self.convert(item, names) for item in value)
        if isinstance(value, python_types.ModuleType) and self._sources.is_own(value):
            twin = python_types.ModuleType(value.__name__)
            for name in vars(value).keys() & names:
                setattr(twin, name, self.convert(vars(value)[name], [other for other in names if other != name]))
            return twin
        function = getattr(value, "py_func", value)
        if (
            isinstance(function, python_types.FunctionType)
            and self._sources.is_own(function)
            and not overloads_of(function)
        ):
            return self._copies.get(function) or self._copy(function)
        return value

    def _copy(self, function: Function, defaults: tuple[Any, ...] = ()) -> Any:
        names, contents = names_in(function), cells_of(function)
        namespace, cells = {"__name__": __name__}, tuple(python_types.CellType() for _ in contents)
        twin = positional(function, namespace, cells)
        twin.__defaults__ = defaults or twin.__defaults__
        jitted = self.wrap(twin, boundscheck=True, error_model="python")
        if not defaults:
            self._copies[function] = jitted
        for name in function.__globals__.keys() & names:
            namespace[name] = self.convert(function.__globals__[name], names)
        for cell, content in zip(cells, contents, strict=True):
            cell.cell_contents = self.convert(content, names)
        return jitted


def _value_reader(kinds: list[type]) -> Callable[[int], Any]:
    """A function for compiled code: the tuple of parameter values in a policy."""
    result = types.Tuple([_KINDS[kind] for kind in kinds])

    def read_values(policy: int) -> Any:
        raise TypeError("for compiled code only")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = []
        for index, kind in enumerate(kinds):
            offset = I64(at.POLICY_PARAMETERS + index * at.WORD)
            value = builder.load(pointer(builder, args[0], offset, F64 if kind is float else I64))
            if kind is bool:
                value = cgutils.as_bool_bit(builder, value)
            values.append(cgutils.make_anonymous_struct(builder, [value]) if kind is str else value)
        return context.make_tuple(builder, result, values)

    define(read_values, 1, lambda policy: result(policy), emit)
    return read_values
