"""How well the evaluator is calibrated, as in docs/learning.md.

    python benchmarks/evaluator.py

The seed is not one that any model was trained on.
"""

import numpy as np

import impar_sim
from impar_sim.ai.dispatch import network_of
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.train import examples
from impar_sim.ai.train.self_play import games_of_equals, play_batch
from impar_sim.engine.setups import Setup
from impar_sim.reporting.phrases import percent
from impar_sim.stats.intervals import Estimate, normal_quantile

SEED = 424_242
GAMES = 3000
ORDERS = ("shuffled", "sorted")
LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
NEAR = 0.03


def said_and_won(setup: Setup) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each game between masters: the chances at each of its positions as seat 0 knew it, and the result."""
    weights = SHIPPED.weights_for(setup)
    seats = range(setup.players)
    room = examples.room_for(GAMES * examples.most_examples(setup), network_of(weights).sizes)
    play_batch(games_of_equals(weights, setup, SEED, range(GAMES)), room)
    found = []
    start = 0
    lineup = ["master:temperature=0" for _ in seats]
    for record in impar_sim.record(lineup, GAMES, seed=SEED, rules=setup.rules, fixed_seats=True):
        plays = [play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"]]
        stop = start + len(plays) + sum("names" in play for play in plays) + len(record["rounds"]) - 1
        won = np.isin(seats, record["winners"]) / len(record["winners"])
        found.append((room.values[start:stop, seats], won))
        start = stop
    return found


def share_won(games: list[tuple[np.ndarray, np.ndarray]], level: float) -> str:
    """How often a chance near this level came true, with an interval whose unit is the game."""
    near = [(abs(said - level) < NEAR, won) for said, won in games]
    wins, counts = np.array([((each * won).sum(), each.sum()) for each, won in near]).T
    rate = wins.sum() / counts.sum()
    half = normal_quantile() * np.sqrt(((wins - rate * counts) ** 2).sum()) / counts.sum()
    return percent(Estimate(rate, rate - half, rate + half))


def main() -> None:
    print("| It says | " + " | ".join(f"{level:.0%}" for level in LEVELS) + " |\n|---" + "|--:" * len(LEVELS) + "|")
    for order in ORDERS:
        games = said_and_won(Setup(4, impar_sim.Rules(rack_order=order)))
        print(f"| Won, {order} | {' | '.join(share_won(games, level) for level in LEVELS)} |", flush=True)


if __name__ == "__main__":
    main()
