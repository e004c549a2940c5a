"""Each measure of `assess` equals a slow, obvious count from the records of the same games."""

import itertools
from collections import Counter
from statistics import mean

import numpy as np
import pytest

import impar_sim
from impar_sim import Game
from impar_sim.ai.judging.character import ENDGAME_EVERY
from impar_sim.experiments.assess.measures import MEASURES
from tests.support import naive

PLAYERS = 3
SEATS = range(PLAYERS)
BY_COUNTING = {"seat_advantage", "skill", "luck", "choices", "lead_changes", "comebacks", "tied_games", "length"}
BY_THE_JUDGE = {"key_choices"}
BY_PLAYING_ON = {"left_behind", "kingmaking"}


def odd_tiles_pay(dispute):
    """A dispute may take points away."""
    return sum(-tile.value if tile.value % 2 else tile.value for tile in dispute.tiles)


def first_round_decides(round):
    """Whoever is not in the lead after the first round cannot catch up."""
    return [points * (50 if round.number == 0 else 1) for points in round.points]


def assessed(strategy, games, rules):
    return impar_sim.assess(players=PLAYERS, rules=rules, strategy=strategy, games=games, seed=1).table.iloc[0]


def records_of_equals(strategy, games, rules):
    return list(impar_sim.record([strategy] * PLAYERS, games, seed=1, rules=rules, fixed_seats=True))


def share_of(seat, winners):
    return 1 / len(winners) if seat in winners else 0


def leaders_of(totals):
    return [seat for seat in SEATS if totals[seat] == min(totals)]


def totals_after_each_dispute(record):
    totals = [0] * PLAYERS
    for round_ in record["rounds"]:
        for dispute in round_["disputes"]:
            totals[dispute["winner"]] += dispute["points"]
            yield list(totals)


def real_choices_in(record):
    rules = naive.settled(PLAYERS, record["rules"])
    count = 0
    for round_ in record["rounds"]:
        racks = [[naive.tile(text) for text in rack] for rack in round_["racks"]]
        for dispute in round_["disputes"]:
            current = None
            for play in dispute["plays"]:
                playable = naive.playable(racks[play["seat"]], current)
                ways = playable if rules["rack_order"] == "sorted" else {colour for colour, _ in playable}
                if len(ways) > 1:
                    count += 1
                tile = naive.tile(play["tile"])
                racks[play["seat"]].remove(tile)
                current = naive.LETTERS.index(play["names"]) if "names" in play else tile[0]
    return count


def story_of(record):
    leaders = [leaders_of(totals) for totals in totals_after_each_dispute(record)]
    sole_leaders = [seats[0] for seats in leaders if len(seats) == 1]
    half_way = leaders[len(leaders) // 2 - 1]
    return {
        "choices": real_choices_in(record) / PLAYERS,
        "lead_changes": sum(before != after for before, after in itertools.pairwise(sole_leaders)),
        "comebacks": mean(winner not in half_way for winner in record["winners"]),
        "tied_games": len(leaders_of(record["totals"])) > 1,
        "length": len(leaders),
    }


def test_every_measure_is_checked_here():
    assert set(MEASURES) == BY_COUNTING | BY_THE_JUDGE | BY_PLAYING_ON


@pytest.mark.parametrize(
    "rules",
    [{}, {"target": 20, "rack_order": "sorted"}, {"points": odd_tiles_pay, "tiles_each": 5}],
    ids=["usual", "target", "negative"],
)
def test_the_measures_that_need_no_model_are_counts_from_the_records(rules):
    rules = {name: impar_sim.rule(value) if callable(value) else value for name, value in rules.items()}
    games = 90
    among_equals = records_of_equals("longest", games, rules)
    stories = [story_of(record) for record in among_equals]
    counted = {name: mean(story[name] for story in stories) for name in stories[0]}
    seat_rates = [mean(share_of(seat, record["winners"]) for record in among_equals) for seat in SEATS]
    counted["seat_advantage"] = max(seat_rates) - min(seat_rates)

    wins = []
    outcomes = Counter()
    for record in impar_sim.record(["longest", "random", "random"], games, seed=1, rules=rules):
        seat = record["seats"].index("longest")
        wins.append(share_of(seat, record["winners"]))
        outcomes.update(np.sign(record["totals"][other] - record["totals"][seat]) for other in SEATS if other != seat)
    counted["skill"] = mean(wins) - 1 / PLAYERS
    counted["luck"] = 2 * (outcomes[-1] + outcomes[0] / 2) / outcomes.total()

    row = assessed("longest", games, rules)
    assert {name: row[name] for name in BY_COUNTING} == pytest.approx(counted, abs=1e-6)
    assert row.best_seat == seat_rates.index(max(seat_rates))
    assert counted["lead_changes"] > 0 and counted["comebacks"] > 0


def test_the_choices_that_matter_are_those_whose_advice_spans_four_wins_in_100():
    rules = {"rounds": 1}
    records = records_of_equals("master", 3, rules)
    spans = []
    for record in records:
        plays = [play for dispute in record["rounds"][0]["disputes"] for play in dispute["plays"]]
        namings = sum("names" in play for play in plays)
        for moves_made in range(len(plays) + namings):
            game = Game.from_record(record, moves_made)
            if len(game.view().moves) > 1:
                spans.append(np.ptp(impar_sim.advise(game, samples=0).table.win_chance))
    key_choices = sum(span >= 0.04 for span in spans)
    assert 0 < key_choices < len(spans)
    assert assessed(None, len(records), rules).key_choices == pytest.approx(key_choices / len(records) / PLAYERS)


def shares_after(game, move):
    """Each seat's share of the win, if `longest` plays on from this move."""
    game = game.copy()
    game.play(move)
    while not game.over:
        game.play(impar_sim.decide("longest", game).move)
    return np.array([share_of(seat, game.winners) for seat in SEATS])


def has_kingmaker(record, left_behind):
    game = Game.from_record(record, 0)
    while not game.over:
        view = game.view()
        if view.round == 1 and view.seat in left_behind and len(view.moves) > 1:
            rivals_shares = [np.delete(shares_after(game, move), view.seat) for move in view.moves]
            for one, other in itertools.combinations(rivals_shares, 2):
                if max(one - other) >= 0.5 and min(one - other) <= -0.5:
                    return True
        game.play(impar_sim.decide("longest", game).move)
    return False


def test_the_endgame_is_that_of_playing_on_by_hand():
    """Every tile is dealt, the racks are sorted and nobody is random, so each move of the last round has one ending."""
    rules = {"colours": 3, "top_value": 4, "tiles_each": 4, "rounds": 2, "rack_order": "sorted"}
    rules["round_scores"] = impar_sim.rule(first_round_decides)
    games = 30 * ENDGAME_EVERY
    shares_left_behind = []
    kingmakers = []
    for record in records_of_equals("longest", games, rules)[::ENDGAME_EVERY]:
        left_behind = set(SEATS) - set(leaders_of(record["rounds"][0]["scores"]))
        shares_left_behind.append(len(left_behind) / PLAYERS)
        kingmakers.append(has_kingmaker(record, left_behind))
    assert any(kingmakers) and not all(kingmakers)
    row = assessed("longest", games, rules)
    assert [row.left_behind, row.kingmaking] == pytest.approx([mean(shares_left_behind), mean(kingmakers)], abs=1e-6)
