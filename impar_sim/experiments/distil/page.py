"""Rules as a sheet that prints on one page, in English or Portuguese, with a pictured example."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.ai.distil.clauses import Clauses, what_to_note
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import colour_name
from impar_sim.reporting.languages import LANGUAGES, read_language, words_in
from impar_sim.reporting.pages import render
from impar_sim.reporting.teaching import changes_taught
from impar_sim.stats.comparisons import estimate_in
from impar_sim.stats.intervals import Estimate

_LETTERS_THAT_FIT = 1400  # of the rules; with more, the page is printed smaller
WORDS = {
    "title": ("Ímpar: the cheat sheet", "Ímpar: a cola"),
    "how": (
        "Take the rules in order: each only settles what those before it leave open. "
        "Skip one that no move fits. After that, {}.",
        "Siga as regras em ordem: cada uma só decide o que as anteriores deixam em aberto. "
        "Pule a que não servir a nenhuma jogada. Depois, {}.",
    ),
    "any": ("pick any", "escolha qualquer uma"),
    "as": ("do as {} does", "faça como {}"),
    "shuffled": ("Racks grouped by colour only", "Peças agrupadas só por cor"),
    "sorted": ("Each colour sorted from low to high", "Cada cor em ordem crescente"),
    "players": ("{} players", "{} jogadores"),
    "wins": ("Wins {} games in 100 against {}.", "Vence {} jogos em 100 contra {}."),
    "random": ("{} who choose at random", "{} que jogam ao acaso"),
    "worth": (
        "Beside each rule: the wins in 100 games that are lost without it. All figures are within ±{} (95% intervals). "
        "The fair share is {}.",
        "Ao lado de cada regra: as vitórias em 100 jogos que se perdem sem ela. Margem de ±{} (intervalos de 95%). "
        "O esperado é {}.",
    ),
    "none": ("No rule was shown to help.", "Nenhuma regra mostrou ajudar."),
    "example": ("An example", "Um exemplo"),
    "story": ("Rule {0} says to {1}, rather than {2}.", "A regra {0} manda {1}, em vez de {2}."),
    "unseen": ("The tiles that you have not seen are {}.", "As peças que você não viu são {}."),
    "doubt": ("A ? marks a rule that was not shown to be needed.", "Um ? marca a regra que não se mostrou necessária."),
    "names": ("You|Left|Right|Across|{} to your left", "Você|Esquerda|Direita|Em frente|{}.º à esquerda"),
}


class Column(NamedTuple):
    """One set of rules, each with its worth. `first` says what to remember."""

    title: str
    rate: Estimate
    rules: Sequence[tuple[str, Estimate]]
    first: str = ""


class Picture(NamedTuple):
    heading: str
    story: str
    scene: dict[str, Any]


def sheet_page(
    columns: Sequence[Column], field: Sequence[str], picture: Picture | None, language: str, start: str | None = None
) -> str:
    words, players = words_in(language, WORDS), len(field) + 1

    def number(value: float) -> str:
        return f"{100 * value:z.1f}".replace(".", ".,"[LANGUAGES.index(language)])

    against = words["random"].format(len(field)) if set(field) == {"random"} else ", ".join(dict.fromkeys(field))
    sheets = [
        {
            "title": each.title,
            "wins": words["wins"].format(number(each.rate.value), against),
            "first": each.first,
            "rules": [(text, number(worth.value) + " ?" * (worth.low <= 0)) for text, worth in each.rules],
        }
        for each in columns
    ]
    figures = [figure for each in columns for figure in (each.rate, *(worth for _, worth in each.rules))]
    widest = max(max(each.high - each.value, each.value - each.low) for each in figures)
    words["worth"] = words["worth"].format(number(widest + 0.0005), number(1 / players))
    words["worth"] += f" {words['doubt']}" * any(worth.low <= 0 for each in columns for _, worth in each.rules)
    words["how"] = words["how"].format(words["as"].format(start) if start else words["any"])
    example = None
    if picture:
        seat, words["example"], words["story"] = picture.scene["mover"], picture.heading, picture.story
        names = [_name_at((each - seat) % players, players, words) for each in range(players)]
        example = {"scene": picture.scene, "seat": seat, "names": names}
    letters = sum(len(each.first) + sum(len(text) for text, _ in each.rules) for each in columns)
    parts = {"words": words, "sheets": sheets, "example": example, "zoom": 1 if letters <= _LETTERS_THAT_FIT else 0.8}
    return render("cheat-sheet.html", title=words["title"], language=language, **parts)


def _name_at(place: int, players: int, words: dict[str, str]) -> str:
    you, left, right, across, counted = words["names"].split("|")
    if place in (0, 1, players - 1):
        return you if place == 0 else left if place == 1 else right
    return across if 2 * place == players else counted.format(place)


def page_of(
    language: str,
    setup: Setup,
    clauses: Clauses,
    *,
    table: pd.DataFrame,
    rates: pd.DataFrame,
    examples: Sequence[dict[str, Any] | None],
    field: Sequence[str],
    start: str | None,
) -> str:
    """The sheet of a result of `distil`. The keywords are its fields of the same names."""
    language = read_language(language)
    words = words_in(language, WORDS)
    worths = [estimate_in(row, "worth") for _, row in table.sort_values("step").iterrows()]
    title = ", ".join([words[setup.rules.rack_order], words["players"].format(setup.players)])
    rules = [(clause.sentence(setup, language), worth) for clause, worth in zip(clauses, worths, strict=True)]
    first = " ".join(
        [*changes_taught(setup, language), what_to_note(clauses, setup, language) if clauses else words["none"]]
    )
    rate = estimate_in(rates.iloc[-2 if clauses else -1])
    shown, picture = [(worths[at].value, at) for at, each in enumerate(examples) if each], None
    if shown:
        example: Any = examples[place := max(shown)[1]]
        story = words["story"].format(place + 1, example["better"][language], example["worse"][language])
        names = [colour_name(colour, language == "pt") for colour in range(setup.colours)]
        by_colour = itertools.groupby(example["unseen"], key=lambda tile: tile[0])
        unseen = "; ".join(f"{names[colour]} {', '.join(str(tile[1]) for tile in own)}" for colour, own in by_colour)
        picture = Picture(words["example"], f"{words['unseen'].format(unseen)} {story}", example["scene"])
    return sheet_page([Column(title, rate, rules, first)], field, picture, language, start)
