"""master against release 2's, which is taken from git, and against the yardsticks.

    python benchmarks/master.py tables     # the default, at every table size, and its speed
    python benchmarks/master.py thinking   # what `think` and `temperature` are worth at four players

The seed is not one that any model was trained on.
"""

import statistics
import subprocess
import sys

from against_release import RELEASE
from measuring import HERE, SCRATCH, ours

import impar_sim
from impar_sim.reporting.phrases import percent
from impar_sim.stats.comparisons import estimate_in

SEED = 424_242
ORDERS = ("shuffled", "sorted")
TURNS = 3
SETTINGS = {"temperature=0.02": 8000, "temperature=0": 16_000, "think=2,temperature=0": 4000}
SETTINGS |= {"think=20,temperature=0": 2000}


def old_master(players: int, order: str) -> str:
    file = SCRATCH / f"{players}-{order}.npz"
    shown = ["git", "show", f"{RELEASE}:impar_sim/strategies/trained/{file.name}"]
    file.write_bytes(subprocess.check_output(shown, cwd=HERE))
    return f"master:model={file}"


def win_rate(one: str, field: str, players: int, order: str, games: int) -> str:
    result = impar_sim.match([one] + [field] * (players - 1), games, seed=SEED, rules={"rack_order": order})
    return percent(estimate_in(result.table.iloc[0]))


def tables() -> None:
    print("| Players | Fair share | Racks | Among `expert`s | Among release 2's | Speed |\n|--:|--:|---|--:|--:|--:|")
    for players in range(2, 7):
        for order in ORDERS:
            old = old_master(players, order)
            among_experts = win_rate("master", "expert", players, order, 24_000) if players > 2 else ""
            among_old = win_rate("master", old, players, order, 18_000)
            now, then = (ours([each] * players, 256, rules={"rack_order": order}) for each in ("master", old))
            speed = statistics.median(now() / then() for _ in range(TURNS))
            print(
                f"| {players} | {1 / players:.1%} | {order} | {among_experts} | {among_old} | {speed:.2f} |", flush=True
            )


def thinking() -> None:
    print("| `master:` | Racks | Among `counter`s | Among release 2's | Games a second |\n|---|---|--:|--:|--:|")
    for order in ORDERS:
        for setting, games in SETTINGS.items():
            one = f"master:{setting}"
            old = old_master(4, order)
            cells = " | ".join(win_rate(one, field, 4, order, games) for field in ("counter", old))
            speed = ours([one, *[old] * 3], 64, rules={"rack_order": order})()
            print(f"| `{setting}` | {order} | {cells} | {speed:.0f} |", flush=True)


if __name__ == "__main__":
    {"tables": tables, "thinking": thinking}[sys.argv[1]]()
