"""A second network, as small as one can be: a linear model of each player's points, from three features."""

import math
from pathlib import Path

import numpy as np

from impar_sim.ai.network import HEADER, POINTS, SPREAD, Network, Sizes, seat_of
from impar_sim.native.jit import compiled

FEATURES = 3  # for each place


@compiled
def feature(context, ahead, place, number):
    seat, spread = seat_of(context.game, ahead, place), float(context.weights[SPREAD])
    if number == 0:
        return ahead.disputes_left / context.game.tiles_each
    if number == 1:
        return ahead.stake / spread * (ahead.winning_seat == seat) * ahead.highest / context.game.top_value
    return ahead.tiles(seat).mean / context.game.top_value * ahead.disputes_left / context.game.tiles_each


@compiled
def evaluate(context, ahead):
    view, outputs, total = context.game, context.floats, 0.0
    for place in range(view.players):
        to_come = 0.0
        for number in range(FEATURES):
            to_come += float(context.weights[HEADER + number]) * feature(context, ahead, place, number)
        weight = math.exp(-to_come - ahead.score(seat_of(view, ahead, place)) / float(context.weights[SPREAD]))
        outputs[place], outputs[POINTS + place], total = weight, to_come, total + weight
    for place in range(view.players):
        outputs[place] /= total


@compiled
def encode(context, ahead, features):
    for number in range(FEATURES):
        features.dense[number] = feature(context, ahead, 0, number)


@compiled
def add_gradient(weights, features, target, scratch, gradients):
    error = -target[POINTS]
    for number in range(FEATURES):
        error += weights[HEADER + number] * features.dense[number]
    for number in range(FEATURES):
        gradients[HEADER + number] += error * features.dense[number]


NETWORK = Network(
    architecture="toy",
    features=7,
    folder=Path(__file__).parent,
    sizes=Sizes(weights=HEADER + FEATURES, dense=FEATURES),
    evaluate=evaluate,
    encode=encode,
    add_gradient=add_gradient,
    initial_weights=lambda generator: np.zeros(HEADER + FEATURES, np.float32),
)
