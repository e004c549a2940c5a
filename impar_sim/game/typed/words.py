"""The words of a typed game, in English and Portuguese, as patterns over `plain` text."""

import difflib
import re

from impar_sim.engine.tiles import COLOUR_NAMES, IN_PORTUGUESE
from impar_sim.inputs import fold


def plain(text: str) -> str:
    """In one letter case, with > for any arrow, a comma for any other punctuation, and single spaces."""
    text = re.sub(r"[-–—=]*>+|[→⇒➔➜]", ">", fold(text.replace("º", "°").replace("ª", "°")))
    text = re.sub(r"[\s\"'“”\u2018\u2019+_–—-]+", " ", re.sub(r"[;:=|/.!()\[\]\t]", ",", text))
    return re.sub("[ ,]*>[ ,]*", ">", re.sub(" ?,[ ,]*", ",", text)).strip(" ,")


def misspelt(word: str, known: str) -> str | None:
    """The one of some words, parted by spaces, that this is within a slip of the pen of."""
    return next(iter(difflib.get_close_matches(plain(word), known.split(), n=1, cutoff=0.8)), None)


def any_of(words: str) -> str:
    """Whole words, which may touch a digit. In `words`, spaces part them and _ stands for a space."""
    choices = "|".join(sorted(words.split(), key=len, reverse=True)).replace("_", " ")
    return rf"(?<![^\W\d])(?:{choices})(?![^\W\d])"


_COLOURS = [
    *COLOUR_NAMES,
    *(name[0] for name in COLOUR_NAMES),
    *(f"{word}s?" for each in IN_PORTUGUESE for word in each),
]
COLOUR = any_of(" ".join(_COLOURS).replace("-", "_"))
PLAYS = any_of("plays? played joga jogou")
AT = any_of("at em")
NAMES = any_of(
    "names? named naming calls? called asks? asked asks?_for asked_for chooses chose "
    "pede pediu pedindo nomeia nomeou escolhe escolheu chama chamou"
)
LEADS = any_of("leads? led led_by leader opens opened starts abre abriu sai saiu come[cç]a come[cç]ou puxa puxou")
_WINS = "wins? won winners? ganha ganhou ganhadora? vence venceu vencem venceram vencedora? vencedor[ea]s"
WINS = any_of(_WINS)  # a dispute, or the game
TAKES = any_of(
    f"{_WINS} takes? took taken taker scores scored gets got leva levou marca marcou pega pegou faz fez fica_com "
    "ficou_com"
)
POINTS = any_of("points? pts? pontos?")
AND = any_of("and e & then depois")
AGAINST = any_of("x × vs? versus contra")
FILLER = any_of("it the by to for who a o para pra por quem")
DISPUTE = any_of("disputes? tricks? disputas? vazas? m[aã]o jogada")
ROUND = any_of("rounds? rodadas? rondas?")
GAME = any_of("game match jogo partida")
PLAYERS = any_of("players names jogadores jogadoras nomes participantes")
PLAYER = any_of("player name jogadora? nome")
RULES = any_of("rules? regras?")
USUAL = any_of("defaults? standard usual normal normais padr[aã]o")
SCORES = any_of(
    "totals? subtotal scores? final sum result points totais placar finais soma resultado pontos parcial "
    "pontua[cç][aã]o"
)
REMARKS = any_of("notes? comments? remarks? obs observa[cç][aã]o observa[cç][oõ]es coment[aá]rios? notas? date data")
IN_A_DISPUTE = "|".join([COLOUR, PLAYS, AT, NAMES, LEADS, TAKES, POINTS, AND, FILLER, DISPUTE, ROUND])
ANY_LABEL = "|".join([LEADS, TAKES, DISPUTE, ROUND, GAME, PLAYERS, PLAYER, SCORES, REMARKS])
ORDINALS = [any_of(each) for each in ("first primeir[ao]", "second segund[ao]", "third terceir[ao]")]
