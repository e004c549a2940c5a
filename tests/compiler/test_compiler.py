"""A compiled strategy gives what its Python gives, or fails naming the line."""

import math
import random
import re
import sys
import textwrap

import pytest

import impar_sim
from impar_sim import Game, InputError, StrategyError, decide, match
from impar_sim.strategies.compiling.player import Player

HEADER = """import math
import impar_sim, numba, numpy as np
from impar_sim import Move
BYTES, SINGLES, FLAGS = np.int8([100, -7, 3, 0, 90]), np.float32([0.1, 2.3, 4.5, 6.7, 9]), np.arange(5) > 1
"""


def positions():
    game, found = Game(rules={"rounds": 1}), []
    while not game.over:
        found += [game.copy()] * (len(game.view().moves) > 1)
        game.play(decide("random", game).move)
    return found[::4]


def heuristic(write, body, helpers=""):
    """The body starts on line 7, unless there are helpers."""
    source = f"{HEADER}{helpers}@impar_sim.heuristic\ndef mine(view, move, case=0):\n{textwrap.indent(body, '    ')}\n"
    return impar_sim.load_plugin(write("mine.py", source))[-1]


def answer(strategy, game):
    try:
        return decide(strategy, game).prices
    except StrategyError as error:
        return str(error)


def assert_as_python(strategy, cases=1):
    games = positions()
    for case in range(cases):
        chosen = strategy.with_params(case=case)
        for game in games:
            assert answer(chosen, game) == answer(chosen.interpreted(), game), f"case {case}"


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
    below = (
        0 if any(each in form for each in ("**", "<<", "pow")) else depth - 1
    )  # so that Python's answer stays of a size to work out
    parts = [expression(generator, generator.randint(0, below)) for _ in range(form.count("{}"))]
    return form.format(*(part.replace("1e300", "9.0") if below == 0 else part for part in parts))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_random_heuristics_price_as_their_python_does(seed, write):
    generator = random.Random(seed)
    lines = [f"if case == {case}:\n    return float({expression(generator, 2)})" for case in range(40)]
    assert_as_python(heuristic(write, "\n".join([*lines, "return 0.0"]), "def helper(x):\n    return x * 3\n"), 40)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "bodies",
    [
        [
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
        ],
        [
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
        ],
    ],
)
def test_where_numba_alone_would_differ(bodies, write):
    lines = [f"if case == {case}:\n    {body}" for case, body in enumerate(bodies)]
    assert_as_python(heuristic(write, "\n".join([*lines, "return 0.0"])), len(bodies))


def test_a_helper_keeps_its_own_signature(write):
    helper = "@numba.njit('int64(int64)')\ndef whole(x):\n    return x / 2\n"
    strategy = heuristic(write, "return whole(move.colour)", helper)
    assert_as_python(strategy)
    assert set(decide(strategy, Game()).prices.values()) <= {0, 1, 2}


def test_a_parallel_helper_survives_the_cache(write, cli):
    helper = "@numba.njit(parallel=True, cache=True)\ndef f(n):\n    t = 0\n"
    helper += "    for i in numba.prange(n):\n        t += i\n    return t\n"
    heuristic(write, "return f(move.colour)", helper)
    one, other = (
        cli("match", "mine", "mine", "--plugin", "mine.py", "--games", 9, "--seed", 1).stdout for _ in range(2)
    )
    assert one == other


@pytest.mark.parametrize(
    "helper",
    [
        "def down(n):\n    return 0 if n < 0 else 1 + down(n + 1)\n",
        "def up(n):\n    return 0 if n < 0 else down(n + 1)\ndef down(n):\n    return 0 if n < 0 else 2 * up(n) % 7\n",
    ],
)
def test_endless_recursion_names_its_line(helper, write):
    with pytest.raises(StrategyError, match=r"RecursionError at .*mine\.py, line [68]"):
        match([heuristic(write, "return down(move.colour)", helper), "random"], 99, seed=1)


def test_recursion_that_ends_stays_compiled(write):
    strategy = heuristic(
        write, "return down(50 * move.colour)", "def down(n):\n    return 0 if n < 1 else 1 + down(n - 1) % 7\n"
    )
    assert impar_sim.check(strategy, games=6).slow_lines == []


@pytest.mark.parametrize("interpreted", [False, True])
@pytest.mark.parametrize(
    ("helpers", "body", "message"),
    [
        ("", "return sum(view.odds(move))", "loop over odds.tiles"),
        ("", "return max([each for each in view.odds(move)])", "loop over odds.tiles"),
        ("other = impar_sim.get_strategy('longest')\n", "return other(view, move)", "longest is a strategy"),
        ("other = impar_sim.get_strategy('search')\n", "return other(view).colour", "roll"),
    ],
)
def test_a_slip_gets_a_message_with_its_line(helpers, body, message, interpreted, write):
    strategy = heuristic(write, body, helpers)
    with pytest.raises((InputError, StrategyError), match=rf"(?s)mine\.py, line {7 + bool(helpers)}.*{message}"):
        match([strategy.interpreted() if interpreted else strategy, "random", "random"], 9, seed=1)


def test_a_strategy_may_have_the_name_of_what_it_reads():
    notebook = {"__name__": "__main__"}
    exec("import impar_sim\n@impar_sim.heuristic\ndef lowest(view, move):\n    return view.lowest", notebook)
    assert set(decide("lowest", Game()).prices.values()) == {10}


@pytest.mark.parametrize("interpreted", [False, True])
def test_a_move_that_was_never_offered_is_refused(interpreted):
    @impar_sim.strategy(interpreted=interpreted)
    def second(view):
        colour = view.moves[0].colour
        return impar_sim.Move(colour, int(view.held(colour) > 1 and not view.naming))

    with pytest.raises(StrategyError, match=r"illegal Move\(colour=\d, position=1\)"):
        match([second, "random", "random"], 9, seed=1)


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports came in Python 3.15")
def test_a_lazy_import_compiles(write):
    strategy = heuristic(write, "return mean([move.colour, 0.5])", "lazy from statistics import mean\n")
    assert Player(strategy).obstacles == []
    assert_as_python(strategy)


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
    assert "mine.py, line 8: a whole number is too large" in caplog.text


def test_a_house_rule_does_not_wrap():
    @impar_sim.rule
    def wrapping(dispute):
        return 1 + (len(dispute.tiles) * 2**62 * 4 > 0)

    game = Game(4, rules={"points": wrapping, "rounds": 1}, seed=1)
    disputes = game.view().tiles_each
    while not game.over:
        game.play(game.view().moves[0])
    assert sum(game.totals) == 2 * disputes


CACHED = """import functools, itertools
@functools.cache
def kept(colour):
    return {made}
@functools.cache
def chain(length):
    found = chain(length - 1) if length else []
    found.append(length)
    return found
class Box:
    def __init__(self):
        self.count = 0
    @functools.cached_property
    def notes(self):
        return []
def counter():
    count = 0
    def step():
        nonlocal count
        count += 1
        return count
    return step
BOX = Box()
"""


@pytest.mark.parametrize(
    ("made", "body"),
    [
        ("[]", "kept(0).append(1)\nreturn len(kept(0))"),
        ("[]", "alias = [kept(0) if view.players else []]\nalias[0] += [1]\nreturn len(alias[0])"),
        ("({'n': [0]},)", "kept(0)[0]['n'][0] += 1\nreturn kept(0)[0]['n'][0]"),
        ("set()", "kept(0).add(len(kept(0)))\nreturn len(kept(0))"),
        ("np.zeros((2, 2))", "row = kept(0)[1]\nrow += 1\nreturn row[0]"),
        ("Box()", "kept(view.players).count += 1\nreturn kept(view.players).count"),
        ("counter()", "return kept(0)()"),
        ("itertools.count(1)", "return next(kept(0))"),
        ("0", "return len(chain(len(chain(0))))"),
        ("0", "BOX.notes.append(1)\nreturn len(BOX.notes)"),
    ],
)
def test_a_write_to_what_a_cache_keeps_is_not_lost(made, body, write):
    strategy = heuristic(write, body, CACHED.format(made=made))
    ((_, reason),) = Player(strategy).obstacles
    assert "what a cached function returned" in reason
    prices = list(decide(strategy, Game(seed=1)).prices.values())
    assert prices == sorted(set(prices)) and len(prices) > 1


@pytest.mark.parametrize(("argument", "compiles"), [("view", True), ("(view,)", False)])
def test_a_cached_function_of_the_view_draws_once_for_a_decision(argument, compiles, write):
    helper = "import functools\n@functools.cache\ndef noise(given):\n"
    helper += "    return (given[0] if isinstance(given, tuple) else given).random()\n"
    strategy = heuristic(write, f"return noise({argument}) * (move.colour - 2) - noise({argument}) ** 2", helper)
    assert compiles == (Player(strategy).obstacles == [])
    compiled, plain = (impar_sim.record([each] * 4, 9, seed=1) for each in (strategy, strategy.interpreted()))
    assert [game["rounds"] for game in compiled] == [game["rounds"] for game in plain]


def test_a_cached_function_of_the_view_that_only_reads_is_compiled(write):
    helper = "import functools\n@functools.cache\ndef costs(view):\n"
    helper += "    return [0 if view.naming else view.forecast(tile).points for tile in view.unseen]\n"
    strategy = heuristic(write, "return sum(costs(view)[move.colour :])", helper)
    assert Player(strategy).obstacles == []
    assert_as_python(strategy)


@pytest.mark.parametrize(
    "call", ["np.argpartition(row, 2)", "np.percentile(row, [30])", "row.view(np.int64)", "np.diff(row, 2)"]
)
def test_a_function_of_numpys_that_the_library_lacks_runs_in_python(call, write):
    strategy = heuristic(write, f"row = np.array([view.held(c) / 2 for c in range(5)])\nreturn {call}[0] + move.colour")
    ((place, reason),) = Player(strategy).obstacles
    assert place.line == 8 and re.search(r"argpartition|percentile|view|diff", reason)
    assert_as_python(strategy)


def test_check_times_a_decision_and_points_at_what_is_slow(write):
    body = "large = np.zeros(view.turn + 1)\nreturn large[0] + 3 ** (move.colour + 50)"
    result = impar_sim.check(heuristic(write, body), games=6)
    (python,) = result.slow_lines
    assert "line 8" in python and "plain Python" in python
    assert result.passed and 0 < result.seconds_per_decision < math.inf and "line 8" in repr(result)
