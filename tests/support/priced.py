"""A strategy for the tests of fingerprints, names and arrays."""

import impar_sim

GAME = impar_sim.Game()


def price(strategy):
    return impar_sim.decide(strategy, GAME).prices[GAME.view().moves[0]]
