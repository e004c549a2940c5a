"""What a house rule costs, as a part of speed.py."""

from measuring import HERE, Rows, c_program, ours

import impar_sim

FIVE = {"points": "poison", "taker": "trumps", "round_scores": "moon", "next_round": "loser", "winners": "teams"}


@impar_sim.rule
def highest_value(dispute):
    return max(tile.value for tile in dispute.tiles)


def house_rules() -> Rows:
    impar_sim.load_plugin(HERE.parent / "examples" / "house.py")
    for option, rule in FIVE.items():
        housed = ours(["random"] * 4, 400_000, rules={option: rule})
        yield f"4 `random`, `{rule}` : default rules", housed, ours(["random"] * 4, 1_600_000), "games/s"
    for option, games in (("points", 60_000), ("taker", 20_000)):
        housed = ours(["counter"] * 4, games, rules={option: FIVE[option]})
        yield (
            f"4 `counter`, `{FIVE[option]}` : C `counter`",
            housed,
            c_program("thinking", 10_000, "counter"),
            "games/s",
        )
    for name, games in (("random", 400_000), ("counter", 20_000)):
        housed, built_in = (ours([name] * 4, games, rules={"points": each}) for each in (highest_value, "highest"))
        yield f"4 `{name}`, `points=highest` as a house rule : built in", housed, built_in, "games/s"
