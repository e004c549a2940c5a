"""Each term of a review's account, worked out again from its definition in docs/review.md.

The review takes the remainder to be whatever the other terms leave over, so that they add up proves nothing.
"""

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim.ai.evaluator import context_for, values_of
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.steps import CHANCE, FORCED, KIND, LINES, MOVER
from impar_sim.engine.information import knowledge
from impar_sim.engine.information.lookahead import Lookahead, Perspective, own_tiles
from impar_sim.engine.rules import Rules
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import LETTERS, Move
from impar_sim.game.record_checks import checked
from impar_sim.native.vectors import element

SETUP = Setup(3, Rules(rounds=1))


def game_of(seed):
    return next(impar_sim.record(["random"] * 3, seed=seed, rules=SETUP.rules, fixed_seats=True))


def moves_in(record):
    """Each with the value that turned up. A naming has none."""
    for dispute in record["rounds"][0]["disputes"]:
        for play in dispute["plays"]:
            yield Move(LETTERS.index(play["tile"][0]), 0), int(play["tile"][1:])
            if "names" in play:
                yield Move(LETTERS.index(play["names"]), 0), 0


def spectator(record):
    """What one knows of the deal from each seat, and the function that gives seat 0's chance from one of those."""
    view = impar_sim.Game.from_record(record, 0).view()
    first = view.lookahead
    weights = Judge().weights_for(SETUP)
    found = []
    for seat in range(3):
        rack = knowledge.owned_by(view._table, 0, seat)
        perspective = Perspective(view._table, 0, seat, 0)
        found.append(Lookahead(perspective, own_tiles(rack, rack, 0), first._dispute, 0, first._board, first._left))
    return found, lambda known: float(element(values_of(context_for(view, weights, True), known), -known.seat % 3))


def account_of(record, viewer):
    """Step by step, in plain Python. `dealt` is the chance once the tiles are dealt."""
    seen, chance = spectator(record)
    known = seen[viewer]

    def expected(move):
        if known.naming:
            return chance(known.after(move))
        odds = known.odds(move)
        return sum(odds[tile.value] * chance(known.after(move, tile.value)) for tile in odds.tiles)

    terms = {"dealt": chance(known), "tiles": 0.0, "own_cost": 0.0, "others_cost": 0.0, "remainder": 0.0}
    for number, (move, value) in enumerate(moves_in(record)):
        advice = impar_sim.advise(impar_sim.Game.from_record(record, number), samples=0)
        made = expected(move)
        at_best = expected(advice.move)
        later = known.after(move, value)
        if known.mover == 0:
            cost = -advice.table.set_index("colour").gap[move.colour]  # by what the mover knew
            terms["own_cost"] += cost
            at_best = made + cost
        else:
            terms["others_cost"] += made - at_best
        terms["remainder"] += at_best - chance(known)
        terms["tiles"] += chance(later) - made
        known = later
    return terms | {"result": chance(known)}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.slow
def test_every_term_is_what_its_definition_says(seed, monkeypatch):
    """By the evaluator alone. The next test has the last disputes, which are worked out in full."""
    monkeypatch.setattr(Judge, "solved_lines", lambda self, state, steps: np.full((len(steps), LINES, 3), np.nan))
    record = game_of(seed)
    row = impar_sim.review(record, samples=0).table.iloc[0]
    terms = pd.DataFrame([account_of(record, seat) for seat in range(3)]).mean()
    for name in ("result", "own_cost", "others_cost"):
        assert row[name] == pytest.approx(terms[name], abs=1e-4), name
    # The first deal's luck is measured from a sample of other deals, and that sample's error is in the remainder.
    rest = terms["dealt"] + terms["tiles"] + terms["remainder"]
    assert row.start + row.luck + row.remainder == pytest.approx(rest, abs=1e-4)
    assert row.start + row.luck == pytest.approx(terms["dealt"] + terms["tiles"], abs=0.04)
    assert min(abs(terms[name]) for name in ("tiles", "own_cost", "others_cost", "remainder")) > 1e-3


def test_where_the_end_is_worked_out_in_full_only_luck_and_choices_change_a_chance():
    judge = Judge()
    lucks = []
    gains = []
    for seed in range(1, 7):
        state = checked(game_of(seed)).end
        steps = judge.steps(state, 1)
        lines = judge.solved_lines(state, steps)
        for step, before, (after, luck, gain) in zip(steps[1:], lines[:-1, CHANCE], lines[1:], strict=True):
            if np.isnan([before, after, luck]).any():
                continue
            left_over = after - before - luck - gain
            if step[KIND] == FORCED:
                assert not gain.any() and left_over == pytest.approx(0, abs=1e-5)
            else:  # the mover's best may be worse than what one who saw their rack would choose, but hardly better
                assert left_over[int(step[MOVER])] < 0.02
            lucks.append(abs(luck).max())
            gains.append(abs(gain).max())
    assert max(lucks) > 0.1 and max(gains) > 0.1


def test_the_start_is_the_mean_chance_over_deals_whatever_was_dealt():
    records = [game_of(seed) for seed in range(200)]
    dealt = np.array([chance(seen[number % 3]) for number, (seen, chance) in enumerate(map(spectator, records))])
    (start,) = {impar_sim.review(record, samples=0).table.start[0] for record in records[:3]}
    assert abs(start - dealt.mean()) < 3 * dealt.std() / np.sqrt(len(dealt)) < 0.07


# By seat, from 30,000 games of masters each, so to within 0.005. `benchmarks/review.py starts` plays them.
MASTERS_WIN = [
    ({}, [0.507, 0.493]),
    ({}, [0.330, 0.332, 0.339]),
    ({}, [0.252, 0.247, 0.266, 0.236]),
    ({}, [0.203, 0.205, 0.220, 0.190, 0.183]),
    ({}, [0.167, 0.172, 0.189, 0.162, 0.158, 0.152]),
    ({"rack_order": "sorted"}, [0.169, 0.171, 0.192, 0.157, 0.160, 0.151]),
    ({"rounds": 2}, [0.251, 0.273, 0.241, 0.235]),
    ({"next_round": "last_winner"}, [0.187, 0.162, 0.167, 0.163, 0.164, 0.158]),
]


@pytest.mark.parametrize(("rules", "wins"), MASTERS_WIN)
def test_the_start_is_what_masters_win_from_each_seat(rules, wins):
    names = [f"seat {seat}" for seat in range(len(wins))]
    records = [
        each | {"seats": names}
        for each in impar_sim.record(["random"] * len(wins), 2, seed=1, rules=rules, fixed_seats=True)
    ]
    starts = impar_sim.review(records[0], samples=0).table.start
    assert list(starts) == pytest.approx(wins, abs=0.012) and starts.idxmax() == np.argmax(wins)
    assert list(impar_sim.review(records, samples=0).table.start) == pytest.approx(list(starts), abs=1e-6)
