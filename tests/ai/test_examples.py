"""The examples that self-play gives, and their targets."""

import numpy as np
import pytest

import impar_sim
from impar_sim.ai import network
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.nets import v2
from impar_sim.ai.train import examples
from impar_sim.ai.train.self_play import games_of_equals, play_batch
from impar_sim.engine.setups import Setup


def examples_of(setup, games):
    """From the deals from `games` up to twice that, at a table of masters, as seat 1 knew them. Also their records."""
    room = examples.room_for(games * examples.most_examples(setup), v2.NETWORK.sizes)
    count = play_batch(games_of_equals(SHIPPED.weights_for(setup), setup, 99, range(games, 2 * games)), room)
    records = impar_sim.record(
        ["master:temperature=0"] * setup.players, 2 * games, seed=99, rules=setup.rules, fixed_seats=True
    )
    return examples.some_of(room, slice(count)), list(records)[games:]


@pytest.mark.parametrize("order", ["shuffled", "sorted"])
@pytest.mark.slow
def test_the_evaluator_is_calibrated_at_a_table_of_masters(order):
    setup = Setup(4, impar_sim.Rules(rack_order=order))
    (found, records) = examples_of(setup, 1500)
    won = []
    for record in records:
        plays = [play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"]]
        shares = [((1 + place) % 4 in record["winners"]) / len(record["winners"]) for place in range(4)]
        won += [shares] * (len(plays) + sum("names" in play for play in plays) + 2)
    said = found.values[:, :4]
    won = np.array(won)
    assert said.shape == won.shape and said.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert found.known[:, :4] == pytest.approx(won)
    for level in (0.1, 0.3, 0.5, 0.7, 0.9):
        near = abs(said - level) < 0.1
        assert won[near].mean() == pytest.approx(said[near].mean(), abs=0.04)


def test_targets_are_for_the_right_seat_and_agree_with_the_records():
    setup = Setup(3, impar_sim.Rules(rack_order="sorted", rounds=1))
    found, records = examples_of(setup, 20)
    starts = np.cumsum(
        [
            sum(1 + ("names" in play) for each in record["rounds"][0]["disputes"] for play in each["plays"])
            for record in records
        ]
    )
    assert starts[-1] == len(found.targets)
    for record, last in zip(records, found.targets[starts - 1], strict=True):
        if record["rounds"][0]["disputes"][-1]["plays"][-1]["seat"] != 1:  # so that the last tile is known
            assert last[:3].tolist() == pytest.approx(
                [(seat in record["winners"]) / len(record["winners"]) for seat in (1, 2, 0)]
            )
            assert last[network.POINTS :][:3].tolist() == [record["totals"][seat] for seat in (1, 2, 0)]


def test_a_target_is_the_lambda_return_up_to_an_exploring_move_or_the_end_of_the_round():
    found = examples.room_for(7, v2.NETWORK.sizes)
    found.values[:, 0] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1.0]
    found.targets[:, 0] = [0.25, 0.35, 0.45, 0, 0.7, 0.9, 0]  # what was expected of each move
    found.sequels[:6] = [examples.GREEDY, examples.EXPLORING, examples.GREEDY, examples.NEW_DEAL, 0, 0]
    examples._work_back(found, 0, 6, 0.6)
    opening = 0.7 + 0.6 * (0.9 - 0.6)
    wanted = [0.25 + 0.6 * (0.35 - 0.2), 0.35, 0.45, opening, opening, 0.9]
    assert found.targets[:6, 0].tolist() == pytest.approx(wanted) and (found.known[:6, 0] == 1).all()
