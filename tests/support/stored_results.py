"""A saved result of every kind, to word and draw without playing."""

import functools

import impar_sim
from tests.support.project import ROOT

RELEASE_2 = ROOT / "tests" / "fixtures" / "release-2"


@functools.cache
def stored():
    """By kind. They are shared, so change only a copy."""
    return {
        **impar_sim.load(RELEASE_2 / "job"),
        **{kind: impar_sim.load(RELEASE_2 / kind) for kind in ("train", "review")},
        "distil": impar_sim.load(RELEASE_2.with_name("distil-1")),
    }
