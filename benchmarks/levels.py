"""Each level of `play` among three of the level below. docs/play.md quotes it.

python benchmarks/levels.py
"""

import itertools

import impar_sim
from impar_sim.reporting.phrases import percent
from impar_sim.stats.comparisons import estimate_in
from impar_sim.web.bots import LEVEL_NAMES, LEVELS

SEED = 424_242
GAMES = 20_000
SLOW_GAMES = 3000

print("| Level | Strategy | Shuffled racks | Sorted racks |\n|---|---|--:|--:|")
for name, (below, level) in zip(LEVEL_NAMES[1:], itertools.pairwise(LEVELS), strict=True):
    lineup = [level, *[below] * 3]
    games = SLOW_GAMES if "think" in level else GAMES
    results = (impar_sim.match(lineup, games, seed=SEED, rules={"rack_order": each}) for each in ("shuffled", "sorted"))
    rates = " | ".join(percent(estimate_in(each.table.iloc[0])) for each in results)
    print(f"| {name} | `{level}` | {rates} |", flush=True)
