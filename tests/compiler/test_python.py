"""Ordinary Python compiles, and gives what the interpreter gives: the same values, types, order and ties."""

import re

import pytest

from impar_sim.compiler.library.rewriting import REWRITES, load_library
from tests.support.programs import HEADER, assert_as_python, bodies_in, is_too_new
from tests.support.project import ROOT, slow

FILES = ("language.txt", "standard.txt", "numpy.txt", "newer.txt", "large.txt", "shared.txt")
BODIES = {place: body for name in FILES for place, body in bodies_in(name).items() if not is_too_new(body)}


def is_slow(number, place):
    """A third of the libraries' samples are quick tests, and all the others that do not say "# slow"."""
    return (place.startswith(("standard", "numpy")) and number % 3) or "# slow" in BODIES[place]


@pytest.mark.parametrize("place", [slow(place) if is_slow(n, place) else place for n, place in enumerate(BODIES)])
def test_a_sample_gives_what_its_python_gives(place):
    answered = assert_as_python(BODIES[place])
    assert answered or "return" not in BODIES[place]


def test_every_rewrite_has_a_sample_and_is_in_the_manual():
    load_library()
    samples, manual = HEADER + "".join(BODIES.values()), (ROOT / "docs" / "python.md").read_text("utf-8")
    names = {original.__name__ for original in REWRITES}
    assert {name for name in names if not re.search(rf"\b{name}\b", samples)} == set()
    assert {name for name in names if not re.search(rf"`(\w+\.)?{name}`", manual)} == set()
