"""A parameter may be text, None or a tuple. Text names a strategy only if it is handed to roll_out, or called."""

import functools
import pickle

import pytest

import impar_sim
from impar_sim import Game, InputError, StrategyError, decide, get_strategy
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining import registry

BONUS = {"expert": 10, "Bold, really": 20}


def kinds(view, move, mode="expert", spare=None, weights=(0.5, 2)):
    extra = 0 if spare is None else len(spare) if isinstance(spare, str | tuple) else spare
    return BONUS.get(mode, 30) + 100 * (mode == "expert") + sum(weights) * move.colour + extra


@pytest.mark.parametrize(
    ("typed", "values", "price"),
    [
        ("", {}, 112.5),
        ("mode=(Bold, really)", {"mode": "Bold, really"}, 22.5),
        ("spare=3", {"spare": 3}, 115.5),
        ("spare=0.25", {"spare": 0.25}, 112.75),
        ("spare=(1.0,2.5)", {"spare": (1, 2.5)}, 114.5),
        ("spare=Left", {"spare": "Left"}, 116.5),
        ("weights=(0.25,3.0)", {"weights": (0.25, 3)}, 113.25),
        ("weights=(1.0,)", {"weights": (1.0,)}, 111),
    ],
)
def test_each_kind_compiles_and_is_read_back_from_its_label(typed, values, price):
    strategy = impar_sim.heuristic(kinds).with_params(**values)
    assert str(strategy) == "kinds" + f":{typed}" * bool(typed)
    assert repr(get_strategy(str(strategy)).params) == repr(strategy.params)
    assert Player(strategy).obstacles == [] and Player(strategy).policies == {}
    game = Game(rules={"points": "sum"})  # which the strategy called expert cannot play
    for each in (strategy, strategy.interpreted()):
        assert decide(each, game).prices[impar_sim.Move(1, 0)] == price


def test_a_tuple_is_of_whole_numbers_only_if_all_of_its_default_are():
    strategy = impar_sim.heuristic(lambda view, move, weights=(1.0, 0), order=(1, 0): 0, name="mixed")
    assert repr(strategy.with_params(weights="1,0.5").params) == "{'weights': (1.0, 0.5), 'order': (1, 0)}"
    with pytest.raises(InputError, match="each of parameter 'order' of mixed must be a whole number"):
        strategy.with_params(order=(1, 0.5))


def test_new_numbers_compile_nothing():
    strategy = impar_sim.heuristic(kinds).with_params(spare=1)
    assert Player(strategy).compilation.key == Player(strategy.with_params(spare=2, weights=[1, 1])).compilation.key


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"mode": 3}, "must be text"),
        ({"mode": "a)b"}, "brackets in pairs"),
        ({"weights": 3}, "numbers, such as"),
        ({"weights": "1,x,3"}, "must be a number"),
        ({"weights": [1] * 65}, "up to 64"),
        ({"weights": [[1], 2]}, "must be a number"),
        ({"spare": {}}, "must be text"),
    ],
)
def test_a_value_of_another_kind_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        impar_sim.heuristic(kinds).with_params(**values)


def copycat(view, other="duck"):
    return other(view)


def flat(view, move, field="random", mode="fast"):
    return view.roll_out(move, field, field, 8 if mode == "fast" else 16).points


def scores_of(strategy):
    return impar_sim.match([strategy, "random", "random"], 30, seed=1, per_game=True).per_game.score.tolist()


def test_text_that_is_called_names_a_strategy_and_its_code_is_in_the_fingerprint():
    strategy = impar_sim.strategy(copycat)
    assert scores_of(strategy) == scores_of("duck") != scores_of(strategy.with_params(other="longest"))
    assert scores_of(strategy.with_params(other=get_strategy("longest"))) == scores_of("longest")
    fingerprints = set()
    for function in (lambda view: view.moves[0], lambda view: view.moves[-1]):
        with registry.scope():
            expected = scores_of(impar_sim.strategy(function, name="edge"))
            fingerprints.add(Player(strategy.with_params(other="edge")).fingerprint)
            sent = pickle.dumps(strategy.with_params(other="edge"))
        assert scores_of(pickle.loads(sent)) == expected
    assert len(fingerprints) == 2
    with pytest.raises(InputError, match="leans on expert"):
        impar_sim.match([strategy.with_params(other="expert"), "random"], 2, rules={"points": "sum"})


def by_partial(view, other="tips"):
    return min(view.moves, key=functools.partial(other, view))


def by_key(view, other="duck"):
    return max([view], key=other).moves[0]


@pytest.mark.parametrize("function", [by_partial, by_key])
@pytest.mark.parametrize("as_given", [str, lambda strategy: strategy, "search:careful={}".format])
def test_a_parameter_that_another_function_calls_is_in_the_fingerprint(function, as_given):
    keys = set()
    for price in (lambda view, move=None: 0, lambda view, move=None: 1):
        with registry.scope():
            other = as_given(impar_sim.heuristic(price, name="edge"))
            keys.add(Player(impar_sim.strategy(function).with_params(other=other)).identity)
    assert len(keys) == 2


def test_text_that_is_only_compared_may_be_any_name():
    def wary(view, mode="wary"):
        return view.moves[-1] if mode == "wary" else view.moves[0]

    strategy = impar_sim.strategy(wary)
    assert scores_of(strategy) == scores_of(impar_sim.strategy(lambda view: view.moves[-1], name="last"))
    assert Player(strategy.with_params(mode="expert")).fitted is None


def test_a_strategy_with_roll_outs_can_be_called():
    inner = impar_sim.heuristic(flat)
    assert scores_of(impar_sim.strategy(copycat).with_params(other=inner)) == scores_of(inner)


@pytest.mark.parametrize("label", ["copycat:other=conter", "flat:field=conter"])
def test_text_that_is_used_as_a_strategy_and_names_none_gets_a_suggestion(label):
    impar_sim.strategy(copycat)
    impar_sim.heuristic(flat)
    with pytest.raises(StrategyError, match="unknown strategy 'conter'; did you mean 'counter'"):
        scores_of(label)
