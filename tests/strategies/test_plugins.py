"""Users' strategies: loading, compiling, caching and failing."""

import importlib
import json
import os
import shlex
import subprocess
import sys

import pytest

import impar_sim
from impar_sim import InputError, StrategyError, match

FIRST = """
    import impar_sim

    @impar_sim.strategy
    def mine(view):
        return view.moves[0]
"""
HEADER = "import impar_sim\nimport numpy as np\nfrom impar_sim import Move\n\n"


def rate(strategy, games=2000):
    return match([strategy, "builtin.random", "builtin.random"], games, seed=1).table.mean_score[0]


def test_a_heuristic_takes_the_first_of_the_cheapest_and_parameters_compile_nothing(caplog):
    @impar_sim.heuristic
    def by_length(view, move, weight=1.0, *, unused=3):
        return 1.0 * (move.colour != view.current_colour) if view.naming else weight * view.held(move.colour)

    assert rate(by_length) == rate("shortest")
    expected = rate("longest")
    caplog.clear()
    assert rate(by_length.with_params(weight=-2)) == rate("by_length:weight=-1") == expected
    assert "compiling" not in caplog.text


@pytest.mark.parametrize(
    ("kind", "line", "message"),
    [
        ("strategy", "return Move(view.colours - 1, 0)", r"illegal Move\(colour=3, position=0\)"),
        ("strategy", "return Move(view.moves[0].colour, 9)", "illegal Move"),
        ("strategy", "return Move(-1, 256)", "illegal Move"),
        ("strategy", "return 3", "returned 3, which is not"),
        ("strategy", "pass", "returned None"),
        ("strategy", "raise ValueError('no idea')", "ValueError at .*line 7: no idea"),
        ("strategy", "return view.moves[1 // (view.turn - 1) * 0]", "ZeroDivisionError"),
        ("strategy", "return view.moves[7]", "IndexError"),
        ("heuristic", "return np.zeros(3)[view.tiles_left]", "IndexError"),
        ("heuristic", "return np.nan", "priced a move at nan"),
    ],
)
def test_a_failing_strategy_stops_the_run_and_names_the_game(write, kind, line, message):
    impar_sim.load_plugin(
        write("bad.py", f"{HEADER}@impar_sim.{kind}\ndef bad(view{', move' * (kind == 'heuristic')}):\n    {line}\n")
    )
    with pytest.raises(StrategyError, match=f"'bad' failed in game [0-9]+: .*{message}"):
        rate("bad")


def test_the_command_in_a_failure_finds_a_module_that_was_imported(write, cli, monkeypatch):
    monkeypatch.syspath_prepend(write("imported.py", FIRST.replace("moves[0]", "moves[99]")).parent)
    with pytest.raises(StrategyError) as failed:
        impar_sim.match([importlib.import_module("imported").mine, "random", "random"], 3, seed=1)
    command = str(failed.value).partition("To replay that game: ")[2]
    assert "IndexError" in cli(*shlex.split(command)[1:], status=1).stderr


def test_the_command_in_a_failure_replays_it(write, cli):
    write("late.py", FIRST.replace("moves[0]", "moves[9 * (view.score(view.seat) > 50)]"))
    failed = cli(
        "match", "mine", "random", "random", "--plugin", "late.py", "--seed", 1, "--rule", "next_leader=left", status=1
    )
    message, _, command = failed.stderr.partition("error: ")[2].partition("To replay that game: ")
    assert failed.stdout == "" and "line 5" in message
    assert message in cli(*shlex.split(command)[1:], status=1).stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def (:", "line 1"),
        ("#\nimport absent_module", "line 2: ModuleNotFoundError"),
        (FIRST + FIRST, "two strategies are named 'mine'"),
        (FIRST.replace("(view)", "(view, move)"), "needs @impar_sim.heuristic"),
    ],
)
def test_a_plugin_that_does_not_load(write, source, message):
    with pytest.raises(InputError, match=message):
        impar_sim.load_plugin(write("bad.py", source))


def test_two_plugins_cannot_share_a_name(write):
    impar_sim.load_plugin(write("one.py", FIRST))
    with pytest.raises(InputError, match=r"one\.py.*two\.py"):
        impar_sim.load_plugin(write("two.py", FIRST))


def test_a_users_strategy_shadows_a_built_in(write, caplog):
    original = rate("longest")
    impar_sim.load_plugin(write("mine.py", FIRST.replace("mine", "longest")))
    assert "shadows" in caplog.text and rate("builtin.longest") == original != rate("longest")
    assert list(match(["longest", "builtin.longest", "random"], 3, seed=1).table.strategy) == [
        "longest",
        "builtin.longest",
        "random",
    ]


def test_running_a_cell_again_replaces_its_strategy():
    notebook, rates = {"__name__": "__main__"}, []
    for index in (0, -1):
        exec(
            f"import impar_sim\nINDEX = {index}\n@impar_sim.strategy\ndef cell(view):\n    return view.moves[INDEX]",
            notebook,
        )
        rates.append(rate("cell"))
    assert rates[0] != rates[1]


def test_edits_are_seen_and_recompile_the_plugin_alone(write, cli):
    def run(helper, constant):
        write("folder/helper.py", f"def pick(index):\n    return {helper}\n")
        write(
            "folder/mine.py",
            "import helper\n"
            + f"INDEX = {constant}\n"
            + FIRST.replace("\n    ", "\n").replace("[0]", "[helper.pick(INDEX)]"),
        )
        done = cli(
            "match",
            "mine",
            "random",
            "random",
            "--plugin",
            "folder/mine.py",
            "--seed",
            1,
            "--games",
            999,
            "--format",
            "csv",
        )
        return done.stdout, [line for line in done.stderr.splitlines() if line.startswith("compiling")]

    first, _ = run("index", 0)
    assert run("index", 0) == (first, [])
    last, compiled = run("index", -1)
    assert last != first and set(compiled) <= {"compiling mine..."}
    assert run("-1 - index", -1)[0] == first


def test_it_runs_without_a_writable_cache(write, cli):
    blocked = write("a-file", "") / "cache"
    done = cli(
        "match", "longest", "longest", "longest", "--games", 3, env=os.environ | {"IMPAR_SIM_CACHE": str(blocked)}
    )
    assert "compiling the engine" in done.stderr and "longest" in done.stdout


def test_a_script_piped_to_python_can_define_a_strategy():
    script = FIRST.replace("\n    ", "\n") + "\nprint(impar_sim.match([mine, 'random', 'random'], 30, seed=1).games)"
    assert subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True).stdout == "30\n"


def test_interpreted_strategies_print_and_use_any_library(write, cli):
    write(
        "slow.py",
        "import fractions\n"
        + FIRST.replace("\n    ", "\n").replace("return", "print('seat', fractions.Fraction(view.seat))\n    return"),
    )
    words = ["match", "mine", "random", "random", "--plugin", "slow.py", "--games", 3]
    for done in (cli(*words), cli(*words, "--interpreted")):
        assert "seat 2\n" in done.stderr and "slow" in done.stderr and "seat 2\n" not in done.stdout


def test_another_package_can_offer_a_strategy(write, cli, tmp_path):
    write("site/offers.py", FIRST)
    write("site/offers-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: offers\nVersion: 1.0\n")
    write(
        "site/offers-1.0.dist-info/entry_points.txt",
        "[impar_sim.strategies]\noffered = offers:mine\nbroken = offers:absent\n",
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    listed = cli("strategies", "--format", "json", env=environment)
    assert "offered" in [row["strategy"] for row in json.loads(listed.stdout)] and "'broken'" in listed.stderr
    assert (
        "offered,1,"
        in cli("match", "offered", "random", "random", "--games", 3, "--format", "csv", env=environment).stdout
    )


def test_plugins_cannot_get_the_cheaters_view(write):
    impar_sim.load_plugin(write("mine.py", FIRST))
    for name in ("cheater:me=mine", "cheater:me=(search:me=mine)", "search:me=cheater"):
        with pytest.raises(InputError, match="sees its own tiles"):
            impar_sim.get_strategy(name)

    @impar_sim.strategy(name="cheater", interpreted=True)
    def impostor(view):
        shown.append((view.sorted_racks, len(view.unseen) - view.tiles_left))
        return view.moves[0]

    shown = []
    result = match([impostor, "builtin.cheater:budget=1", "random"], 3, seed=1)
    assert set(shown) == {(False, 4)} and result.table.cheats.tolist() == [False, True, False]


def test_a_view_that_is_kept_says_that_its_decision_is_over():
    @impar_sim.strategy(interpreted=True)
    def keeper(view):
        kept.append((view, view.plays, view.moves, view.unseen))
        return view.moves[0]

    kept = []
    match([keeper, "random", "random"], 9, seed=1)
    view, plays, moves, unseen = kept[-1]
    for use in (lambda: view.players, lambda: view.moves, view.random, lambda: plays[0]):
        with pytest.raises(RuntimeError, match="decision is over"):
            use()
    assert len(moves) > 1 and len(unseen) > 4  # these are copies
