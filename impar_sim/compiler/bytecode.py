"""A function's bytecode, as one set of steps for every version of Python, with its loops and its live variables.

Variables go by their number, and jumps by the index of a step.
"""

import dis
import functools
import operator
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

_MARKS_METHODS = sys.version_info >= (3, 12)  # whether a bit of LOAD_ATTR says that a call follows
# From Python 3.15 an iterator takes two places on the stack. Here the upper one holds it, over padding.
PADDING = 1 if sys.version_info >= (3, 15) else 0
# The name in `operator` of each operator that also has a form for assigning in place.
ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
_OPERATORS = {
    **{symbol: getattr(operator, f"__{name}__") for symbol, name in ARITHMETIC.items()},
    **{f"{symbol}=": getattr(operator, f"__i{name}__") for symbol, name in ARITHMETIC.items()},
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "[]": operator.getitem,
}
# Instructions that only apply a function to the top of the stack: the function, and how many values it takes.
_APPLIED = {
    "UNARY_NEGATIVE": (operator.neg, 1),
    "UNARY_POSITIVE": (operator.pos, 1),
    "INTRINSIC_UNARY_POSITIVE": (operator.pos, 1),
    "UNARY_INVERT": (operator.invert, 1),
    "UNARY_NOT": (operator.not_, 1),
    "TO_BOOL": (operator.truth, 1),
    "BINARY_SUBSCR": (operator.getitem, 2),
    "LIST_TO_TUPLE": (tuple, 1),
    "INTRINSIC_LIST_TO_TUPLE": (tuple, 1),
}
_IDLE = {"RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "NOT_TAKEN", "KW_NAMES", "COPY_FREE_VARS"}
_SAME_AS = {
    **dict.fromkeys(["LOAD_FAST_CHECK", "LOAD_FAST_BORROW", "LOAD_CLOSURE"], "LOAD_FAST"),
    **dict.fromkeys(["JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"], "JUMP"),
    "POP_EXCEPT": "POP_TOP",
    "LOAD_SMALL_INT": "LOAD_CONST",
    "GET_YIELD_FROM_ITER": "GET_ITER",
}
# Newer Pythons spell out a loop for `any(generator)` and its like, which they run if the name is still the built-in's.
# That test is made to fail, so that the call is compiled as on every other Python.
_SPELT_OUT = object()
_COMMON_CONSTANTS = (AssertionError, NotImplementedError, *[_SPELT_OUT] * 5, None, "", True, False, -1)
_READS = {"LOAD_FAST", "LOAD_FAST_AND_CLEAR", "LOAD_DEREF", "STORE_DEREF", "MAKE_CELL", "DELETE_FAST"}
_OPENING = {"LOAD_CONST", "POP_TOP", "LOAD_FAST", "GET_ITER"}
_ENDS = {"JUMP", "RETURN_VALUE", "RAISE_VARARGS", "RERAISE"}


class Step(NamedTuple):
    """An instruction, in the form that it has for every version of Python."""

    name: str
    argument: Any = None
    target: int | None = None
    line: int = 0


class Handler(NamedTuple):
    """Where an exception goes."""

    target: int
    depth: int  # of the stack that it keeps
    takes_place: bool  # whether the place of the exception is pushed too


def variables_of(code: CodeType) -> list[str]:
    """The names of a function's variables, by their numbers."""
    cells = [name for name in code.co_cellvars if name not in code.co_varnames]
    return [*code.co_varnames, *cells, *code.co_freevars]


class Code:
    """A function's steps, and what follows from the jumps between them."""

    def __init__(self, code: CodeType) -> None:
        self.steps, index_of = _steps_in(code)
        self.handlers: dict[int, Handler] = {}  # by step
        if any(step.name == "PUSH_EXC_INFO" for step in self.steps):  # otherwise its handlers only tidy up
            for entry in dis.Bytecode(code).exception_entries:  # type: ignore[attr-defined]
                covered = range(index_of[entry.start], index_of.get(entry.end, len(self.steps)))
                self.handlers |= dict.fromkeys(covered, Handler(index_of[entry.target], entry.depth, entry.lasti))
        jumps = [(index, step.target) for index, step in enumerate(self.steps) if step.target is not None]
        jumps += [(index, handler.target) for index, handler in self.handlers.items()]
        self.targets = {target for _, target in jumps}
        self.loops = {target: index for index, target in sorted(jumps) if target <= index}  # the end, by the head
        self._live = self._liveness()

    def live_at(self, index: int) -> list[int]:
        """The variables that may still be read from this step on."""
        live = self._live[index]
        return [number for number in range(live.bit_length()) if live & (1 << number)]

    def stored_in_loop(self, head: int) -> set[int]:
        return {step.argument for step in self.steps[head : self.loops[head]] if step.name == "STORE_FAST"}

    def opening_loop(self) -> tuple[int, int] | None:
        """If a generator begins with a loop over a variable: the step at that loop's head, and the variable."""
        head = next(at for at, step in enumerate(self.steps) if step.name not in _OPENING)
        variables = [step.argument for step in self.steps[:head] if step.name == "LOAD_FAST"]
        constants = [step.argument for step in self.steps[:head] if step.name == "LOAD_CONST"]
        if self.steps[head].name != "FOR_ITER" or len(variables) != 1 or constants != [None]:
            return None
        return head, variables[0]

    def is_in_loop(self, index: int) -> bool:
        return any(head <= index <= end for head, end in self.loops.items())

    def _liveness(self) -> list[int]:
        """For each step, the variables that are live before it, as bits."""
        live = [0] * (len(self.steps) + 1)
        before = None
        while live != before:
            before = live.copy()
            for index, step in reversed(list(enumerate(self.steps))):
                needed = 0 if step.name in _ENDS else live[index + 1]
                if step.target is not None:
                    needed |= live[step.target]
                if step.name == "STORE_FAST":
                    needed &= ~(1 << step.argument)
                elif step.name in _READS:
                    needed |= 1 << step.argument
                if index in self.handlers:
                    needed |= live[self.handlers[index].target]
                live[index] = needed
        return live


decoded = functools.lru_cache(4096)(Code)


def _steps_in(code: CodeType) -> tuple[list[Step], dict[int, int]]:
    """A function's steps, and the index of the first step for each offset in its bytecode."""
    instructions = list(dis.get_instructions(code))
    packed = _packed_arguments(instructions)
    steps: list[Step] = []
    index_of = {}
    line = code.co_firstlineno
    keywords: tuple[str, ...] = ()
    for each in instructions:
        index_of[each.offset] = len(steps)
        if each.positions and each.positions.lineno:
            line = each.positions.lineno
        if each.opname == "KW_NAMES":
            keywords = code.co_consts[each.arg or 0]
        elif each.opname == "CALL":
            steps.append(Step("CALL", (each.arg, keywords), line=line))
            keywords = ()
        else:
            steps += [step._replace(line=line) for step in _steps_of(each, each.offset in packed)]
    return [step if step.target is None else step._replace(target=index_of[step.target]) for step in steps], index_of


def _name_of(instruction: dis.Instruction) -> str:
    return instruction.argrepr if instruction.opname == "CALL_INTRINSIC_1" else instruction.opname


def _packed_arguments(instructions: list[dis.Instruction]) -> set[int]:
    """The offsets that build a list or a dict only to gather a tuple or a call's keywords. They keep their shape."""
    found = set()
    built_at: dict[int, int] = {}  # the offset that built the list or the dict at each depth of the stack
    depth_at: dict[int, int] = {}  # the depth at each jump's target
    depth = 0
    for earlier, each in zip([instructions[0], *instructions], instructions, strict=False):
        name = _name_of(each)
        depth = depth_at.get(each.offset, depth)
        if name.endswith("LIST_TO_TUPLE") and earlier.opname in ("LIST_APPEND", "LIST_EXTEND"):  # and not a loop
            found.add(built_at[depth])
        if name == "DICT_MERGE":
            found.add(built_at[depth - 1])
        if name in ("DICT_MERGE", "CALL_FUNCTION_EX") and earlier.opname in ("BUILD_MAP", "BUILD_CONST_KEY_MAP"):
            found.add(earlier.offset)
        if each.opcode in dis.hasjrel:
            depth_at[each.argval] = depth + dis.stack_effect(each.opcode, each.arg, jump=True)
        depth += dis.stack_effect(each.opcode, each.arg, jump=False)
        if name in ("BUILD_LIST", "BUILD_MAP", "BUILD_CONST_KEY_MAP"):
            built_at[depth] = each.offset
    return found


def _steps_of(instruction: dis.Instruction, packed: bool) -> Iterator[Step]:
    """The steps for one instruction. Their targets are still offsets."""
    name = _name_of(instruction)
    number = instruction.arg or 0
    value = instruction.argval
    name = _SAME_AS.get(name, name).replace("_FORWARD_IF", "_IF").replace("_BACKWARD_IF", "_IF").replace("_BORROW", "")
    if name in _IDLE:
        return
    if name in _APPLIED:
        yield Step("APPLY", _APPLIED[name])
    elif name in ("BINARY_OP", "COMPARE_OP"):
        yield Step("APPLY", (_OPERATORS[instruction.argrepr if name == "BINARY_OP" else value], 2))
        if instruction.argrepr.startswith("bool("):
            yield Step("APPLY", _APPLIED["TO_BOOL"])
    elif name in ("IS_OP", "CONTAINS_OP"):
        if name == "CONTAINS_OP":
            yield Step("SWAP", 2)
        yield Step("APPLY", (operator.is_ if name == "IS_OP" else operator.contains, 2))
        if number:
            yield Step("APPLY", _APPLIED["UNARY_NOT"])
    elif name.count("_FAST") == 2:  # two instructions in one, with four bits for each variable
        first, _, second = name.partition("_FAST_")
        yield Step(f"{first}_FAST", number >> 4)
        yield Step(second, number & 15)
    elif name == "RETURN_CONST":
        yield Step("LOAD_CONST", value)
        yield Step("RETURN_VALUE")
    elif name == "LOAD_COMMON_CONSTANT":
        yield Step("LOAD_CONST", _COMMON_CONSTANTS[number])
    elif name == "LOAD_ASSERTION_ERROR":
        yield Step("LOAD_CONST", AssertionError)
    elif name == "RETURN_GENERATOR":
        yield Step("LOAD_CONST", None)  # what its first `next` sends
    elif name in ("END_FOR", "POP_ITER"):
        yield from [Step("POP_TOP")] * -dis.stack_effect(instruction.opcode)
    elif name in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"):
        yield from _loading(name, number, value)
    elif instruction.opcode in dis.hasjrel:
        yield Step(name, target=value)
    elif name in ("LOAD_CONST", "STORE_ATTR", "STORE_GLOBAL", "IMPORT_NAME", "IMPORT_FROM"):
        yield Step(name, value)
    elif name == "LOAD_SPECIAL":
        yield Step(name, instruction.argrepr)
    else:
        yield Step(f"{name}_PACKED" if packed else name, number)


def _loading(name: str, number: int, value: str) -> Iterator[Step]:
    """The steps that load a global or an attribute. One that is to be called gets a NULL above or below it."""
    yield Step("LOAD_ATTR" if name == "LOAD_METHOD" else name, value)
    if name == "LOAD_METHOD" or (number & 1 and (_MARKS_METHODS or name == "LOAD_GLOBAL")):
        yield Step("PUSH_NULL")
        if sys.version_info < (3, 13):  # there, an attribute may still be loaded from the function's place
            yield Step("SWAP", 2)
