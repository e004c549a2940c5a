"""A line that prints, draws a random number, calls a library or loads a table leaves the rest compiled."""

import json
import logging
import operator
import random

import numpy as np
import pytest

import impar_sim
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.probing.differences import Probe
from tests.support.heuristics import games_of, heuristic, obstacles_of
from tests.support.project import ROOT, slow


@pytest.mark.parametrize("name", ["modeller", "chatty", "hyper", slow("vector"), "booked", "spiteful"])
def test_a_first_draft_compiles_and_plays_as_its_python_does(name, caplog):
    impar_sim.load_plugin(ROOT / "benchmarks" / "slow_drafts.py")
    draft = impar_sim.get_strategy(name)
    compiled = games_of(draft)
    assert caplog.messages == []
    assert compiled == games_of(draft.interpreted())


def test_random_numbers_follow_from_the_seed_and_leave_the_process_s_alone(write):
    mine = heuristic(write, "return random.random() + np.random.rand() + random.sample(view.moves, 1)[0].colour")
    random.seed(1)
    np.random.seed(1)
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert obstacles_of(mine) == []
    assert games_of(mine) == games_of(mine.interpreted()) != games_of(heuristic(write, "return 0"))
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    "line",
    [
        'print(f"at {view.plays}")',
        'LOG.debug("at %s", view.round)',
        'logging.getLogger("mine.x").info("at %s", 1)',
    ],
)
def test_a_line_of_output_costs_nothing_until_it_is_reached_and_enabled(line, write, capsys, caplog):
    helpers = 'import logging\nLOG = logging.getLogger("mine")\n'
    mine = heuristic(write, f"if case and view.tiles_left == 4:\n    {line}\nreturn view.held(move.colour)", helpers)
    quiet = games_of(mine)
    if "print" not in line:
        assert games_of(mine.with_params(case=1)) == quiet
    assert caplog.messages == [] and capsys.readouterr().out == ""
    with caplog.at_level(logging.DEBUG, "mine"):
        assert games_of(mine.with_params(case=1)) == quiet
    logged = [each.getMessage() for each in caplog.records if each.name.startswith("mine")]
    assert (capsys.readouterr().out if "print" in line else logged[0]).startswith("at ")


LOADERS = {
    "cache": '@functools.cache\ndef table():\n    with open(HERE / "table.json") as file:\n'
    "        return json.load(file)\n",
    "plain": 'def table():\n    return json.loads((HERE / "table.json").read_text())\n',
    "global": "TABLE = None\ndef table():\n    global TABLE\n    if TABLE is None:\n"
    '        TABLE = json.loads((HERE / "table.json").read_text())\n    return TABLE\n',
    "by name": '@functools.lru_cache\ndef load(name):\n    return json.load(open(HERE / f"{name}.json"))\n'
    'def table():\n    return load("table")\n',
}


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_table_that_is_loaded_lazily_is_a_constant_and_in_the_fingerprint(loader, write):
    helpers = f"import json, pathlib\nHERE = pathlib.Path(__file__).parent\n{LOADERS[loader]}"
    fingerprints = []
    for first in (1, 7, 1):
        write("table.json", json.dumps({"prices": [first, 2, 3, 4, 5]}))
        mine = heuristic(write, 'return table()["prices"][move.colour]', helpers)
        fingerprints += [Player(mine).fingerprint]
        assert obstacles_of(mine) == []
        assert min(impar_sim.decide(mine, impar_sim.Game()).prices.items())[1] == first
        assert Player(mine).fingerprint == fingerprints[-1]
    assert fingerprints[0] == fingerprints[2] != fingerprints[1]


def test_a_call_that_holds_the_run_up_is_named(write, caplog, monkeypatch):
    monkeypatch.setattr("impar_sim.native.python_calls.SLOW_SECONDS", -1.0)
    games_of(heuristic(write, "return np.percentile([view.held(colour) for colour in range(5)], 75) + move.colour"))
    (notice,) = caplog.messages
    assert "percentile at " in notice and "mine.py, line 6 is called in Python" in notice


def test_tracing_a_decision_leaves_a_lazy_table_as_it_was_compiled(write):
    helpers = "@functools.cache\ndef salt():\n    return np.random.rand(5)\n"
    mine = heuristic(write, "return salt()[move.colour]", helpers)
    player = Player(mine)
    salt = mine._function.__globals__["salt"]
    table = salt()
    probe = Probe(player.compilation, player.references, ())
    assert list(probe.differences(lambda code: salt(), operator.eq)) == [] and salt() is table


def test_looking_a_strategy_up_in_play_is_named_as_the_obstacle(write):
    ((_, reason),) = obstacles_of(heuristic(write, "return impar_sim.get_strategy('tips')(view, move)"))
    assert reason == "get_strategy cannot be compiled; call it once, at the top of the file"


def test_a_random_table_that_is_made_lazily_is_the_same_in_every_process(write):
    helpers = "@functools.cache\ndef salt():\n    return np.random.rand(5) + random.random()\n"
    first, second = (games_of(heuristic(write, "return salt()[move.colour]", helpers)) for _ in range(2))
    assert first == second
