"""Does `master` follow the rulebook's tips? It counts how often, in the choices where a tip has something to say."""

import json
import sys
from pathlib import Path

import numpy as np
from witnesses import EARLY, SAME, risks_of

import impar_sim
from impar_sim.game.record_checks import checked
from impar_sim.game.referee import states_of
from impar_sim.stats.moments import mean_in, moments_of

GAMES, SEED = 300, 20261225


def advice_in(view, made: int):
    """Each habit that applies here, with the moves among which it chooses and those of them that it favours."""
    points, every = risks_of(view, 1), np.ones(len(view.moves), bool)
    if view.naming:
        yield "names to pass it on", every, points <= points.min() + SAME
        return
    chances, left = risks_of(view, 0), view.tiles_left
    if left > view.tiles_each - EARLY or left <= EARLY:
        yield f"ducks {'late' if left <= EARLY else 'early'}", every, chances <= chances.min() + SAME
    alike, means = abs(points - points[made]) <= SAME, np.array([view.odds(move).mean for move in view.moves])
    yield "sheds high", alike, alike & (means >= means[alike].max() - SAME)


def habits_under(order: str) -> dict:
    """For each habit, how often master keeps to it and how often chance would. Intervals are over games."""
    by_habit = {}
    for record in impar_sim.record(["master"] * 4, GAMES, seed=SEED, rules={"rack_order": order}, fixed_seats=True):
        game, rows = checked(record), {}
        moves = (
            move
            for play in game.end.plays()
            for move in [(play.colour, play.position), *[(play.names, 0)] * (play.names >= 0)]
        )
        for move, state in zip(moves, states_of(game.end), strict=False):
            if len((view := state.view()).moves) > 1:
                made = list(view.moves).index(move)
                for habit, among, favoured in advice_in(view, made):
                    if favoured.sum() < among.sum():
                        rows.setdefault(habit, []).append([favoured[made], favoured.sum() / among.sum()])
        for habit, each in rows.items():
            by_habit.setdefault(habit, []).append(np.array(each, float))
    accounts = {habit: moments_of(games) for habit, games in sorted(by_habit.items())}
    return {
        habit: {"master": mean_in(each, 0, 0, 1), "chance": mean_in(each, 1, 0, 1)} for habit, each in accounts.items()
    }


if __name__ == "__main__":
    found = {order: habits_under(order) for order in ("shuffled", "sorted")}
    Path(sys.argv[1]).write_text(json.dumps({"games": GAMES, "seed": SEED, **found}, indent=1) + "\n")
