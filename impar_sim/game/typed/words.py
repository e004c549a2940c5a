"""The words of a typed game, in English and Portuguese, as patterns over `plain` text.

Those of a single play are in `notation`.
"""

import difflib
from collections.abc import Sequence

from impar_sim.game.notation import AND, AT, COLOUR, NAMES, any_of

PLAYS = any_of("plays? played joga jogou")
LEADS = any_of("leads? led led_by leader opens opened starts abre abriu sai saiu come[cç]a come[cç]ou puxa puxou")
_WINS = "wins? won winners? ganha ganhou ganhadora? vence venceu vencem venceram vencedora? vencedor[ea]s"
WINS = any_of(_WINS)  # a dispute, or the game
TAKES = any_of(
    f"{_WINS} takes? took taken taker scores scored gets got leva levou marca marcou pega pegou faz fez fica_com "
    "ficou_com"
)
POINTS = any_of("points? pts? pontos?")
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


def nearest(word: str, known: Sequence[str], likeness: float = 0.8) -> str | None:
    """Returns the known word that this one is within a slip of the pen of, if there is one."""
    found = difflib.get_close_matches(word, known, n=1, cutoff=likeness)
    return found[0] if found else None
