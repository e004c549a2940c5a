"""A small job, and reading what it wrote."""

import impar_sim

JOB = """
title = "Será que é bom?"
seed = 1

[[experiment]]
name = "ação"
kind = "match"
lineup = ["longest", "random", "random", "random"]
games = 2000
rules = { rack_order = "sorted" }
"""


def run(job, out, **options):
    return impar_sim.run(job, out, report=False, **options)


def tables(folder):
    found = {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("*/*.csv")}
    assert found
    return found
