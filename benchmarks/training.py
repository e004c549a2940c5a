"""How well `train` learns house rules at its default effort, and how long it takes. docs/learning.md quotes it.

    python benchmarks/training.py [RULE ...] [--racks sorted] [--games N]

The trained player sits among three `counter`s, and among three who have the shipped model, which never met the rule.
The first five rules are those of examples/house.py. The network was not developed on the others.
"""

import argparse
import time

from measuring import HERE, SCRATCH

import impar_sim
from impar_sim.ai.models import SHIPPED, Model
from impar_sim.engine.setups import Setup
from impar_sim.reporting.phrases import percent
from impar_sim.stats.comparisons import estimate_in

SEED = 424_242
GAMES = 8000
OPTIONS = {"poison": "points", "trumps": "taker", "moon": "round_scores", "loser": "next_round", "teams": "winners"}
OPTIONS |= {"cancelling": "taker", "bonus": "points", "three": "round_scores", "runner_up": "winners"}


@impar_sim.rule
def cancelling(dispute):
    """Equal values cancel, and the highest of the rest takes it. If all cancel, the leader does."""
    values = [tile.value for tile in dispute.tiles]
    return max(range(len(values)), key=lambda turn: values[turn] * (values.count(values[turn]) == 1))


@impar_sim.rule
def bonus(dispute):
    """Each green tile takes a point off."""
    return min(tile.value for tile in dispute.tiles) - sum(tile.colour == 2 for tile in dispute.tiles)


@impar_sim.rule
def three(round):
    """Whoever takes exactly three disputes scores nothing."""
    return [0 if taken == 3 else points for points, taken in zip(round.points, round.taken, strict=True)]


@impar_sim.rule
def runner_up(round):
    """The second lowest total wins."""
    totals = [earlier + points for earlier, points in zip(round.totals, round.points, strict=True)]
    return [seat for seat in range(round.players) if totals[seat] == sorted(totals)[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="RULE", default=list(OPTIONS))
    parser.add_argument("--racks", default="shuffled")
    parser.add_argument("--games", help="of training")
    options = parser.parse_args()
    master = impar_sim.get_strategy("master")
    impar_sim.load_plugin(HERE.parent / "examples" / "house.py")
    shipped = SHIPPED.weights_for(Setup(4, impar_sim.Rules(rack_order=options.racks)))
    print("| Rule | Seconds | Among `counter`s | Among `master`s that never met it |\n|---|--:|--:|--:|")
    for name in options.names:
        rules = impar_sim.Rules(rack_order=options.racks, **{OPTIONS[name]: name})
        began = time.perf_counter()
        impar_sim.train(4, out=SCRATCH / f"{name}.npz", games=options.games, seed=1, rules=rules)
        seconds = time.perf_counter() - began
        trained = master.with_params(model=SCRATCH / f"{name}.npz")
        fields = "counter", master.with_params(model=Model([shipped], [Setup(4, rules)]))
        results = [impar_sim.match([trained, *[field] * 3], GAMES, seed=SEED, rules=rules) for field in fields]
        cells = " | ".join(percent(estimate_in(result.table.iloc[0])) for result in results)
        print(f"| `{name}` | {seconds:.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
