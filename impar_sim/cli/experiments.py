"""The commands that run one experiment and print its result."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import impar_sim
from impar_sim.cli import flags as flag
from impar_sim.cli.flags import Command, flags_from
from impar_sim.cli.printing import Form, show
from impar_sim.cli.reading import arguments_from, given
from impar_sim.errors import notice
from impar_sim.experiments import catalogue
from impar_sim.experiments.train.arguments import TrainArguments
from impar_sim.io.edits import has_mark, write_page
from impar_sim.io.writing import check_replaceable

Out = Annotated[Path | None, Option(metavar="DIR", help="Also save the result there, and until then its progress.")]
Html = Annotated[Path | None, Option(metavar="PAGE.html", help="Also write the result as a page.")]


def command_for(kind: str) -> Command:
    """The command that a kind of experiment gets from its declaration."""
    declaration = catalogue.declaration_of(kind)

    @flags_from(declaration, without=[] if declaration.offers_page else ["html"])
    def command(
        plugin: flag.Plugin = None,
        interpreted: flag.Interpreted = False,
        form: flag.Format = Form.TABLE,
        html: Html = None,
        out: Out = None,
        force: flag.Force = False,
        scheduler: flag.Scheduler = None,
        **typed: Any,
    ) -> None:
        from impar_sim.experiments.results.folders import check_free
        from impar_sim.running.clusters import connect
        from impar_sim.running.resuming import earlier_seed, progress_in, progress_in_cache

        if out:
            check_free(out, force)
            progress = progress_in(out)
        else:
            deciding = given(**typed | {"workers": None})
            progress = progress_in_cache((kind, deciding, plugin, interpreted, Path.cwd()))
        if html:
            check_replaceable(html, force or has_mark(html))
        arguments = arguments_from(declaration, typed, plugin, interpreted)
        starts_afresh = force and not out
        if "seed" not in arguments and not starts_afresh:
            arguments["seed"] = earlier_seed(progress)

        with connect(scheduler) as client:
            experiment = catalogue.experiment_of(kind, **arguments, executor=client, progress=True)
            _point_out_idle_flags(experiment, plugin, interpreted)
            with _checkpoint(progress, out, experiment, force) as checkpoint:
                result = experiment.run(checkpoint)
                try:
                    if out:
                        result.save(out, force=force)
                    if html:
                        write_page(html, result.to_html(), force)
                finally:  # neither a full disk nor a closed pipe may cost the result
                    show(result, form)
        _say_how_long(result)

    return command


@flags_from(TrainArguments)
def train(
    plugin: flag.Plugin = None, form: flag.Format = Form.TABLE, scheduler: flag.Scheduler = None, **typed: Any
) -> None:
    """Learn a model for master under any rules. If it is stopped, the same command goes on."""
    from impar_sim.running.clusters import connect

    arguments = arguments_from(TrainArguments, typed, plugin)
    with connect(scheduler) as client:
        result = impar_sim.train(**arguments, executor=client, progress=True)
    show(result, form)
    _say_how_long(result)


def _point_out_idle_flags(experiment: Any, plugins: list[Path] | None, interpreted: bool) -> None:
    from impar_sim.strategies.defining import registry

    if experiment.roster.players:
        return
    if interpreted:
        notice("--interpreted has no effect here, as no strategy of yours plays")
    elif plugins and not registry.has_rules():
        notice("--plugin has no effect here, as no strategy of yours plays")


def _say_how_long(result: Any) -> None:
    noun = "games" if result.games > 1 else "game"
    notice(f"{result.games:,} {noun} in {result.seconds:.1f} s")


@contextlib.contextmanager
def _checkpoint(progress: Path, out: Path | None, experiment: Any, force: bool) -> Iterator[Any]:
    """Claim the output's folder, if there is one, and give what keeps the experiment's progress."""
    from impar_sim.experiments.results.folders import check_free
    from impar_sim.io.locks import claim_folder
    from impar_sim.running.resuming import keeping_progress

    if out:
        with claim_folder(out):
            check_free(out, force)  # another run may have ended since the first check
            with keeping_progress(progress, experiment.request, force) as checkpoint:
                yield checkpoint
    elif any(player.strategy._interpreted and not player.batched for player in experiment.roster.players.values()):
        yield None  # whoever debugs a strategy wants every game played again
    else:
        with keeping_progress(progress, experiment.request, force, spare=True) as checkpoint:
            yield checkpoint
