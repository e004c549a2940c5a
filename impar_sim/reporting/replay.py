"""A recorded game, dispute by dispute: as text, or as a page that steps through it."""

import textwrap
from collections.abc import Sequence
from typing import Any

from tabulate import simple_separated_format, tabulate

from impar_sim.engine.rules import described_house_rules, rules_in_words
from impar_sim.engine.tiles import LETTERS, Tile
from impar_sim.game.record_checks import RecordedGame, RecordedPlay, RecordedRound, SlipKind
from impar_sim.game.records import inferred_in_letters
from impar_sim.game.referee import states_of
from impar_sim.game.scenes import ending_of, scenes_of, with_guesses
from impar_sim.reporting.glossary import house_rules_in_words
from impar_sim.reporting.languages import ENGLISH, Language, translatable
from impar_sim.reporting.phrases import listed, marked
from impar_sim.reporting.seat_labels import seat_labels
from impar_sim.reporting.teaching import changes_taught, house_rules_taught, partners_taught

# A typed game's slip is told in full only in English, so any other language has a sentence for each kind.
_SLIPS: dict[SlipKind, str] = {
    "text": translatable("Line {line} cannot be read."),
    "length": translatable("At line {line}, a round has too many or too few disputes."),
    "order": translatable("On line {line}, somebody plays out of turn."),
    "result": translatable("The points or the winner on line {line} do not agree with the tiles."),
    "naming": translatable("On line {line}, a colour is named against the rules."),
    "colour": translatable("Line {line} has a tile of a colour that is not in this game."),
    "repeat": translatable("Line {line} has a tile that was already played in that round."),
    "following": translatable("On line {line}, somebody does not follow the current colour, though they hold it."),
}


def _heading_of(game: RecordedGame) -> str:
    seed = "" if game.seed is None else f", seed {game.seed}"
    return f"{_printable(game.title) or f'Game {game.game}'}{seed}, {rules_in_words(game.setup.rules)}"


def _names_in(game: RecordedGame) -> list[str]:
    return [marked(name, seat in game.cheaters) for seat, name in enumerate(game.seats)]


def _printable(name: str) -> str:
    """A name from a file, with nothing in it that a terminal would act on."""
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _ending(game: RecordedGame) -> str:
    def winner(seat: int) -> str:
        return f"{seat} ({_printable(game.seats[seat])})"

    if not game.winners:
        return f"The game is unfinished: {_printable(game.cut_short)}." if game.cut_short else "The game is unfinished."
    if len(game.winners) > 1:
        return f"Seats {listed(map(winner, game.winners))} share the win."
    if ending_of(game.end)["decided"] == "last_round":
        return f"Seat {winner(game.winners[0])} wins, by the lower score in the last round."
    return f"Seat {winner(game.winners[0])} wins."


def guesses_in(game: RecordedGame, language: Language = ENGLISH) -> list[str]:
    """What a game's writer left open and had to be inferred, in sentences."""
    sentences = []
    if namings := len([colours for colours in game.inferred if colours]):
        sentences.append(
            language.say_count(
                "Inferred from the tiles that followed: {count} naming that nobody wrote down.",
                "Inferred from the tiles that followed: {count} namings that nobody wrote down.",
                namings,
            )
        )
    if game.inferred_columns:
        if game.inferred_columns == "players":
            reading = language.say("a column for each player")
        else:
            reading = language.say("the tiles in order of play")
        sentences.append(
            language.say(
                "Neither reading of the columns is legal throughout, so it is a guess that they have {reading}.",
                reading=reading,
            )
        )
    return sentences


def as_text(game: RecordedGame, seat: int | None) -> str:
    """The game as text. Through the eyes of a `seat`, that seat's own values and the undealt tiles are hidden."""
    lines = [_heading_of(game)]
    house_rules = house_rules_in_words(described_house_rules([game.setup.rules]) or ())
    lines += [f"  {_printable(sentence)}" for sentence in house_rules]
    lines += [f"  seat {number}: {_printable(name)}" for number, name in enumerate(_names_in(game))]
    lines += [f"  {sentence}" for sentence in guesses_in(game)]
    for number, round_ in enumerate(game.rounds, 1):
        lines += ["", f"Round {number}", textwrap.indent(_round_as_text(round_, seat), "  ")]
    lines += ["", f"Totals: {', '.join(map(str, game.totals))}. {_ending(game)}"]
    return "\n".join(lines)


def _round_as_text(round_: RecordedRound, viewer: int | None) -> str:
    lines = [f"seat {seat} holds {_rack(tiles, is_hidden=seat == viewer)}" for seat, tiles in enumerate(round_.racks)]
    if round_.undealt and viewer is None:
        lines.append(f"undealt      {_rack(round_.undealt, is_hidden=False)}")
    lines.append("")
    rows = [
        [f"dispute {number:2}", *map(_played, dispute.plays), f"seat {dispute.winner} takes {dispute.points}"]
        for number, dispute in enumerate(round_.disputes, 1)
    ]
    lines += tabulate(rows, tablefmt=simple_separated_format("   "), disable_numparse=True).splitlines()
    lines.append(f"scores: {', '.join(map(str, round_.scores))}")
    return "\n".join(lines)


def _rack(tiles: list[Tile], is_hidden: bool) -> str:
    return " ".join(f"{LETTERS[tile.colour]}?" if is_hidden else str(tile) for tile in sorted(tiles))


def _played(play: RecordedPlay) -> str:
    played = f"{play.seat}: {play.tile}"
    if play.inferred:
        return f"{played} names {inferred_in_letters(play.inferred)}"
    if play.names is not None:
        return f"{played} names {LETTERS[play.names]}"
    return played


def as_page(
    game: RecordedGame,
    seat: int | None,
    language: Language = ENGLISH,
    you: int | None = None,
    remarks: Sequence[str] = (),
) -> str:
    """The game as a page that stands alone, and that opens through the eyes of `seat`.

    At the table of `play`, `you` is the seat of the person who reads it, and `remarks` stand first.
    """
    from impar_sim.reporting.pages import render  # text needs no Jinja

    title = game.title or language.say("Game {number}", number=game.game)
    notes = [*notes_on(game, language), *guesses_in(game, language)]
    if game.seed is not None:
        notes.append(language.say("The seed was {seed}.", seed=game.seed))
    story = story_of(game, language) | {"viewer": seat, "you": you}
    return render("replay.html", title=title, game=story, remarks=remarks, notes=notes, language=language)


def notes_on(game: RecordedGame, language: Language) -> list[str]:
    """What a page says first of a game: how its rules differ from the usual ones, and why it stops if it does."""
    setup = game.setup
    notes = changes_taught(setup, language)
    if setup.rules.rack_order == "sorted":
        notes.insert(0, language.say("In every rack, each colour stands from low to high."))
    notes += partners_taught(setup, seat_labels(game.seats, language), language)
    if not game.winners:
        notes.append(_why_it_stops(game, language))
    return notes


def _why_it_stops(game: RecordedGame, language: Language) -> str:
    stops = language.say("The game is unfinished, and stops after round {round}.", round=len(game.rounds))
    if not game.cut_short:
        return stops
    if language is ENGLISH:
        reason = f"The reason: {game.cut_short}."
    elif game.slip:
        reason = language.say(_SLIPS[game.slip.kind], line=game.slip.line)
    else:
        reason = language.say("The text stops before the game ends.")
    return f"{stops} {reason}"


def story_of(game: RecordedGame, language: Language, with_leads: bool = False) -> dict[str, Any]:
    """What a page needs to step through a game."""
    setup = game.setup
    inferred = game.inferred
    scenes = []
    for scene in scenes_of(list(states_of(game.end)), with_leads):
        first_play = (scene["round"] * setup.tiles_each + scene["dispute"]) * setup.players
        scenes.append(with_guesses(scene, inferred[first_play : first_play + setup.players], setup.rules))
    return {
        "names": _names_in(game),
        "scenes": scenes,
        "house_rules": house_rules_taught(setup, language),
        "stops": "" if game.winners else _why_it_stops(game, language),
    }
