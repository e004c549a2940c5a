"""What a release plays and offers. The tests hold every later version to it.

With a release on the path, `python -m tests.support.released FOLDER` writes its fixtures. It uses public names only.
"""

import dataclasses
import hashlib
import inspect
import itertools
import json
import sys
from pathlib import Path

import typer

import impar_sim

try:
    from impar_sim.cli.commands import app
except ImportError:  # release 1
    from impar_sim.cli.main import app

STRATEGIES = [
    *("random", "longest", "shortest", "shed_high", "lead_low", "play_low", "duck", "counter", "simple", "tips"),
    *("expert", "search:budget=40", "cheater:budget=40"),
]
CHANGES = {
    "rack_order": "sorted",
    "off_colour": "keeps",
    "next_leader": "left",
    "next_round": "last_winner",
    "ten_names_colour": False,
    "rounds": 2,
}
RULES = [{}, *({option: value} for option, value in CHANGES.items()), CHANGES]
SETTINGS = list(itertools.product((3, 4, 5, 6), RULES))
MEMBERS = [
    *("naming", "leading", "following", "moves", "players", "colours", "rounds", "sorted_racks", "off_colour_changes"),
    *("winner_leads", "last_winner_opens", "ten_names_colour", "round", "opener", "leader", "turn", "seat"),
    *("current_colour", "highest", "lowest", "winning_seat", "dispute", "plays", "tiles_left", "unseen"),
    *("out_of_sight", "discards"),
]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def plays_of(record):
    plays = (play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"])
    return " ".join(play["tile"] + (f">{play['names']}" if "names" in play else "") for play in plays)


def deal_of(strategy, players, rules):
    """One deal from every seat, with two copies of the strategy among random players."""
    lineup = [strategy] * 2 + ["random"] * (players - 2)
    return list(impar_sim.record(lineup, seed=players + 10 * RULES.index(rules), rules=rules))


def playthrough(records):
    """The first game play by play, and a digest of them all."""
    games = [{key: each[key] for key in ("rules", "seed", "game", "rounds", "totals", "winners")} for each in records]
    return {"plays": plays_of(records[0]), "digest": digest(games)}


def all_that_views_show(players, rules):
    """A digest of every member of the view, at every choice of one game."""
    shown = []

    @impar_sim.strategy(interpreted=True)
    def spy(view):
        racks = [view.tiles(view.seat_after(place)) for place in range(1, players)]
        sets = [each for rack in racks for each in (rack, rack.of(4), rack.above(7), rack.below(3))]
        held = [impar_sim.Move(colour, place) for colour in range(5) for place in range(view.held(colour))]
        odds = [view.odds(move, memory) for move in held for memory in (True, False)]
        shown.append([repr(getattr(view, name)) for name in MEMBERS])
        shown.append([(repr(each), each.lowest, each.highest, each.total, each.mean) for each in sets])
        shown.append([(repr(each.tiles), each.mean, [each[value] for value in range(12)]) for each in odds])
        shown.append([view.score(seat) for seat in range(players)] + [view.random(), repr(view.redraw())])
        return view.moves[view.random_below(len(view.moves))]

    list(impar_sim.record([spy] + ["random"] * (players - 1), seed=1, rules=rules, game=1))
    return digest(shown)


def arguments_of(function):
    """Each argument's name, how it may be given, and its default."""
    return [
        [name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for name, each in inspect.signature(function).parameters.items()
    ]


def members_of(cls):
    found = {field.name: None for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    for name in dir(cls):
        if not name.startswith("_") and not hasattr(Exception, name) and not hasattr(dict, name):
            member = getattr(cls, name)
            found[name] = arguments_of(member) if inspect.isfunction(member) or inspect.ismethod(member) else None
    return found


def surface():
    """The public names with their arguments, the built-ins' parameters, and the commands with their flags."""
    names = {}
    for name in impar_sim.__all__:
        thing = getattr(impar_sim, name)
        called = inspect.isfunction(thing) or name in ("Rules", "Position", "Move", "Tile", "Play", "Outcome")
        names[name] = arguments_of(thing) if called else None
        if inspect.isclass(thing):
            names |= {f"{name}.{member}": arguments for member, arguments in members_of(thing).items()}
    strategies = [impar_sim.get_strategy(written.partition(":")[0]) for written in STRATEGIES]
    commands = typer.main.get_command(app).commands
    return {
        "names": names,
        "parameters": {each.name: {key: str(value) for key, value in each.params.items()} for each in strategies},
        "flags": {
            name: sorted(flag for each in command.params for flag in each.opts if flag.startswith("-"))
            for name, command in commands.items()
        },
    }


def main(folder):
    folder.mkdir(parents=True)
    (folder / "surface.json").write_text(json.dumps(surface()) + "\n")
    views = [all_that_views_show(*setting) for setting in SETTINGS]
    (folder / "views.json").write_text(json.dumps(views) + "\n")
    with (folder / "playthroughs.jsonl").open("w") as file:
        for strategy, (players, rules) in itertools.product(STRATEGIES, SETTINGS):
            about = {"strategy": strategy, "players": players, "rules": rules}
            print(json.dumps(about | playthrough(deal_of(strategy, players, rules))), file=file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
