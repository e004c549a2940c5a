"""Puts the small arrays of what Numba compiles on the stack.

An array goes there if its shape is a constant and nothing can hold on to it: it is only indexed, measured, or
passed to functions that take and return nothing else that could keep it.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite.ir import ArrayType
from numba import types
from numba.core import cgutils, ir, ir_utils, lowering

from impar_sim.native.arrays import emit_array

MOST_BYTES = 8192
_FILLS = {np.empty: 0, np.zeros: 0, np.ones: 1}


def _is_copy(statement: Any) -> bool:
    return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)


class StackLowering(lowering.Lower):
    """Numba's lowering, but for the calls that make such an array."""

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        expression = statement.value
        if isinstance(expression, ir.Expr) and expression.op == "call" and isinstance(kind, types.Array):
            shape = self._constant_shape(expression, kind)
            if shape and self._stays_here(statement.target.name):
                return self._on_the_stack(kind, shape, _FILLS[self._callee(expression)])
        return super().lower_assign(kind, statement)

    def _callee(self, call: Any) -> Any:
        return getattr(self.typeof(call.func.name), "typing_key", None)

    def _constant_shape(self, expression: Any, kind: Any) -> tuple[int, ...] | None:
        if not any(self._callee(expression) is maker for maker in _FILLS) or not expression.args:
            return None
        given = self._constant(expression.args[0])
        shape = given if isinstance(given, tuple) else (given,)
        if not all(type(side) is int for side in shape):
            return None
        plain = isinstance(kind.dtype, types.Integer | types.Float | types.Boolean)
        return shape if plain and min(shape, default=0) > 0 and 8 * math.prod(shape) <= MOST_BYTES else None

    def _constant(self, variable: Any) -> Any:
        """A variable's value if that is fixed, through tuples and simple arithmetic, or else None."""
        source = ir_utils.guard(ir_utils.get_definition, self.func_ir, variable)
        if isinstance(source, ir.Const | ir.Global | ir.FreeVar):
            return source.value
        if getattr(source, "op", None) == "build_tuple":
            return tuple(map(self._constant, source.items))
        if getattr(source, "op", None) == "binop" and source.fn in (operator.add, operator.sub, operator.mul):
            sides = self._constant(source.lhs), self._constant(source.rhs)
            return source.fn(*sides) if all(type(side) is int for side in sides) else None
        return getattr(self.typeof(variable.name), "literal_value", None)

    def _stays_here(self, name: str) -> bool:
        """Whether an array has only this name. A second could outlive a turn of a loop, which reuses the memory."""
        if len(self.func_ir._definitions[name]) != 1:
            return False
        uses = self._uses(name)
        if name.startswith("$") and len(uses) == 1 and _is_copy(uses[0]):
            return self._stays_here(uses[0].target.name)
        return all(self._only_borrows(each, name) for each in uses)

    def _uses(self, name: str) -> list[Any]:
        statements = (each for block in self.blocks.values() for each in block.body if not isinstance(each, ir.Del))
        return [each for each in statements if self._reads(each, name)]

    @staticmethod
    def _reads(statement: Any, name: str) -> bool:
        written = [statement.target] if isinstance(statement, ir.Assign) else []
        return any(each.name == name and each not in written for each in statement.list_vars())

    def _only_borrows(self, statement: Any, name: str) -> bool:
        """Whether a statement uses an array and keeps no hold on it. Names that begin with $ are Numba's own."""
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            return bool(statement.target.name == name)
        if _is_copy(statement) and statement.target.name.startswith("$"):  # it lasts for one expression
            copy = statement.target.name
            return copy == name or all(self._only_borrows(each, copy) for each in self._uses(copy))
        if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
            return False
        expression = statement.value
        result = self.typeof(statement.target.name)
        if isinstance(result, types.BoundFunction):
            return expression.attr in ("sum", "min", "max", "mean", "argmin", "argmax", "any", "all", "fill")
        if expression.op == "getiter":
            return bool(self.typeof(name).ndim == 1)
        used = [self.typeof(each.name) for each in expression.list_vars()]
        others = [each for each in used if not isinstance(each, types.Array)]
        return not any(self._can_keep(each) for each in (result, *others))

    def _can_keep(self, kind: Any) -> bool:
        return bool(self.context.data_model_manager[kind].contains_nrt_meminfo())

    def _on_the_stack(self, kind: Any, shape: tuple[int, ...], fill: int) -> Any:
        context = self.context
        builder = self.builder
        count = math.prod(shape)
        cell = context.get_data_type(kind.dtype)
        with builder.goto_entry_block():
            cells = builder.alloca(ArrayType(cell, count))
            cells.align = 64
        data = builder.bitcast(cells, cell.as_pointer())
        if fill:
            with cgutils.for_range(builder, cgutils.intp_t(count)) as loop:
                builder.store(cell(fill), builder.gep(data, [loop.index]))
        else:
            cgutils.memset(builder, data, cgutils.intp_t(count * context.get_abi_sizeof(cell)), 0)
        return emit_array(context, builder, kind, data, [cgutils.intp_t(side) for side in shape])
