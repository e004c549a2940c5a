"""A seeded grammar of programs. Each is the body of a function, in the names that programs.py gives a sample."""

import random
import re
import textwrap
from typing import NamedTuple

# What can stand for each sort of value. <sort> is another of that sort, and <sort:item> one that may use a new variable.
ATOMS = {
    "whole": ["x", "y", "3", "-2", "len(xs)", "Level.HIGH.value"],
    "real": ["x / 4", "0.1 * y", "2.5", "x", "y / 3 - 1"],
    "test": ["x > y", "x % 2 == 0", "bool(xs)"],
    "wholes": ["xs", "range(y)", "(x, y, 3)", "xs[:4]", "LONG[:x]", "GRID[y]"],
    "set": ["set(xs)", "{x, y, 8}", "ODD", "SPARSE"],
    "dict": ["dict(enumerate(xs))", "Counter(xs)"],
    "text": ["WORDS[x % 3]", "'mid'"],
    "array": ["v", "m[0]", "np.arange(4)"],
    "large": ["x * 2**59", "2**63 - 9 - y", "-(2**62) - x", "3 ** (3 * x)", "2**53 + y", "2**31 + x"],
    "mood": ["Mood(x % 3)", "Mood.BOLD", "Mood(y % 2)"],
}
FORMS = {
    "whole": """(<whole> + <whole>); (<whole> - <whole>); (<whole> * <whole> % 50); (<whole> // (1 + y)); round(<real>)
        sum(<wholes>); len(list(<wholes>)); min(<wholes>, default=0); max(<wholes>, key=lambda A: <real:A>, default=x)
        min(<set>, key=lambda A: A % 2, default=1); next((A for A in <wholes> if <test:A>), -1); <dict>.get(<whole>, 0)
        (<whole> if <test> else <whole>); (<whole> or <whole>); sum(<test:A> for A in <wholes>); math.floor(<real>)
        functools.reduce(lambda A, B: (A * 3 + B) % 101, <wholes>, 1); Key(<whole>).a; Slab(<whole> % 9).area()
        int(<array>.sum()); math.comb(8, abs(<whole>)); max(<dict>.items(), key=FIRST, default=(0, 0))[1]
        (lambda A: <whole:A>)(<whole>); ((A := <whole>) + A if x else 0); statistics.median_low([0, *<wholes>])
        (<large> % 97); <mood>.value; len(row_of(<whole> % 9)); fibonacci(<whole> % 30) % 50; len(paths(<whole> % 3))
        (Level(1 + <whole> % 2) * <whole>); hash((<large>, <real>)) % 89; item_in(Box(<whole>))""",
    "real": """<whole>; (<real> + <real>); (<real> * <real>); (<real> / (1 + abs(<real>))); round(<real>, 1)
        round(<real>, 2); min(<real>, <real>); max(<real>, <whole>); math.fsum(<real:A> for A in <wholes>)
        statistics.mean([x, *(<real:A> for A in <wholes>)]); statistics.pstdev([1, *<wholes>]); WEIGHTS[<text>]
        math.sqrt(abs(<real>)); Point(<whole>, <real>).size(); Option(<real>).double; (<real> % 1.5)
        Mood(<whole> % 3).weigh(<real>); (<real> if <test> else <whole>); float(np.append(<array>, 0).max())
        sum(<real:A> / 7 for A in <wholes>); sum((<real>, 0.1, <whole>, <real> / 3), <real>); (<large> * 1e-17); <mood>.risk""",
    "test": """(<real> < <real>); (<whole> == <real>); (not <test>); (<test> and <test>); (<whole> in <set>)
        any(<test:A> for A in <wholes>); all(<test:A> for A in <wholes>); (<text> == <text>); (<set> <= <set>)
        ((<whole>, <real>) < (<whole>, <real>)); (<whole> in <dict>); (list(<wholes>) >= list(<wholes>))
        (<large> > <large>); (<mood> is <mood>); (<mood> in {Mood.CALM, <mood>}); (row_of(<whole> % 3) is row_of(y % 3))""",
    "wholes": """[<whole:A> for A in <wholes>]; (A for A in <wholes> if <test:A>); list(<set>); <dict>.keys()
        sorted(<wholes>, key=lambda A: <real:A>); sorted(<wholes>, key=lambda A: (<test:A>, A % 2), reverse=<test>)
        map(lambda A: <whole:A>, <wholes>); filter(lambda A: <test:A>, <wholes>); reversed(list(<wholes>))
        (A - B for A, B in zip(<wholes>, <wholes>)); [A * B for A, B in enumerate(<wholes>, start=1)]; halves(<whole>)
        itertools.chain(<wholes>, <wholes>); itertools.accumulate(<wholes>); tuple(<wholes>)[::2]; <dict>.values()
        heapq.nsmallest(3, <wholes>, key=lambda A: <whole:A>); [A for A, _ in Counter(<wholes>).most_common(3)]
        map(sum, itertools.combinations(itertools.islice(<wholes>, 4), 2)); Bag(<wholes>)
        [A.move for A in sorted(Option(B % 3, B) for B in <wholes>)]; row_of(<whole> % 9); tables_of(<whole> % 4)["rows"][0]
        map(running_total(), <wholes>)""",
    "set": """set(<wholes>); {<whole:A> for A in <wholes>}; (<set> | <set>); (<set> & <set>); (<set> - <set>)
        (<set> ^ <set>); frozenset(<wholes>); frozenset(<set>); set(<set>); <set>.copy(); {A * 8 for A in <wholes>}
        <set>.union(<wholes>, <set>); <set>.intersection(<wholes>); <set>.difference(<wholes>); set(<dict>)
        <set>.symmetric_difference(<wholes>); (lambda A: A | A)(<set>); (lambda A: A & A)(<set>); <set>.difference()""",
    "large": """(<large> + <large>); (<large> - <whole>); (<large> * <whole>); (-<large>); abs(<large>); (<large> // (y - 9))
        (<large> << y % 3); (<large> >> y); (<large> ^ <large>); sum(<large> for A in range(y % 3)); max(<large>, <whole>)
        math.prod(A + 40 for A in itertools.islice(<wholes>, 12)); int(<large> * 0.75); math.gcd(<large>, <large>)""",
    "mood": "Mood(<whole> % 3); (<mood> if <test> else <mood>); max(Mood, key=lambda A: A.weigh(<real>))",
    "dict": "{<whole:A>: A for A in <wholes>}; Counter(<wholes>); dict(zip(<wholes>, <wholes>)); {**<dict>, x: y}",
    "text": "WORDS[<whole> % 3]; (<text> if <test> else 'low'); max(WEIGHTS, key=lambda A: WEIGHTS[A] * <whole>)",
    "array": """np.array([0, *<wholes>]); (<array> * <whole>); np.cumsum(<array>); np.sort(<array>)[::-1]
        np.maximum(<array>, <real>); (lambda A: A[A > <real>])(<array>); (lambda A: np.where(A > 1, A, 0.5))(<array>)""",
}
STATEMENTS = [
    "total += <real>",
    "for A in <wholes>:\n    if <test:A>:\n        continue\n    kept.append(<real:A>)\n    if A > 9:\n        break",
    "for A in <wholes>:\n    groups[<whole:A> % 3].append(A)",
    "match sorted(<wholes>):\n    case [A, *_, B] if <test:A>:\n        total -= B\n    case []:\n        total = -1",
    "A, *B = 0, *<wholes>\nkept += B[:2]",
    "try:\n    total += list(<wholes>)[<whole>]\nexcept IndexError:\n    total *= 2",
    "kept.append(len(<text>))",
]


class Thing(NamedTuple):
    """A variable with state: what it may begin as, the statements that change it, and whole numbers read from it."""

    starts: str
    changes: list
    readings: str


THINGS = {
    "number": Thing(
        "<whole>; sum(<wholes>)",
        ["number += <whole>", "if <test>:\n    number = sum(<wholes>)", "for number in <wholes>:\n    pass"],
        "number; (lambda: number)()",
    ),
    "row": Thing(
        "list(<wholes>); sorted(<set>); row_of(<whole> % 9).copy()",
        ["row.append(<whole>)", "A = row\nA += list(<wholes>)", "row = row[::-1]", "row[:1] = list(<wholes>)", "Box(row).item.reverse()", "row.sort(key=lambda A: (row.count(A), <whole:A>))"],
        "len(row); sum(row[:2])",
    ),
    "rows": Thing(
        "[[<whole>]] * 2; [[A] for A in (x, y)]; [list(<wholes>) + [1], [y]]",
        ["rows[0][0] += <whole>", "rows[1] = rows[0]", "A, B = rows\nB.append(A[0])", "rows = [A[:] for A in rows]"],
        "rows[1][0]; len(rows[0]); (rows[0] is rows[1])",
    ),
    "add": Thing(
        "running_total(); adder(<whole>); functools.cache(running_total()); functools.lru_cache(2)(running_total()); functools.partial(lambda A, B: A(B), running_total())",
        ["add(<whole>)", "A = [add]\nA[0](<whole>)", "if <test>:\n    add = running_total()"],
        "add(1); add(x % 3)",
    ),
    "stream": Thing(
        "iter(list(<wholes>)); (A + y for A in list(<wholes>)); halves(<whole> % 99); map(running_total(), range(x))",
        ["next(stream, 0)", "for A in stream:\n    if <test:A>:\n        break"],
        "next(stream, -1)",
    ),
    "box": Thing(
        "Box(<whole>); Slab(<whole> % 9); types.SimpleNamespace(b=y)",
        ["box.item = <whole>", "A = box\nA.item = getattr(box, 'item', 1) + 1"],
        "getattr(box, 'item', 2)",
    ),
    "held": Thing(
        "set(<wholes>); set(<set>)",
        ["held.add(<whole> * 8)", "held.discard(<whole>)", "held |= <set>", "held -= <set>", "held &= <set>", "held ^= <set>", "held.update(held, list(<wholes>))", "held and held.pop()"],
        "next(iter(held), 0); sum(list(held)[::2])",
    ),
    "counts": Thing(
        "Counter(<wholes>); defaultdict(int, <dict>)",
        ["counts[<whole> % 5] += 1", "counts.pop(<whole>, 0)", "A = counts\nA[y] = <whole>"],
        "counts[x % 5]; len(counts); next(iter(counts), 0)",
    ),
    "grid": Thing(
        "np.full((2, 4), <whole>); np.arange(8).reshape(2, 4) * <whole>; np.arange(8).reshape(4, 2).T * <whole>",
        ["grid[1] += <whole>", "A = grid.T\nA[2, 0] = <whole>", "grid[:, ::2].reshape(-1)[1] = <whole>", "grid[1:, :].ravel()[0] = <whole>", "grid = grid + 1", "grid.ravel()[4] = <whole>", "grid.T.reshape(-1)[1] = <whole>", "grid = np.array(grid.T).T", "grid = np.sort(grid.T.copy().T)", "grid = grid[:, [1, 0, 3, 2]]", "np.ascontiguousarray(grid)[1, 0] = <whole>"],
        "int(grid[1, 0]); int(grid[0].sum())",
    ),
    "cached": Thing(
        "row_of(<whole> % 9); tables_of(y % 4)['rows'][1]; paths(2)[<whole> % 4]",
        ["cached = cached + [<whole>]", "cached = list(cached)\ncached.append(<whole>)", "cached.append(0)"],
        "len(cached); sum(cached)",
    ),
}  # fmt: skip


def forms_in(text):
    return re.split(r"; |\n\s*", text)


class Writer:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._names = 0
        self._readings = []  # of the things that the program has made so far

    def value(self, sort, depth, item=None):
        if item and sort in ("whole", "real", "test") and (depth == 0 or self._random.random() < 0.5):
            operation = {"whole": "{} * {} % 7", "real": "abs({} - {}) / 2", "test": "{} > {}"}[sort]
            return f"({operation.format(item, self.value('whole', 0))})"
        if depth == 0:
            is_reading = sort == "whole" and self._readings and self._random.random() < 0.4
            return f"({self._random.choice(self._readings if is_reading else ATOMS[sort])})"
        return f"({self.filled(self._random.choice(forms_in(FORMS[sort])), depth)})"

    def filled(self, form, depth):
        self._names += 1
        form = re.sub(r"\b[AB]\b", lambda found: f"{found[0].lower()}{self._names}", form)
        return re.sub(
            r"<(\w+)(?::(\w+))?>", lambda found: self.value(found[1], self._random.randrange(depth), found[2]), form
        )

    def with_expressions(self):
        """The statements of a program that is mostly deep expressions."""
        statements = [self.filled(self._random.choice(STATEMENTS), 3) for _ in range(2)]
        results = [self.value(sort, 3) for sort in self._random.sample(sorted(FORMS), 3)]
        return [
            "total, kept, groups = 0, [], defaultdict(list)",
            *statements,
            f"return total, kept, groups, {', '.join(results)}",
        ]

    def with_state(self):
        """The statements of one that makes a few things, changes them in any order, and returns only numbers."""
        things = {name: THINGS[name] for name in self._random.sample(sorted(THINGS), 3)}
        statements = []
        self._readings = []
        for name, thing in things.items():
            statements.append(f"{name} = {self.filled(self._random.choice(forms_in(thing.starts)), 2)}")
            self._readings += forms_in(thing.readings)
            for _ in range(self._random.randrange(3)):
                made = self._random.choice(list(things)[: list(things).index(name) + 1])
                statements.append(self._sometimes(self.filled(self._random.choice(things[made].changes), 2)))
        return [*statements, f"return {', '.join(self._readings)}, {self.value('real', 1)}"]

    def _sometimes(self, statement):
        head = self._random.choice([None, None, None, "if <test>:", "for A in range(y % 3):"])
        return statement if head is None else f"{self.filled(head, 1)}\n{textwrap.indent(statement, '    ')}"

    def any_of(self, choices):
        return self._random.choice(choices)

    def valid(self, draw):
        """What `draw` gives, once that is valid Python, as `:=` is not everywhere."""
        while True:
            statements = draw()
            try:
                compile("def body():\n" + textwrap.indent("\n".join(statements), "    "), "", "exec")
            except SyntaxError:
                continue
            return statements

    def in_terms_of(self, statements, *choices):
        """Each statement has one of these meanings for x, and all have the same for y."""
        return [_spelt_out(each, self._random.choice(choices)) for each in statements]


def _spelt_out(statement, meanings):
    lists = {"xs": "numbers(x, y)", "v": "np.array(numbers(x, y), int)", "m": "(MATRIX * x)"}
    statement = re.sub(r"\b(xs|v|m)\b", lambda found: lists[found[0]], statement)
    return re.sub(r"\b[xy]\b", lambda found: f"({meanings[found[0]]})", statement)
