"""Writes a release's fixtures: one of each thing that users store. tests/releases opens them in every later version.

With the release installed, run `python -m tests.support.write_release tests/fixtures/release-N`.
"""

import contextlib
import json
import shutil
import sys
import time
from pathlib import Path

import impar_sim
from tests.support.browsing import Server
from tests.support.playthroughs import five_deals, plays_of, playthrough

SHORT = {"rack_order": "sorted", "rounds": 1}
POISON = {"points": "poison:cost=9", "rounds": 1}
PLUGIN = '''\
import impar_sim


@impar_sim.rule
def poison(dispute, cost=15):
    """The red 7 costs extra."""
    return min(tile.value for tile in dispute.tiles) + cost * (impar_sim.Tile(0, 7) in dispute.tiles)


@impar_sim.heuristic
def hoarder(view, move):
    return view.held(move.colour)
'''
JOB = """\
format = 3
title = "One small experiment of each kind"
seed = 3
plugins = ["../plugin.py"]

[[experiment]]
name = "match"
kind = "match"
lineup = ["hoarder", "random", "random"]
games = 30
statistics = false
per_game = true
rules = { points = "poison:cost=9", rounds = 1 }

[[experiment]]
name = "tournament"
kind = "tournament"
pool = ["longest", "random"]
players = 3
games = 300

[[experiment]]
name = "compare"
kind = "compare"
a = "longest"
b = "random"
games = 800

[[experiment]]
name = "sweep"
kind = "sweep"
strategy = "longest"
over = { players = [3, 4] }
games = 120

[[experiment]]
name = "tune"
kind = "tune"
strategy = "tips"
generations = 2
trial_games = 40
games = 400

[[experiment]]
name = "exploit"
kind = "exploit"
strategy = "longest"
games = 200
test_games = 40

[[experiment]]
name = "distil"
kind = "distil"
strategy = "longest"
most = 2
games = "20k"

[[experiment]]
name = "assess"
kind = "assess"
strategy = "longest"
over = { next_round = ["left", "last_winner"] }
games = 40

[[experiment]]
name = "simulate"
kind = "simulate"
lineup = ["longest", "random", "random"]
games = 6
format = "csv"

[[experiment]]
name = "breakdown"
kind = "breakdown"
lineup = ["longest", "random", "random"]
by = ["strategy", "seat"]
games = 300

[[experiment]]
name = "review"
kind = "review"
file = "../typed.txt"
seat = "João"
"""
POSITION = """\
format = 3
rules = { tiles_each = 3, rounds = 1 }
players = ["Norte", "João", "Sul"]
seat = "João"
scores = [0, 0, 2]
held = { red = 1, verde = 1 }
dispute = "Sul azul 10 pede verde, Norte 7R"

[racks]
Norte = "R9"
Sul = "Y3"

[[earlier]]
leader = "Norte"
plays = ["Y2", "Y4", "Y8"]
"""
# Each with its table size and rules. Files are found from the fixtures' folder.
PLAYERS = [("hoarder", 3, POISON), ("distilled", 4, {}), ("master:model=trained.npz", 3, POISON)]


def write_lines(name, items):
    Path(name).write_text("".join(json.dumps(item) + "\n" for item in items), "utf-8")


def write_games():
    records = list(impar_sim.record(["longest", "random", "random"], seed=1, rules=SHORT))
    write_lines("games.jsonl", records)
    write_lines("house-games.jsonl", impar_sim.record(["hoarder", "random", "random"], seed=1, rules=POISON, game=1))
    plays = plays_of(records[0])
    disputes = [" ".join(plays[start : start + 3]) for start in range(0, len(plays), 3)]
    lines = ["players: Norte, João, Sul", "rules: rounds=1, rack_order=sorted", *disputes]
    Path("typed.txt").write_text("\n".join(lines) + "\n", "utf-8")


def write_folder_of_play():
    """Game 1 is unfinished, under a house rule. Game 2 is finished, and has drills. Game 3 is on the table."""
    flags = ["--plugin", "plugin.py", "--rule", "points=poison:cost=9", "--seed", 4]
    with contextlib.closing(Server(Path(), "random", "random", *flags)) as server:

        def make_moves(most):
            state = server.state()
            while not state["over"] and state["moves_made"] < most:
                state = server.step(state)

        def start(**game):
            server.ask("api/new", game | {"turn": server.state()["turn"]})

        def attempt_a_drill(**request):
            while "waiting" in (shown := server.ask("api/drill", request)[1])["drill"]:
                time.sleep(0.2)
            if "turn" in shown["drill"]:
                colour, position = shown["moves"][0]
                server.ask("api/attempt", {"drill": shown["drill"]["turn"], "colour": colour, "position": position})

        make_moves(7)
        start(bots=["counter", "counter"], rules=SHORT, seed=1)
        make_moves(1000)
        while not list(Path("games/drills").glob("puzzle-*")):  # the game's mistakes come first
            attempt_a_drill()
        start(bots=["random", "random"], rules=SHORT, seed=6)
        make_moves(5)


def write_release():
    Path("plugin.py").write_text(PLUGIN, "utf-8")
    impar_sim.load_plugin("plugin.py")
    Path("position.toml").write_text(POSITION, "utf-8")
    impar_sim.Position.load("position.toml")
    write_games()
    Path("job").mkdir()
    Path("job/job.toml").write_text(JOB, "utf-8")
    impar_sim.run("job/job.toml", "job", report=False)
    impar_sim.train(3, out="trained.npz", games=500, seed=1, rules=POISON).save("train")
    impar_sim.load_plugin("job/distil/distilled.py")
    write_lines("playthroughs.jsonl", [playthrough(five_deals(*player)) for player in PLAYERS])
    write_folder_of_play()
    # Progress has no lasting format, and is large.
    for pattern in ("checkpoint*", "training.npz", "*.progress", "*.checkpoint", ".lock", "__pycache__"):
        for path in list(Path().rglob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True)
    with contextlib.chdir(sys.argv[1]):
        write_release()
