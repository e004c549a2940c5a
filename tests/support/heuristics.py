"""Heuristics that are written from a few lines of text, and held against their Python."""

import textwrap

import impar_sim
from impar_sim import Game, StrategyError, decide
from impar_sim.strategies.compiling.player import Player

HEADER = """import collections, fractions, functools, itertools, math, random, impar_sim, numba, numpy as np
BYTES, SINGLES, FLAGS = np.int8([100, -7, 3, 0, 90]), np.float32([0.1, 2.3, 4.5, 6.7, 9]), np.arange(5) > 1
SEEN = []
"""


def heuristic(write, body, helpers=""):
    """The heuristic `mine` in mine.py. Its body starts on line 6, unless there are helpers."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    source = f"{HEADER}{helpers}@impar_sim.heuristic\ndef mine(view, move, case=0):\n{body}\n"
    return impar_sim.load_plugin(write("mine.py", source))[-1]


def obstacles_of(strategy):
    """Each line that keeps a strategy from compiling, with the reason."""
    return Player(strategy).obstacles


def games_of(strategy):
    return [game["rounds"] for game in impar_sim.record([strategy] * 4, 3, seed=1, fixed_seats=True)]


def assert_prices_as_python(strategy, **rules):
    """Compare every decision of one game, which has one round unless the rules say otherwise."""
    game = Game(4, rules={"rounds": 1, **rules}, seed=3)
    while not game.over:
        decision = decide(strategy, game)
        assert decision == decide(strategy.interpreted(), game)
        game.play(decision.move)


def assert_cases_as_python(strategy, cases):
    """Compare some decisions for each value of the parameter `case`. Where Python fails, the error must be the same."""
    games = _positions()
    for case in range(cases):
        chosen = strategy.with_params(case=case)
        for game in games:
            assert _answer(chosen, game) == _answer(chosen.interpreted(), game), f"case {case}"


def _positions():
    game = Game(rules={"rounds": 1}, seed=2)
    found = []
    while not game.over:
        if len(game.view().moves) > 1:
            found.append(game.copy())
        game.play(decide("random", game).move)
    return found[::6]


def _answer(strategy, game):
    try:
        return decide(strategy, game).prices
    except StrategyError as error:
        return str(error)
