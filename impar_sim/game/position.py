"""What a player at a real table can see, as they type it. docs/advice.md has the format."""

from __future__ import annotations

import contextlib
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import Rules, written_options
from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, NONE, Play, Tile
from impar_sim.errors import InputError, located, notice
from impar_sim.game.position_file import KeyFault, Seen, TypedDispute, about, player_names, read_seen
from impar_sim.game.position_scores import with_scores_of
from impar_sim.game.records import inferred_in_letters
from impar_sim.game.referee import after_naming, after_play, is_naming
from impar_sim.io.reading import read_text
from impar_sim.io.toml import MAX_TOML_BYTES, line_of, parse_toml


class Position:
    """One decision, from what the player can see. The keywords are those of a position file.

    Making one checks it: an impossible position raises InputError with the reason.
    """

    def __init__(self, **keys: Any) -> None:
        self._seen = seen = read_seen(keys)
        with _telling_seats(player_names(keys)):
            _check_tiles(seen)
            _check_counts(seen)
            self._state = _state_of(seen)
        for guess in self._guesses:
            notice(guess[0].lower() + guess[1:-1])

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Position:
        """Read a position file."""
        text = read_text(Path(path), MAX_TOML_BYTES)
        content = parse_toml(text, Path(path))
        try:
            return cls(**content)
        except InputError as error:
            line = line_of(text, error.keys) if isinstance(error, KeyFault) else None
            raise InputError(f"{path}{f', line {line}' if line else ''}: {error}") from error.__cause__

    @property
    def _guesses(self) -> list[str]:
        """What had to be assumed of it that bears on its decision, in sentences."""
        seen, guesses = self._seen, []
        if _split_is_guessed(seen):
            guesses.append(
                "Running totals do not say which points are this round's, so those are guessed to be "
                f"{self._state.scores[-1]}; that matters only for a tie or a target, and scores by round settle it."
            )
        for play in (play for play in seen.disputes[-1].plays if len(play.inferred) > 1):
            guesses.append(
                f"Nobody wrote down what {play.tile} named. It is guessed to be {COLOUR_NAMES[play.inferred[0]]}, "
                f"and could have been {' or '.join(COLOUR_NAMES[colour] for colour in play.inferred[1:])}."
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
        self._seen, self._state = seen, _state_of(seen)


@contextlib.contextmanager
def _telling_seats(names: list[str]) -> Iterator[None]:
    """An error speaks of seats, so it says who has each."""
    try:
        yield
    except InputError as error:
        if not names or "seat " not in str(error):
            raise
        error.args = (f"{error} ({', '.join(f'seat {seat} is {name}' for seat, name in enumerate(names))})",)
        raise


def _split_is_guessed(seen: Seen) -> bool:
    """Whether running totals leave this round's points open, in a round that may be the last."""
    rules, remembered = seen.setup.rules, len(seen.disputes) - 1
    forgotten = seen.setup.tiles_each - sum(seen.held) - seen.naming - remembered
    return bool(seen.totals and seen.round and forgotten and (rules.target or seen.round + 1 == rules.rounds))


def keys_of(view: View, rules: Rules) -> dict[str, Any]:
    """A position's keys, from the view alone, so they hold nothing that the player does not know."""

    def typed(play: Play) -> str:
        naming = "" if play.names == NONE else f" names {LETTERS[play.names]}"
        return f"{Tile(play.colour, play.value)} at {play.position}{naming}"

    seats, plays = range(view.players), [play for play in view.plays if play.round == view.round]
    earlier = [plays[start:][: view.players] for start in range(0, len(plays) - len(view.dispute), view.players)]
    return {
        "rules": written_options(rules),
        "seat": view.seat,
        "round": view.round + 1,
        "opener": view.opener,
        "scores": [[view.round_score(seat, round_) for seat in seats] for round_ in range(view.round + 1)],
        "held": {LETTERS[colour]: view.held(colour) for colour in range(view.colours)},
        "racks": {str(seat): list(map(str, view.tiles(seat))) for seat in seats if seat != view.seat},
        "earlier": [{"leader": each[0].seat, "plays": list(map(typed, each))} for each in earlier],
        "dispute": list(map(typed, view.dispute)),
        "naming": view.naming,
    }


def with_inferred(keys: Mapping[str, Any], inferred: Sequence[Sequence[int]]) -> dict[str, Any]:
    """What `keys_of` gives, with the namings marked that nobody wrote down.

    `inferred` has, for each play of the round, the colours that its naming could have been if it is such.
    """
    guesses = itertools.chain(inferred, itertools.repeat(()))

    def marked(plays: list[str]) -> list[str]:
        return [
            f"{play[:-1]}{inferred_in_letters(colours)}" if colours and " names " in play else play
            for play, colours in zip(plays, guesses, strict=False)
        ]

    earlier = [each | {"plays": marked(each["plays"])} for each in keys["earlier"]]
    return {**keys, "earlier": earlier, "dispute": marked(keys["dispute"])}


def as_toml(keys: Mapping[str, Any]) -> str:
    """What `keys_of` gives, as a position file."""

    def written(value: Any) -> str:
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{key} = {written(each)}" for key, each in value.items()) + " }"
        return f"[{', '.join(map(written, value))}]" if isinstance(value, list) else json.dumps(value)

    return "".join(f"{key} = {written(value)}\n" for key, value in keys.items() if value not in ({}, []))


def _state_of(seen: Seen) -> State:
    """A game at this decision, reached by making the remembered plays under the engine's rules."""
    setup, own = seen.setup, _possible_rack(seen)
    racks = [list(seen.racks.get(seat, own)) for seat in range(setup.players)]
    for seat, play in seen.plays():
        racks[seat].append(play.tile)
    first, forgotten = seen.disputes[0].leader, setup.tiles_each - len(racks[0])
    due = (seen.opener + forgotten) % setup.players
    if (not forgotten or setup.rules.next_leader == "left") and first != due:
        raise InputError(
            f"by these plays seat {first} led dispute {forgotten + 1}, but with seat {seen.opener} opening the "
            f"round, seat {due} did; check seat, opener and dispute"
        )
    state = by_hand.join(
        setup, seen.round, seen.opener, first, racks, [tile for tile in seen.unseen() if tile not in own]
    )
    for number, dispute in enumerate(seen.disputes, 1):
        current = dispute is seen.disputes[-1]
        with about(*["dispute"] if current else ["earlier"] * number):
            state = _after_plays(
                state, dispute, "dispute" if current else f"earlier dispute {number}", current and seen.naming
            )
    if seen.naming and not is_naming(state):
        raise InputError(
            f"naming is true, but the dispute does not end with a {setup.top_value} of yours that names a colour"
        )
    with about("scores"):
        return with_scores_of(seen, state, forgotten)


def _after_plays(state: State, dispute: TypedDispute, where: str, naming: bool) -> State:
    for turn, play in enumerate(dispute.plays):
        with located(f"{where}, play {turn + 1} ({play.tile})"):
            state = after_play(state, (dispute.leader + turn) % state.setup.players, play.tile)
            if not (naming and play is dispute.plays[-1] and play.names is None):
                state = after_naming(state, play.names)
    return state


def _check_tiles(seen: Seen) -> None:
    places: dict[Tile, str] = {}
    for tile, place in seen.placed():
        if tile in places:
            raise InputError(f"{tile} appears twice, in {places[tile]} and in {place}; there is one of each tile")
        if tile.colour >= seen.setup.colours:
            raise InputError(f"{tile} is in {place}, but this game is played without {COLOUR_NAMES[tile.colour]}")
        places[tile] = place
    for colour, held in enumerate(seen.held):
        left = sum(tile.colour == colour for tile in seen.unseen())
        if held > left:
            raise InputError(f"you hold {held} {COLOUR_NAMES[colour]}, but only {left} can be unseen; check held")


def _check_counts(seen: Seen) -> None:
    size, current = seen.setup.tiles_each, seen.disputes[-1]
    start = sum(seen.held) + seen.naming
    if not 1 <= start <= size:
        raise InputError(f"you began this dispute with {start} tiles, but a rack has 1 to {size}; check held")
    for seat, rack in seen.racks.items():
        played = (seat - current.leader) % seen.setup.players < len(current.plays)
        if len(rack) != start - played:
            raise InputError(
                f"the counts do not add up: you began this dispute with {start} tiles, so seat {seat}, which has "
                f"{'' if played else 'not '}played in it, should hold {start - played}, not {len(rack)}"
            )
    remembered = len(seen.discards) + seen.setup.players * (len(seen.disputes) - 1)
    if remembered > seen.setup.players * (size - start):
        raise InputError(
            f"the counts do not add up: earlier and discards give {remembered} tiles, but this round's "
            f"{size - start} finished disputes had {seen.setup.players * (size - start)}"
        )


def _possible_rack(seen: Seen) -> list[Tile]:
    """One rack that fits what is known. The engine needs one, and no honest strategy can tell which."""
    own = [play for seat, play in seen.plays() if seat == seen.seat and seen.setup.rules.rack_order == "sorted"]
    for play in own:
        if play.position is None and 1 < play.tile.value < seen.setup.top_value:
            raise InputError(
                f'with sorted racks, give the position of each tile that you played, as in "{play.tile} at 0"'
            )
    rack: list[Tile] = []
    for colour, held in enumerate(seen.held):
        plays = [play for play in own if play.tile.colour == colour]
        for tiles in itertools.combinations([tile for tile in seen.unseen() if tile.colour == colour], held):
            then = [[*tiles, *(play.tile for play in plays[index:])] for index in range(len(plays))]
            if all(
                play.position in (None, sorted(had).index(play.tile)) for play, had in zip(plays, then, strict=True)
            ):
                rack += tiles
                break
        else:
            raise InputError(f"no sorted rack fits the positions of your {COLOUR_NAMES[colour]} plays; 0 is the lowest")
    return rack
