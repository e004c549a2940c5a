"""Small plug-ins, two of which have neighbours of the same name."""

import impar_sim

FIRST_MOVE = "import impar_sim\n\n@impar_sim.strategy\ndef mine(view):\n    return view.moves[0]\n"
AT_THE_TOP = (
    "import impar_sim, weights\n@impar_sim.heuristic\ndef NAME(view, move):\n    return weights.W * (move.colour + 1)\n"
)
INSIDE = """import impar_sim
@impar_sim.heuristic(interpreted=True)
def NAME(view, move):
    from weights import W
    return W * (move.colour + 1)
"""


def two_plugins(write, source):
    for name, weight in (("one", 1), ("two", -1)):
        write(f"{name}/weights.py", f"W = {weight}\n")
    return [impar_sim.load_plugin(write(f"{name}/mine.py", source.replace("NAME", name)))[0] for name in ("one", "two")]


def mean_score_of(strategy):
    """Among random players. Strategies that choose alike have the same."""
    return impar_sim.match([strategy, "builtin.random", "builtin.random"], 600, seed=1).table.mean_score[0]
