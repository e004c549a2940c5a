"""What leans on the internals of Numba and LLVM. It knows nothing of the game."""
