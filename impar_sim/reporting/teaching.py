"""The rules in force as a player is told them, in English or Portuguese."""

from impar_sim.engine.rules import changed_options, described_house_rules
from impar_sim.engine.setups import Setup

_WORDS = {
    "bad": ("Points are bad.", "Pontos são ruins."),
    "one round": ("A game is one round.", "O jogo tem uma só rodada."),
    "rounds": ("A game is {} rounds.", "O jogo tem {} rodadas."),
    "target": (
        "The game ends with the round in which a total reaches {}.",
        "O jogo acaba na rodada em que algum total chegar a {}.",
    ),
    "winners=rulebook": ("The lowest total wins.", "Vence o menor total."),
    "tie": ("Players who tie share the win.", "Em caso de empate, a vitória é dividida."),
    "tie-break": (
        "A tie goes to the lower score in the last round, and players who are still tied share the win.",
        "Em caso de empate, vence quem fez menos pontos na última rodada; se ainda empatar, a vitória é dividida.",
    ),
    "deal": (
        "There are {} colours, each with the values 1 to {} once. Everyone gets {} tiles.",
        "São {} cores, cada uma com os valores de 1 a {}, sem repetir. Cada jogador recebe {} peças.",
    ),
    "undealt": ("Nobody sees what is left over: {} of them.", "Ninguém vê as peças que sobram ({})."),
    "hidden": (
        "You see everyone's tiles but your own. Of yours you see only the colour, so their values are among those "
        "that you cannot see.",
        "Você vê as peças de todos, menos as suas. Das suas, só vê a cor: os valores estão entre os que você não vê.",
    ),
    "rack_order=shuffled": (
        "Your tiles of one colour stand in no order, so you only ever choose the colour.",
        "Suas peças de uma mesma cor ficam fora de ordem, então você só escolhe a cor.",
    ),
    "rack_order=sorted": (
        "Your tiles of one colour stand from low to high, left to right.",
        "Suas peças de uma mesma cor ficam em ordem crescente, da esquerda para a direita.",
    ),
    "dispute": (
        "In a dispute each player plays one tile, which turns over. The leader plays any, and that sets the current "
        "colour. The others must play the current colour if they have it.",
        "Numa disputa, cada um joga uma peça, que é virada. Quem abre joga qualquer uma, e a cor dela é a cor da vez. "
        "Os outros têm de jogar a cor da vez, se a tiverem.",
    ),
    "off_colour=changes": (
        "Whoever cannot follow plays any tile, and its colour becomes the current one.",
        "Quem não pode seguir joga qualquer peça, e a cor dela passa a ser a da vez.",
    ),
    "off_colour=keeps": (
        "Whoever cannot follow plays any tile, and the current colour stays as it is.",
        "Quem não pode seguir joga qualquer peça, e a cor da vez continua a mesma.",
    ),
    "names": (
        "Whoever turns up the top value, {}, names the colour for the next player. "
        "The last player of a dispute names nothing.",
        "Quem vira o maior valor, {}, pede a cor do próximo jogador. O último da disputa não pede nada.",
    ),
    "ten_names_colour=False": ("No tile names a colour.", "Nenhuma peça pede cor."),
    "contest=all": (
        "The highest value takes the dispute, whatever its colour.",
        "O maior valor leva a disputa, seja qual for a cor.",
    ),
    "contest=led_colour": (
        "The highest value in the colour that was led takes the dispute.",
        "O maior valor da cor de abertura leva a disputa.",
    ),
    "ties=last": ("Of equal values, the last one takes it.", "Entre valores iguais, leva o último."),
    "ties=first": ("Of equal values, the first one takes it.", "Entre valores iguais, leva o primeiro."),
    "points=lowest": (
        "Whoever takes a dispute scores the lowest value in it.",
        "Quem leva marca o menor valor da disputa.",
    ),
    "points=highest": (
        "Whoever takes a dispute scores the highest value in it.",
        "Quem leva marca o maior valor da disputa.",
    ),
    "points=one": ("Whoever takes a dispute scores one point.", "Quem leva marca um ponto."),
    "points=sum": (
        "Whoever takes a dispute scores the sum of its values.",
        "Quem leva marca a soma dos valores da disputa.",
    ),
    "next_leader=winner": ("The taker leads the next dispute.", "Quem leva uma disputa abre a seguinte."),
    "next_leader=left": (
        "After each dispute the lead passes to the left.",
        "A cada disputa, a abertura passa para o jogador da esquerda.",
    ),
    "round": ("A round ends when the racks are empty.", "A rodada acaba quando acabam as peças."),
    "round_scores=rulebook": ("", ""),
    "next_round=left": (
        "The next round is opened by the player left of the last opener.",
        "A rodada seguinte é aberta por quem está à esquerda de quem abriu a anterior.",
    ),
    "next_round=last_winner": (
        "The next round is opened by whoever took the last dispute.",
        "A rodada seguinte é aberta por quem levou a última disputa.",
    ),
    "tip": (
        "So get rid of high tiles when a dispute is cheap, and stay under when it is dear.",
        "Então livre-se das peças altas quando a disputa está barata, e fique por baixo quando está cara.",
    ),
    "taker": ("A house rule, {}, says who takes a dispute.", "Uma regra da casa, {}, diz quem leva a disputa."),
    "points": ("A house rule, {}, says what a dispute is worth.", "Uma regra da casa, {}, diz quanto vale a disputa."),
    "round_scores": (
        "A house rule, {}, gives the scores of a round.",
        "Uma regra da casa, {}, dá os pontos de cada rodada.",
    ),
    "next_round": (
        "A house rule, {}, says who opens the next round.",
        "Uma regra da casa, {}, diz quem abre a rodada seguinte.",
    ),
    "winners": ("A house rule, {}, says who wins.", "Uma regra da casa, {}, diz quem vence."),
}


def say(language: str, key: str, *parts: object) -> str:
    return _WORDS[key][language == "pt"].format(*parts)


def option_taught(setup: Setup, name: str, language: str) -> str:
    """A house rule is told by its name, its parameters and its docstring."""
    rules = setup.rules
    for rule in (each for each in described_house_rules([rules]) or () if each["option"] == name):
        numbers = ", ".join(f"{key} = {value}" for key, value in rule["params"].items())
        called = rule["rule"].partition(":")[0] + f" ({numbers})" * bool(numbers)
        return f"{say(language, name, called)} {' '.join(rule['doc'].split())}".strip()
    if name in ("colours", "top_value", "tiles_each"):
        return say(language, "deal", setup.colours, setup.top_value, setup.tiles_each)
    if name == "rounds" and rules.rounds == 1:
        return say(language, "one round")
    value = getattr(rules, name)
    return say(language, name, value) if name in ("rounds", "target") else say(language, f"{name}={value}")


def changes_taught(setup: Setup, language: str) -> list[str]:
    """A sentence for each way in which the game differs from the usual one, but for the order of a rack."""
    names = [name for name in changed_options(setup.rules) if name != "rack_order"]
    return list(dict.fromkeys(option_taught(setup, name, language) for name in names))
