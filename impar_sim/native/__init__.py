"""What leans on the internals of Numba and LLVM. It knows nothing of the game.

Numba compiles the engine, and a compiler of our own (docs/compiler.md) the strategies and the kernels that mostly read
a view. Each kernel and strategy is optimised once, as a whole program (`linking.py`). *Link-time flags* give it three
builds: for the rulebook's tiles and disputes, for every variant, and for house rules too.

The linker relies on what `abi.py` states of Numba, none of which is public. So pyproject.toml allows only the versions
of Numba and llvmlite that have been run.
"""
