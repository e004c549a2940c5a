"""What a player at a real table can see, as they type it. docs/advice.md has the format.

`position_file` reads the keys, and `position_state` checks them and makes a game of them.
"""

from __future__ import annotations

import contextlib
import dataclasses
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from impar_sim.engine.driver import by_hand
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import Rules, RulesLike, written_options
from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, MAX_VALUE, Play, Tile
from impar_sim.errors import InputError, notice
from impar_sim.game import display
from impar_sim.game.notation import WrittenPlay, read_plays
from impar_sim.game.position_file import KeyFault, Seen, player_names, read_seen
from impar_sim.game.position_seats import SCORES_EXAMPLE
from impar_sim.game.position_state import state_of
from impar_sim.game.records import Inferred
from impar_sim.game.scenes import dispute_number
from impar_sim.inputs import Count, read_seed
from impar_sim.io.reading import read_text
from impar_sim.io.toml import MAX_TOML_BYTES, line_of, parse_toml

if TYPE_CHECKING:
    from impar_sim.game.game import Game

_Written = str | Collection[str | Tile | Play]  # tiles or plays, in one string or one by one
_BySeat = str | Sequence[int] | Mapping[int, int] | Mapping[str, int]


class PositionKeys(TypedDict, total=False):
    """The keys of a position, for editors and type checkers."""

    seat: int | str
    held: Mapping[str, int]
    racks: Mapping[Any, _Written]  # by seat or by name
    dispute: _Written
    naming: bool
    unseen: _Written
    discards: _Written
    earlier: Sequence[Mapping[str, int | _Written]]
    players: int | str | Sequence[str]
    rules: RulesLike
    round: int
    opener: int | str
    scores: _BySeat | Sequence[_BySeat]
    taken: _BySeat
    format: int


class Position:
    """One decision, from what the player can see. The keywords are those of a position file.

    Making one checks it: an impossible position raises InputError with the reason.
    """

    def __init__(self, **keys: Unpack[PositionKeys]) -> None:
        self._seen = read_seen(keys)
        with _saying_who_sits_where(player_names(keys)):
            self._state = state_of(self._seen)
        self._tell_of_guesses()

    def _tell_of_guesses(self) -> None:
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

    def view(self) -> View:
        """What the player to move knows, to call a strategy or one of its helpers with.

        Its random numbers are those that `decide` gives a strategy in this position.
        """
        return by_hand.with_stream(self._state, 0).view()

    def imagine(self, seed: Count | None = None) -> Game:
        """A Game at this decision, with the hidden tiles drawn evenly from all that fit, and later rounds dealt afresh.

        With no seed, each call draws another.
        """
        seed = secrets.randbits(53) if seed is None else read_seed(seed)
        game = by_hand.with_stream(self._state, seed).view().imagine()
        game._inferred = self._inferred
        return game

    @property
    def _inferred(self) -> Inferred:
        """For each remembered play, the colours that its naming could have been, if nobody wrote that down."""
        inferred = tuple(tuple(play.inferred) for _, play in self._seen.plays())
        return inferred if any(inferred) else ()

    @property
    def _guesses(self) -> list[str]:
        """A sentence for each thing that had to be assumed, and that bears on the decision."""
        guesses = []
        if _split_is_guessed(self._seen):
            guesses.append(
                "Running totals do not say which points are this round's, so those are guessed to be "
                f"{self._state.scores[-1]}. That matters only for a tie, or in a game that is played to a score. "
                f"To be exact, give a list for each round, as in scores = {SCORES_EXAMPLE}."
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
        return display.as_text(self._state, self._inferred, self._state.view()._choice_lines())

    def _repr_html_(self) -> str:
        return display.as_html(self._state, self._inferred, self._state.view()._choice_lines())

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


def position_in(view: View, rules: Rules, inferred: Inferred) -> Position:
    """Returns a game's position. `inferred` is as for `with_inferred`."""
    seen = read_seen(with_inferred(keys_of(view, rules), inferred) | {"rules": rules})
    position = object.__new__(Position)
    position.__setstate__(dataclasses.replace(seen, scores_are_a_games=True))
    position._tell_of_guesses()
    return position


def keys_of(view: View, rules: Rules) -> dict[str, Any]:
    """Returns a position's keys. They come from the view alone, so they hold nothing that the player does not know."""

    def written(plays: Sequence[Play]) -> list[str]:
        return [str(WrittenPlay(Tile(play.colour, play.value), play.position, play.names)) for play in plays]

    seats = range(view.players)
    plays = [play for play in view.plays if play.round == view.round]
    finished = len(plays) - len(view.dispute)
    earlier = [plays[start : start + view.players] for start in range(0, finished, view.players)]
    keys = {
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
    # A game that was imagined from a position may lack the first plays of its round.
    disputes = dispute_number(view)
    if disputes > len(earlier):
        keys["unseen"] = list(map(str, view.unseen))
        taken = [view.taken(seat) for seat in seats]
        if sum(taken) == disputes:
            keys["taken"] = taken
    return keys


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
