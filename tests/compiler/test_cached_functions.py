"""A function under `functools.cache` acts as Python's does, though compiled code keeps no result for long."""

import pytest

import impar_sim
from impar_sim import Game, decide
from tests.support.heuristics import assert_cases_as_python, heuristic, obstacles_of

CACHED = """@functools.cache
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
    ((_, reason),) = obstacles_of(strategy)
    assert "what a cached function returned" in reason
    prices = list(decide(strategy, Game(seed=1)).prices.values())
    assert prices == sorted(set(prices)) and len(prices) > 1


@pytest.mark.parametrize(("argument", "compiles"), [("view", True), ("(view,)", False)])
def test_a_cached_function_of_the_view_draws_once_for_a_decision(argument, compiles, write):
    helper = "@functools.cache\ndef noise(given):\n"
    helper += "    return (given[0] if isinstance(given, tuple) else given).random()\n"
    strategy = heuristic(write, f"return noise({argument}) * (move.colour - 2) - noise({argument}) ** 2", helper)
    assert compiles == (obstacles_of(strategy) == [])
    compiled, plain = (impar_sim.record([each] * 4, 9, seed=1) for each in (strategy, strategy.interpreted()))
    assert [game["rounds"] for game in compiled] == [game["rounds"] for game in plain]


def test_a_cached_function_of_the_view_that_only_reads_is_compiled(write):
    helper = "@functools.cache\ndef costs(view):\n"
    helper += "    return [0 if view.naming else view.forecast(tile).points for tile in view.unseen]\n"
    strategy = heuristic(write, "return sum(costs(view)[move.colour :])", helper)
    assert obstacles_of(strategy) == []
    assert_cases_as_python(strategy, 1)


OF_ODDS = """@functools.cache
def values(odds):
    return [tile.value for tile in odds.tiles]
class Box:
    pass
@functools.cache
def box(odds):
    return Box()
@functools.cache
def size(items):
    return len(items)
"""


def test_a_cached_function_of_an_engines_value_that_is_only_read_stays_compiled(write, caplog):
    strategy = heuristic(write, "odds = view.odds(move)\nreturn sum(values(odds)) / len(values(odds))", OF_ODDS)
    assert_cases_as_python(strategy, 1)
    assert "plain Python" not in caplog.text


def test_a_cached_function_of_an_engines_value_gives_one_object(write):
    body = """
        odds = view.odds(move)
        if case == 0:
            return values(odds) is values(odds)
        if case == 1:
            return values(odds) is values(view.odds(move))
        if case == 2:
            return len({box(odds), box(odds)})
        if case == 3:
            return box(odds) in [box(odds)]
        return size(view.unseen) if case == 4 else size(SEEN)
    """
    strategy = heuristic(write, body, OF_ODDS)
    assert obstacles_of(strategy) == []
    assert_cases_as_python(strategy, 6)


@pytest.mark.parametrize("given", ["lambda: len(seen)", "seen.__len__"])
def test_a_cached_function_of_a_closure_keeps_its_first_answer(given, write):
    body = f"seen = []\nsize = {given}\nfirst = answer_of(size)\nseen.append(move)\nreturn first + answer_of(size)"
    strategy = heuristic(write, body, "@functools.cache\ndef answer_of(function):\n    return function()\n")
    assert set(decide(strategy, Game(seed=1)).prices.values()) == {0}
    assert "is given a closure" in obstacles_of(strategy)[0][1]


def test_a_copy_in_a_captured_variable_leaves_the_cached_result_alone(write):
    """The compiler takes the copy for the original, since a closure's variable has one kind, so Python may play it."""
    body = "kept = row(2)\nkept = list(kept)\nkept.append((lambda: len(kept))())\nreturn sum(kept) + len(row(2))"
    mine = heuristic(write, body, "import functools\n@functools.cache\ndef row(size):\n    return [1] * size\n")
    assert set(decide(mine, Game()).prices.values()) == {6}
