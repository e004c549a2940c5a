"""What release 2 offers, plays and stores. The tests hold every later version to it.

With that release on the path, `python -m tests.support.released_2 FOLDER` writes its fixtures.
It uses public names only.
"""

import contextlib
import hashlib
import inspect
import json
import pickle
import shutil
import sys
from pathlib import Path

import typer

import impar_sim
from impar_sim.cli.commands import app
from tests.support import released
from tests.support.browsing import Server

VARIANT = {"colours": 4, "top_value": 7, "points": "sum", "contest": "led_colour", "rack_order": "sorted", "target": 90}
SETTINGS = [
    (2, {}),
    (4, {}),
    (5, {"rack_order": "sorted", "off_colour": "keeps", "next_leader": "left"}),
    (3, VARIANT),
    (6, {"colours": 6, "top_value": 12, "points": "highest", "ties": "first", "rounds": 2}),
]
# Each with its table size and rules. A model's file is found from the fixtures' folder.
PLAYERS = [
    *((name, *setting) for name in ("counter", "tips", "sheet", "simple") for setting in SETTINGS),
    ("master:model=4-shuffled.npz", 4, {}),
    ("master:model=4-shuffled.npz", 4, {"off_colour": "keeps", "ten_names_colour": False, "rounds": 1}),
    ("master:model=trained.npz", 3, VARIANT),
]
JOB = """\
format = 2
title = "One small experiment of each kind"
seed = 2

[[experiment]]
name = "match"
kind = "match"
lineup = ["sheet", "simple", "random"]
games = 300
adjust_luck = true

[[experiment]]
name = "tournament"
kind = "tournament"
pool = ["longest", "simple"]
players = 3
games = 600

[[experiment]]
name = "compare"
kind = "compare"
a = "simple"
b = "longest"
games = 800

[[experiment]]
name = "sweep"
kind = "sweep"
strategy = "simple"
over = { points = ["lowest", "one"], stay_under = [true, false] }
games = 400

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
name = "assess"
kind = "assess"
over = { rack_order = ["shuffled", "sorted"] }
games = 40
"""
POSITION = """\
format = 2
rules = { points = "highest", tiles_each = 2, rounds = 1 }
seat = 1
held = { red = 1, verde = 1 }
dispute = "B7"
racks = { 0 = "R9", 2 = "Y3 G10" }
"""


def surface():
    """Release 1's, with the environments, every built-in, each command's arguments and the observation's layout."""
    found = released.surface()
    made = {
        "aec": impar_sim.envs.aec(),
        "single": impar_sim.envs.single("random"),
        "vector": impar_sim.envs.vector(2, "random"),
    }
    for name in impar_sim.envs.__all__:
        found["names"][f"envs.{name}"] = released.arguments_of(getattr(impar_sim.envs, name))
        own = [member for member in vars(type(made[name])) if not member.startswith("_")]
        found["names"] |= {f"envs.{name}.{member}": _arguments_if_called(made[name], member) for member in own}
    for name in ("Game", "Batch", "Forecast"):
        found["names"][name] = released.arguments_of(getattr(impar_sim, name))
    for strategy in map(impar_sim.get_strategy, ("sheet", "master")):
        found["parameters"][strategy.name] = {
            key: "" if key == "model" else str(value) for key, value in strategy.params.items()
        }
    found["arguments"] = {
        name: [each.name for each in command.params if not each.opts[0].startswith("-")]
        for name, command in typer.main.get_command(app).commands.items()
    }
    columns = list(impar_sim.decisions(["random"] * 3, 1, seed=1))
    batch = impar_sim.Batch
    return found | {"observation": [batch.version, list(batch.names), list(batch.actions), columns]}


def _arguments_if_called(owner, name):
    member = getattr(owner, name)
    return released.arguments_of(member) if inspect.ismethod(member) else None


def observations(players, rules):
    """A digest of the observation, the legal actions and the action at every choice of one deal."""
    table = impar_sim.decisions(["random"] * players, 1, seed=3, rules=rules)
    table = table.drop(columns=["strategy", "deal", "cheats", "seed"], errors="ignore")
    return hashlib.sha256(table.to_numpy("<f4").tobytes(order="C")).hexdigest()[:12]


def playthrough(strategy, players, rules):
    lineup = [strategy] * 2 + ["random"] * (players - 2)
    return released.playthrough(list(impar_sim.record(lineup, 5 * players, seed=2, rules=rules)))


def visit_every_route(server):
    """Play a game to its end and begin another. Returns each route's status and the keys of its answer."""
    seen = {}

    def ask(path, body=None):
        status, answer = server.ask(path, body)
        seen[f"{'GET' if body is None else 'POST'} /{path}"] = [status, sorted(answer) if "api" in path else []]
        return answer

    def act(path, **body):
        return ask(f"api/{path}", body | {"turn": server.state()["turn"]})

    def step(state):
        if not state["moves"]:
            return act("bot")
        return act("move", colour=state["moves"][0][0], position=state["moves"][0][1])

    state = server.state()
    while not state["over"]:
        state = step(state)
    act("new", bots=["random", "random"], rules={"rounds": 1}, seed=5)
    state = server.state()
    while len(state["moves"]) < 2:
        state = step(state)
    ask("api/hint")
    step(state)
    step(act("undo"))
    act("new", bots=["random"], rules={}, seed=6)
    act("resume", number=2)
    for path in ("", "api/state", "api/choices", "api/summary", "review/1"):
        ask(path)
    return seen


def serve(folder):
    return contextlib.closing(Server(folder, "random", "random", "--rule", "rounds=1", "--seed", 4))


def things_to_pickle():
    game = impar_sim.Game(3, {"rack_order": "sorted"}, seed=7)
    for _ in range(50):
        game.play(game.view().moves[-1])
    written = ("tips:early_weight=1.5", "search:budget=9,me=duck", "master:think=1", "master:model=4-shuffled.npz")
    return {
        "game": game,
        "position": game.position(),
        "strategies": list(map(impar_sim.get_strategy, written)),
        "results": [*impar_sim.load("job").values(), *map(impar_sim.load, ("train", "review"))],
        "answers": [impar_sim.decide("duck", game), impar_sim.advise(game, "duck", me="duck", samples=4, seed=1)],
        "classes": [each for _, each in inspect.getmembers(impar_sim, inspect.isclass)],
    }


def store():
    """One of each thing that users keep, in the current folder."""
    shutil.copy(next(Path(impar_sim.__file__).parent.rglob("4-shuffled.npz")), ".")
    impar_sim.train(3, out="trained.npz", games=3000, seed=1, rules=VARIANT).save("train")
    Path("job").mkdir()
    Path("job/job.toml").write_text(JOB)
    impar_sim.run("job/job.toml", "job", report=False)
    for file in ("job/exploit/training.npz", "job/.lock"):  # large, and only a means to go on
        Path(file).unlink(missing_ok=True)
    Path("position.toml").write_text(POSITION)
    records = list(impar_sim.record(["sheet", "random", "random"], seed=1, rules={"rounds": 1}))
    Path("games.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    plays = released.plays_of(records[0]).split()
    disputes = [" ".join(plays[start : start + 3]) for start in range(0, len(plays), 3)]
    Path("typed.txt").write_text("\n".join(["players: Norte, Leste, Sul", "rules: rounds=1", *disputes, ""]))
    impar_sim.review("typed.txt", seat=0).save("review")
    impar_sim.match(["sheet", "random"], 8, seed=1, per_game=True, rules={"target": 30}).save("per-game")
    with serve(Path()) as server:
        Path("routes.json").write_text(json.dumps(visit_every_route(server), indent=1) + "\n")
    Path("games/.lock").unlink(missing_ok=True)
    Path("things.pickle").write_bytes(pickle.dumps(things_to_pickle()))


def main(folder):
    folder.mkdir(parents=True)
    with contextlib.chdir(folder):
        store()
        Path("surface.json").write_text(json.dumps(surface()) + "\n")
        Path("observations.json").write_text(json.dumps([observations(*each) for each in SETTINGS]) + "\n")
        Path("playthroughs.jsonl").write_text("".join(json.dumps(playthrough(*each)) + "\n" for each in PLAYERS))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
