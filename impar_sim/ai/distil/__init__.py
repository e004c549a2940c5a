"""Finding a few rules that a person can read, and writing them as Python.

A rule is a *clause* (`clauses.py`), made of the features in `features.py`. `sample.py` notes every feature of a
player's real choices, `proposals.py` works out from those which clauses look good, and `search.py` lets matches decide.
`source.py` writes the clauses as a plug-in, and `original.py` the lines by which that finds the strategy it improves.
"""
