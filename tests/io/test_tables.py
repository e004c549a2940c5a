"""Tables as CSV and as packed columns."""

import pandas as pd
import pytest

import impar_sim
from impar_sim import match
from impar_sim.io.tables import as_csv
from tests.support.project import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def test_no_cell_becomes_a_formula():
    table = pd.DataFrame({"=name": ["=1+1", "+a", "-b", "@c", " =d", "fine"], "number": -1.5})
    assert as_csv(table).splitlines() == [
        "'=name,number",
        *(f"{cell},-1.5" for cell in ("'=1+1", "'+a", "'-b", "'@c", "' =d", "fine")),
    ]


def test_packed_rows_come_back_whole(tmp_path):
    options = {"seed": 1, "rules": {"points": "sum", "target": 300}, "per_game": True}
    result = match(["tips:high_weight=1,early_weight=2", "random", "random"], 300, **options)
    result.save(tmp_path)
    assert impar_sim.load(tmp_path).per_game.equals(result.per_game)
    assert (tmp_path / "per_game.csv").read_text() == result.per_game.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize("format_", [1, 2])
def test_the_stored_rows_of_each_format_open_whole(format_):
    stored = impar_sim.load(FIXTURES / f"per-game-{format_}")
    assert stored.per_game.equals(match(**stored.arguments, seed=stored.seed, rules=stored.rules).per_game)
