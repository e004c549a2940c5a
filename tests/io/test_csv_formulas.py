"""A spreadsheet must not take a cell of our CSV files for a formula."""

import pandas as pd

from impar_sim.io.tables import as_csv


def test_no_cell_becomes_a_formula():
    table = pd.DataFrame({"=name": ["=1+1", "+a", "-b", "@c", " =d", "fine"], "number": -1.5})
    assert as_csv(table).splitlines() == [
        "'=name,number",
        *(f"{cell},-1.5" for cell in ("'=1+1", "'+a", "'-b", "'@c", "' =d", "fine")),
    ]
