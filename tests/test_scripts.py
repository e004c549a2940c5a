"""The benchmarks and the tools are too slow to run here, but all that they import from the package must exist."""

import ast
import pkgutil

import pytest

from tests.support.project import ROOT

SCRIPTS = sorted([*ROOT.glob("benchmarks/*.py"), *ROOT.glob("tools/*.py")])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_what_a_script_imports_exists(script):
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("impar_sim"):
            for alias in node.names:
                pkgutil.resolve_name(f"{node.module}.{alias.name}")
