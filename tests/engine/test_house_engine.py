"""Under house rules that are drawn from a grammar, the engine, the view and the lookahead agree with the oracle."""

import functools
import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import impar_sim
from impar_sim.engine.setups import Setup
from impar_sim.experiments.match.experiment import Match
from impar_sim.native.memory import Callback
from impar_sim.running.chunks import prepare, set_table
from impar_sim.strategies.house_rule import rulers_of
from tests.support import naive
from tests.support.lookahead_checks import assert_keeps_step
from tests.support.rule_checks import assert_agrees
from tests.support.tables import any_table
from tests.support.view_checks import assert_true, tiles_of, views_of

OF_A_TILE = [
    "t.value", "-t.value", "t.colour", "(t.colour == d.tiles[0].colour) * t.value", "t.value % 3 - d.number",
    "(t.colour == d.round % d.colours) * 20", "(t.value == d.top_value) * k", "(t == Tile(0, 3)) * -k",
    "-30 * (sum(u.value == t.value for u in d.tiles) > 1)", "len({u.colour for u in d.tiles})", "d.players - d.tiles_each",
]  # fmt: skip
OF_A_SEAT = [
    "r.points[s]", "-r.points[s]", "r.taken[s] * k", "r.totals[s] // 3", "(r.taken[s] == 0) * -k", "r.number - r.rounds",
    "r.points[(s + 1) % r.players]", "max(r.points) - min(r.totals)", "(s % 2) * r.taken[s] * 400", "sorted(r.points)[1]",
]  # fmt: skip
FORMS = {
    "taker": ["[{0} for t in d.tiles].index(max({0} for t in d.tiles))", "max(({0}, n) for n, t in enumerate(d.tiles))[1]"],
    "points": ["max(-100, min(100, sum({0} for t in d.tiles)))", "max(-100, min(100, 9 * min({0} for t in d.tiles)))"],
    "round_scores": ["[max(-1000, min(1000, {0})) for s in range(r.players)]", "(({0}) % 7 for s in range(r.players))"],
    "next_round": ["max(range(r.players), key=lambda s: {0})", "sum({0} for s in range(r.players)) % r.players"],
    "winners": ["[s for s in range(r.players) if ({0}) % 2] or [0]", "set(sorted(range(r.players), key=lambda s: {0})[:2])"],
}  # fmt: skip


@functools.cache
def drawn(option, number):
    generator = random.Random(f"{option} {number}")
    of_tiles = option in ("taker", "points")
    terms = " + ".join(generator.sample(OF_A_TILE if of_tiles else OF_A_SEAT, 3))
    body = FORMS[option][number % 2].format(terms)
    names = {"Tile": impar_sim.Tile, "__name__": "drawn"}
    exec(f"def {option}_{number}({'d' if of_tiles else 'r'}, k=5):\n    return {body}", names)
    return impar_sim.rule(names[f"{option}_{number}"])


@st.composite
def any_house(draw, most_rounds=4, options=tuple(FORMS), rules_for_each=2):
    """Players, all the rules, and the house rules among them. Each distinct rule costs a compilation."""
    players, rules = draw(any_table(most_rounds))
    chosen = draw(st.sets(st.sampled_from(options), min_size=1))
    house = {}
    for option in sorted(chosen):
        number = draw(st.integers(0, rules_for_each - 1))
        house[option] = drawn(option, number).with_params(k=draw(st.integers(-9, 9)))
    usual = {name: value for name, value in rules.items() if not ("taker" in house and name in ("ties", "contest"))}
    return players, usual | house, house


@settings(max_examples=30)
@given(any_house(), st.integers(0, 2**63 - 1))
def test_games_and_their_tallies_agree_with_the_oracle(table, seed):
    assert_games_and_tallies_agree(table, seed)


@pytest.mark.slow
@settings(max_examples=100)
@given(any_house(rules_for_each=4), st.integers(0, 2**63 - 1))
def test_they_agree_under_many_more_rules(table, seed):
    assert_games_and_tallies_agree(table, seed)


def assert_games_and_tallies_agree(table, seed):
    players, rules, house = table
    lineup = (["random", "longest"] * 3)[:players]
    options = {"games": 12, "seed": seed, "rules": rules}
    records = list(impar_sim.record(lineup, **options))
    result = impar_sim.match(lineup, **options, statistics=True)
    assert not any(ruler.slow_lines for ruler in rulers_of(Setup(players, result.rules)))
    for record in records:
        assert_agrees(record, house)
    totals = np.array([each["totals"] for each in records])
    wins = np.array([[(seat in each["winners"]) / len(each["winners"]) for seat in range(players)] for each in records])
    seats = result.by_seat
    assert seats.mean_score.tolist() == pytest.approx(totals.mean(axis=0))
    assert seats.win_rate.tolist() == pytest.approx(wins.mean(axis=0))
    assert ((seats.mean_score_low <= seats.mean_score) & (seats.mean_score <= seats.mean_score_high)).all()
    assert sorted(result.scores.score.repeat(result.scores["count"])) == sorted(totals.ravel())
    assert sorted(result.margins.margin.repeat(result.margins["count"])) == sorted(np.diff(np.sort(totals))[:, 0])
    assert impar_sim.simulate(lineup, **options).score.tolist() == totals.ravel().tolist()


@pytest.mark.slow
def test_every_lane_agrees_and_so_do_games_that_wait_for_a_model():
    house = {option: drawn(option, 0) for option in FORMS}
    totals = [max(each["totals"]) for each in impar_sim.record(["random"] * 3, 30, seed=1, rules=house | {"rounds": 2})]
    target = int(np.clip(np.median(totals), 1, 1000))
    first_legal = impar_sim.batched(lambda batch: np.zeros(batch.legal.shape), name="first")
    for lineup in (["random"] * 3, [first_legal, "random", "random"]):
        records = list(impar_sim.record(lineup, 210, seed=1, rules=house | {"target": target, "rounds": 4}))
        for record in records:
            assert_agrees(record, house)
        assert len({len(each["rounds"]) for each in records}) > 1


def test_the_largest_scores_fit_everywhere():
    @impar_sim.rule
    def extreme(dispute, sign=1):
        return 100 * sign

    leader = impar_sim.rule(lambda dispute: 0, name="leader")
    for sign in (1, -1):
        rules = {"points": extreme.with_params(sign=sign), "taker": leader, "tiles_each": 15, "rounds": 30}
        options = {"games": 2, "seed": 1, "rules": rules | {"next_round": "last_winner"}}
        result = impar_sim.match(["random"] * 2, **options, statistics=True, per_game=True)
        assert result.by_seat.mean_score.tolist() == [45_000 * sign, 0] == result.per_game.score[:2].tolist()
        assert result.by_seat.win_rate.tolist() == [sign < 0, sign > 0]
        assert impar_sim.simulate(["random"] * 2, **options, rows="racks").score_before.abs().max() == 43_500


@settings(max_examples=15)
@given(any_house(most_rounds=2))
def test_the_view_and_the_lookahead_tell_the_truth(table):
    players, rules, house = table
    views, game = views_of(players, rules)
    for view in views:
        assert_true(view, game.record(), naive.settled(players, rules))
    assert {option for option in FORMS if getattr(view, f"house_{option}")} == house.keys()
    if "points" in house:
        assert views[0].stake == 0 and not any(getattr(view, f"scores_{name}") for name in naive.POINTS)
    assert_keeps_step(impar_sim.Game(players, rules))


@settings(max_examples=15)
@given(any_house(most_rounds=1, options=("taker", "points")), st.randoms(use_true_random=False))
def test_the_forecast_is_exact_and_counter_prices_by_it(table, generator):
    players, rules, _ = table
    game = impar_sim.Game(players, rules)
    settled = naive.settled(players, rules)
    assume(settled["tiles_each"] > 1)
    while not game.over:
        view = game.view()
        later = [list(view.tiles(view.seat_after(place))) for place in range(1, players - view.turn)]
        if np.prod(list(map(len, later))) < 300 and len(view.moves) > 1 and generator.random() < 0.4:
            now = settled | {"moment": {"round": 0, "number": view.tiles_each - view.tiles_left - view.naming}}
            for move, price in impar_sim.decide("counter", game).prices.items():
                assert price == pytest.approx(points_of(view, move, now, later), abs=1e-7)
        game.play(generator.choice(list(view.moves)))


def points_of(view, move, rules, later):
    table = tiles_of(view.dispute)
    if view.naming:
        expected = naive.forecast(rules, table, move.colour, later)
        assert list(view.forecast_naming(move.colour)) == pytest.approx(expected)
        return expected[1]
    odds = view.odds(move)
    points = 0
    for tile in odds.tiles:
        colours = naive.next_colours([*table, tile], view.current_colour, rules)
        endings = {colour: naive.forecast(rules, [*table, tile], colour, later) for colour in colours}
        for colour, expected in endings.items():
            assert list(view.forecast(tile, colour)) == pytest.approx(expected)
        points += odds[tile.value] * min(each[1] for each in endings.values())
    return points


def test_a_house_rule_that_fails_in_a_game_hook_stops_the_run():
    """Training's hook asks the rules about moves that nobody made. No failure may be left for the next Game."""

    def ask_a_rule(*_):
        raise impar_sim.RuleError("the rule failed")

    callback = Callback(ask_a_rule, 1)
    matchup = Match(["random"] * 3, 3, seed=1).matchup()
    prepare(matchup)
    table = set_table(matchup, matchup.entries, None)
    with pytest.raises(impar_sim.RuleError, match="the rule failed"):
        table.play(range(1), [(SimpleNamespace(address=lambda flags: callback.address), 0)])
    game = impar_sim.Game(3)
    with pytest.raises(impar_sim.InputError, match="is illegal"):
        game.play((0, 9))
