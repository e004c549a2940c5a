"""A compiler from Python's bytecode to LLVM, by abstract interpretation. docs/compiler.md says how it works.

It knows nothing of the program that uses it, its *host*. All that passes between the two is listed here.

The host calls `translation.translate` with:

- A *program*: a Python function of three whole numbers, which returns one that is not negative.
- A `host.Host`, which says whose each function and class is, and what to advise an author in an obstacle.
- Optionally, the names of the classes and functions whose uses it wants to know, and a way to note the author's values.

It gets back a `translation.Translation`, which has:

- The *obstacles*: each line that cannot be compiled, with the reason.
- If there are none, machine code. That returns what the program's Python returns, or else a negative status, which
  `failures.Failures` explains. The host then makes that call in Python, which is safe because the author's code changes
  nothing that outlasts a call.
- The `reach.Reach`: which of the watched members the program can use.

The host's own code may use all that `native` offers, and the compiler looks for these names in it:

- `__bool__`, `_first` and `_rest` make a value class a cursor, which can be looped over (generators.py).
- A cursor's `_seek` lets a loop skip the items that its test would refuse (pushdown.py).
- An object's `_compiled_as()` gives the function to compile in place of a call of that object.
- A module's global that is named `IMPORT_GUARD` is a context manager, which is entered round its functions' imports.
- `new_shared` and `sharing`, from library/intrinsics.py, let several calls of one function share work (hoisting.py).

`kernels.Kernel` compiles and caches a program that is all the host's own, and `kernels.subroutine` a function that many
programs call. `numba_objects` reads what an author made with Numba's decorators. Every other module is private. Only
`translation` is slow to import.
"""
