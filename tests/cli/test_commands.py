"""What each command does with its flags. They run in this process, which spares each a start."""

import io
import json
import shutil

import pytest
import typer

import impar_sim
from impar_sim import InputError
from impar_sim.cli import reading, streams
from impar_sim.cli.commands import make_app
from tests.support.jobs import JOB
from tests.support.project import ROOT


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run a command line in the test's folder, and give what it printed to stdout."""
    printed = io.StringIO()
    for module in (streams, reading):
        monkeypatch.setattr(module, "reserve_stdout", lambda: printed)
    monkeypatch.chdir(tmp_path)

    def command(line):
        make_app(line.split())(line.split(), standalone_mode=False)
        return printed.getvalue()

    return command


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("match longest random random --precision 0.02", "By seat"),
        ("match longest random random --precision 0.02 --no-recombine", "without recombining"),
        ("tournament longest random --players 3 --games 600", "Ranking"),
        ("compare simple random --field longest --players 5 --format csv", "A is better"),
        ("sweep simple --over players=3,6 --over name_low=true,false --games 60", "name_low"),
        ("tune tips --param high_weight --generations 1 --trial-games 8 --games 80", "fresh deals"),
        ("check longest --games 20", "passed"),
        ("simulate random random --games 2 --rows racks", "top_tiles"),
        ("breakdown random random --games 20 --by seat --of win --of score", "score"),
    ],
)
def test_each_command(command, words, expected):
    assert expected in command(f"{words} --seed 1")


def test_a_saved_result_is_reported_and_is_replaced_only_by_force(command):
    command("match random random --games 2 --seed 1 --out run")
    with pytest.raises(InputError, match="--force"):
        command("match random random --games 1e12 --out run")
    assert command("report run").strip().endswith("index.html")


def test_a_dry_run_counts_the_games(command, write):
    write("job.toml", JOB)
    assert "at most 3,000 games" in command("run job.toml --dry-run --games 3k")


def test_advise_prints_what_the_library_gives(command, tmp_path):
    position = shutil.copy(ROOT / "tests" / "fixtures" / "position-1.toml", tmp_path / "position.toml")
    printed = command("advise position.toml --samples 32 --seed 1 --format json")
    assert json.loads(printed) == impar_sim.advise(position, samples=32, seed=1, workers=1).to_dict()


def test_the_strategies_are_listed_with_their_parameters(command):
    assert "budget=900" in command("strategies")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match random", "2 to 6 players"),
        (
            "match random random random random random random --rule tiles_each=12",
            "6 players × 12 tiles needs 72, and the bag has 50",
        ),
        ("match conter random random", "did you mean 'counter'?"),
        ("match random random random --rule sorted", "key=value"),
        ("replay --html page.html games.jsonl", "a name that ends in .html"),
        ("match random random random --plugin absent.py", "cannot read"),
        ("match random random random --scheduler nonsense", "tcp://HOST:8786"),
        ("run absent.toml --out x", "cannot read"),
        ("report .", "holds no saved results"),
    ],
)
def test_bad_input_names_the_cause(command, words, message):
    with pytest.raises(InputError) as refusal:
        command(words)
    assert message in str(refusal.value)


def test_a_flag_that_is_given_twice_is_pointed_out(command, caplog):
    printed = command("match random random random --games 9 --games=3 --rule rounds=1 --rule tiles_each=2 --seed 1")
    assert "3 games" in printed
    assert [line for line in caplog.messages if "times" in line] == [
        "--games is given 2 times, and only the last counts"
    ]


def test_help_groups_every_command_with_its_whole_description(cli):
    shown = " ".join(cli("--help").stdout.split())
    commands = typer.main.get_command(make_app()).commands
    assert "Measure strategies: strategies List" in shown and "Other commands" not in shown
    for name, command in commands.items():
        assert f"{name} {' '.join(command.help.split())}" in shown


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ties=first,rounds=2", {"ties": "first", "rounds": "2"}),
        ("risk=0,0.5, hold=1,2", {"risk": "0,0.5", "hold": "1,2"}),
        ("points=poison:cost=3,colour=1", {"points": "poison:cost=3,colour=1"}),
        ("rules=ties=first, rounds=2", {"rules": "ties=first, rounds=2"}),
    ],
)
def test_plain_pairs_may_share_a_flag(typed, meant):
    assert reading.rules_from([typed]) == meant
