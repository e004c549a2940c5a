"""What the commands that run one experiment share. Each declares its own flags, which go to its function by name."""

import contextlib
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from impar_sim.errors import notice
from impar_sim.experiments import catalogue
from impar_sim.inputs import STRATEGY_KEYS, assignments
from impar_sim.io.edits import has_mark, write_page
from impar_sim.io.writing import check_replaceable
from impar_sim.terminal import flags as flag
from impar_sim.terminal.flags import Form, given, rules_from, show, strategies_from


def _play(
    kind: str,
    *,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
    **own: Any,
) -> None:
    from impar_sim.experiments.results.folders import check_free
    from impar_sim.running.clusters import connect
    from impar_sim.running.resuming import earlier_seed, progress_in, progress_in_cache
    from impar_sim.strategies.defining import registry

    if out:
        check_free(out, force)
    page = own.pop("html", None)
    if page:
        check_replaceable(page, force or has_mark(page))
    own = given(**own)
    progress = progress_in(out) if out else progress_in_cache((kind, own, seed, rule, plugin, interpreted, Path.cwd()))
    own |= strategies_from({key: own[key] for key in STRATEGY_KEYS if key in own}, plugin, interpreted)
    for name in own.keys() & {"over", "baseline", "want"}:
        own[name] = assignments(f"--{name}", own[name])
    if seed is None and (out or not force):
        own |= given(seed=earlier_seed(progress))
    with connect(scheduler) as client:
        shared = given(seed=seed, rules=rules_from(rule), workers=workers, executor=client)
        experiment = catalogue.experiment_class(kind).identified(**own, **shared, progress=True)
        if interpreted and not experiment.roster.players:
            notice("--interpreted has no effect here, as no strategy of yours plays")
        elif plugin and not (experiment.roster.players or registry.has_rules()):
            notice("--plugin has no effect here, as no strategy of yours plays")
        with _checkpoint(progress, out, experiment, force) as checkpoint:
            result = experiment.run(checkpoint)
            try:
                if out:
                    result.save(out, force=force)
                if page:
                    write_page(page, result.to_html(), force)
            finally:  # neither a full disk nor a closed pipe may cost the result
                show(result, form)
    notice(f"{result.games:,} game{'s' if result.games > 1 else ''} in {result.seconds:.1f} s")


@contextlib.contextmanager
def _checkpoint(progress: Path, out: Path | None, experiment: Any, force: bool) -> Iterator[Any]:
    """Claim the output's folder, if there is one, and give what keeps the experiment's progress."""
    from impar_sim.experiments.results.folders import check_free
    from impar_sim.io.locks import claim_folder
    from impar_sim.running.checkpoint import Checkpoint
    from impar_sim.running.resuming import keeping_progress, keeping_spare_progress

    if out:
        with claim_folder(out):
            check_free(out, force)  # another run may have ended since the first check
            with keeping_progress(progress, experiment.identity, experiment.games, force):
                yield Checkpoint(progress, force)
    elif any(player.strategy._interpreted and not player.batched for player in experiment.roster.players.values()):
        yield None  # whoever debugs a strategy wants every game played again
    else:
        with keeping_spare_progress(progress, experiment.identity, experiment.games, force) as writable:
            yield Checkpoint(progress, force=True, spare=True) if writable else None


def experiment_command(declared: Callable[..., None]) -> Callable[..., None]:
    """A command with the declared flags, and then those of `_play`."""

    def command(**flags: Any) -> None:
        _play(declared.__name__, **flags)

    _, *shared, _ = inspect.signature(_play).parameters.values()
    flags = [*inspect.signature(declared).parameters.values(), *shared]
    command.__name__, command.__doc__ = declared.__name__, declared.__doc__
    command.__annotations__ = {each.name: each.annotation for each in flags}
    command.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    return command
