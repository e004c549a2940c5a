"""NumPy arrays that reach compiled code as an address. Whoever passes the address keeps the array alive."""

import numpy as np


def aligned_zeros(size: int) -> np.ndarray:
    """An array of so many zero bytes, which starts on a cache line."""
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size]


def aligned(values: np.ndarray) -> np.ndarray:
    """A C-ordered copy that starts on a cache line."""
    copy = aligned_zeros(values.nbytes).view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy
