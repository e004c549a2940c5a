"""A recorded game, dispute by dispute: as text, or as a page that steps through it."""

from collections.abc import Iterator
from typing import Any

from impar_sim.engine.rules import described_house_rules, rules_in_words
from impar_sim.engine.tiles import LETTERS, Tile
from impar_sim.game.record_checks import RecordedGame, RecordedPlay
from impar_sim.game.records import inferred_in_letters
from impar_sim.game.referee import states_of
from impar_sim.game.scenes import ending_of, scenes_of, with_guesses
from impar_sim.reporting.glossary import house_rules_in_words
from impar_sim.reporting.languages import ENGLISH, Language
from impar_sim.reporting.phrases import listed, marked


def _heading_of(game: RecordedGame) -> str:
    seed = "" if game.seed is None else f", seed {game.seed}"
    return f"Game {game.game}{seed}, {rules_in_words(game.setup.rules)}"


def _names_in(game: RecordedGame) -> list[str]:
    return [marked(name, seat in game.cheaters) for seat, name in enumerate(game.seats)]


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def _ending(game: RecordedGame) -> str:
    def winner(seat: int) -> str:
        return f"{seat} ({_printable(game.seats[seat])})"

    if not game.winners:
        return "The game is unfinished."
    if len(game.winners) > 1:
        return f"Seats {listed(map(winner, game.winners))} share the win."
    tied = ending_of(game.end)["decided"] == "last_round"
    return f"Seat {winner(game.winners[0])} wins{', by the lower score in the last round' if tied else ''}."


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
    """Through the eyes of `seat`, its own values and the undealt tiles are hidden."""
    return "\n".join(_lines(game, seat))


def _lines(game: RecordedGame, viewer: int | None) -> Iterator[str]:
    def rack(tiles: list[Tile], hidden: bool) -> str:
        return " ".join(f"{LETTERS[tile.colour]}?" if hidden else str(tile) for tile in sorted(tiles))

    def played(play: RecordedPlay) -> str:
        if play.inferred:
            return f"{play.seat}: {play.tile} names {inferred_in_letters(play.inferred)}"
        return f"{play.seat}: {play.tile}" + ("" if play.names is None else f" names {LETTERS[play.names]}")

    yield _heading_of(game)
    for sentence in house_rules_in_words(described_house_rules([game.setup.rules]) or ()):
        yield f"  {_printable(sentence)}"
    for seat, name in enumerate(_names_in(game)):
        yield f"  seat {seat}: {_printable(name)}"
    for sentence in guesses_in(game):
        yield f"  {sentence}"
    for number, round_ in enumerate(game.rounds, 1):
        yield f"\nRound {number}"
        for seat, tiles in enumerate(round_.racks):
            yield f"  seat {seat} holds {rack(tiles, seat == viewer)}"
        if round_.undealt and viewer is None:
            yield f"  undealt      {rack(round_.undealt, False)}"
        yield ""
        rows = [[played(play) for play in dispute.plays] for dispute in round_.disputes]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for count, (dispute, row) in enumerate(zip(round_.disputes, rows, strict=True), 1):
            plays = "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
            yield f"  dispute {count:2}   {plays}   seat {dispute.winner} takes {dispute.points}"
        yield f"  scores: {', '.join(map(str, round_.scores))}"
    yield f"\nTotals: {', '.join(map(str, game.totals))}. {_ending(game)}"


def as_page(game: RecordedGame, seat: int | None, language: Language = ENGLISH) -> str:
    from impar_sim.reporting.pages import render

    title = _heading_of(game) if language is ENGLISH else language.say("Game {number}", number=game.game)
    story = story_of(game) | {"viewer": seat}
    return render("replay.html", title=title, game=story, guesses=guesses_in(game, language), language=language)


def story_of(game: RecordedGame, with_leads: bool = False) -> dict[str, Any]:
    """What a page needs to step through a game."""
    setup, inferred, scenes = game.setup, game.inferred, []
    for scene in scenes_of(list(states_of(game.end)), with_leads):
        first_play = (scene["round"] * setup.tiles_each + scene["dispute"]) * setup.players
        scenes.append(with_guesses(scene, inferred[first_play:][: setup.players], setup.rules))
    return {"names": _names_in(game), "scenes": scenes}
