"""The commands about single games: recording, replaying and advice."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import impar_sim
from impar_sim.cli import options as flag
from impar_sim.cli.options import Form, cast, given, number, rules_from, show
from impar_sim.errors import InputError, notice
from impar_sim.inputs import whole_number


def record(
    lineup: Annotated[list[str], Argument(metavar="A B C [D E F]", help="A strategy for each player.")],
    games: Annotated[str | None, number("Rounded up to whole deals. Default: one deal.")] = None,
    game: Annotated[str | None, number("Only the game of this number, counted from 0.")] = None,
    fixed_seats: flag.FixedSeats = False,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    workers: Annotated[str | None, number("Accepted as for match. Recording uses one thread.")] = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write DIR/games.jsonl, or the .jsonl file named.")] = None,
    force: flag.Force = False,
) -> None:
    """Write the games that match would play, one JSON object to a line."""
    from impar_sim.running.executors import count_workers

    count_workers(workers, None)
    path = out if out is None or out.suffix == ".jsonl" else out / "games.jsonl"
    if path and path.exists() and not force:
        raise InputError(f"{path} exists; choose another place, or replace it with --force")
    arguments = given(games=games, game=game, seed=seed, rules=rules_from(rule))
    records = impar_sim.record(cast(lineup, plugin, interpreted), fixed_seats=fixed_seats, **arguments)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") if path else contextlib.nullcontext(sys.stdout) as file:
        file.writelines(json.dumps(each) + "\n" for each in records)


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="What record wrote.")],
    page: Annotated[Path | None, Argument(metavar="[PAGE.html]", help="Where --html writes. Default: stdout.")] = None,
    game: Annotated[str | None, number("The game's number. Default: the first in the file.")] = None,
    seat: Annotated[str | None, number("See the game through this seat's eyes. Default: from above.")] = None,
    html: Annotated[bool, Option("--html", help="Make a page that steps through the game.")] = False,
) -> None:
    """Show a recorded game, dispute by dispute."""
    from impar_sim.experiments.record_file import read_game
    from impar_sim.files import write_atomically
    from impar_sim.reporting import replay as replays

    if page and file.suffix in (".html", ".htm"):  # typed as --html PAGE.html FILE
        file, page = page, file
    if page and (not html or page.suffix not in (".html", ".htm")):
        raise InputError(
            f"replay reads one file; to write a page, give --html and a name that ends in .html, not {page}"
        )
    recorded = read_game(file, None if game is None else whole_number("game", game, 0, 2**63))
    eyes = None if seat is None else whole_number("seat", seat, 0, len(recorded.seats) - 1)
    if not html:
        print(replays.as_text(recorded, eyes))
    elif page:
        page.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(page, replays.as_page(recorded, eyes))
        notice(f"wrote {page}")
    else:
        sys.stdout.buffer.write(replays.as_page(recorded, eyes).encode())


def advise(
    position: Annotated[Path, Argument(metavar="POSITION.toml", help="What you can see at the table.")],
    field: Annotated[
        list[str] | None,
        Option(
            metavar="STRATEGY", help="How the opponents play; or repeat it for each, from your left. Default: expert."
        ),
    ] = None,
    me: Annotated[str, Option(metavar="STRATEGY", help="How you play afterwards.")] = "builtin.expert",
    samples: Annotated[
        str | None,
        Option("--samples", "--games", metavar="N", help="Games for each move. Default: about a second's worth."),
    ] = None,
    seed: flag.Seed = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    form: flag.Format = Form.TABLE,
) -> None:
    """Rank the moves in a position from a real table."""
    own, *opponents = cast([me, *(field or [])], plugin)
    show(
        impar_sim.advise(
            position, me=own, **given(field=opponents or None, samples=samples, seed=seed, workers=workers)
        ),
        form,
    )
