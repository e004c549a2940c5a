"""What a player at a real table can see, as they type it. docs/advice.md has the format.

`position_file` reads the keys, and `position_state` checks them and makes a game of them.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from impar_sim.engine.information.view import View
from impar_sim.engine.rules import Rules, written_options
from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, MAX_VALUE, Play, Tile
from impar_sim.errors import InputError, notice
from impar_sim.game.notation import WrittenPlay, read_plays
from impar_sim.game.position_file import KeyFault, Seen, player_names, read_seen
from impar_sim.game.position_state import state_of
from impar_sim.io.reading import read_text
from impar_sim.io.toml import MAX_TOML_BYTES, line_of, parse_toml


class Position:
    """One decision, from what the player can see. The keywords are those of a position file.

    Making one checks it: an impossible position raises InputError with the reason.
    """

    def __init__(self, **keys: Any) -> None:
        self._seen = read_seen(keys)
        with _saying_who_sits_where(player_names(keys)):
            self._state = state_of(self._seen)
        for sentence in self._guesses:
            notice(sentence[0].lower() + sentence[1:].removesuffix("."))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Position:
        """Read a position file."""
        text = read_text(Path(path), MAX_TOML_BYTES)
        content = parse_toml(text, Path(path))
        try:
            return cls(**content)
        except InputError as error:
            line = line_of(text, error.keys) if isinstance(error, KeyFault) else None
            place = f"{path}, line {line}" if line else path
            raise InputError(f"{place}: {error}") from error.__cause__

    @property
    def _guesses(self) -> list[str]:
        """A sentence for each thing that had to be assumed, and that bears on the decision."""
        guesses = []
        if _split_is_guessed(self._seen):
            guesses.append(
                "Running totals do not say which points are this round's, so those are guessed to be "
                f"{self._state.scores[-1]}; that matters only for a tie or a target, and scores by round settle it."
            )
        for play in self._seen.disputes[-1].plays:
            if len(play.inferred) > 1:
                taken, *others = (COLOUR_NAMES[colour] for colour in play.inferred)
                guesses.append(
                    f"Nobody wrote down what {play.tile} named. It is guessed to be {taken}, "
                    f"and could have been {' or '.join(others)}."
                )
        return guesses

    def __repr__(self) -> str:
        seen = self._seen
        return (
            f"<Position: seat {seen.seat} of {seen.setup.players}, round {seen.round + 1}, {sum(seen.held)} tiles left>"
        )

    def __getstate__(self) -> Seen:
        return self._seen

    def __setstate__(self, seen: Seen) -> None:
        self._seen = seen
        self._state = state_of(seen)


@contextlib.contextmanager
def _saying_who_sits_where(names: list[str]) -> Iterator[None]:
    """Adds the players' names to any InputError from inside that speaks of seats."""
    try:
        yield
    except InputError as error:
        if names and "seat " in str(error):
            seating = ", ".join(f"seat {seat} is {name}" for seat, name in enumerate(names))
            error.args = (f"{error} ({seating})",)
        raise


def _split_is_guessed(seen: Seen) -> bool:
    """Whether running totals leave this round's points open, in a round that may be the last."""
    rules = seen.setup.rules
    may_be_the_last = rules.target > 0 or seen.round + 1 == rules.rounds
    return seen.totals is not None and seen.round > 0 and seen.forgotten > 0 and may_be_the_last


def keys_of(view: View, rules: Rules) -> dict[str, Any]:
    """Returns a position's keys. They come from the view alone, so they hold nothing that the player does not know."""

    def written(plays: Sequence[Play]) -> list[str]:
        return [str(WrittenPlay(Tile(play.colour, play.value), play.position, play.names)) for play in plays]

    seats = range(view.players)
    plays = [play for play in view.plays if play.round == view.round]
    finished = len(plays) - len(view.dispute)
    earlier = [plays[start : start + view.players] for start in range(0, finished, view.players)]
    return {
        "rules": written_options(rules),
        "seat": view.seat,
        "round": view.round + 1,
        "opener": view.opener,
        "scores": [[view.round_score(seat, round_) for seat in seats] for round_ in range(view.round + 1)],
        "held": {LETTERS[colour]: view.held(colour) for colour in range(view.colours)},
        "racks": {str(seat): list(map(str, view.tiles(seat))) for seat in seats if seat != view.seat},
        "earlier": [{"leader": dispute[0].seat, "plays": written(dispute)} for dispute in earlier],
        "dispute": written(list(view.dispute)),
        "naming": view.naming,
    }


def with_inferred(keys: Mapping[str, Any], inferred: Sequence[Sequence[int]]) -> dict[str, Any]:
    """Returns what `keys_of` gave, with a mark on each naming that nobody wrote down.

    `inferred` has, for each play of the round, the colours that such a naming could have been.
    """
    guesses = iter(inferred)

    def marked(text: str) -> str:
        colours = next(guesses, ())
        if not colours:
            return text
        (play,) = read_plays(text, MAX_VALUE)
        return str(play._replace(inferred=colours))

    earlier = [dispute | {"plays": list(map(marked, dispute["plays"]))} for dispute in keys["earlier"]]
    return {**keys, "earlier": earlier, "dispute": list(map(marked, keys["dispute"]))}


def as_toml(keys: Mapping[str, Any]) -> str:
    """Writes what `keys_of` gave as a position file."""
    import tomlkit  # slow to import, and only a saved result needs it

    return tomlkit.dumps({key: value for key, value in keys.items() if value not in ({}, [])})
