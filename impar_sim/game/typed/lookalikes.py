"""Lines that have none of the known forms. Most are remarks, but one that looks like part of the game is refused."""

import difflib
import re

from impar_sim.engine.tiles import COLOUR_NAMES, IN_PORTUGUESE
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import Grammar, tiles_in
from impar_sim.game.typed.headers import headers_in, players_line
from impar_sim.game.typed.text_rows import Row
from impar_sim.game.typed.words import plain

DATE_OR_TIME = re.compile(r"\d[/.:h-]\d|\d{3}")
_COLOURS = [*COLOUR_NAMES, *(word for each in IN_PORTUGUESE for word in each)]
_VALUE = r"(?<!\d)(?:1[0-2]|[1-9])(?!\d)"


def looks_like_a_play(grammar: Grammar, text: str) -> bool:
    """Whether it has two tiles, however misspelt, or one tile and no words of the writer's own."""
    text = grammar.without_names(text)
    if tiles_in(text) == 1 and not re.search(r"[^\W\d]{3}", re.sub(words.IN_A_DISPUTE, "", text)):
        return True
    return has_misspelt_tiles(text)


def has_misspelt_tiles(text: str) -> bool:
    """Whether it has two words or more that are like colours, each with a value, and hardly any others."""
    text = re.sub(r"(?<!\w)[av](?!\w)", " ", plain(text))  # standing alone, these are words and not initials
    before = re.findall(rf"(?<![^\W\d])([^\W\d]+) ?{_VALUE}", text)
    after = re.findall(rf"{_VALUE} ?(?:de )?([^\W\d]+)", text)
    own_words = len(re.findall(r"[^\W\d]+", re.sub(words.IN_A_DISPUTE, ",", text)))
    return any(sum(map(_may_be_a_colour, each)) > 1 and own_words <= len(each) for each in (before, after))


def _may_be_a_colour(word: str) -> bool:
    """Portuguese initials and short forms count, as in V5 or "az 8"."""
    if len(word) <= 4 and any(name.startswith(word) for name in _COLOURS):
        return True
    return bool(difflib.get_close_matches(word, _COLOURS, n=1, cutoff=0.65))


def looks_like_scores(grammar: Grammar, text: str, labelled: bool) -> bool:
    """Whether it is little else than numbers, after a label such as "totals" or beside the players' names."""
    numbers = len(re.findall(r"\d+", grammar.without_names(text)))
    own_words = len(grammar.own_words(text))
    named = len(set(grammar.players_in(text)))
    if named > 1:
        return numbers >= named and own_words <= (numbers - named) + labelled
    if DATE_OR_TIME.search(text) and not (labelled and ":" in text and numbers > 1):
        return False
    if labelled:
        return (numbers > 1 and own_words <= numbers * named) or (numbers == 1 and not own_words and ":" in text)
    return numbers + named > 1 and not own_words


def looks_like_a_winner(text: str) -> bool:
    """Such as "Winner: Oeste", where nobody has that name."""
    return bool(re.fullmatch(rf"(?i)\W*{words.WINS}\s*[:=]\s*[^\W\d]+\W*", text))


def looks_like_other_players(grammar: Grammar, row: Row) -> bool:
    """Whether it lists players who are not just those of the table."""
    count, known = len(grammar.names), set(grammar.players_in(row.text))
    if header := players_line(row):
        listing = re.split("[:=]", row.text, maxsplit=1)[1:]
        if listing and listing[0].strip().isdigit():
            return int(listing[0]) != count
        if len(known) == count and any(len(names) == count for names in header.ways):
            return False
        written_as_names = any(all(name[0].isupper() for name in names) for names in header.ways)
        return written_as_names or bool(listing and (known or len(row.cells) > 1 or len(listing[0].split()) == 1))
    if not 2 <= len(known) < count:
        return False
    return any(
        len(names) == count
        and all(re.fullmatch(r"[^\W\d]+", name) and name[0].isupper() for name in names)
        and (len(row.cells) >= count or bool(grammar.players_in(plain(names[0]))))
        for header in headers_in(row)
        for names in header.ways
    )
