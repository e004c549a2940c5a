"""What leans on the internals of Numba and LLVM. It knows nothing of the game, or of the compiler above it.

What compiled code is written with:

- jit.py: the decorators, and `define`, which gives a function its meaning in LLVM.
- memory.py, arrays.py, symbols.py and mailbox.py: memory that is known by its address or by a name.
- requests.py: passing a program more than its three integers.
- bits.py, bitsets.py and splitmix.py: sets of bits, and random numbers.
- lanes.py, vectors.py and value_classes.py: the types that live in registers.

How that becomes machine code:

- numba_pipeline.py and stack_arrays.py: Numba, stopped at LLVM's intermediate form.
- linking.py: each program is optimised once, as a whole, for some *link-time flags*.
- cache.py: programs on disk.
- abi.py: what the linker assumes of Numba. None of that is public, so pyproject.toml allows only the versions of Numba
  and llvmlite that have been run.
"""
