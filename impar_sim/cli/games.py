"""The commands about single games: replays, advice and playing."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import impar_sim
from impar_sim.errors import InputError, notice
from impar_sim.inputs import whole_number
from impar_sim.io.edits import has_mark, write_page
from impar_sim.io.writing import check_replaceable
from impar_sim.terminal import flags as flag
from impar_sim.terminal.flags import Form, given, load_plugins, number, rules_from, show, strategies_from
from impar_sim.terminal.streams import emit


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="What record wrote, a typed game, or - for stdin.")],
    page: Annotated[Path | None, Argument(metavar="[PAGE.html]", help="Where --html writes. Default: stdout.")] = None,
    game: Annotated[str | None, number("The game's number. Default: the first in the file.")] = None,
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

    if page and file.suffix in (".html", ".htm"):  # typed as --html PAGE.html FILE
        file, page = page, file
    if page and (not html or page.suffix not in (".html", ".htm")):
        raise InputError(
            f"replay reads one file; to write a page, give --html and a name that ends in .html, not {page}"
        )
    if page:
        check_replaceable(page, force or has_mark(page))
    elif force:
        notice("--force replaces a page, and no page is named, so it changes nothing")
    load_plugins(plugin)
    which = None if game is None else whole_number("game", game, 0, 2**63)
    recorded = read_game(file, which, rules_from(rule), columns)
    viewer = None if seat is None else one_seat(seat, recorded.seats)
    if not html:
        emit(replays.as_text(recorded, viewer) + "\n")
    elif page:
        write_page(page, replays.as_page(recorded, viewer), force)
    else:
        emit(replays.as_page(recorded, viewer).encode())


def advise(
    position: Annotated[Path, Argument(metavar="POSITION.toml", help="What you can see at the table.")],
    field: Annotated[
        list[str] | None,
        Option(
            metavar="STRATEGY",
            help="Play the moves out against this, in place of the judge; or repeat it for each, from your left.",
        ),
    ] = None,
    me: Annotated[
        str | None, Option(metavar="STRATEGY", help="How you play afterwards, against a field. Default: expert.")
    ] = None,
    samples: Annotated[
        str | None,
        Option(
            "--samples",
            "--games",
            metavar="N",
            help="The most roll-outs of a move. Default: 512, or a second's worth against a field.",
        ),
    ] = None,
    seed: flag.Seed = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    form: flag.Format = Form.TABLE,
    model: flag.Model = None,
) -> None:
    """Rank the moves in a position from a real table."""
    players = strategies_from(given(me=me, field=field), plugin)
    show(impar_sim.advise(position, **players, **given(samples=samples, seed=seed, workers=workers, model=model)), form)


def play(
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT ...]", help="Your opponents, from your left. Default: three masters.")
    ] = None,
    port: Annotated[str | None, number("Default: 8457, or any free one if that is taken.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    folder: Annotated[
        Path | None,
        Option("--folder", "--out", metavar="DIR", help="Where games are kept. Default: in your data folder."),
    ] = None,
    players: flag.Players = None,
    seed: flag.Seed = None,
    rule: flag.Rule = None,
    plugin: flag.Plugin = None,
    model: flag.Model = None,
) -> None:
    """Play against the bots in your browser, with a tutor."""
    from impar_sim.web.serving import serve

    def announce(url: str) -> None:
        emit(f"{url}\n")
        load_plugins(plugin)

    options = {"players": players, "seed": seed, "rules": rules_from(rule), "model": model, "folder": folder}
    serve(bots or [], port, not no_browser, announce, options)
