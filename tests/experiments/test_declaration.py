"""One declaration gives an argument everywhere, and a new experiment needs only to plan and to play."""

import inspect
from dataclasses import dataclass
from typing import Annotated

import pytest
import typer
from typer.testing import CliRunner

from impar_sim import InputError, RunError
from impar_sim.cli.flags import flags_from
from impar_sim.cli.reading import values_from
from impar_sim.engine.setups import Setup
from impar_sim.experiments import catalogue
from impar_sim.experiments.jobs.job_file import read_job
from impar_sim.experiments.match import arguments, experiment
from impar_sim.experiments.shared.declaration import WholeNumber
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function
from impar_sim.running import runner
from impar_sim.running.checkpoint import Checkpoint

LINEUP = ["random", "random"]


@dataclass(kw_only=True)
class LongerArguments(arguments.MatchArguments):
    """A match with one more argument."""

    warm_up: Annotated[int, WholeNumber("games to play before `games`.", high=5000)] = 2000


class LongerMatch(experiment.Match):
    declared = LongerArguments


longer_match = as_function(LongerArguments, LongerMatch)


def test_it_is_in_the_signature_and_the_docstring():
    names = list(inspect.signature(longer_match).parameters)
    assert names[:2] == ["lineup", "games"]
    assert names[-6:] == ["warm_up", "seed", "rules", "workers", "executor", "progress"]
    assert "\n    warm_up: games to play before `games`.\n" in longer_match.__doc__


def test_it_is_checked_and_stored():
    assert longer_match(LINEUP, 2, seed=1, warm_up="1k").arguments["warm_up"] == 1000
    with pytest.raises(InputError, match="warm_up must be a whole number from 1 to 5,000"):
        longer_match(LINEUP, warm_up=0)


def test_it_is_a_flag_with_its_help():
    app = typer.Typer(rich_markup_mode=None)
    asked = {}

    @app.command()
    @flags_from(LongerArguments)
    def command(**typed):
        asked.update(values_from(LongerArguments, typed))

    help_ = " ".join(CliRunner().invoke(app, ["--help"]).output.split())
    assert "--warm-up N Games to play before --games. Default: 2,000." in help_
    CliRunner().invoke(app, [*LINEUP, "--warm-up", "7", "--rule", "rounds=1"])
    assert asked == {"lineup": LINEUP, "warm_up": "7", "rules": {"rounds": "1"}}


def test_it_is_a_key_of_a_job(write, monkeypatch):
    monkeypatch.setattr(arguments, "ARGUMENTS", LongerArguments)
    monkeypatch.setattr(experiment, "EXPERIMENT", LongerMatch)
    job = write("job.toml", f"seed = 1\n[[experiment]]\nkind = 'match'\nlineup = {LINEUP}\nwarm-up = 7")
    (planned,) = read_job(job, earlier_seed=lambda name: None).experiments.values()
    assert planned.arguments["warm_up"] == 7


def test_an_argument_that_is_stored_only_if_used_is_otherwise_left_out():
    plain = catalogue.experiment_of("match", lineup=LINEUP, seed=1).arguments
    assert "statistics" in plain and "adjust_luck" not in plain
    assert catalogue.experiment_of("match", lineup=LINEUP, seed=1, recombine="yes").arguments["recombine"] is True


class EachTableSize(Experiment):
    """An experiment as a newcomer would write it, with nothing about checkpoints."""

    declared = arguments.MatchArguments

    def plan(self):
        self.player = self.roster.add(self.asked.lineup[0])
        return Plan(games=10 * (3 + 4), setups=[Setup(3, self.rules), Setup(4, self.rules)])

    def play(self, runner):
        matchups = [self.against(self.player, [self.player] * (each.players - 1), 10) for each in self.setups]
        return [runner.play([matchup])[0] for matchup in matchups]


def test_a_new_experiment_goes_on_after_a_stop_with_no_code_for_it(tmp_path, monkeypatch):
    play_chunk = runner.play_chunk
    sizes_played = set()
    failing_size = 4

    def play_or_fail(matchup, *others):
        if matchup.setup.players == failing_size:
            raise RunError("stopped")
        sizes_played.add(matchup.setup.players)
        return play_chunk(matchup, *others)

    unbroken = EachTableSize(LINEUP, seed=1).run()
    monkeypatch.setattr(runner, "play_chunk", play_or_fail)
    with pytest.raises(RunError, match="stopped"):
        EachTableSize(LINEUP, seed=1).run(Checkpoint(tmp_path))
    sizes_played.clear()
    failing_size = None
    assert EachTableSize(LINEUP, seed=1).run(Checkpoint(tmp_path)) == unbroken
    assert sizes_played == {4}
