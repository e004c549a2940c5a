"""A search for a strategy's best parameters, with CMA-ES.

A generation's candidates share their deals, and no two generations do. The result is the search's final mean, and not
its luckiest candidate.
"""
