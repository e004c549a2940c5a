"""A strategy's arithmetic gives Python's prices, or Python's error."""

import random

import pytest

import impar_sim
from impar_sim import Game, decide
from tests.support.heuristics import assert_cases_as_python, heuristic
from tests.support.project import slow

ATOMS = [
    *("move.colour", "view.held(move.colour)", "view.highest", "view.lowest", "view.current_colour", "view.leading"),
    *("len(view.unseen.of(move.colour))", "view.unseen.mean", "view.tiles(view.seat_after(1)).of(move.colour).lowest"),
    *("0", "1", "2", "-3", "7", "70", "0.5", "-2.5", "1e300", "True"),
    *("BYTES[move.colour]", "SINGLES[move.colour]", "FLAGS[move.colour]"),
]


FORMS = [
    *(f"({{}} {operator} {{}})" for operator in ("+", "-", "*", "/", "//", "%", "**", "<", "==", "and", "or")),
    *(f"(int({{}}) {operator} int({{}}))" for operator in ("<<", ">>", "&", "|", "^", "//", "%")),
    *(f"{name}({{}})" for name in ("abs", "int", "float", "round", "math.sqrt", "math.log", "math.exp", "math.floor")),
    *("min({}, {})", "max({}, {})", "round(float({}), 1)", "(not {})", "({} if {} else {})", "(0 - {})", "helper({})"),
    *("(-{})", "np.exp({})", "np.sign({})", "np.maximum({}, {})", "np.int64({})", "math.trunc({})", "pow({}, {})"),
    *("BYTES[int({})]", "(1, 5, 9)[int({})]", "divmod(int({}), int({}))[1]"),
]


def expression(generator, depth):
    if depth == 0:
        return generator.choice(ATOMS)
    form = generator.choice(FORMS)
    grows_fast = any(each in form for each in ("**", "<<", "pow"))
    below = 0 if grows_fast else depth - 1  # so that Python's answer stays of a size to work out
    parts = [expression(generator, generator.randint(0, below)) for _ in range(form.count("{}"))]
    return form.format(*(part.replace("1e300", "9.0") if below == 0 else part for part in parts))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", [0, slow(1), slow(2), slow(3)])
def test_random_heuristics_price_as_their_python_does(seed, write):
    generator = random.Random(seed)
    lines = [f"if case == {case}:\n    return float({expression(generator, 2)})" for case in range(40)]
    assert_cases_as_python(
        heuristic(write, "\n".join([*lines, "return 0.0"]), "def helper(x):\n    return x * 3\n"), 40
    )


EDGES = [
    "return (move.colour + 2) ** -1",
    "return 2 ** (move.colour - 2)",
    "return (move.colour + 2) ** 70",
    "return 1 << 60 + move.colour",
    "return (-8.0) ** (move.colour / 3)",
    "return int(1e30 * move.colour)",
    "return round(move.colour + 0.5) + round(2.675 + move.colour, 2)",
    "return 1.1 ** (move.colour + 9)",
    "return math.log(move.colour)",
    "return 5 % (move.colour - 2)",
    "if move.colour:\n        x = 3.0\n    return x",
    "for y in range(move.colour):\n        pass\n    return y",
    "return BYTES[0] + BYTES[move.colour]",
    "return FLAGS[4] + FLAGS[move.colour]",
    "return SINGLES[move.colour] * 0.1",
    "return ~(move.colour > 1)",
    "return [1, 2][move.colour]",
    "z = [1.0, 2.0]\n    z[move.colour] = 3.0\n    return z[0]",
    "return [5][:0].pop() if move.colour else 0",
    "return np.zeros((2, 2))[move.colour, 1]",
    "return {1: 2.0}[move.colour]",
    "return (1, 2)[move.colour - 4]",
    "try:\n        return 1 / move.colour\n    except Exception:\n        return 7",
]


@pytest.mark.filterwarnings("ignore")
def test_the_edges_where_machine_arithmetic_would_differ(write):
    lines = [f"if case == {case}:\n    {body}" for case, body in enumerate(EDGES)]
    assert_cases_as_python(heuristic(write, "\n".join([*lines, "return 0.0"])), len(EDGES))


BINOMIAL = """def choose(count, taken):
    top = bottom = 1
    for step in range(taken):
        top *= count - step
        bottom *= step + 1
    return top // bottom
"""


def test_a_product_beyond_64_bits_is_left_to_python(write, caplog):
    strategy = heuristic(write, "return choose(50, 8 + view.players)", BINOMIAL)
    assert set(decide(strategy, Game(4)).prices.values()) == {121_399_651_100}
    assert "mine.py, line 7: a whole number is too large" in caplog.text


def test_a_house_rule_does_not_wrap():
    @impar_sim.rule
    def wrapping(dispute):
        return 1 + (len(dispute.tiles) * 2**62 * 4 > 0)

    game = Game(4, rules={"points": wrapping, "rounds": 1}, seed=1)
    disputes = game.view().tiles_each
    while not game.over:
        game.play(game.view().moves[0])
    assert sum(game.totals) == 2 * disputes
