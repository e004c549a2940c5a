"""What every result can do, however little its kind declares."""

import json

import pandas as pd
import pytest

import impar_sim
from impar_sim.experiments import catalogue
from impar_sim.version import FORMAT
from tests.support.stored_results import stored


class BareResult(impar_sim.Result):
    kind = "bare"


@pytest.fixture
def bare(monkeypatch):
    """A result of a kind that has only a table."""
    monkeypatch.setattr(catalogue, "KINDS", ("bare",))
    monkeypatch.setattr(catalogue, "result_class", {"bare": BareResult}.get)
    row = {
        "strategy": "cheater",
        "tens": 1200,
        "mean": 0.125,
        "win_rate": 0.5,
        "win_rate_low": 0.4,
        "win_rate_high": 0.6,
    }
    return BareResult(
        arguments={"games": 30},
        rules=impar_sim.Rules(),
        seed=1,
        games=30,
        deals=10,
        seconds=0.0,
        fingerprints={},
        cheaters=["cheater"],
        table=pd.DataFrame([row]),
    )


def test_a_result_with_only_a_table_prints(bare):
    assert str(bare).splitlines() == [
        "Bare: default rules. 30 games on 10 deals, seed 1.",
        "",
        "Results",
        "  strategy                       tens   mean  win rate  95% interval",
        "  cheater (sees its own tiles)  1,200  0.125     50.0%  40.0 to 60.0",
    ]
    assert ">0.125<" in bare._repr_html_()
    assert bare._headline().startswith("Bare: ")
    with pytest.raises(impar_sim.InputError, match="has no chart"):
        bare.plot()


def test_a_result_with_only_a_table_saves_loads_and_reports(bare, tmp_path):
    bare.save(tmp_path)
    assert impar_sim.load(tmp_path).to_dict() == bare.to_dict()
    page = impar_sim.report(tmp_path).read_text("utf-8")
    assert "40.0 to 60.0" in page and "impar_sim.bare(" in page


def test_an_older_result_saves_over_itself_in_the_current_format(tmp_path):
    stored()["train"].save(tmp_path)
    file = tmp_path / "result.json"
    file.write_text(json.dumps(json.loads(file.read_text("utf-8")) | {"format": 1, "seal": None}), "utf-8")
    impar_sim.load(tmp_path).save(tmp_path)
    assert json.loads(file.read_text("utf-8"))["format"] == FORMAT


def test_a_user_s_file_with_the_name_of_a_table_is_kept(write):
    theirs = write("out/by_seat.csv", "mine")
    stored()["match"].save(theirs.parent)
    assert theirs.read_text() == "mine"
    assert "win_rate" in theirs.with_name("by_seat-2.csv").read_text()
