"""A record is checked against the rules when it is read."""

import json

import pytest

import impar_sim
from impar_sim.game.record_checks import checked
from tests.support.project import ROOT

STORED = ROOT / "tests" / "fixtures" / "games-1.jsonl"


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_what_is_recorded_is_accepted(players):
    for rules in (
        {},
        {"rack_order": "sorted", "off_colour": "keeps", "next_leader": "left", "next_round": "last_winner"},
    ):
        for record in impar_sim.record(["random"] * (players - 1) + ["cheater:budget=1"], seed=1, rules=rules):
            assert checked(record).totals == record["totals"]


def test_a_record_that_breaks_the_rules_is_refused_naming_the_play():
    def broken(change):
        record = json.loads(STORED.read_text().splitlines()[0])
        change(record, record["rounds"][1], record["rounds"][1]["disputes"][0]["plays"])
        with pytest.raises(impar_sim.InputError) as error:
            checked(record)
        return str(error.value)

    def revoke(_, round_, plays):
        plays[1]["tile"] = next(tile for tile in round_["racks"][plays[1]["seat"]] if tile[0] != plays[1]["tile"][0])

    assert "round 2, dispute 1, play 2" in broken(revoke) and "must play it" in broken(revoke)
    assert "does not hold" in broken(lambda _, round_, plays: plays[0].update(tile=round_["undealt"][0]))
    assert "turn of seat 1" in broken(lambda _, __, plays: plays.reverse())
    assert "only a 10" in broken(lambda _, __, plays: plays[-1].update(names="R"))
    assert "the winner and the points" in broken(lambda _, round_, __: round_["disputes"][3].update(points=0))
    assert "the winners" in broken(lambda record, *_: record.update(winners=[]))
    assert "is dealt" in broken(lambda _, round_, __: round_["undealt"].pop())
