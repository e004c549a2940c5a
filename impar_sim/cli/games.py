"""The commands about single games: replays, advice and playing."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import impar_sim
from impar_sim.cli import flags as flag
from impar_sim.cli.flags import flags_from
from impar_sim.cli.printing import Form, show
from impar_sim.cli.reading import arguments_from, load_plugins, rules_from, values_from
from impar_sim.cli.streams import emit
from impar_sim.errors import InputError, notice
from impar_sim.experiments.questions.declarations import AdviseArguments
from impar_sim.experiments.shared.declaration import read_arguments
from impar_sim.inputs import whole_number
from impar_sim.io.edits import has_mark, write_page
from impar_sim.io.writing import check_replaceable
from impar_sim.web.arguments import PlayArguments


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="What record wrote, a typed game, or - for stdin.")],
    page: Annotated[Path | None, Argument(metavar="[PAGE.html]", help="Where --html writes. Default: stdout.")] = None,
    game: Annotated[str | None, Option(metavar="N", help="The game's number. Default: the first in the file.")] = None,
    seat: Annotated[
        str | None, Option(metavar="N|NAME", help="See it through this player's eyes. Default: from above.")
    ] = None,
    columns: flag.Columns = None,
    html: Annotated[bool, Option("--html", help="Make a page that steps through the game.")] = False,
    force: Annotated[bool, Option("--force", help="Replace PAGE.html even if it is not as replay left it.")] = False,
    rule: flag.Rule = None,
    plugin: flag.Plugin = None,
) -> None:
    """Show a recorded game, dispute by dispute."""
    from impar_sim.game.names import one_seat
    from impar_sim.game.record_file import read_game
    from impar_sim.reporting import replay as replays

    if page and (not html or page.suffix not in (".html", ".htm")):
        raise InputError(
            f"replay reads one file; to write a page, give --html and a name that ends in .html, not {page}"
        )
    if page:
        check_replaceable(page, force or has_mark(page))
    elif force:
        notice("--force replaces a page, and no page is named, so it changes nothing")
    load_plugins(plugin)
    number = None if game is None else whole_number("game", game, 0, 2**63)
    recorded = read_game(file, number, rules_from(rule), columns)
    viewer = None if seat is None else one_seat(seat, recorded.seats)
    if not html:
        emit(replays.as_text(recorded, viewer) + "\n")
    elif page:
        write_page(page, replays.as_page(recorded, viewer), force)
    else:
        emit(replays.as_page(recorded, viewer).encode())


@flags_from(AdviseArguments)
def advise(plugin: flag.Plugin = None, form: flag.Format = Form.TABLE, **typed: Any) -> None:
    show(impar_sim.advise(**arguments_from(AdviseArguments, typed, plugin)), form)


@flags_from(PlayArguments)
def play(plugin: flag.Plugin = None, **typed: Any) -> None:
    from impar_sim.web.serving import serve

    def announce(url: str) -> None:
        emit(f"{url}\n")
        load_plugins(plugin)  # this is slow, so the address comes first

    asked = read_arguments(PlayArguments, **values_from(PlayArguments, typed))
    serve(announce, **vars(asked))
