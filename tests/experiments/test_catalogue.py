"""Each kind of experiment is declared once, in its folder, and everything else finds it from the catalogue."""

import subprocess
import sys

import pytest
import typer

import impar_sim
from impar_sim.cli.commands import app
from impar_sim.experiments import catalogue
from tests.support.project import ROOT

STORED = ROOT / "tests" / "fixtures" / "release-2"


def test_every_folder_is_in_the_catalogue():
    folders = (ROOT / "impar_sim" / "experiments").glob("*/experiment.py")
    assert {file.parent.name for file in folders} == set(catalogue.KINDS)


@pytest.mark.parametrize("kind", catalogue.KINDS)
def test_a_kind_has_its_function_result_and_command(kind):
    result = catalogue.result_class(kind)
    assert catalogue.experiment_class(kind).kind == result.kind == getattr(impar_sim, kind).__name__ == kind
    assert {kind, result.__name__} <= set(impar_sim.__all__) and getattr(impar_sim, result.__name__) is result
    assert kind in typer.main.get_command(app).commands


def test_loading_and_printing_a_result_imports_no_matplotlib():
    script = (
        f"import sys, impar_sim; print(impar_sim.load({str(STORED / 'job')!r})); sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
