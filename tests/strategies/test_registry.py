"""Which strategy a name means."""

import pytest

import impar_sim
from impar_sim import InputError, match
from impar_sim.strategies.defining import registry
from tests.support.plugins import FIRST_MOVE, mean_score_of


def test_a_factory_cannot_give_two_strategies_one_name():
    def make(weight, **options):
        return impar_sim.heuristic(lambda view, move: weight * move.colour, **options)

    twins = [make(1, name="twin"), make(2, name="twin")]
    for lineup in (twins, ["twin", "random"]):
        with pytest.raises(InputError, match=r"two strategies are named 'twin', both made at .* name="):
            match(lineup, 2, seed=1)
    assert match([make(1, name="a"), make(-1, name="b")], 2, seed=1).table.strategy.tolist() == ["a", "b"]


def test_two_plugins_cannot_share_a_name(write):
    impar_sim.load_plugin(write("one.py", FIRST_MOVE))
    with pytest.raises(InputError, match=r"one\.py.*two\.py"):
        impar_sim.load_plugin(write("two.py", FIRST_MOVE))


def test_a_users_strategy_shadows_a_built_in(write, caplog):
    original = mean_score_of("longest")
    impar_sim.load_plugin(write("mine.py", FIRST_MOVE.replace("mine", "longest")))
    assert "shadows" in caplog.text and mean_score_of("builtin.longest") == original != mean_score_of("longest")
    assert list(match(["longest", "builtin.longest", "random"], 3, seed=1).table.strategy) == [
        "longest",
        "builtin.longest",
        "random",
    ]


def test_running_a_cell_again_replaces_its_strategy():
    notebook, rates = {"__name__": "__main__"}, []
    for index in (0, -1):
        exec(
            f"import impar_sim\nINDEX = {index}\n@impar_sim.strategy\ndef cell(view):\n    return view.moves[INDEX]",
            notebook,
        )
        rates.append(mean_score_of("cell"))
    assert rates[0] != rates[1]


def test_a_rule_and_a_strategy_may_share_a_name():
    rule = impar_sim.rule(lambda dispute: 1, name="both")
    with pytest.raises(InputError, match="both is a house rule, not a strategy"):
        impar_sim.get_strategy("both")
    strategy = impar_sim.strategy(lambda view: view.moves[0], name="both")
    assert registry.find("both") is strategy and impar_sim.Rules(points="both").points == rule


def test_another_package_can_offer_a_strategy(write, monkeypatch, tmp_path):
    write("site/offers.py", FIRST_MOVE)
    write("site/offers-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: offers\nVersion: 1.0\n")
    entries = "[impar_sim.strategies]\noffered = offers:mine\nbroken = offers:absent\n"
    write("site/offers-1.0.dist-info/entry_points.txt", entries)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert match(["offered", "random", "random"], 3, seed=1).table.strategy[0] == "offered"
    assert "offered" in registry.names() and "mine" not in registry.names()
    with pytest.raises(InputError, match=r"cannot load strategy 'broken' from offers:absent"):
        impar_sim.get_strategy("broken")
