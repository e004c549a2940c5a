"""The lists that treat our own paths as data name things that exist, and leave out nothing that decides a game."""

import fnmatch
import importlib.util
import re

import pytest

from impar_sim import own_code
from impar_sim.strategies.defining.registry import BUILT_IN
from impar_sim.strategies.inspecting.ownership import WRITTEN_AS_STRATEGIES

FILES = {file.relative_to(own_code.PACKAGE).as_posix(): file for file in own_code.PACKAGE.rglob("*.py")}


def test_every_folder_and_file_that_is_named_exists():
    assert len(set(own_code.playing_code())) == len(own_code.PLAYING_FOLDERS)
    assert [pattern for pattern in own_code.PRESENTATION if not fnmatch.filter(FILES, pattern)] == []
    assert [name for name in WRITTEN_AS_STRATEGIES if not importlib.util.find_spec(name)] == []
    with pytest.raises(FileNotFoundError):
        own_code.source_in("absent")


def test_every_built_in_is_fingerprinted_as_an_authors_strategy_is():
    assert [module for module in BUILT_IN.values() if not module.startswith(WRITTEN_AS_STRATEGIES)] == []


def test_all_that_is_compiled_is_in_the_key_of_the_cache():
    decorator = re.compile(r"(?m)^ *@(kernel|compiled|inlined)\b")
    folders = {name.partition("/")[0] for name, file in FILES.items() if decorator.search(file.read_text("utf-8"))}
    assert "engine" in folders and folders <= {*own_code.PLAYING_FOLDERS, "ai"}


def test_what_plays_or_estimates_is_never_taken_for_presentation():
    deciding = (*own_code.PLAYING_FOLDERS, "ai", "game", "running", "stats")
    for name, file in FILES.items():
        if name.partition("/")[0] in deciding or file.name == "experiment.py":
            assert not own_code.only_presents(file), name
