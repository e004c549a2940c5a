"""The cheat sheet as a page to print, in English or Portuguese. Each rule is a switch of the strategy `sheet`."""

import itertools

from evidence import ORDERS, Evidence

import impar_sim
from impar_sim.engine.tiles import colour_name
from impar_sim.experiments.distil.page import WORDS, Column, Picture, sheet_page
from impar_sim.game.scenes import scene_of
from impar_sim.reporting.languages import words_in

FILES = {"en": "cheat-sheet.html", "pt": "cheat-sheet-pt.html"}
_NAMING = {
    "name_trap": (
        "After a 10, name a colour in which a player still to play holds only the 10.",
        "Virou um 10? Peça uma cor em que alguém que ainda vai jogar só tenha o 10.",
    ),
    "name_low": (
        "Failing that, look at each such player's top tile in each colour, and name the colour of the lowest.",
        "Se não der, veja a maior peça de cada um deles em cada cor, e peça a cor da mais baixa delas.",
    ),
}
RULES = {
    "shuffled": {
        "remember": (
            "At the deal, note the 8s, 9s and 10s that you cannot see. Count them as yours until you play them.",
            "No começo da rodada, memorize os 8, 9 e 10 que não estão com os outros. Considere que são seus, até "
            "jogá-los.",
        ),
        "stay_under": (
            "Cannot follow? A noted tile is dangerous if it matches or beats the highest on the table. Play the colour "
            "in which the smallest share of your tiles is dangerous. Skip this if a 1 is on the table.",
            "Está sem a cor da vez? Uma peça memorizada é perigosa se iguala ou supera a maior da mesa. Jogue a cor "
            "com a menor proporção de peças perigosas. Se já saiu um 1 nessa disputa, pule esta regra.",
        ),
        "shed_high": (
            "Otherwise, and when you lead, play the colour of your highest noted tile.",
            "Nos outros casos, e quando você abre, jogue a cor da maior peça que memorizou.",
        ),
        "go_short": (
            "Still a choice? Play the colour that you hold least of.",
            "Ainda em dúvida? Jogue a cor em que tem menos peças.",
        ),
        **_NAMING,
    },
    "sorted": {
        "remember": (
            "At the deal, note the 7s to 10s that you cannot see: count them as the top tiles of your colours until "
            "you play them. Count any other tile as a 6, or as a 3 if it is the lowest of its colour.",
            "No começo da rodada, memorize as peças de 7 a 10 que não estão com os outros: considere que são as suas "
            "maiores em cada cor, até jogá-las. Conte cada uma das demais como 6, ou como 3 se for a menor da cor.",
        ),
        "stay_under": (
            "Play a safe tile if you can. It is safe if it is under the highest on the table, or if a later player "
            "holds its colour and nothing lower in it. Skip this if you lead or a 1 is on the table.",
            "Se puder, jogue uma peça segura: menor que a maior da mesa, ou de uma cor em que alguém depois de você "
            "só tenha peças maiores ou iguais. Pule esta regra se você abre, ou se já saiu um 1 nessa disputa.",
        ),
        "go_short": (
            "When you lead, keep to the colour that you hold least of.",
            "Quando você abre, escolha a cor em que tem menos peças.",
        ),
        "shed_high": (
            "Play the highest tile that this allows. Of equals, take the one with most tiles under it in its colour.",
            "Das peças que sobrarem, jogue a maior. Se der empate, a que tiver mais peças abaixo dela na mesma cor.",
        ),
        **_NAMING,
    },
}
_WORDS = {
    "example": ("An example, with racks grouped by colour only", "Um exemplo, com peças agrupadas só por cor"),
    "story": (
        "You have no {current}, and no 1 is on the table. You noted the {bad} {value}, which could take the dispute. "
        "None of your {good} tiles is a noted one. By rule 2, play {good}.",
        "Você está sem {current}, e não saiu nenhum 1. Você memorizou o {value} {bad}, que pode levar a disputa. "
        "No {good}, não há peça memorizada. Pela regra 2, jogue {good}.",
    ),
}


def _example() -> tuple[impar_sim.Game, dict[str, int]]:
    """The first position in which rule 2 plainly decides, and master agrees."""
    for deal in itertools.count():
        game = impar_sim.Game(deal=deal)
        while game.view().round == 0:
            view, move = game.view(), impar_sim.decide("sheet", game).move
            off_colour = not (view.naming or view.leading or view.following)
            if off_colour and len(view.moves) == 2 and view.tiles_left == 4 and view.stake > 2 and view.turn == 3:
                (other,) = set(view.moves) - {move}
                good, bad = (view.unseen.of(each.colour).above(7) for each in (move, other))
                if (
                    not good
                    and len(bad) == 1
                    and bad.highest >= view.highest
                    and impar_sim.decide("master", game).move == move
                ):
                    return game, {"current": view.current_colour, "good": move.colour, "bad": other.colour}
            game.play(move)


def page(evidence: Evidence, language: str) -> str:
    words, (game, colours) = words_in(language, WORDS | _WORDS), _example()
    columns = [
        Column(
            words[order],
            evidence.rate("sheet-v-random", order),
            [(text, evidence.rule(name, order)) for name, text in words_in(language, RULES[order]).items()],
        )
        for order in ORDERS
    ]
    named = {key: colour_name(colour, language == "pt") for key, colour in colours.items()}
    story = words["story"].format(**named, value=game.view().unseen.of(colours["bad"]).highest)
    picture = Picture(words["example"], story, scene_of(game._state, game.seat))
    return sheet_page(columns, ["random"] * 3, picture, language)
