"""Reviews of a strategy, of records and of typed games."""

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim.game.record_file import read_game
from tests.support.project import ROOT, slow
from tests.support.reviewed_games import SORTED, played


def typed(record):
    lines = [
        " ".join(play["tile"] + (f">{play['names']}" if "names" in play else "") for play in dispute["plays"])
        for round_ in record["rounds"]
        for dispute in round_["disputes"]
    ]
    return [", ".join(["Ana", "João Pedro", "Caio", "Duda", "Eva", "Fê"][: len(record["seats"])]), *lines]


@pytest.mark.parametrize("rules", [None, SORTED])
def test_a_game_has_a_row_for_each_real_choice_and_its_position(rules):
    record = played(rules=rules)
    review, game, choices = impar_sim.review(record, samples=32), impar_sim.Game.from_record(record, 0), []
    for move in range(1, 1000):
        if game.over:
            break
        choices += [game] * (len(game.view().moves) > 1)
        game = impar_sim.Game.from_record(record, move)
    assert list(review.decisions.seat) == [each.seat for each in choices]
    assert list(review.table.result) == [(seat in record["winners"]) / len(record["winners"]) for seat in range(4)]
    assert list(review.table.own_cost) == pytest.approx(list(review.decisions.groupby("seat").cost.sum()))
    assert list(review.chances.groupby("step").chance.sum()) == pytest.approx([1] * len(review.chances[::4]), abs=1e-5)
    assert (review.table.start.sum(), review.table.luck.sum()) == pytest.approx((1, 0), abs=1e-4)
    rows = review.decisions
    assert list(rows.cost) == list(rows.best_chance - rows.chance) and rows.chance.between(0, 1).all()
    assert rows.cost.between(rows.cost_low, rows.cost_high).all() and set(rows.method) == {"exact", "roll-outs"}
    assert ((rows.cost_low == rows.cost_high) == (rows.method == "exact"))[rows.cost > 0].all()
    assert ((rows.grade != "") == ((rows.cost_low > 0) & (rows.cost >= 0.04))).all() and (rows.grade != "").any()
    for row in rows.nlargest(4, "cost").itertuples():
        assert impar_sim.Position(**review.positions[row.Index])._seen == choices[row.Index].position()._seen
    glance = impar_sim.review(record, samples=0).decisions
    assert set(glance.method) == {"evaluator"} and (glance.cost_low < glance.cost_high)[glance.cost > 0].all()


@pytest.mark.parametrize(("samples", "rules"), [(0, SORTED), (64, {}), slow(512, SORTED)])
def test_its_own_advice_is_never_faulted(samples, rules):
    game = impar_sim.Game(3, rules | {"rounds": 1})
    while not game.over:
        game.play(impar_sim.advise(game, samples=samples).move)
    rows = impar_sim.review(game, samples=samples).decisions
    assert len(rows) > 10 and (rows.grade == "").all() and (rows.cost[rows.method != "roll-outs"] == 0).all()


def test_one_game_has_one_review_whatever_the_workers():
    one, other = (impar_sim.review(played(rules={"rounds": 1}), samples=64, workers=each) for each in (1, 3))
    assert one.to_dict() | {"seconds": 0} == other.to_dict() | {"seconds": 0}


@pytest.mark.slow
def test_the_account_holds_over_many_games_and_any_workers():
    review, again = (impar_sim.review(strategy="counter", games=600, seed=1, workers=each) for each in (1, 3))
    assert review.to_dict() | {"seconds": 0} == again.to_dict() | {"seconds": 0}
    row = review.table.iloc[0]
    assert row.result == pytest.approx(row.start + row.luck - row.own_cost + row.others_cost + row.remainder, abs=1e-6)
    assert row.result == pytest.approx(impar_sim.match(["counter"] + ["random"] * 3, 600, seed=1).table.win_rate[0])
    assert abs(row.luck) < 1.5 * (row.luck_high - row.luck) and abs(row.remainder) < 0.06 and row.own_cost_low > 0.05
    assert review.situations.cost.sum() == pytest.approx(row.own_cost, abs=1e-5)
    assert len(review.decisions) == 100 and review.decisions.cost.is_monotonic_decreasing
    recorded = impar_sim.review(impar_sim.record(["counter"] + ["random"] * 3, 600, seed=1)).table.set_index("strategy")
    pd.testing.assert_series_equal(recorded.loc["counter"], review.table.set_index("strategy").loc["counter"])


@pytest.mark.slow
def test_a_planted_flaw_comes_first(tmp_path):
    counter = impar_sim.get_strategy("counter")

    @impar_sim.heuristic
    def flawed(view, move):
        return counter(view, move) * (-1 if view.naming else 1)

    sound, review = (impar_sim.review(strategy=each, games=1200, seed=1) for each in ("counter", flawed))
    assert (
        review.situations.kind[0] == "naming" != sound.situations.kind[0]
        and "most when naming" in review._sentences()[0]
    )
    review.save(tmp_path)
    assert str(impar_sim.load(tmp_path)) == str(review)
    assert impar_sim.decide(flawed, tmp_path / "positions" / "0.toml") == impar_sim.decide(flawed, review.positions[0])


@pytest.mark.parametrize("rules", [{}, SORTED])
def test_every_decision_can_be_kept_with_the_columns_of_its_play(rules, tmp_path):
    asked = {"seed": 1, "rules": rules}
    review = impar_sim.review(strategy="counter", games=40, keep="all", samples=0, **asked)
    plays, rows = impar_sim.simulate(["counter"] + ["random"] * 3, 40, rows="plays", **asked), review.decisions
    plays = plays[(plays.strategy == "counter") & (plays.real_choice | plays.named.notna())]
    own = rows.drop_duplicates(["game", "round", "dispute"]).sort_values(["game", "step"])[list(plays)]
    pd.testing.assert_frame_equal(own.reset_index(drop=True).astype(plays.dtypes), plays.reset_index(drop=True))
    assert len(rows) == plays.real_choice.sum() + plays.named.notna().sum()
    found = impar_sim.breakdown(rows, by="situation", of="cost").table.set_index("situation")
    sums = review.situations.set_index("situation").cost
    assert (found.cost * found.rows / 40)[sums.index].tolist() == pytest.approx(sums.tolist(), abs=1e-5)
    groups = review.explained.groupby(["round", review.explained.situation.str.partition(",")[0]]).size()
    assert len(review.explained) == len(review.positions) == 100 and len(groups) > 5 and groups.max() < 20
    review.save(tmp_path)
    assert str(impar_sim.load(tmp_path)) == str(review)


@impar_sim.batched
def first_legal(batch):
    return np.zeros(batch.legal.shape)


@pytest.mark.parametrize("name", ["duck", slow(first_legal)])
def test_against_a_field_a_cost_is_what_mending_really_gains(name):
    own, master = impar_sim.get_strategy("duck"), impar_sim.get_strategy("master")

    @impar_sim.strategy
    def mended(view):
        if view.leading and not view.naming:
            return master(view)
        return own(view) if name == "duck" else view.moves[0]

    review = impar_sim.review(strategy=name, field="simple", players=3, games=36, seed=1, samples=1)
    row = review.kinds.set_index("kind").loc["leading"]
    with_it, without = (
        impar_sim.match([each, "simple", "simple"], row.games, seed=1).table.win_rate[0] for each in (mended, name)
    )
    assert row.cost == pytest.approx(with_it - without) and row.cost_low < row.cost < row.cost_high and row.cost > 0
    assert review.situations.own_cost.sum() == pytest.approx(review.table.own_cost[0], abs=1e-5)
    assert "letting master choose" in review._sentences()[0]


@pytest.mark.slow
def test_it_reviews_under_a_house_rule_given_a_model(tmp_path):
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    rules = {"points": "poison", "round_scores": "moon", "rounds": 1}
    impar_sim.train(4, out=tmp_path / "model.npz", games=600, seed=1, rules=rules)
    rows = impar_sim.review(played(rules=rules), model=tmp_path / "model.npz", samples=64).decisions
    assert set(rows.method) == {"exact", "roll-outs"} and (rows.grade != "").any()


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (4, {}),
        (3, SORTED | {"next_leader": "left", "off_colour": "keeps"}),
        (6, {"next_round": "last_winner", "rounds": 2}),
    ],
)
def test_a_typed_game_is_the_recorded_one(tmp_path, players, rules):
    record = played(["random"] * players, rules=rules)
    names, *disputes = typed(record)
    rule_lines = [f"Rules: {name} = {value}" for name, value in rules.items()]
    (tmp_path / "game.txt").write_bytes(
        "\r\n".join([f"jogadores: {names}", *rule_lines, "# so", *disputes]).encode("cp1252")
    )
    review, original = (impar_sim.review(each, samples=0) for each in (tmp_path / "game.txt", record))
    assert review.record["totals"] == record["totals"] and review.table.strategy[1] == "João Pedro"
    assert review.table.drop(columns="strategy").equals(original.table.drop(columns="strategy"))


def test_an_unfinished_game_is_reviewed_to_its_last_whole_round(cli, write):
    record = played()
    review = impar_sim.review(write("game.txt", "\n".join(typed(record)[:30])), samples=0)
    assert set(review.decisions["round"]) == {0, 1} and review.record["winners"] == []
    assert list(review.table.result) == list(review.chances.groupby("seat").chance.last())
    assert "The game is unfinished" in cli("replay", "game.txt").stdout and "unfinished" in review.to_html()


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["R4 R9 B10>G"], r"line 2: .*one tile from each .*rule 2"),
        (["R4 R9>G B1 G2"], r"line 2, Bia's R9 \(rule 4\): only a 10"),
        (["R4 R9 B10>G G2", "R1 R2 R3 R5"], r"line 2: Caio played B10, but must follow red \(rule 3\).*R1 of line 3"),
        (["R4 R9 R1 R2", "", "R9 R3 R5 R6"], r"line 4: R9 was already played in this round, on line 2"),
        (["R4 R9 R1 R2", "Ana: R3 R5 R6 R7"], r"line 3: .*Bia leads"),
        (["R4 R9 R1 X2"], r"line 2: .*not a colour"),
        (["R4 R9 R1 O2"], r"line 2: .*without orange"),
        (["R4 R9 R1 R2", "round 2"], r"line 3: round 2 starts after 12 disputes"),
        (["R4 R9 R1 R2"], r"only from a whole round"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_rule(write, lines, complaint):
    with pytest.raises(impar_sim.InputError, match=complaint):
        read_game(write("game.txt", "\n".join(["Ana Bia Caio Duda", *lines])), None)
