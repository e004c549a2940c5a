"""The one table of what a rule can say: its situation, its condition and its preference, in Python and in words.

Words are in English and Portuguese. `{a}` and `{b}` are whole numbers, which `values` gives for each game. Saved
results name these features, so none may be renamed or given another meaning: add one.

An entry of SITUATIONS, CONDITIONS or MEASURES is one expression over the view, and anything longer goes in
`plugin_functions.py`. The search, the plug-in and the sheets all come from here, and tests/experiments/test_distil.py checks
that they agree.
"""

from collections.abc import Callable, Iterable
from itertools import product
from typing import NamedTuple

from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.setups import Setup

Words = tuple[str, str]
Values = Callable[[Setup], Iterable[tuple[int, int]]]
TABLE, COMPUTER = REACHES = ("table", "computer")


def _plain(setup: Setup) -> list[tuple[int, int]]:
    return [(0, 0)]


def _is_sorted(setup: Setup) -> bool:
    return setup.rules.rack_order == "sorted"


def least_noted(setup: Setup) -> int:
    """A person remembers the three highest values, or on a sorted rack the four."""
    return max(2, setup.top_value - (3 if _is_sorted(setup) else 2))


def _noted(setup: Setup) -> list[tuple[int, int]]:
    return [(least_noted(setup), 0)]


def _if_sorted(setup: Setup) -> list[tuple[int, int]]:
    return _noted(setup) if _is_sorted(setup) else []


def _if_shuffled(setup: Setup) -> list[tuple[int, int]]:
    return [] if _is_sorted(setup) else _noted(setup)


def _top(setup: Setup) -> list[tuple[int, int]]:
    return [(setup.top_value, 0)]


def _stakes(setup: Setup) -> list[tuple[int, int]]:
    usual = {max(1, round(setup.usual_stake * share)) for share in (0.5, 1, 1.4)}
    limits = usual | ({0, setup.top_value} if "points" in setup.house_rules else set())
    return [(each, 0) for each in sorted(limits) if each < setup.most_in_a_dispute]


def _stages(setup: Setup) -> list[tuple[int, int]]:
    return [
        (each, 0) for each in sorted({setup.tiles_each // 3, setup.tiles_each // 2, 2 * setup.tiles_each // 3} - {0, 1})
    ]


def _counts_taken(setup: Setup) -> list[tuple[int, int]]:
    return [(each, 0) for each in range(1, min(setup.tiles_each, 6)) if "round_scores" in setup.house_rules]


def _colours(setup: Setup) -> list[tuple[int, int]]:
    """Only a house rule can tell them apart."""
    return [(colour, 0) for colour in range(setup.colours) if setup.house_rules.keys() & DISPUTE_OPTIONS]


def _weights(*others: int) -> Values:
    """What being rid of the worst tile may be worth, in points, with each of some other numbers."""

    def values(setup: Setup) -> Iterable[tuple[int, int]]:
        return product(sorted({max(1, round(setup.usual_stake * share)) for share in (0.5, 1, 1.4, 2, 3)}), others)

    return values


class Test(NamedTuple):
    """A situation or a condition. `effort` is what it adds to a rule, for whoever must remember it."""

    code: str
    words: Words
    values: Values = _plain
    effort: int = 1
    needs_a_tile: bool = False  # on the table, so that it is not for a lead


SITUATIONS = {
    "playing": Test("not view.naming", ("", ""), effort=0),
    "leading": Test("view.leading", ("you lead", "você abre")),
    "answering": Test("not view.naming and not view.leading", ("you do not lead", "você não abre")),
    "off_colour": Test(
        "not view.naming and not view.leading and not view.following",
        ("you cannot follow", "você não pode seguir a cor"),
    ),
    "following": Test("view.following", ("you follow", "você segue a cor"), _if_sorted),
    "naming": Test("view.naming", ("you name a colour", "você pede a cor"), effort=0),
}
CONDITIONS = {
    "always": Test("True", ("", ""), effort=0),
    "last": Test("view.turn == view.players - 1", ("you play last", "você joga por último")),
    "not_last": Test("view.turn < view.players - 1", ("someone plays after you", "alguém joga depois de você")),
    "early": Test("view.tiles_left > {a}", ("you hold more than {a} tiles", "você tem mais de {a} peças"), _stages, 2),
    "late": Test("view.tiles_left <= {a}", ("you hold at most {a} tiles", "você tem até {a} peças"), _stages, 2),
    "dear": Test(
        "view.stake > {a}",
        ("the dispute is worth more than {a} so far", "a disputa está valendo mais de {a}"),
        _stakes,
        1,
        True,
    ),
    "cheap": Test(
        "view.stake <= {a}",
        ("the dispute is worth at most {a} so far", "a disputa está valendo até {a}"),
        _stakes,
        1,
        True,
    ),
    "high": Test(
        "view.highest >= {a}",
        ("a tile of {a} or more is taking the dispute", "uma peça de {a} ou mais está levando"),
        _noted,
        2,
        True,
    ),
    "low": Test(
        "view.highest < {a}",
        ("a tile under {a} is taking the dispute", "uma peça menor que {a} está levando"),
        _noted,
        2,
        True,
    ),
    "last_round": Test("view.round == view.rounds - 1", ("it is the last round", "é a última rodada"), effort=2),
    "took_many": Test(
        "view.taken(view.seat) >= {a}",
        ("your disputes in this round come to {a} or more", "suas disputas na rodada somam {a} ou mais"),
        _counts_taken,
        2,
    ),
    "took_few": Test(
        "view.taken(view.seat) < {a}",
        ("your disputes in this round come to less than {a}", "suas disputas na rodada somam menos de {a}"),
        _counts_taken,
        2,
    ),
}


# What the words of a measure take for granted, by a pattern in its code. {0} is the least value that is noted.
TERMS: dict[str, Words] = {
    "noted|share_that_would_take": (
        "At the deal, note the tiles from {0} up that you cannot see. Count them as yours until you play them.",
        "Ao receber as peças, memorize as de {0} para cima que você não vê. Conte-as como suas até jogá-las.",
    ),
    "counted_as|is_covered": (
        "At the deal, note the tiles from {0} up that you cannot see. Count them as the top tiles of your colours "
        "until you play them. Count any other tile as a {1}, or as a {2} if it is the lowest of its colour. So if you "
        "hold three reds and have noted the red {0}, count them as {2}, {1} and {0}.",
        "Ao receber as peças, memorize as de {0} para cima que você não vê. Conte-as como as maiores das suas cores "
        "até jogá-las. Conte as outras como {1}, ou {2} se for a menor da cor. Assim, com três vermelhas e o {0} "
        "vermelho memorizado, conte {2}, {1} e {0}.",
    ),
    "share_that_would_take": (
        "A noted tile is dangerous if, played now, it would be taking the dispute.",
        "Uma peça memorizada é perigosa se, jogada agora, passaria a levar a disputa.",
    ),
    "is_covered": (
        "A tile is covered if a player after you holds its colour, and nothing lower in it.",
        "Uma peça está coberta se alguém depois de você tem essa cor, e nada menor nela.",
    ),
    r"max\(\(rack.lowest": (
        "Each player after you has a floor in each of their colours: their lowest tile there.",
        "Cada jogador depois de você tem um piso em cada cor que possui: a menor peça dele nessa cor.",
    ),
    r"min\(\(rack.highest": (
        "Each player after you has a ceiling in each of their colours: their highest tile there.",
        "Cada jogador depois de você tem um teto em cada cor que possui: a maior peça dele nessa cor.",
    ),
}


class Measure(NamedTuple):
    """A number for each move. A preference keeps the moves with the least of it or the most, if it has words for that.

    `{colour}` in its words is the colour `{a}`. `names` says if it is for naming or for playing; None is both.
    """

    code: str
    least: Words | None
    most: Words | None
    values: Values = _plain
    effort: int = 1
    names: bool | None = False
    reach: str = TABLE


MEASURES = {
    "held": Measure(
        "view.held(move.colour)",
        ("the colour that you hold least of", "a cor de que você tem menos"),
        ("the colour that you hold most of", "a cor de que você tem mais"),
        names=None,
    ),
    "only_tile": Measure(
        "view.held(move.colour) == 1", None, ("your last tile of a colour", "sua última peça de uma cor")
    ),
    "colour": Measure(
        "move.colour == {a}",
        ("anything but {colour}", "qualquer cor menos {colour}"),
        ("{colour}", "{colour}"),
        _colours,
        names=None,
    ),
    "in_sight": Measure(
        "in_sight(view, move)",
        ("the colour that the others hold least of", "a cor de que os outros têm menos"),
        ("the colour that the others hold most of", "a cor de que os outros têm mais"),
        effort=3,
        names=None,
    ),
    # With what a person has noted, on a shuffled rack.
    "highest_noted": Measure(
        "noted(view, move, {a}).highest",
        (
            "the colour whose highest noted tile is lowest, or has none",
            "a cor cuja maior peça memorizada é a menor, ou sem nenhuma",
        ),
        ("the colour of your highest noted tile", "a cor da sua maior peça memorizada"),
        _if_shuffled,
    ),
    "any_noted": Measure(
        "len(noted(view, move, {a})) > 0",
        ("a colour with no noted tile", "uma cor sem peça memorizada"),
        ("a colour with a noted tile", "uma cor com peça memorizada"),
        _if_shuffled,
    ),
    "noted_top": Measure(
        "noted(view, move, {a}).highest == view.top_value",
        ("a colour whose {top} is not yours", "uma cor cujo {top} não é seu"),
        ("a colour whose {top} you have noted", "uma cor cujo {top} você memorizou"),
        _if_shuffled,
    ),
    "share_noted": Measure(
        "min(1.0, len(noted(view, move, {a})) / view.held(move.colour))",
        (
            "the colour whose tile is least likely to be a noted one",
            "a cor com menos chance de sair uma peça memorizada",
        ),
        ("the colour whose tile is most likely to be a noted one", "a cor com mais chance de sair uma peça memorizada"),
        _if_shuffled,
        2,
    ),
    "any_would_take": Measure(
        "share_that_would_take(view, move, {a}) > 0",
        (
            "a colour with no dangerous tile",
            "uma cor sem peça perigosa",
        ),
        None,
        _if_shuffled,
        2,
    ),
    "share_would_take": Measure(
        "share_that_would_take(view, move, {a})",
        (
            "the colour whose tile is least likely to be a dangerous one",
            "a cor com menos chance de sair uma peça perigosa",
        ),
        None,
        _if_shuffled,
        3,
    ),
    # The same on a sorted rack.
    "value": Measure(
        "counted_as(view, move, {a}).value + move.position / 100",
        (
            "your lowest tile; of equals, the one with fewest tiles under it in its colour",
            "sua menor peça; entre iguais, a que tem menos peças menores na mesma cor",
        ),
        (
            "your highest tile; of equals, the one with most tiles under it in its colour",
            "sua maior peça; entre iguais, a que tem mais peças menores na mesma cor",
        ),
        _if_sorted,
    ),
    "is_lowest": Measure(
        "move.position == 0",
        ("a tile that is not the lowest of its colour", "uma peça que não seja a menor da cor"),
        ("the lowest tile of a colour", "a menor peça de uma cor"),
        _if_sorted,
    ),
    "is_highest": Measure(
        "move.position == view.held(move.colour) - 1",
        ("a tile that is not the highest of its colour", "uma peça que não seja a maior da cor"),
        ("the highest tile of a colour", "a maior peça de uma cor"),
        _if_sorted,
    ),
    "is_top": Measure(
        "counted_as(view, move, {a}).value == view.top_value",
        ("anything but a {top}", "qualquer peça menos um {top}"),
        ("a {top} if you can", "um {top}, se puder"),
        _if_sorted,
    ),
    "would_take": Measure(
        "view.would_win(counted_as(view, move, {a}))",
        ("a tile that would not be taking the dispute", "uma peça que não passe a levar a disputa"),
        ("a tile that would be taking the dispute", "uma peça que passe a levar a disputa"),
        _if_sorted,
    ),
    "is_covered": Measure(
        "is_covered(view, move, {a})",
        None,
        (
            "a covered tile",
            "uma peça coberta",
        ),
        _if_sorted,
        2,
    ),
    "is_safe": Measure(
        "not view.would_win(counted_as(view, move, {a})) or is_covered(view, move, {a})",
        None,
        (
            "a tile that is covered, or that would not be taking the dispute",
            "uma peça coberta, ou que não passe a levar a disputa",
        ),
        _if_sorted,
        3,
    ),
    "stake_with": Measure(
        "view.stake_with(counted_as(view, move, {a}))",
        ("the tile that leaves the dispute worth least", "a peça que deixa a disputa valendo menos"),
        ("the tile that leaves the dispute worth most", "a peça que deixa a disputa valendo mais"),
        _if_sorted,
        2,
    ),
    # From the racks of those still to play.
    "next_has": Measure(
        "view.turn < view.players - 1 and len(view.tiles(view.seat_after(1)).of(move.colour)) > 0",
        ("a colour that the next player lacks", "uma cor que o próximo jogador não tem"),
        ("a colour that the next player holds", "uma cor que o próximo jogador tem"),
        names=None,
    ),
    "holders": Measure(
        "len(later(view, move))",
        ("the colour that fewest of the later players hold", "a cor que menos jogadores depois de você têm"),
        ("the colour that most of the later players hold", "a cor que mais jogadores depois de você têm"),
        effort=2,
        names=None,
    ),
    "only_top": Measure(
        "any(rack.lowest == {a} for rack in later(view, move))",
        None,
        ("a colour in which a later player holds only the {a}", "uma cor em que alguém depois de você só tem o {a}"),
        _top,
        names=None,
    ),
    "has_top": Measure(
        "any(rack.highest == {a} for rack in later(view, move))",
        ("a colour whose {a} no later player holds", "uma cor cujo {a} ninguém depois de você tem"),
        ("a colour whose {a} a later player holds", "uma cor cujo {a} alguém depois de você tem"),
        _top,
        names=None,
    ),
    "highest_floor": Measure(
        "max((rack.lowest for rack in later(view, move)), default=0)",
        None,
        (
            "the colour with the highest floor",
            "a cor com o piso mais alto",
        ),
        effort=2,
        names=None,
    ),
    "lowest_ceiling": Measure(
        "min((rack.highest for rack in later(view, move)), default=99)",
        (
            "the colour with the lowest ceiling",
            "a cor com o teto mais baixo",
        ),
        None,
        effort=2,
        names=None,
    ),
    "lowest_later": Measure(
        "min((rack.lowest for rack in later(view, move)), default=99)",
        ("the colour of the lowest tile that a later player holds", "a cor da menor peça de quem joga depois de você"),
        None,
        effort=2,
        names=None,
    ),
    # With the odds and the forecast.
    "mean": Measure(
        "view.odds(move).mean",
        ("the tile that is lowest on average", "a peça de menor valor médio"),
        ("the tile that is highest on average", "a peça de maior valor médio"),
        reach=COMPUTER,
    ),
    "chance": Measure(
        "chance_to_take(view, move)",
        ("whatever is least likely to take the dispute", "o que tem menos chance de levar a disputa"),
        ("whatever is most likely to take the dispute", "o que tem mais chance de levar a disputa"),
        names=None,
        reach=COMPUTER,
    ),
    "points": Measure(
        "points_now(view, move)",
        ("whatever costs least in this dispute", "o que custa menos nesta disputa"),
        None,
        names=None,
        reach=COMPUTER,
    ),
    "points_and_chance": Measure(
        "points_now(view, move) + {a} * chance_to_take(view, move)",
        (
            "whatever costs least in this dispute, counting {a} more for taking it",
            "o que custa menos nesta disputa, contando {a} a mais por levá-la",
        ),
        None,
        lambda setup: [(max(1, round(setup.usual_stake / 2)), 0)],
        2,
        names=True,
        reach=COMPUTER,
    ),
    "net_of_height": Measure(
        "points_now(view, move) - {a} * height(view, move, {b})",
        (
            "whatever costs least in this dispute, counting a gain of {a} × (value / {top})^{b} for shedding it",
            "o que custa menos nesta disputa, contando um ganho de {a} × (valor / {top})^{b} por se livrar da peça",
        ),
        None,
        _weights(2, 4),
        2,
        reach=COMPUTER,
    ),
    "net_of_danger": Measure(
        "points_now(view, move) - {a} * (height(view, move, 3) + danger(view, move)) / 2"
        " - {b} / 10 / view.held(move.colour)",
        (
            "whatever costs least in this dispute, less up to {a} for shedding a tile that would take a later one, "
            "and {b}/10 over the length of its colour",
            "o que custa menos nesta disputa, menos até {a} por descartar uma peça que levaria outra depois, "
            "e {b}/10 dividido pelo tamanho da cor",
        ),
        None,
        _weights(2, 6, 12),
        3,
        reach=COMPUTER,
    ),
}
