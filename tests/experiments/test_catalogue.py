"""Each kind of experiment is declared once, in its folder, and everything else finds it from the catalogue."""

import subprocess
import sys

import pytest
import typer

import impar_sim
from impar_sim.cli.commands import make_app
from impar_sim.experiments import catalogue
from tests.support.project import ROOT

STORED = ROOT / "tests" / "fixtures" / "release-2"
COMMANDS = typer.main.get_command(make_app()).commands


def test_every_folder_with_an_experiment_is_in_the_catalogue():
    files = (ROOT / "impar_sim" / "experiments").glob("*/result.py")
    assert {file.parent.name for file in files} == set(catalogue.KINDS)


@pytest.mark.parametrize("kind", catalogue.KINDS)
def test_a_kind_has_its_function_result_and_command(kind):
    result = catalogue.result_class(kind)
    assert catalogue.declaration_of(kind).kind == result.kind == getattr(impar_sim, kind).__name__ == kind
    assert getattr(impar_sim, result.__name__) is result
    assert kind in COMMANDS


def test_every_public_name_exists():
    assert [name for name in impar_sim.__all__ if not hasattr(impar_sim, name)] == []


def test_loading_and_printing_a_result_imports_no_matplotlib():
    script = (
        f"import sys, impar_sim; print(impar_sim.load({str(STORED / 'job')!r})); sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
