"""A job's `simulate` in words. It wrote a file, and has no verdict."""

from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.experiments.simulate.result import SimulateResult
from impar_sim.reporting.phrases import company, counted


def _setting(result: SimulateResult) -> str:
    return setting_with(result, company(result.arguments["lineup"], result.cheaters))


def _remarks(result: SimulateResult) -> list[str]:
    return [f"{result.table.file[0]} has {counted(int(result.table.rows[0]), 'row')}."]


WORDING = Wording(_setting, lambda result: {}, lambda result: [], _remarks)
