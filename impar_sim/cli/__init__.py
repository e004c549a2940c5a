"""The `impar-sim` command. Nothing slow is imported until a command runs, so that `--help` is quick.

A command's flags come from the declaration of its function's arguments, by `flags.flags_from`. It adds only those that
the library has no use for, such as `--format`.
"""
