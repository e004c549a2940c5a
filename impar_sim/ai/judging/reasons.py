"""Moves in words, and one sentence on why one is better than another. Each is in English and in Portuguese."""

from fractions import Fraction

from impar_sim.ai.judging.facts import (
    LEAST_POINTS,
    Fact,
    HurtsRival,
    SavesLater,
    SavesNow,
    forecast_fact,
    rolled_out_fact,
)
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.engine.information.forecast import Forecast
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move, colour_name
from impar_sim.reporting.languages import LANGUAGES

_PHRASES = {
    "play": ("play {0}", "jogar {0}"),
    "name": ("name {0}", "pedir {0}"),
    "lowest": ("the lowest {0}", "o menor {0}"),
    "highest": ("the highest {0}", "o maior {0}"),
    "nth": ("the {1}{2} lowest {0}", "o {1}º menor {0}"),
    "naming": ("naming {0}", "pedir {0}"),
    "takes": ("{0} takes this dispute {1}, for {2}", "{0} leva esta disputa {1}, por {2}"),
    "takes too": ("{0} does {1}, for {2}", "{0} leva {1}, por {2}"),
    "never": ("{0} never takes this dispute", "{0} nunca leva esta disputa"),
    "gains": ("{0} scores {2} less than {1} in this dispute", "{0} marca {2} a menos que {1} nesta disputa"),
    "always": ("every time", "sempre"),
    "nearly always": ("nearly every time", "quase sempre"),
    "seldom": ("hardly ever", "quase nunca"),
    "time": ("about 1 time in {1}", "cerca de 1 vez em {1}"),
    "times": ("about {0} times in {1}", "cerca de {0} vezes em {1}"),
    "point": ("{0} point", "{0} ponto"),
    "points": ("{0} points", "{0} pontos"),
    "trades": (
        "{0} costs {2} more than {1} now, but saves about {3} later",
        "{0} custa {2} a mais que {1} agora, mas economiza cerca de {3} depois",
    ),
    "saves": (
        "compared with {1}, {0} saves about {3} later in the round",
        "em comparação com {1}, {0} economiza cerca de {3} no resto da rodada",
    ),
    "would hold": (", because otherwise you would still hold the {0} {1}", ", porque senão você ainda teria o {1} {0}"),
    "might hold": (
        ", because otherwise you might still hold the {0} {1}",
        ", porque senão você ainda poderia ter o {1} {0}",
    ),
    "mostly": (", mostly on your {0} tiles", ", sobretudo quando você joga {0}"),
    "hurts": (
        "compared with {1}, {0} gives about {3} more to {2}, your main rival here",
        "em comparação com {1}, {0} dá cerca de {3} a mais para {2}, seu maior rival aqui",
    ),
    "opponent": ("the other player", "o outro jogador"),
    "left": ("the player on your left", "quem está à sua esquerda"),
    "right": ("the player on your right", "quem está à sua direita"),
    "across": ("the player opposite you", "quem está à sua frente"),
    "places": ("the player {0} places to your left", "quem está {0} lugares à sua esquerda"),
    "no fact": (
        "{0} wins more often than {1}, but no simple fact explains it",
        "{0} vence mais vezes que {1}, mas nenhum fato simples explica por quê",
    ),
    "equal": ("{0} and {1} are equally good", "tanto faz {0} ou {1}"),
    "close": ("{0} and {1} are too close to tell apart", "não dá para dizer se {0} é melhor que {1}"),
    "all equal": ("no move is shown to be better than another", "nenhuma jogada se mostrou melhor que as outras"),
}


def _say(language: str, key: str, *parts: object) -> str:
    return _PHRASES[key][LANGUAGES.index(language)].format(*parts)


def _among(view: View, move: Move) -> int:
    """How many tiles of its colour the mover could choose from."""
    return view.held(move.colour) if view.sorted_racks and not view.naming else 1


def _tile_in_words(view: View, move: Move, language: str) -> str:
    colour, among, number = colour_name(move.colour, language == "pt"), _among(view, move), move.position + 1
    key = {1: "lowest", among: "highest"}.get(number, "nth")
    return colour if among == 1 else _say(language, key, colour, number, {2: "nd", 3: "rd"}.get(number, "th"))


def label_of(move: Move, among: int, naming: bool) -> str:
    """A move as tables have it. Programs look these up, so they never change."""
    place = f", number {move.position + 1} of {among} from the lowest" if among > 1 else ""
    return f"{'name' if naming else 'play'} {colour_name(move.colour, False)}{place}"


def label_in(view: View, move: Move) -> str:
    return label_of(move, _among(view, move), view.naming)


def move_in_words(view: View, move: Move, language: str = "en") -> str:
    """A move as a player would say it."""
    return _say(language, "name" if view.naming else "play", _tile_in_words(view, move, language))


class _Speaker:
    """Of a better move and a worse one."""

    def __init__(self, view: View, better: Move, worse: Move, language: str) -> None:
        self._view, self._language = view, language
        self._better, self._worse = self._name(better), self._name(worse)

    def _say(self, key: str, *parts: object) -> str:
        return _say(self._language, key, *parts)

    def of_both(self, key: str, *parts: object) -> str:
        return self._say(key, self._better, self._worse, *parts)

    def _name(self, move: Move) -> str:
        name = _tile_in_words(self._view, move, self._language)
        return self._say("naming", name) if self._view.naming else name

    def _points(self, points: float) -> str:
        number = f"{round(points, 1):g}"
        if self._language == "pt":
            return self._say("point" if abs(float(number)) < 2 else "points", number.replace(".", ","))
        return self._say("point" if number == "1" else "points", number)

    def of_fact(self, fact: Fact | None) -> str:
        match fact:
            case SavesNow(better, worse) if worse.chance > 0 and better.points >= 0:
                return f"{self._taking('takes', self._better, better)}; {self._taking('takes too', self._worse, worse)}"
            case SavesNow(better, worse):  # under a house rule, a dispute may take points off
                return self.of_both("gains", self._points(worse.points - better.points))
            case SavesLater(costs, saves):
                key = "trades" if costs >= LEAST_POINTS else "saves"
                return self.of_both(key, self._points(costs), self._points(saves)) + self._because(fact)
            case HurtsRival(places, points):
                return self.of_both("hurts", self._rival(places), self._points(points))
        return self.of_both("no fact")

    def _taking(self, key: str, name: str, forecast: Forecast) -> str:
        if forecast.chance == 0:
            return self._say("never", name)
        finest = 5 if 0.17 < forecast.chance < 0.83 else 10  # the roll-outs cannot tell 5 in 9 from 1 in 2
        times, among = Fraction(forecast.chance).limit_denominator(finest).as_integer_ratio()
        extremes = {0: "seldom", among: "always" if forecast.chance > 1 - 1e-9 else "nearly always"}
        often = self._say(extremes.get(times, "time" if times == 1 else "times"), times, among)
        return self._say(key, name, often, self._points(forecast.points / forecast.chance))

    def _because(self, fact: SavesLater) -> str:
        in_portuguese = self._language == "pt"
        if fact.tile:
            key = "would hold" if self._view.lookahead.chance_held(fact.tile) == 1 else "might hold"
            return self._say(key, colour_name(fact.tile.colour, in_portuguese), fact.tile.value)
        return "" if fact.colour is None else self._say("mostly", colour_name(fact.colour, in_portuguese))

    def _rival(self, places: int) -> str:
        players = self._view.players
        if players == 2:
            return self._say("opponent")
        return self._say({players / 2: "across", 1: "left", players - 1: "right"}.get(places, "places"), places)


def fact_for(view: View, verdict: Verdict, worse: int) -> Fact | None:
    """Why the best move beats another."""
    better = view.moves[verdict.best]
    if verdict.rows:
        return rolled_out_fact(view, better, verdict.rows[verdict.best], verdict.rows[worse])
    return forecast_fact(view, better, view.moves[worse])


def reasons_for(view: View, verdict: Verdict, made: int | None) -> dict[str, str]:
    """By language. The best move is set beside the one made, or else beside the best that is shown to be worse."""
    other = next(filter(verdict.is_worse, verdict.order), None) if made in (None, verdict.best) else made
    if other is None:
        sentences = [_say(language, "all equal") for language in LANGUAGES]
    else:
        speakers = [_Speaker(view, view.moves[verdict.best], view.moves[other], language) for language in LANGUAGES]
        if verdict.is_worse(other):
            fact = fact_for(view, verdict, other)
            sentences = [speaker.of_fact(fact) for speaker in speakers]
        else:
            key = "close" if verdict.margin(verdict.best, other) else "equal"
            sentences = [speaker.of_both(key) for speaker in speakers]
    return {language: f"{text[0].upper()}{text[1:]}." for language, text in zip(LANGUAGES, sentences, strict=True)}
