"""Small programs of two whole numbers, compiled by themselves and held against the interpreter."""

import ast
import functools
import itertools
import re
import sys
import textwrap
import warnings
from pathlib import Path

from impar_sim.compiler.library.intrinsics import with_seeded_draws
from impar_sim.native.memory import call
from impar_sim.strategies.compiling.compilation import translation_of
from impar_sim.strategies.compiling.seeded_draws import following
from impar_sim.strategies.inspecting.generators import SHARED_GENERATORS

FOLDER = Path(__file__).parents[1] / "compiler" / "samples"
HEADER = (FOLDER / "header.txt").read_text("utf-8")
INPUTS = list(itertools.product(range(12), range(7)))
GIVEN = {
    "xs": "numbers(x, y)",
    "fs": "[each / 4 for each in numbers(x, y)]",
    "v": "np.array(numbers(x, y), int)",
    "w": "np.array(numbers(x, y)) / 4",
    "m": "np.array([[(x * row + y * column * column) % 7 / 2 for column in range(4)] for row in range(3)])",
}


def bodies_in(name):
    """The samples in a file, by the line on which each begins."""
    found = {}
    for paragraph in re.finditer(r"^(?:(?!#).+\n)+", (FOLDER / name).read_text("utf-8"), re.MULTILINE):
        line = 1 + paragraph.string.count("\n", 0, paragraph.start())
        text = paragraph[0]
        if is_too_new(text) and text.count("\n") == 1:  # this Python may not even parse it
            continue
        if all(isinstance(each, ast.Expr) for each in ast.parse(text).body):
            found |= {f"{name}:{at}": f"return {each}" for at, each in enumerate(text.splitlines(), line)}
        else:
            found[f"{name}:{line}"] = text
    return found


def is_too_new(body):
    """Whether it has a comment such as "# from 3.14" that names a later Python than this one."""
    return any(int(minor) > sys.version_info.minor for minor in re.findall(r"# from 3\.(\d+)", body))


@functools.cache
def _header():
    namespace = {"__name__": "__main__"}
    exec(compile(HEADER, "header", "exec"), namespace)
    return namespace


def defined_in(source):
    """The globals after some source has run, which may use all that the header defines."""
    namespace = dict(_header())
    exec(compile(source, "program", "exec"), namespace)
    return namespace


def program_of(body):
    given = [f"{name} = {value}" for name, value in GIVEN.items() if re.search(rf"\b{name}\b", body)]
    lines = textwrap.indent("\n".join([*given, body]), "    ")
    return defined_in(f"def body(x, y):\n{lines}\ndef run(x, y, _):\n    return digest(body(x, y))")["run"]


def obstacles_in(body):
    return [reason for _, reason in translation_of(program_of(body)).obstacles]


def assert_as_python(body, optimise=True, seeded=False):
    """Returns how many inputs gave an answer. Where Python raises, so must the program."""
    run = program_of(body)
    translation = translation_of((lambda x, y, _: with_seeded_draws(7 * x + y, run, x, y, 0)) if seeded else run)
    assert translation.obstacles == [], translation.obstacles
    program = translation.linked((), optimise)
    assert program.load()
    answered = 0
    for x, y in INPUTS:
        answer = call(program.address, x, y, 0)
        try:
            with warnings.catch_warnings(action="ignore"), following(SHARED_GENERATORS if seeded else (), 7 * x + y):
                expected = run(x, y, 0)
        except Exception as error:
            assert answer < 0, f"for {x, y} Python raises {error!r}"
            continue
        if answer >= 0 or "# may bail out" not in body:
            assert answer == expected, f"for {x, y}: {translation.failures.explain(max(-answer, 0)) or 'it differs'}"
            answered += 1
    return answered
