"""NumPy arrays that reach compiled code as an address. Whoever passes the address keeps the array alive."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.core import cgutils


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


def emit_array(
    context: Any, builder: Any, kind: Any, data: Any, shape: Sequence[Any], steps: Sequence[Any] = ()
) -> Any:
    """An array on memory that it does not own. Without `steps`, which count elements, it is in C order."""
    item_size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = [item_size]
    for side in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], side))
    array = context.make_array(kind)(context, builder)
    count = functools.reduce(builder.mul, shape)
    array.data = data
    array.itemsize = item_size
    array.nitems = count
    array.shape = cgutils.pack_array(builder, list(shape))
    if steps:
        strides = [builder.mul(step, item_size) for step in steps]
    array.strides = cgutils.pack_array(builder, strides)
    return array._getvalue()


def emit_array_at(context: Any, builder: Any, kind: Any, address: Any, shape: Sequence[Any]) -> Any:
    """An array in C order at an address that is given as an integer."""
    data = builder.inttoptr(address, context.get_data_type(kind.dtype).as_pointer())
    return emit_array(context, builder, kind, data, shape)
