"""A file names a house rule and never holds its code, so it must tell whether the rule has changed."""

import json

import pytest

import impar_sim
from impar_sim import Game, InputError, Rules, match
from impar_sim.strategies.defining import registry
from tests.support.house import FIVE, HOUSE, LINEUP

CONDUCTS = {
    "poison": "67edbc6d7e2ad5fa",
    "trumps": "708edb6a2b3379bd",
    "moon": "3e8e97cd8543975a",
    "loser": "49103e310483dcc5",
    "teams": "39ad6e152bab23bc",
}


@pytest.fixture
def house(write):
    path = write("house.py", HOUSE)
    assert impar_sim.load_plugin(path) == []
    return path


def test_a_result_names_its_rules_and_opens_without_them(write, tmp_path):
    with registry.scope():
        impar_sim.load_plugin(write("house.py", HOUSE.replace("costs extra", "costs <b>extra</b>")))
        result = match(LINEUP, 40, seed=1, rules=FIVE | {"points": "poison:cost=-20"}, statistics=True)
        result.save(tmp_path / "saved")
    stored, loaded = json.loads((tmp_path / "saved" / "result.json").read_text()), impar_sim.load(tmp_path / "saved")
    assert stored["format"] == 3 and stored["rules"]["points"] == {
        "rule": "poison:cost=-20",
        "params": {"cost": -20},
        "fingerprint": result.rules.points.fingerprint,
        "conduct": result.rules.points._conduct,
        "doc": "The red 7 costs <b>extra</b>.",
    }
    assert loaded.rules == result.rules and str(loaded) == str(result) and loaded.scores.score.min() < 0
    page = impar_sim.report(tmp_path / "saved").read_text("utf-8")
    assert "The red 7 costs &lt;b&gt;extra" in page and "the two lowest totals" in page
    with pytest.raises(InputError, match=r"needs the house rule .*--plugin"):
        match(LINEUP, 40, seed=1, rules=loaded.rules)
    impar_sim.load_plugin(tmp_path / "house.py")
    assert match(LINEUP, 40, seed=1, rules=loaded.rules).table.equals(result.table)


def test_a_record_needs_its_rule_as_it_was(house, write, cli, caplog):
    record = json.loads(json.dumps(next(impar_sim.record(LINEUP, seed=1, rules=FIVE))))
    write("game.jsonl", json.dumps(record))
    assert "The red 7 costs extra" in cli("replay", "game.jsonl", "--plugin", house).stdout
    impar_sim.load_plugin(write("house.py", "# A comment.\n" + HOUSE.replace("costs extra", "is poison")))
    assert Game.from_record(record).winners == record["winners"]
    impar_sim.load_plugin(write("house.py", HOUSE.replace("Tile(0, 7)", "Tile(0, 8)")))
    with pytest.raises(InputError, match="poison has changed"):
        Game.from_record(record)
    registry.forget({str(house)})
    with pytest.raises(InputError, match="needs the house rule"):
        Game.from_record(record)


def test_a_changed_rule_is_told_after_an_upgrade(house, write, caplog):
    record = json.loads(json.dumps(next(impar_sim.record(LINEUP, seed=1, rules=FIVE | {"points": "poison:cost=9"}))))
    for option in FIVE:
        record["rules"][option]["fingerprint"] = "from another version"
    assert Game.from_record(record).over and "cannot be told" not in caplog.text
    for name, before, after in [
        ("poison", "Tile(0, 7)", "Tile(5, 12)"),
        ("trumps", "tiles[turn].value, turn)", "tiles[turn].value, -turn)"),
        ("moon", "points + 10", "points + 11"),
        ("loser", "round.totals[seat] + round.points[seat]", "round.points[seat]"),
        ("teams", "== min(sums)", "== max(sums)"),
    ]:
        impar_sim.load_plugin(write("house.py", HOUSE.replace(before, after)))
        with pytest.raises(InputError, match=f"{name} has changed"):
            Game.from_record(record)
    impar_sim.load_plugin(write("house.py", HOUSE))
    del record["rules"]["taker"]["conduct"]  # as releases before 0.5 wrote it
    assert Game.from_record(record).over and "cannot be told" in caplog.text


def test_a_rules_conduct_is_the_same_in_every_version(house):
    """Files hold these, so they must never change."""
    rules = Rules(**FIVE)
    assert {name: getattr(rules, option)._conduct for option, name in FIVE.items()} == CONDUCTS


@pytest.mark.slow
def test_a_model_is_for_the_rule_as_it_was(house, write, tmp_path):
    rules, model = {"points": "poison:cost=-100", "round_scores": "moon:needs=2", "tiles_each": 3}, tmp_path / "it.npz"
    impar_sim.train(3, out=model, games=300, seed=1, rules=rules)
    write("game.jsonl", json.dumps(next(impar_sim.record(LINEUP[:3], seed=1, rules=rules))))
    impar_sim.review(tmp_path / "game.jsonl", model=model, samples=0).save(tmp_path / "review")
    impar_sim.load_plugin(write("house.py", HOUSE.replace("points + 10", "points + 11")))
    assert impar_sim.report(tmp_path / "review").exists()
    with pytest.raises(InputError, match="moon has changed since"):
        match([f"master:model={model}", "random", "random"], rules=rules)
