"""Ímpar in plain Python, written from the rules alone: the oracle for the engine. A tile is (colour, value)."""

import itertools
import random
from collections import Counter
from fractions import Fraction

LETTERS = "RYGBP"
RACK = {3: 12, 4: 12, 5: 10, 6: 8}
DEFAULTS = {
    "rack_order": "shuffled",
    "off_colour": "changes",
    "next_leader": "winner",
    "next_round": "left",
    "ten_names_colour": True,
    "rounds": 3,
}


def tile(text):
    return LETTERS.index(text[0]), int(text[1:])


def written(tile):
    return f"{LETTERS[tile[0]]}{tile[1]}"


def colours(players):
    return range(4 if players == 3 else 5)


def bag(players):
    return [(colour, value) for colour in colours(players) for value in range(1, 11)]


def playable(rack, current):
    return [each for each in rack if each[0] == current] or list(rack)


def outcome(values):
    """The turn that takes a dispute, and its points."""
    return max(range(len(values)), key=lambda turn: (values[turn], turn)), min(values)


def winners(scores):
    """From each round's scores."""
    standings = [(sum(column), column[-1]) for column in zip(*scores, strict=True)]
    return [seat for seat, standing in enumerate(standings) if standing == min(standings)]


def play_game(players, rules, deal, choose, name):
    """`deal(round)` gives the racks, `choose(seat, rack, legal)` a tile and `name(seat, current)` a colour."""
    rounds, opener = [], 0
    for number in range(rules["rounds"]):
        racks, scores, disputes, leader = [list(rack) for rack in deal(number)], [0] * players, [], opener
        while racks[0]:
            current, plays, values = None, [], []
            for turn in range(players):
                seat = (leader + turn) % players
                legal = playable(racks[seat], current)
                chosen = choose(seat, racks[seat], legal)
                assert chosen in legal
                racks[seat].remove(chosen)
                plays.append({"seat": seat, "tile": written(chosen)})
                values.append(chosen[1])
                if turn == 0 or rules["off_colour"] == "changes":
                    current = chosen[0]
                if chosen[1] == 10 and rules["ten_names_colour"] and turn < players - 1:
                    current = name(seat, current)
                    assert current in colours(players)
                    plays[-1]["names"] = LETTERS[current]
            turn, points = outcome(values)
            winner = (leader + turn) % players
            scores[winner] += points
            disputes.append({"plays": plays, "winner": winner, "points": points})
            leader = winner if rules["next_leader"] == "winner" else (leader + 1) % players
        rounds.append({"scores": scores, "disputes": disputes})
        opener = winner if rules["next_round"] == "last_winner" else (opener + 1) % players
    scores = [each["scores"] for each in rounds]
    return {"rounds": rounds, "totals": [sum(each) for each in zip(*scores, strict=True)], "winners": winners(scores)}


def longest(rack, legal):
    held = Counter(colour for colour, _ in legal)
    colour = min(held, key=lambda each: (-held[each], each))
    return next(each for each in rack if each[0] == colour)


def referee(record):
    """Play a record's deal again. Seats called longest decide for themselves, and the rest as recorded."""
    script = (play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"])
    play = {}

    def choose(seat, rack, legal):
        nonlocal play
        play = next(script)
        return longest(rack, legal) if record["seats"][seat] == "longest" else tile(play["tile"])

    def name(seat, current):
        return current if record["seats"][seat] == "longest" else LETTERS.index(play["names"])

    def deal(number):
        return [map(tile, rack) for rack in record["rounds"][number]["racks"]]

    return play_game(len(record["seats"]), record["rules"], deal, choose, name)


def random_game(players, generator: random.Random):
    def deal(_):
        tiles = generator.sample(bag(players), players * RACK[players])
        return [tiles[seat::players] for seat in range(players)]

    def choose(seat, rack, legal):
        return generator.choice(legal)

    return play_game(players, DEFAULTS, deal, choose, lambda *_: generator.choice(colours(players)))


def possible_racks(pool, held, history):
    """Every set of `held` values from `pool` that fits one's own (value, position) plays from a sorted rack."""
    for values in itertools.combinations(sorted(pool), held):
        then = [sorted([*values, *(value for value, _ in history[index:])]) for index in range(len(history))]
        if all(rack.index(value) == position for rack, (value, position) in zip(then, history, strict=True)):
            yield values


def endgame(racks, leader, table, current, scores, seat, forced=None):
    """A seat's exact (points to come, chance of the game) in the last round, with all playing at random.

    `table` holds the values played in this dispute, and `forced` the next tile. The rules are the defaults.
    """
    players = len(racks)
    if len(table) == players:
        turn, points = outcome(table)
        winner = (leader + turn) % players
        scores = [*scores[:-1], [score + points * (each == winner) for each, score in enumerate(scores[-1])]]
        if racks[0]:
            later, chance = endgame(racks, winner, [], None, scores, seat)
        else:
            later, chance = 0, Fraction(seat in winners(scores), len(winners(scores)))
        return later + points * (winner == seat), chance
    mover, points, chance = (leader + len(table)) % players, 0, 0
    legal = [forced] if forced else playable(racks[mover], current)
    for chosen in legal:
        rest = [[each for each in rack if each != chosen] for rack in racks]
        names = colours(players) if chosen[1] == 10 and len(table) < players - 1 else [chosen[0]]
        for named in names:
            more, share = endgame(rest, leader, [*table, chosen[1]], named, scores, seat)
            points += Fraction(more, len(legal) * len(names))
            chance += Fraction(share, len(legal) * len(names))
    return points, chance
