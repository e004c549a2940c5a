"""A player's information state: the view, and all that is worked out from it.

A view is a table and a lane. Its one Python class serves kernels, compiled strategies and plain Python, where
`quick_view.py` remembers its answers. A new member must leave the player's own values hidden, and
tests/engine/test_leaks.py fails until it is covered there. It must also say in `dependence.py` whether it depends on
earlier rounds, which decides where rounds may be recombined.
"""
