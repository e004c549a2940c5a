"""Whether a line of no known form looks like a play, scores or players. Then it is refused, and is not a remark."""

import re

from impar_sim.game.notation import COLOUR_WORDS, plain
from impar_sim.game.typed import words
from impar_sim.game.typed.grammar import Grammar, tiles_in
from impar_sim.game.typed.headers import Header, headers_in, players_line
from impar_sim.game.typed.text_rows import Row

DATE_OR_TIME = re.compile(r"\d[/.:h-]\d|\d{3}")
_VALUE = r"(?<!\d)(?:1[0-2]|[1-9])(?!\d)"


def looks_like_a_play(grammar: Grammar, text: str) -> bool:
    """Whether text has two tiles, however misspelt, or one tile and no words of the writer's own."""
    text = grammar.without_names(text)
    if tiles_in(text) == 1 and not re.search(r"[^\W\d]{3}", re.sub(words.IN_A_DISPUTE, "", text)):
        return True
    return has_misspelt_tiles(text)


def has_misspelt_tiles(text: str) -> bool:
    """Whether text has two words or more that are like colours, each with a value, and hardly any others."""
    text = re.sub(r"(?<!\w)[av](?!\w)", " ", plain(text))  # standing alone, these are words and not initials
    before_values = re.findall(rf"(?<![^\W\d])([^\W\d]+) ?{_VALUE}", text)
    after_values = re.findall(rf"{_VALUE} ?(?:de )?([^\W\d]+)", text)
    own_words = re.findall(r"[^\W\d]+", re.sub(words.IN_A_DISPUTE, ",", text))
    for beside_values in (before_values, after_values):
        colours = [word for word in beside_values if _may_be_a_colour(word)]
        if len(colours) > 1 and len(own_words) <= len(beside_values):
            return True
    return False


def _may_be_a_colour(word: str) -> bool:
    """Portuguese initials and short forms count, as in V5 or "az 8"."""
    if len(word) <= 4 and any(name.startswith(word) for name in COLOUR_WORDS):
        return True
    return words.nearest(word, COLOUR_WORDS, likeness=0.65) is not None


def looks_like_scores(grammar: Grammar, text: str, labelled: bool) -> bool:
    """Whether text is little else than numbers, after a label such as "totals" or beside the players' names."""
    numbers = len(re.findall(r"\d+", grammar.without_names(text)))
    own_words = len(grammar.own_words(text))
    named = len(set(grammar.players_in(text)))
    if named > 1:
        # Each number without a name may have a misspelt one, and a label may have a word of its own.
        allowed = numbers - named + 1 if labelled else numbers - named
        return numbers >= named and own_words <= allowed
    if DATE_OR_TIME.search(text) and not (labelled and ":" in text and numbers > 1):
        return False
    if not labelled:
        return numbers + named > 1 and own_words == 0
    if numbers > 1:
        return own_words <= (numbers if named else 0)
    return numbers == 1 and own_words == 0 and ":" in text


def looks_like_a_winner(text: str) -> bool:
    """Whether text is such as "Winner: Oeste", whether or not anyone has that name."""
    return bool(re.fullmatch(rf"(?i)\W*{words.WINS}\s*[:=]\s*[^\W\d]+\W*", text))


def looks_like_other_players(grammar: Grammar, row: Row) -> bool:
    """Whether a row lists players who are not just those of the table."""
    size = len(grammar.names)
    known = len(set(grammar.players_in(row.text)))
    if header := players_line(row):
        return _labels_other_players(row, header, size, known)
    if not 2 <= known < size:
        return False
    for header in headers_in(row):
        for names in header.ways:
            are_capitalised = all(re.fullmatch(r"[^\W\d]+", name) and name[0].isupper() for name in names)
            is_a_list = len(row.cells) >= size or grammar.players_in(plain(names[0]))
            if len(names) == size and are_capitalised and is_a_list:
                return True
    return False


def _labels_other_players(row: Row, header: Header, size: int, known: int) -> bool:
    """`size` is the table's, and `known` is how many of its players the row names."""
    _, sign, listing = row.text.replace("=", ":", 1).partition(":")
    if listing.strip().isdigit():
        return int(listing) != size
    if known == size and any(len(names) == size for names in header.ways):
        return False
    if any(all(name[0].isupper() for name in names) for names in header.ways):
        return True
    return bool(sign) and (known > 0 or len(row.cells) > 1 or len(listing.split()) == 1)
