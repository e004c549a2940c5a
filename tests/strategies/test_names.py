"""A name means one piece of code, also after pickling."""

import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import impar_sim
from impar_sim import InputError, match
from tests.support.comparing import same
from tests.support.plugins import AT_THE_TOP, INSIDE, two_plugins
from tests.support.priced import price


@pytest.mark.parametrize("source", [AT_THE_TOP, INSIDE])
def test_each_plugin_has_its_own_neighbours(source, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "weights", users := type(sys)("weights"))
    users.W = 7
    one, two = two_plugins(write, source)
    assert (price(one), price(two), price(one)) == (1, -1, 1) and sys.modules["weights"] is users
    folder = write("one/weights.py", "W = 3\n").parent
    assert (price(*impar_sim.load_plugin(folder / "mine.py")), price("one"), price(two)) == (3, 3, -1)


def test_strategies_pickle_for_a_process_that_never_saw_their_files(write, tmp_path):
    lineup = [*two_plugins(write, INSIDE), impar_sim.get_strategy("search:budget=9,me=duck")]
    options = {"games": 3, "seed": 1, "rules": impar_sim.Rules(rounds=1)}
    here, sent = match(lineup, **options), pickle.dumps(lineup)
    for file in tmp_path.glob("*/*.py"):
        file.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(impar_sim.match, pickle.loads(sent), **options).result()
        assert same(here, there) and same(here, match(lineup, executor=pool, **options))


def test_a_factory_cannot_give_two_strategies_one_name():
    def make(weight, **options):
        return impar_sim.heuristic(lambda view, move: weight * move.colour, **options)

    twins = [make(1, name="twin"), make(2, name="twin")]
    for lineup in (twins, ["twin", "random"]):
        with pytest.raises(InputError, match=r"two strategies are named 'twin', both made at .* name="):
            match(lineup, 2, seed=1)
    assert match([make(1, name="a"), make(-1, name="b")], 2, seed=1).table.strategy.tolist() == ["a", "b"]


def test_text_for_a_default_is_explained():
    with pytest.raises(InputError, match=r"(?s)names a strategy for roll-outs.*a number or a switch"):
        match([impar_sim.strategy(lambda view, mode="bold": view.moves[0], name="moody"), "random"], 2, seed=1)
