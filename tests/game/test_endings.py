"""How the end of a game is told to a page."""

import impar_sim
from impar_sim.game.scenes import ending_of


def test_an_ending_gives_the_places_and_what_decided_them():
    met = set()
    for record in impar_sim.record(["random"] * 6, 300, seed=1):
        ending, totals = ending_of(impar_sim.Game.from_record(record)._state), record["totals"]
        standings = list(zip(totals, record["rounds"][-1]["scores"], strict=True))
        assert ending["places"] == [1 + sorted(standings).index(each) for each in standings]
        lost_a_tie = any(totals[seat] == min(totals) and seat not in record["winners"] for seat in range(6))
        assert ending["decided"] == ("last_round" if lost_a_tie else "total")
        met.add((lost_a_tie, len(record["winners"]) > 1))
    assert len(met) >= 3
