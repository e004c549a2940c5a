"""master's search, over one player's information state. Work is counted in positions that the evaluator values.

These files are compiled as a strategy's own helpers are.
"""
