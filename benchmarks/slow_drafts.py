"""First drafts that remember, print, draw random numbers, call libraries or load a file. Each should compile."""

import functools
import json
import logging
import math
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import stats

import impar_sim

log = logging.getLogger(__name__)
HERE = Path(__file__).parent


class Modeller:
    """Learns how high each opponent tends to play, and ducks less behind the reckless."""

    def __init__(self, prior=5.5):
        self.prior = prior
        self.seen = 0
        self.total = defaultdict(float)
        self.count = defaultdict(int)

    def observe(self, view):
        if len(view.plays) < self.seen:  # a new game
            self.seen = 0
            self.total.clear()
            self.count.clear()
        for play in view.plays[self.seen :]:
            if play.seat != view.seat:
                self.total[play.seat] += play.value
                self.count[play.seat] += 1
        self.seen = len(view.plays)

    def level(self, seat):
        return (self.total[seat] + self.prior) / (self.count[seat] + 1)

    def __call__(self, view):
        self.observe(view)
        if view.naming:
            return min(view.moves, key=lambda m: view.forecast_naming(m.colour).points)
        later = [view.seat_after(k) for k in range(1, view.players - view.turn)]
        cover = max((self.level(s) for s in later), default=0.0)
        return min(view.moves, key=lambda m: abs(view.odds(m).mean - max(cover, view.highest) + 1))


modeller = impar_sim.strategy(Modeller(), name="modeller")


@impar_sim.strategy
def chatty(view, epsilon=0.1, verbose=False):
    if random.random() < epsilon:
        move = random.choice(view.moves)
        log.debug("exploring with %s", move)
        return move
    if view.naming:
        return random.choice(view.moves)
    scored = {m: view.odds(m).mean for m in view.moves}
    if verbose:
        print(f"round {view.round} dispute {view.dispute}: {scored}")
    return min(scored, key=scored.get)


@impar_sim.heuristic
def hyper(view, move, shed=0.1):
    if view.naming:
        return -len(view.unseen.of(move.colour))
    pool = view.unseen.of(move.colour)
    n, held = len(pool), view.held(move.colour)
    high = len(pool.above(view.highest))
    p_all_high = math.comb(high, held) / math.comb(n, held)
    expected_high = stats.hypergeom.mean(n, high, held)
    stake = view.lowest if not view.leading else pool.mean / 2
    return stake * (expected_high / held + 0.1 * p_all_high) - shed * pool.mean


WEIGHTS = np.array([1.0, -0.12, 0.05, 0.3, -0.1])


@impar_sim.strategy
def vector(view, weights=WEIGHTS, temperature=0.05):
    moves = list(view.moves)
    if view.naming:
        return moves[int(np.argmin([view.forecast_naming(m.colour).points for m in moves]))]
    values = np.arange(1, view.top_value + 1)
    probs = np.array([[view.odds(m)[v] for v in values] for m in moves])
    cost = np.zeros_like(probs)
    for i, m in enumerate(moves):
        for t in view.odds(m).tiles:
            cost[i, t.value - 1] = view.forecast(t).points
    mean = probs @ values
    spread = np.sqrt(np.maximum(probs @ values**2 - mean**2, 0))
    entropy = -(probs * np.log(probs, where=probs > 0, out=np.zeros_like(probs))).sum(axis=1)
    held = np.array([view.held(m.colour) for m in moves])
    features = np.column_stack([np.einsum("ij,ij->i", probs, cost), mean, spread, entropy, held])
    logits = -(features @ weights) / temperature
    p = np.exp(logits - logits.max())
    p /= p.sum()
    return moves[min(int(np.searchsorted(np.cumsum(p), view.random())), len(moves) - 1)]


@functools.cache
def book():
    return json.loads((HERE / "book.json").read_text())


@impar_sim.heuristic
def booked(view, move):
    if view.naming:
        return book()["colour_order"].index("RYGBPO"[move.colour])
    stage = "opening" if view.tiles_left > 9 else "end" if view.tiles_left <= 2 else "middle"
    w = book()[stage]
    odds = view.odds(move)
    risk = sum(odds[t.value] * view.forecast(t).points for t in odds.tiles)
    return risk - w["shed"] * odds.mean - w["void"] * (view.held(move.colour) == 1)


@impar_sim.strategy
def spiteful(view, mode="leader", spare=None, weights=(0.1, 0.03)):
    rivals = [s for s in range(view.players) if s not in (view.seat, spare)]
    target = min(rivals, key=view.score) if mode == "leader" else min(rivals, key=view.taken)
    if view.naming:
        return max(view.moves, key=lambda m: view.tiles(target).of(m.colour).highest)

    def price(m):
        odds = view.odds(m)
        mine = sum(odds[t.value] * view.forecast(t).points for t in odds.tiles)
        theirs = view.tiles(target).of(m.colour)
        return mine - weights[0] * odds.mean - (weights[1] * theirs.mean if theirs and view.leading else 0)

    return min(view.moves, key=price)
