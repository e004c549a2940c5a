"""Numba's own loops, which an author's `njit` helper may use. In plain Python they are nothing special."""

from typing import Any

import numba

from impar_sim.compiler.library.rewriting import REWRITES, rewrites

REWRITES[numba.prange] = REWRITES[range]


@rewrites(numba.literal_unroll)
def _literal_unroll(items: Any) -> Any:
    return items
