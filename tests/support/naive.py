"""Ímpar in plain Python, written from the rules alone: the oracle for the engine. A tile is (colour, value)."""

import itertools
import random
from collections import Counter, namedtuple
from fractions import Fraction
from types import SimpleNamespace

LETTERS = "RYGBPO"
DEFAULTS = {
    "rack_order": "shuffled",
    "off_colour": "changes",
    "next_leader": "winner",
    "next_round": "left",
    "ten_names_colour": True,
    "rounds": 3,
    "colours": "auto",
    "top_value": 10,
    "tiles_each": "auto",
    "points": "lowest",
    "ties": "last",
    "contest": "all",
    "target": 0,
}
POINTS = {"lowest": min, "highest": max, "one": lambda values: 1, "sum": sum}
Tile = namedtuple("Tile", "colour value")


def settled(players, given=()):
    """Every option, with none left to be worked out."""
    rules = DEFAULTS | ({"rounds": 30} if dict(given).get("target") else {}) | dict(given) | {"players": players}
    if rules["colours"] == "auto":
        rules["colours"] = min(players + 1, 5)
    if rules["tiles_each"] == "auto":
        rules["tiles_each"] = min(len(bag(rules)) // players, 12)
    return rules


def tile(text):
    return LETTERS.index(text[0]), int(text[1:])


def written(tile):
    return f"{LETTERS[tile[0]]}{tile[1]}"


def bag(rules):
    return [(colour, value) for colour in range(rules["colours"]) for value in range(1, rules["top_value"] + 1)]


def playable(rack, current):
    return [each for each in rack if each[0] == current] or list(rack)


def asked(rules, option, **about):
    """A house rule's answer."""
    sizes = {name: rules[name] for name in ("players", "colours", "top_value", "tiles_each", "rounds")}
    return rules[option](SimpleNamespace(**about, **sizes))


def outcome(tiles, rules):
    """The turn that takes a dispute, and its points. Under house rules, `rules` has the dispute's `moment` too."""

    def ask(option):
        return asked(rules, option, tiles=[Tile(*each) for each in tiles], **rules["moment"])

    able = [turn for turn, (colour, _) in enumerate(tiles) if rules["contest"] == "all" or colour == tiles[0][0]]
    turn = max(able, key=lambda turn: (tiles[turn][1], turn if rules["ties"] == "last" else -turn))
    points = ask("points") if callable(rules["points"]) else POINTS[rules["points"]]([value for _, value in tiles])
    return ask("taker") if "taker" in rules else turn, points


def names_colour(tiles, rules):
    """Whether the last of a dispute's tiles so far does."""
    return tiles[-1][1] == rules["top_value"] and rules["ten_names_colour"] and len(tiles) < rules["players"]


def colour_after(tiles, current, rules):
    """The current colour after the last of them, before any naming."""
    return tiles[-1][0] if len(tiles) == 1 or rules["off_colour"] == "changes" else current


def next_colours(tiles, current, rules):
    """Those that a random player may leave current."""
    return range(rules["colours"]) if names_colour(tiles, rules) else [colour_after(tiles, current, rules)]


def winners(scores):
    """From each round's scores."""
    standings = [(sum(column), column[-1]) for column in zip(*scores, strict=True)]
    return [seat for seat, standing in enumerate(standings) if standing == min(standings)]


def play_game(rules, deal, choose, name):
    """`deal(round)` gives the racks, `choose(seat, rack, legal)` a tile and `name(seat, current)` a colour."""
    players, rounds, opener, totals = rules["players"], [], 0, [0] * rules["players"]
    for number in range(rules["rounds"]):
        racks, scores, disputes, leader = [list(rack) for rack in deal(number)], [0] * players, [], opener
        while racks[0]:
            current, plays, tiles = None, [], []
            for turn in range(players):
                seat = (leader + turn) % players
                legal = playable(racks[seat], current)
                chosen = choose(seat, racks[seat], legal)
                assert chosen in legal
                racks[seat].remove(chosen)
                plays.append({"seat": seat, "tile": written(chosen)})
                tiles.append(chosen)
                current = colour_after(tiles, current, rules)
                if names_colour(tiles, rules):
                    current = name(seat, current)
                    assert current in range(rules["colours"])
                    plays[-1]["names"] = LETTERS[current]
            turn, points = outcome(tiles, rules | {"moment": {"round": number, "number": len(disputes)}})
            winner = (leader + turn) % players
            scores[winner] += points
            disputes.append({"plays": plays, "winner": winner, "points": points})
            leader = winner if rules["next_leader"] == "winner" else (leader + 1) % players
        taken = [sum(each["winner"] == seat for each in disputes) for seat in range(players)]
        about = {"number": number, "taken": taken, "totals": totals}
        if "round_scores" in rules:
            scores = list(asked(rules, "round_scores", points=scores, **about))
        rounds.append({"scores": scores, "disputes": disputes})
        opener = winner if rules["next_round"] == "last_winner" else (opener + 1) % players
        if callable(rules["next_round"]):
            opener = asked(rules, "next_round", points=scores, **about)
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        if max(totals) >= rules["target"] > 0:
            break
    won = winners([each["scores"] for each in rounds])
    if "winners" in rules:
        won = sorted(set(asked(rules, "winners", points=scores, **about)))
    return {"rounds": rounds, "totals": totals, "winners": won}


def longest(rack, legal):
    held = Counter(colour for colour, _ in legal)
    colour = min(held, key=lambda each: (-held[each], each))
    return next(each for each in rack if each[0] == colour)


def referee(record, house_rules=()):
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

    return play_game(settled(len(record["seats"]), record["rules"] | dict(house_rules)), deal, choose, name)


def random_game(players, generator: random.Random, given=()):
    rules = settled(players, given)

    def deal(_):
        tiles = generator.sample(bag(rules), players * rules["tiles_each"])
        return [tiles[seat::players] for seat in range(players)]

    def choose(seat, rack, legal):
        return generator.choice(legal)

    return play_game(rules, deal, choose, lambda *_: generator.randrange(rules["colours"]))


def possible_racks(pool, held, history):
    """Every set of `held` values from `pool` that fits one's own (value, position) plays from a sorted rack."""
    for values in itertools.combinations(sorted(pool), held):
        then = [sorted([*values, *(value for value, _ in history[index:])]) for index in range(len(history))]
        if all(rack.index(value) == position for rack, (value, position) in zip(then, history, strict=True)):
            yield values


def forecast(rules, tiles, current, racks):
    """The exact (chance, points) of whoever played the last of `tiles`, if `racks` then play at random, in order."""
    mine = len(tiles) - 1

    def rest(tiles, current, racks):
        turn, points = outcome(tiles, rules)
        if (turn != mine and "taker" not in rules) or not racks:
            return [Fraction(turn == mine), Fraction(points * (turn == mine))]
        legal, sums = playable(racks[0], current), [0, 0]
        for chosen in legal:
            colours = next_colours([*tiles, chosen], current, rules)
            for colour in colours:
                later = rest([*tiles, chosen], colour, racks[1:])
                sums = [so_far + each / (len(legal) * len(colours)) for so_far, each in zip(sums, later, strict=True)]
        return sums

    return [float(each) for each in rest(tiles, current, racks)]


def endgame(rules, racks, leader, table, current, scores, seat, forced=None):
    """A seat's exact (points to come, chance of the game) in the last round, with all playing at random.

    `table` holds the tiles played in this dispute, and `forced` the next. The winner of a dispute leads.
    """
    players = len(racks)
    if len(table) == players:
        turn, points = outcome(table, rules)
        winner = (leader + turn) % players
        scores = [*scores[:-1], [score + points * (each == winner) for each, score in enumerate(scores[-1])]]
        if racks[0]:
            later, chance = endgame(rules, racks, winner, [], None, scores, seat)
        else:
            later, chance = 0, Fraction(seat in winners(scores), len(winners(scores)))
        return later + points * (winner == seat), chance
    mover, points, chance = (leader + len(table)) % players, 0, 0
    legal = [forced] if forced else playable(racks[mover], current)
    for chosen in legal:
        rest = [[each for each in rack if each != chosen] for rack in racks]
        names = next_colours([*table, chosen], current, rules)
        for named in names:
            more, share = endgame(rules, rest, leader, [*table, chosen], named, scores, seat)
            points += Fraction(more, len(legal) * len(names))
            chance += Fraction(share, len(legal) * len(names))
    return points, chance
