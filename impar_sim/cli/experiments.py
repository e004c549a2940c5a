"""The commands that run one experiment."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import impar_sim
from impar_sim.cli import options as flag
from impar_sim.cli.options import Form, cast, given, number, rules_from, show
from impar_sim.errors import notice
from impar_sim.inputs import assignments

Subject = Annotated[str, Argument(metavar="STRATEGY", help="name, or name:param=value,param=value")]


def _play(
    experiment: Callable[..., Any],
    rule: list[str] | None,
    form: Form,
    out: Path | None,
    force: bool,
    scheduler: str | None,
    **arguments: Any,
) -> None:
    from impar_sim.experiments.storage import check_free
    from impar_sim.running.executors import connect

    if out:
        check_free(out, force)
    with connect(scheduler) as client:
        result = experiment(**given(rules=rules_from(rule), executor=client, progress=True, **arguments))
    try:
        show(result, form)
    finally:  # a closed pipe must not cost the result
        if out:
            result.save(out, force=force)
    notice(f"{result.games:,} games in {result.seconds:.1f} s")


def match(
    lineup: Annotated[
        list[str], Argument(metavar="A B C [D E F]", help="A strategy for each player: name, or name:param=value.")
    ],
    games: Annotated[str | None, number("As 1000, 1e6 or 2M. Default: 100k. With --precision, the limit.")] = None,
    precision: Annotated[float | None, Option(metavar="X", help="Play until every win rate is known to ±X.")] = None,
    statistics: Annotated[bool, Option("--statistics", help="Also collect the game's own statistics.")] = False,
    fixed_seats: flag.FixedSeats = False,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
) -> None:
    """Play one line-up, and print win rates by strategy and by seat."""
    own = {
        "lineup": cast(lineup, plugin, interpreted),
        "precision": precision,
        "statistics": statistics,
        "fixed_seats": fixed_seats,
    }
    _play(impar_sim.match, rule, form, out, force, scheduler, games=games, seed=seed, workers=workers, **own)


def tournament(
    pool: Annotated[list[str], Argument(metavar="A B ...", help="2 to 30 strategies.")],
    players: flag.Players = None,
    games: Annotated[str | None, number("In all, spread over the line-ups. Default: 1M.")] = None,
    max_lineups: Annotated[str | None, number("With more possible line-ups, play a sample. Default: 5000.")] = None,
    shortlist: Annotated[str | None, number("How many of the best enter the trajectories. Default: 4.")] = None,
    population: Annotated[str | None, number("The size of the Moran population. Default: 50.")] = None,
    selection: Annotated[float | None, Option(metavar="X", help="The strength of its selection. Default: 1.")] = None,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
) -> None:
    """Rank a pool of strategies."""
    own: dict[str, Any] = {"pool": cast(pool, plugin, interpreted), "players": players, "max_lineups": max_lineups}
    own |= {"shortlist": shortlist, "population": population, "selection": selection}
    _play(impar_sim.tournament, rule, form, out, force, scheduler, games=games, seed=seed, workers=workers, **own)


def compare(
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    field: flag.Field = None,
    players: flag.Players = None,
    margin: Annotated[
        float | None, Option(metavar="X", help="A difference too small to matter. Default: 0.002.")
    ] = None,
    games: Annotated[str | None, number("The limit, counting A's games and B's. Default: 10M.")] = None,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
) -> None:
    """Is A better than B against a field? Stops once it knows."""
    one, other, *opponents = cast([a, b, *(field or [])], plugin, interpreted)
    own = {"a": one, "b": other, "field": opponents or None, "players": players, "margin": margin}
    _play(impar_sim.compare, rule, form, out, force, scheduler, games=games, seed=seed, workers=workers, **own)


def sweep(
    strategy: Subject,
    over: Annotated[
        list[str],
        Option(metavar="KEY=VALUES", help="A parameter, a rule or players, as a,b,c or start:stop:step. Repeatable."),
    ],
    field: flag.Field = None,
    players: flag.Players = None,
    games: Annotated[str | None, number("For each point. Default: 100k.")] = None,
    fixed_seats: flag.FixedSeats = False,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
) -> None:
    """Measure a strategy over a grid of parameters, rules and player counts."""
    subject, *opponents = cast([strategy, *(field or [])], plugin, interpreted)
    own = {"strategy": subject, "over": assignments("--over", over), "field": opponents or None}
    own |= {"players": players, "fixed_seats": fixed_seats}
    _play(impar_sim.sweep, rule, form, out, force, scheduler, games=games, seed=seed, workers=workers, **own)


def tune(
    strategy: Subject,
    params: Annotated[
        list[str] | None, Option("--param", metavar="NAME", help="One to vary. Repeatable. Default: all numbers.")
    ] = None,
    field: flag.Field = None,
    players: flag.Players = None,
    generations: Annotated[str | None, number("Steps of the search. Default: 20.")] = None,
    trial_games: Annotated[str | None, number("For each candidate. Default: 20k.")] = None,
    games: Annotated[str | None, number("For the final test, on fresh deals. Default: 400k.")] = None,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
    out: flag.Out = None,
    force: flag.Force = False,
    scheduler: flag.Scheduler = None,
) -> None:
    """Search for a strategy's best parameters."""
    subject, *opponents = cast([strategy, *(field or [])], plugin, interpreted)
    own = {"strategy": subject, "params": params or None, "field": opponents or None, "players": players}
    own |= {"generations": generations, "trial_games": trial_games}
    _play(impar_sim.tune, rule, form, out, force, scheduler, games=games, seed=seed, workers=workers, **own)
