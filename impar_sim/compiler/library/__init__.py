"""Python's built-in functions and classes, and those of a few modules, written again in Python that compiles.

Each gives what the original gives, to the order of ties and of a set's items. rewriting.py lists them.

docs/compiler.md says how to add one.
"""
