"""Does `master` follow the rulebook's tips? It counts how often, in the choices where a tip has something to say."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from witnesses import CHANCE, EARLY, POINTS, SAME, risks_of

import impar_sim
from impar_sim.game.record_checks import checked
from impar_sim.game.referee import states_of
from impar_sim.stats.moments import mean_in, moments_of

GAMES = 300
SEED = 20261225


def habits_in(view, made: int):
    """Each habit that applies to a choice in which the move of index `made` was made.

    With it come two masks over the moves: those among which the habit chooses, and those of them that it favours.
    """
    points = risks_of(view, POINTS)
    every = np.ones(len(view.moves), bool)
    if view.naming:
        yield "names to pass it on", every, points <= points.min() + SAME
        return
    chances = risks_of(view, CHANCE)
    safest = chances <= chances.min() + SAME
    if view.tiles_left <= EARLY:
        yield "ducks late", every, safest
    elif view.tiles_left > view.tiles_each - EARLY:
        yield "ducks early", every, safest
    alike = abs(points - points[made]) <= SAME
    means = np.array([view.odds(move).mean for move in view.moves])
    yield "sheds high", alike, alike & (means >= means[alike].max() - SAME)


def moves_of(game):
    """Every move of a recorded game, in order. Naming a colour is a move of its own."""
    for play in game.end.plays():
        yield play.colour, play.position
        if play.names >= 0:
            yield play.names, 0


def choices_by_habit(game) -> dict[str, list]:
    """For each choice on which a habit bears: whether the move kept to it, and how likely a random one was to."""
    choices = defaultdict(list)
    for move, state in zip(moves_of(game), states_of(game.end), strict=False):
        view = state.view()
        if len(view.moves) == 1:
            continue
        made = list(view.moves).index(move)
        for habit, among, favoured in habits_in(view, made):
            if favoured.sum() < among.sum():
                choices[habit].append([favoured[made], favoured.sum() / among.sum()])
    return choices


def habits_under(order: str) -> dict:
    """For each habit, how often master keeps to it and how often chance would. Intervals are over games."""
    games_by_habit = defaultdict(list)
    for record in impar_sim.record(["master"] * 4, GAMES, seed=SEED, rules={"rack_order": order}, fixed_seats=True):
        for habit, choices in choices_by_habit(checked(record)).items():
            games_by_habit[habit].append(np.array(choices, float))
    shares = {}
    for habit in sorted(games_by_habit):
        moments = moments_of(games_by_habit[habit])
        shares[habit] = {"master": mean_in(moments, 0, 0, 1), "chance": mean_in(moments, 1, 0, 1)}
    return shares


if __name__ == "__main__":
    found = {order: habits_under(order) for order in ("shuffled", "sorted")}
    Path(sys.argv[1]).write_text(json.dumps({"games": GAMES, "seed": SEED, **found}, indent=1) + "\n")
