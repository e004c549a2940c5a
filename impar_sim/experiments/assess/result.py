"""What `assess` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class AssessResult(Result):
    """`table` has a row for each variant, with a column for each of `axes`.

    `rulebook` has the rulebook's game to set beside them: at the table size asked for, then at any other in `table`.
    After a search, `table` has only the variants that no other beat, as confirmed on fresh deals. `screened` then has
    every variant as the quick player found it, and `finalists` those that went on. Both start with the rulebook's game.
    """

    kind = "assess"
    axes: list[str]
    rulebook: pd.DataFrame
    screened: pd.DataFrame | None = None
    finalists: pd.DataFrame | None = None
