"""Positions to decide and to advise in."""

OPENING = {
    "seat": 1,
    "held": {"Y": 4, "G": 4, "B": 4},
    "racks": {0: "R1 R2 R3 R4 R5 Y1 Y2 G1 G2 B1 B2", 2: "R6 R7 R8 R9 Y3 Y4 Y5 G3 G4 B3 B4 B5"},
    "dispute": ["R10 names R"],
}


def position_at(record, number, seat):
    """What `seat` saw before play `number` of the last round, with everything remembered, and the real racks."""
    players, round_ = len(record["seats"]), record["rounds"][-1]
    racks, typed = [list(rack) for rack in round_["racks"]], []
    script = [play for dispute in round_["disputes"] for play in dispute["plays"]]
    for play in script[:number]:
        place = [tile for tile in racks[play["seat"]] if tile[0] == play["tile"][0]].index(play["tile"])
        typed.append(f"{play['tile']} at {place}" + f" names {play.get('names')}" * ("names" in play))
        racks[play["seat"]].remove(play["tile"])
    done = number // players
    return {
        "seat": seat,
        "rules": record["rules"],
        "round": len(record["rounds"]),
        "opener": script[0]["seat"],
        "scores": [each["scores"] for each in record["rounds"][:-1]],
        "held": {letter: sum(tile[0] == letter for tile in racks[seat]) for letter in "RYGBP"},
        "racks": {other: rack for other, rack in enumerate(racks) if other != seat},
        "earlier": [
            {"leader": script[start]["seat"], "plays": typed[start : start + players]}
            for start in range(0, done * players, players)
        ],
        "dispute": typed[done * players :],
    }, racks


def script_of(record):
    return [play for dispute in record["rounds"][-1]["disputes"] for play in dispute["plays"]]
