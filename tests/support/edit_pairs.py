"""Seeded pairs of plug-ins that differ in one thing which their strategy reaches, however indirectly.

A pair starts from one edit. Its value is put inside some holders, and is read through some pieces of code. Each of
those has a definition, in which `#` stands for a number of its own, and expressions, in which `@` is what it wraps.

`python tests/support/edit_pairs.py FIRST STOP` tries the seeds from FIRST up to STOP, and prints those that fail.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

import impar_sim
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining import registry

IMPORTS = """\
import abc, array, collections, contextlib, copy, dataclasses, decimal, enum, fractions, functools, heapq, itertools
import math, operator, re, statistics, string, struct, types, typing, weakref
import impar_sim
import numpy as np
"""

# Two expressions that differ, and how a number is had from either.
VALUE_EDITS = [
    ("1", "2", "@"),
    ("1.0", "-1.0", "@"),
    ("0.0", "-0.0", "math.copysign(1, @)"),
    ("1", "True", "isinstance(@, bool)"),
    ("1", "1.0", "isinstance(@, int)"),
    ("10**30", "10**30 + 1", "@ % 7"),
    ("10**5000", "10**5000 + 1", "@ % 7"),
    ("'ab'", "'abc'", "len(@)"),
    ("(1, 2)", "(2, 1)", "@[0]"),
    ("(1, 2)", "[1, 2]", "isinstance(@, list)"),
    ("{1: 0, 2: 0}", "{2: 0, 1: 0}", "next(iter(@))"),
    ("set([9, 1])", "set([1, 9])", "next(iter(@))"),
    ("set([9.0, 1.0])", "set([1.0, 9.0])", "next(iter(@))"),
    ("set([np.int64(9), np.int64(1)])", "set([np.int64(1), np.int64(9)])", "next(iter(@))"),
    ("set([frozenset([1]), frozenset([2])])", "set([frozenset([1]), frozenset([3])])", "max(map(max, @))"),
    ("range(3)", "range(4)", "len(@)"),
    ("slice(1)", "slice(2)", "len([0, 0, 0][@])"),
    ("np.float32(0.1)", "np.float64(0.1)", "float(@)"),
    ("np.arange(4).reshape(2, 2)", "np.arange(4).reshape(2, 2).T", "@[0, 1]"),
    ("np.arange(6).reshape(2, 3).copy()", "np.asfortranarray(np.arange(6).reshape(2, 3))", "@.ravel('K')[1]"),
    ("np.ma.array([1, 2], mask=[0, 1])", "np.ma.array([1, 2], mask=[1, 0])", "@.sum()"),
    ("np.array([1, None])", "np.array([2, None])", "@[0]"),
    ("np.dtype('i1')", "np.dtype('i2')", "@.itemsize"),
    ("np.poly1d([1, 2])", "np.poly1d([1, 3])", "@(1)"),
    ("np.vectorize(lambda x: x + 1)", "np.vectorize(lambda x: x + 2)", "@(1)"),
    ("np.add", "np.multiply", "@(2, 3)"),
    ("np.add.reduce", "np.multiply.reduce", "@([2, 3])"),
    ("np.frompyfunc(lambda x: x + 1, 1, 1)", "np.frompyfunc(lambda x: x + 2, 1, 1)", "@(1)"),
    ("min", "max", "@(1, 2)"),
    ("math.floor", "math.ceil", "@(1.5)"),
    ("statistics.median_low", "statistics.median_high", "@([1, 2])"),
    ("{0: 1}.get", "{0: 2}.get", "@(0)"),
    ("(1).__add__", "(2).__add__", "@(0)"),
    ("operator.itemgetter(0)", "operator.itemgetter(1)", "@([1, 2])"),
    ("functools.cmp_to_key(lambda a, b: a - b)", "functools.cmp_to_key(lambda a, b: b - a)", "min([1, 2], key=@)"),
    ("collections.defaultdict(lambda: 1)", "collections.defaultdict(lambda: 2)", "@.default_factory()"),
    ("collections.deque([1], 3)", "collections.deque([1], 4)", "@.maxlen"),
    ("collections.Counter('a')", "collections.Counter('aa')", "@['a']"),
    ("array.array('d', [1])", "array.array('d', [2])", "@[0]"),
    ("bytearray([1])", "bytearray([2])", "@[0]"),
    ("memoryview(bytes([1]))", "memoryview(bytes([2]))", "@[0]"),
    ("fractions.Fraction(1, 3)", "fractions.Fraction(2, 3)", "float(@)"),
    ("decimal.Decimal(1)", "decimal.Decimal(2)", "float(@)"),
    ("re.compile('a')", "re.compile('aa')", "len(@.findall('aa'))"),
    ("struct.Struct('b')", "struct.Struct('h')", "@.size"),
    ("statistics.NormalDist(0, 1)", "statistics.NormalDist(0, 2)", "@.cdf(1)"),
    ("compile('1', '', 'eval')", "compile('2', '', 'eval')", "eval(@)"),
    ("typing.Literal[1]", "typing.Literal[2]", "typing.get_args(@)[0]"),
    ("impar_sim.Tile(0, 1)", "impar_sim.Tile(0, 2)", "@.value"),
    ("impar_sim.get_strategy('tips')", "impar_sim.get_strategy('duck')", "len(@.params)"),
    ("lambda a, b: a - b", "lambda a, b: b - a", "@(1, 2)"),
    ("lambda a, b: a", "lambda b, a: b", "@(a=1, b=2)"),
    ("lambda a: np.ndim(a)", "lambda *a: np.ndim(a)", "@(1)"),
    ("lambda *a: isinstance(a, dict)", "lambda **a: isinstance(a, dict)", "@()"),
    ("lambda: [x for x in (1, 2) if x > 1][0]", "lambda: [x for x in (1, 2) if x >= 1][0]", "@()"),
    ("lambda: 1 in {1, 5}", "lambda: 1 in {2, 5}", "@()"),
]
# Two definitions that differ, and the expression that shows it.
CODE_EDITS = [
    ("def e():\n    'a'\n    return len('a')", "def e():\n    'ab'\n    return len('ab')", "e()"),
    ("def e():\n    return 1\ndef g():\n    return 2", "def g():\n    return 1\ndef e():\n    return 2", "e() - g()"),
    *(
        (text.replace("@@", one), text.replace("@@", other), expression)
        for text, one, other, expression in [
            ("def e():\n    try:\n        return {}[0]\n    except @@:\n        return 1\n    except Exception:\n"
             "        return 2", "KeyError", "OSError", "e()"),
            ("class A:\n    n = 1\nclass B:\n    n = 2\nclass C(@@):\n    pass", "A, B", "B, A", "C.n"),
            ("class C:\n    @@\n    def f(*given):\n        return len(given)", "@staticmethod", "@classmethod",
             "C.f()"),
            ("@dataclasses.dataclass(eq=@@)\nclass C:\n    a: int = 1", "True", "False", "C() == C()"),
            ("@dataclasses.dataclass(order=True)\nclass C:\n    @@", "a: int; b: int", "b: int; a: int", "C(1, 2).a"),
            ("class C(typing.NamedTuple):\n    @@", "a: int; b: int", "b: int; a: int", "C(1, 2).a"),
            ("class C(typing.NamedTuple):\n    a: int = @@", "1", "2", "C().a"),
            ("class C(enum.Enum):\n    @@", "A = 1; B = 2", "B = 2; A = 1", "next(iter(C)).value"),
            ("class C(enum.Flag):\n    A = 1\n    B = @@", "2", "4", "(~C.A).value"),
            ("class C:\n    n: @@ = 0", "int", "float", "typing.get_type_hints(C)['n'](1.5)"),
            ("def e(a: @@):\n    pass", "int", "float", "typing.get_type_hints(e)['a'](1.5)"),
            ("class C(abc.ABC):\n    pass\nC.register(@@)", "int", "str", "isinstance(1, C)"),
            ("def e():\n    class C:\n        n = @@\n    return C.n", "1", "2", "e()"),
            ("@impar_sim.heuristic\ndef other(view, move, w@@ = 1):\n    return isinstance(w, int)", ": float", "",
             "other(None, 0)"),
        ]
    ),
]  # fmt: skip
_KEEPS = "\n    def __init__(self, v):\n        self.v = v"
# A definition, an expression that holds a value, and one that gives it back.
HOLDERS = [
    ("", "[0, @]", "@[1]"),
    ("", "(@, 0)", "@[0]"),
    ("", "{'k': @}", "@['k']"),
    ("", "types.MappingProxyType({0: @})", "@[0]"),
    ("", "{0: @}.values()", "next(iter(@))"),
    ("", "{0: @}.items()", "next(iter(@))[1]"),
    ("", "types.SimpleNamespace(v=@)", "@.v"),
    ("", "collections.OrderedDict(k=@)", "@['k']"),
    ("", "collections.ChainMap({}, {0: @})", "@[0]"),
    ("", "collections.deque([@])", "@[0]"),
    ("", "collections.UserList([@])", "@[0]"),
    ("", "functools.partial(lambda v: v, @)", "@()"),
    ("", "functools.partial(lambda v: v, v=@)", "@()"),
    ("", "(lambda v: lambda: v)(@)", "@()"),
    ("", "(lambda v=@: v)", "@()"),
    ("", "(lambda *, v=@: v)", "@()"),
    ("", "functools.cache(lambda v=@: v)", "@()"),
    ("", "[@].__getitem__", "@(0)"),
    ("", "type('T#', (), {'v': [@]})", "@.v[0]"),
    ("", "dataclasses.make_dataclass('D#', ['v'])(@)", "@.v"),
    ("", "collections.namedtuple('N#', 'v')(@)", "@.v"),
    ("", "enum.Enum('E#', {'A': [@]}).A", "@.value[0]"),
    (f"class C#:{_KEEPS}", "C#(@)", "@.v"),
    (f"class C#:\n    __slots__ = ('v',){_KEEPS}", "C#(@)", "@.v"),
    (f"class C#:{_KEEPS}\n    def get(self):\n        return self.v", "C#(@).get", "@()"),
    (f"class C#:{_KEEPS}\n    def __getstate__(self):\n        return {{}}", "C#(@)", "@.v"),
    (f"class C#:\n    __slots__ = ('v',){_KEEPS}\n    def __reduce__(self):\n        return 'it'", "C#(@)", "@.v"),
    (f"class C#:{_KEEPS}\n        functools.update_wrapper(self, abs)", "C#(@)", "@.v"),
    (f"class C#:{_KEEPS}\n        self.func, self.attrname = abs, 'a'", "C#(@)", "@.v"),
    (f"class C#:{_KEEPS}\n    def __getattr__(self, name):\n        return self.v", "C#(@)", "@.anything"),
    (f"class C#:{_KEEPS}\nkept# = []", "(kept#.append(C#(@)) or weakref.ref(kept#[0]))", "@().v"),
    (f"class C#:{_KEEPS}\nkept# = []", "(kept#.append(C#(@)) or weakref.proxy(kept#[0]))", "@.v"),
    (f"class C#:{_KEEPS}", "frozenset([C#(@)])", "next(iter(@)).v"),
    (f"class C#(Exception):{_KEEPS}", "C#(@)", "@.v"),
    *(
        (f"class C#({base}):\n    pass\ndef make#(v):\n    it = {made}\n    it.v = v\n    return it", "make#(@)", "@.v")
        for base, made in [
            *((base, "C#()") for base in ("list", "dict", "set", "frozenset", "tuple", "int", "float", "str")),
            ("collections.Counter", "C#()"),
            ("collections.defaultdict", "C#()"),
            ("property", "C#()"),
            ("np.ndarray", "np.zeros(1).view(C#)"),
            ("fractions.Fraction", "C#()"),
            ("", "lambda: 0"),
            ("", "functools.cache(lambda: 0)"),
            ("", "functools.partial(abs)"),
            ("", "collections.Counter()"),
            ("", "types.ModuleType('made')"),
            ("", "C#"),
        ]
    ),
    *(
        (
            f"def make#(v):\n    class E({base}):\n        def __new__(cls, number, held):\n"
            f"            member = {new}\n            member._value_ = number\n            member.v = held[0]\n"
            "            return member\n        A = 1, [v]\n    return E",
            made,
            read,
        )
        for base, new in [("enum.Enum", "object.__new__(cls)"), ("enum.IntEnum", "int.__new__(cls, number)")]
        for made, read in [("make#(@)", "@.A.v"), ("make#(@).A", "@.v")]
    ),
    ("class E#(enum.Enum):\n    A = 1", "(setattr(E#.A, 'v', @) or E#)", "@.A.v"),
]
# A definition that works an expression out during play, and the expression that calls it.
READERS = [
    ("def f#():\n    return @", "f#()"),
    ("f# = lambda: @", "f#()"),
    ("def f#():\n    yield @", "next(f#())"),
    ("def f#():\n    def inner():\n        return [@ for _ in range(1)]\n    return inner()[0]", "f#()"),
    ("def f#(n):\n    return f#(n - 1) if n else @", "f#(2)"),
    ("@functools.lru_cache\ndef f#():\n    return @", "f#()"),
    ("@contextlib.contextmanager\ndef f#():\n    yield @", "f#().__enter__()"),
    ("@functools.singledispatch\ndef f#(x):\n    pass\n@f#.register\ndef _(x: int):\n    return @", "f#(1)"),
    ("def w#(f):\n    return functools.wraps(f)(lambda: @)\n@w#\ndef f#():\n    pass", "f#()"),
    ("class K#:\n    def f(self):\n        return @", "K#().f()"),
    ("class K#:\n    n: int = 0\n    @staticmethod\n    def f():\n        return @", "K#.f()"),
    ("class K#:\n    @classmethod\n    def f(cls):\n        return @", "K#.f()"),
    ("class K#:\n    @property\n    def p(self):\n        return @", "K#().p"),
    ("class K#:\n    @functools.cached_property\n    def p(self):\n        return @", "K#().p"),
    ("class K#:\n    def g(self, n):\n        return @\n    f = functools.partialmethod(g, 1)", "K#().f()"),
    ("class K#:\n    @functools.singledispatchmethod\n    def f(self, x):\n        return @", "K#().f(1)"),
    ("class J#:\n    def f(self):\n        return @\nclass K#(J#):\n    def f(self):\n        return super().f()",
     "K#().f()"),
    ("class M#(type):\n    def f(cls):\n        return @\nclass K#(metaclass=M#):\n    pass", "K#.f()"),
    ("class D#:\n    def __get__(self, *_):\n        return @\nclass K#:\n    p = D#()", "K#.p"),
    ("class K#(set):\n    def f(self):\n        return @\nk# = K#()", "k#.f()"),
    ("class K#:\n    def __init__(self, f):\n        functools.update_wrapper(self, f)\n    def __call__(self):\n"
     "        return @\n@K#\ndef f#():\n    pass", "f#()"),
    ("class K#(enum.Enum):\n    A = 1\n    @property\n    def p(self):\n        return @", "K#.A.p"),
    ("class K#(enum.Enum):\n    A = 1\n    @enum.property\n    def p(self):\n        return @", "K#.A.p"),
    ("class K#(typing.NamedTuple):\n    n: int\n    def f(self):\n        return @", "K#(1).f()"),
    ("@dataclasses.dataclass\nclass K#:\n    v: object = dataclasses.field(default_factory=lambda: @)", "K#().v"),
    ("@dataclasses.dataclass(slots=True)\nclass K#:\n    n: int = 0\n    def f(self) -> float:\n        return @",
     "K#().f()"),
    ("def f#():\n    class K:\n        n: int = 0\n        v = [@]\n    return K.v[0]", "f#()"),
    ("@impar_sim.heuristic\ndef h#(view, move):\n    return @", "h#(None, 0)"),
    ("@impar_sim.rule\ndef r#(dispute):\n    return @", "r#(None)"),
]  # fmt: skip


def source_of(definitions, expression):
    strategy = f"@impar_sim.heuristic(interpreted=True)\ndef mine(view, move):\n    return {expression}\n"
    return "\n".join([IMPORTS, *filter(None, definitions), strategy])


def _filled(text, number, wrapped=""):
    return re.sub(r"@(?!\w)", lambda _: f"({wrapped})", text.replace("#", str(number)))


def pair_with(edit, holders=(), readers=()):
    """The two sources."""
    sources = []
    for side in edit[:2]:
        definitions, expression = [side], edit[2]
        if edit in VALUE_EDITS:
            definitions, held, read = [], side, "HELD"
            for number, (definition, put, _) in enumerate(holders):
                definitions.append(_filled(definition, number))
                held = _filled(put, number, held)
            for number, (_, _, get) in reversed(list(enumerate(holders))):
                read = _filled(get, number, read)
            definitions.append(f"HELD = {held}")
            expression = _filled(edit[2], 0, read)
        for number, (definition, call) in enumerate(readers):
            definitions.append(_filled(definition, number, expression))
            expression = _filled(call, number)
        sources.append(source_of(definitions, expression))
    return sources


def pair_of(seed):
    generator = random.Random(seed)
    holders = generator.choices(HOLDERS, k=generator.randrange(4))
    readers = generator.choices(READERS, k=generator.randrange(4))
    return pair_with(generator.choice(VALUE_EDITS + CODE_EDITS), holders, readers)


def commented(source, seed):
    """The same with comments and empty lines here and there."""
    generator = random.Random(seed)
    return "".join(generator.choice(["", "", "\n", "# A comment.\n"]) + line for line in source.splitlines(True))


def fault_in(pair, folder, seed=0):
    """What is wrong with the pair's fingerprints, or None.

    The digest of a strategy's sources is tried too, since compiled code is filed under it alone.
    """
    found = []
    for source in (*pair, commented(pair[0], seed)):
        (folder / "mine.py").write_text(source, encoding="utf-8")
        with registry.scope():
            mine = next(each for each in impar_sim.load_plugin(folder / "mine.py") if each.name == "mine")
            player = Player(mine)
            found.append((player.references.digest, player.fingerprint, mine(None, 0)))
    before, after, with_comments = found
    if before[2] == after[2]:
        return "the edit changes no price, so the generator is at fault"
    if before[0] == after[0] or before[1] == after[1]:
        return "the edit is not seen"
    return "a comment is seen" if before != with_comments else None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in range(int(sys.argv[1]), int(sys.argv[2])):
            if fault := fault_in(pair_of(each), Path(scratch), each):
                print(f"seed {each}: {fault}", flush=True)
