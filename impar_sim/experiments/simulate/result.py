"""What a job keeps of `simulate`."""

from dataclasses import dataclass

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class SimulateResult(Result):
    """`table` is one row: the `file` in the experiment's folder, and how many `rows` it has.

    `digest` is that file's, by which a later run knows whether it may be replaced.
    """

    kind = "simulate"
    digest: str | None = None
