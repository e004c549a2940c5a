"""The cheat sheet as a page to print. Each rule is a switch of the strategy `sheet`."""

import functools
import itertools

from evidence import ORDERS, Evidence

import impar_sim
from impar_sim.game.scenes import scene_of
from impar_sim.reporting.cheat_sheet import RACK_ORDERS, Illustration, RuleList, cheat_sheet_page
from impar_sim.reporting.languages import Language, translatable

FILES = {"en": "cheat-sheet.html", "pt": "cheat-sheet-pt.html"}
_NAMING = {
    "name_trap": translatable("After a 10, name a colour in which a player still to play holds only the 10."),
    "name_low": translatable(
        "Failing that, look at each such player's top tile in each colour, and name the colour of the lowest."
    ),
}
RULES = {
    "shuffled": {
        "remember": translatable(
            "At the deal, note the 8s, 9s and 10s that you cannot see. Count them as yours until you play them."
        ),
        "stay_under": translatable(
            "Cannot follow? A noted tile is dangerous if it matches or beats the highest on the table. Play the "
            "colour in which the smallest share of your tiles is dangerous. Skip this if a 1 is on the table."
        ),
        "shed_high": translatable("Otherwise, and when you lead, play the colour of your highest noted tile."),
        "go_short": translatable("Still a choice? Play the colour that you hold least of."),
        **_NAMING,
    },
    "sorted": {
        "remember": translatable(
            "At the deal, note the 7s to 10s that you cannot see: count them as the top tiles of your colours "
            "until you play them. Count any other tile as a 6, or as a 3 if it is the lowest of its colour."
        ),
        "stay_under": translatable(
            "Play a safe tile if you can. It is safe if it is under the highest on the table, or if a later "
            "player holds its colour and nothing lower in it. Skip this if you lead or a 1 is on the table."
        ),
        "go_short": translatable("When you lead, keep to the colour that you hold least of."),
        "shed_high": translatable(
            "Play the highest tile that this allows. Of equals, take the one with most tiles under it in its colour."
        ),
        **_NAMING,
    },
}


@functools.cache
def _example() -> tuple[impar_sim.Game, dict[str, int]]:
    """The first position in which rule 2 plainly decides and master agrees, with the colours that its story names."""
    for deal in itertools.count():
        game = impar_sim.Game(deal=deal)
        while game.view().round == 0:
            view = game.view()
            move = impar_sim.decide("sheet", game).move
            if _shows_rule_2(view, move) and impar_sim.decide("master", game).move == move:
                (other,) = set(view.moves) - {move}
                return game, {"current": view.current_colour, "good": move.colour, "bad": other.colour}
            game.play(move)


def _shows_rule_2(view: impar_sim.View, move: impar_sim.Move) -> bool:
    """Whether the last to play, with few tiles and two colours to choose from, shuns the one with a dangerous tile."""
    if view.naming or view.leading or view.following:
        return False
    if not (len(view.moves) == 2 and view.tiles_left == 4 and view.stake > 2 and view.turn == 3):
        return False
    (other,) = set(view.moves) - {move}
    noted_in_played = view.unseen.of(move.colour).above(7)
    noted_in_other = view.unseen.of(other.colour).above(7)
    return not noted_in_played and len(noted_in_other) == 1 and noted_in_other.highest >= view.highest


def _illustration(language: Language) -> Illustration:
    game, colours = _example()
    story = language.say(
        "You have no {current}, and no 1 is on the table. You noted the {bad} {value}, which could take the dispute. "
        "None of your {good} tiles is a noted one. By rule 2, play {good}.",
        value=game.view().unseen.of(colours["bad"]).highest,
        **{part: language.colour(colour) for part, colour in colours.items()},
    )
    heading = language.say("An example, with racks grouped by colour only")
    return Illustration(heading, story, scene_of(game._state, game.seat))


def page(evidence: Evidence, language: Language) -> str:
    lists = []
    for order in ORDERS:
        rules = [(language.say(text), evidence.rule(name, order)) for name, text in RULES[order].items()]
        lists.append(RuleList(language.say(RACK_ORDERS[order]), evidence.rate("sheet-v-random", order), rules))
    return cheat_sheet_page(lists, ["random"] * 3, _illustration(language), language)
