"""A class is a strategy, with an instance for each seat and game, wherever a function is one."""

import dataclasses
import pickle
import random
import threading
import typing
from collections import defaultdict

import numpy as np
import pytest

import impar_sim
from impar_sim import InputError, StrategyError, envs
from impar_sim.engine.information.bridge import earlier_views
from impar_sim.engine.tiles import COLOUR_NAMES
from impar_sim.strategies.compiling import remembering
from impar_sim.strategies.compiling.player import Player
from tests.support.house import FIVE
from tests.support.project import ROOT, slow

SHORT = {"rounds": 2, "tiles_each": 6}


class Chain:
    """Each choice depends on every view that its seat has had, and on every number that it has drawn."""

    def __init__(self, step=3, *, talks_in=-1):
        self.step = step
        self.talks_in = talks_in
        self.seen = [random.randrange(100)]
        self.by_colour = defaultdict(list)
        self.weights = np.zeros(3)

    def __call__(self, view):
        self.seen.append(view.unseen.total + view.opener + view.score(view.seat) + view.random_below(9))
        self.by_colour[view.current_colour].append(len(view.plays) + len(view.discards))
        self.weights = self.weights + np.arange(3) * view.stake
        if view.round == self.talks_in and view.tiles_left == 3:
            print("here")
        total = self.step * sum(self.seen) + sum(map(sum, self.by_colour.values())) + int(self.weights.sum())
        return view.moves[total % len(view.moves)]


@pytest.fixture
def chain():
    return impar_sim.strategy(Chain, name="chain")


def totals(lineup, games=24, **options):
    return impar_sim.match(lineup, games, seed=1, per_game=True, **options).per_game.score.tolist()


def test_it_compiles_and_plays_as_its_python_does_on_any_number_of_workers(chain, caplog):
    lineup = [chain, chain, chain.with_params(step=5), "random"]
    compiled = totals(lineup, 600, workers=1)
    assert caplog.messages == []
    assert totals(lineup, 600, workers=2) == compiled
    assert totals([*(each.interpreted() for each in lineup[:3]), "random"], 16) == compiled[:64]


def by_hand(instances, game):
    """The moves of a game, in which each seat is played by an instance that is shown its real choices."""
    while not game.over:
        view = game.view()
        move = instances[view.seat](view) if len(view.moves) > 1 else view.moves[0]
        yield game.copy(), move
        game.play(move)


@dataclasses.dataclass
class Tally:
    """Prefers the colours that it has been offered least."""

    weight: float = 1.0
    offered: list[int] = dataclasses.field(default_factory=lambda: [0] * 6)

    def __call__(self, view, move):
        self.offered[move.colour] += 1 + view.tiles_left
        so_far = sum(self.offered)
        return self.weight * ((so_far * self.offered[move.colour]) % 7)


def test_a_match_decide_and_a_call_all_give_what_one_instance_for_each_seat_does():
    tally = impar_sim.heuristic(Tally)
    assert (tally.name, tally.params) == ("Tally", {"weight": 1.0})
    instances = [
        lambda view, own=own: min(view.moves, key=lambda m: own(view, m)) for own in (Tally() for _ in range(4))
    ]
    steps = list(by_hand(instances, impar_sim.Game(rules=SHORT, seed=1)))
    for game, move in steps:
        if len(game.view().moves) > 1:
            assert impar_sim.decide(tally, game).move == move == tally(game.view())
    game, move = steps[-1]
    game.play(move)

    @impar_sim.strategy
    def caller(view):
        return tally(view)

    for each in (tally, caller):
        assert Player(each).obstacles == []
        assert totals([each] * 4, 1, rules=SHORT, fixed_seats=True) == game.totals


def test_a_seat_that_has_bailed_out_goes_on_in_python_and_prints_once(chain, capsys, caplog):
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    talker = chain.with_params(talks_in=1)
    for rules in (SHORT, SHORT | FIVE):
        assert totals([talker, talker, "random", "random"], rules=rules) == totals(
            [chain, chain, "random", "random"], rules=rules
        )
        compiled = capsys.readouterr().out
        totals([talker.interpreted(), talker.interpreted(), "random", "random"], rules=rules)
        assert "here" in compiled and capsys.readouterr().out == compiled
    assert len([each for each in caplog.messages if "some decisions" in each]) == 1


def test_it_plays_in_roll_outs_and_beside_a_batched_strategy(chain):
    @impar_sim.heuristic
    def flat(view, move, me=chain):
        return view.roll_out(move, me, me, 2).points

    @impar_sim.batched
    def first(batch):
        return np.zeros(batch.legal.shape)

    expected = totals([flat, chain, first], 6, rules=SHORT)
    for other in (chain.interpreted(), chain.with_params(talks_in=1)):
        assert totals([flat.with_params(me=other), other, first], 6, rules=SHORT) == expected


def test_it_starts_fresh_in_a_position_and_then_remembers(chain):
    impar_sim.load_plugin(ROOT / "examples" / "house.py")

    @impar_sim.heuristic
    class counting:
        def __init__(self):
            self.prices = 0

        def __call__(self, view, move):
            self.prices += 1
            return self.prices

    game = impar_sim.Game(rules=SHORT | {"round_scores": "moon"}, seed=1)
    while len(game.view().plays) < 8 or not game.view().leading:
        game.play(game.view().moves[0])
    view = game.view()
    racks = {seat: " ".join(map(str, view.tiles(seat))) for seat in range(4) if seat != view.seat}
    held = {name: view.held(colour) for colour, name in enumerate(COLOUR_NAMES[:5])}
    discards = " ".join(map(str, view.discards))
    scores = [[view.score(seat) for seat in range(4)]]
    keys = {"seat": view.seat, "held": held, "racks": racks, "discards": discards, "scores": scores}
    position = impar_sim.Position(rules=game.rules, taken=[view.taken(seat) for seat in range(4)], **keys)
    assert counting(position.view(), view.moves[0]) == 1 < counting(view, view.moves[0])

    imagined = position.imagine(seed=1)
    had = []
    while not imagined.over:
        now = imagined.view()
        if now.seat == view.seat and len(now.moves) > 1:
            assert counting(now, now.moves[0]) == 1 + sum(len(each.moves) for each in had)
            found = earlier_views(now._table, 0)
            assert [(repr(each), each.opener, each.discards) for each in found] == [
                (repr(each), each.opener, each.discards) for each in had
            ]
            had.append(now)
        imagined.play(now.moves[-1])
    assert had[-1].round == 1


class Noter:
    def __init__(self):
        self.notes = {"plays": [], "pair": (1, [2])}
        self.same = self.notes["plays"]
        self.fallback = impar_sim.get_strategy("duck")

    def __call__(self, view):
        self.same.append(view.unseen.total)
        self.notes["pair"][1].append(view.turn)
        total = sum(self.notes["plays"]) + sum(self.notes["pair"][1])
        return self.fallback(view) if total % 3 else view.moves[total % len(view.moves)]


def test_an_object_is_copied_for_each_seat_and_goes_to_another_process(caplog):
    original = Noter()
    original.same.append(5)
    noter = impar_sim.strategy(original, name="noter")
    compiled = totals([noter] * 3)
    assert caplog.messages == [] and original.same == [5]
    assert compiled == totals([noter.interpreted()] * 3) == totals([pickle.loads(pickle.dumps(noter))] * 3)
    other = impar_sim.strategy(Noter(), name="other")
    assert totals([other] * 3) != compiled


def test_state_that_cannot_be_copied_or_grows_too_large_is_named(monkeypatch):
    locked = Noter()
    locked.lock = threading.Lock()
    with pytest.raises(InputError, match="its attribute 'lock' cannot be copied"):
        impar_sim.strategy(locked)

    @impar_sim.strategy
    class hoarder:
        def __init__(self):
            self.few = [1]
            self.tables = []

        def __call__(self, view):
            self.tables.append(np.ones(remembering.MOST_BYTES // 32))
            return view.moves[0]

    with pytest.raises(StrategyError, match="its attribute 'tables' has grown past the limit of 16 MB"):
        impar_sim.match([hoarder, "random", "random"], 3, seed=1)


def test_a_class_that_is_no_strategy_is_told_what_it_needs():
    for decorate, cls, message in (
        (impar_sim.strategy, Tally, r"needs `def __call__\(self, view\)`.*@impar_sim.heuristic"),
        (impar_sim.heuristic, dict, r"needs `def __call__\(self, view, move\)`"),
        (impar_sim.strategy, dataclasses.make_dataclass("Bare", ["size"], bases=(Noter,)), "'size'.* needs a default"),
    ):
        with pytest.raises(InputError, match=message):
            decorate(cls)


FAMILY = """
import impar_sim

@impar_sim.heuristic
class Bot:
    BONUS = (3, 1, 4, 1, 5)

    def __init__(self, shed=1.0):
        self.shed = shed
        self.calls = 0

    def cost(self, move):
        return self.shed * Bot.BONUS[move.colour]

    def __call__(self, view, move):
        self.calls += 1
        return (self.cost(move) * self.calls) % 7

@impar_sim.heuristic
class Kid(Bot):
    def __init__(self):
        super().__init__(shed=2.0)

@impar_sim.heuristic
class Holder:
    def __init__(self):
        self.inner = Bot(shed=2.0)

    def __call__(self, view, move):
        return self.inner(view, move)
"""


def test_a_decorated_class_still_has_its_members_its_instances_and_its_heirs(write, caplog):
    bot, kid, holder = impar_sim.load_plugin(write("family.py", FAMILY))
    assert bot(shed=0.5).cost(impar_sim.Move(2, 0)) == 2 and bot.BONUS[0] == 3
    with pytest.raises(TypeError, match="give its parameters by name"):
        bot(0.5)
    expected = totals([bot.with_params(shed=2), "random", "random"])
    for each in (kid, holder, pickle.loads(pickle.dumps(kid))):
        assert totals([each, "random", "random"]) == expected
    assert caplog.messages == []


def test_what_its_instances_share_is_still_refused():
    @impar_sim.strategy
    class gossip:
        heard = [0]  # noqa: RUF012

        def __call__(self, view):
            self.heard[0] += view.unseen.total
            return view.moves[self.heard[0] % len(view.moves)]

    with pytest.raises(StrategyError, match="keeps state in"):
        impar_sim.match([gossip, gossip, "random"], 60, seed=1)


def test_its_rounds_are_not_recombined(chain):
    with pytest.raises(InputError, match="has a memory"):
        impar_sim.match([chain, "random", "random"], 60, seed=1, recombine=True)


def test_a_copy_of_an_environment_plays_on_as_the_original(chain):
    def rest_of(env, mask):
        seen = []
        done = False
        while not done:
            observation, reward, done, _, _ = env.step(int(np.flatnonzero(mask)[0]))
            mask = env.action_masks()
            seen.append((observation.tolist(), reward))
        return seen

    env = envs.single(chain)
    env.reset(seed=1)
    for _ in range(5):
        env.step(int(np.flatnonzero(env.action_masks())[0]))
    twin = pickle.loads(pickle.dumps(env))
    assert rest_of(twin, twin.action_masks()) == rest_of(env, env.action_masks())


def test_a_named_tuple_prices_each_move_for_itself():
    class Stairs(typing.NamedTuple):
        step: int = 2

        def __call__(self, view, move):
            heights = [self.step * each for each in range(move.colour + 1)]
            return sum(heights) + view.turn

    prices = impar_sim.decide(impar_sim.heuristic(Stairs), impar_sim.Game(seed=1)).prices
    assert len(prices) > 1 and prices == {move: move.colour * (move.colour + 1) for move in prices}


@pytest.mark.parametrize(
    ("keep", "read"),
    [
        (lambda view: view, lambda kept: kept.turn),
        slow(lambda view: view.plays, lambda kept: kept[0].seat),
        slow(lambda view: view.lookahead, lambda kept: len(kept.moves)),
        slow(lambda view: [(1, view)], lambda kept: kept[0][1].turn),
        slow(lambda view: {"view": view}, lambda kept: kept["view"].turn),
        slow(lambda view: lambda: view.turn, lambda kept: kept()),
        slow(lambda view: (view.turn for _ in range(3)), next),
    ],
)
def test_reading_a_view_of_an_earlier_decision_fails_as_in_python(keep, read):
    class Keeper:
        def __init__(self):
            self.kept = None

        def __call__(self, view):
            index = 0
            if view.round == 1 and view.random() < 0.001:  # too rare for the audit to meet
                index = read(self.kept)
            self.kept = keep(view)
            return view.moves[index % len(view.moves)]

    keeper = impar_sim.strategy(Keeper)
    assert not Player(keeper).interpreted
    with pytest.raises(StrategyError, match="decision is over"):
        totals([keeper, "random", "random"], 3000)


def test_a_view_that_is_kept_only_for_its_own_decision_stays_compiled(caplog):
    class Holder:
        def __init__(self):
            self.view = None

        def __call__(self, view, move):
            is_first = self.view is None
            self.view = view
            self.plays = [view.plays]
            price = self.price(move) * (1 if is_first else 2)
            self.view = None
            return price

        def price(self, move):
            return (self.view.held(move.colour) + len(self.plays[0])) % 3

    holder = impar_sim.heuristic(Holder)
    compiled = totals([holder, "random", "random"])
    assert caplog.messages == []
    assert totals([holder.interpreted(), "random", "random"]) == compiled
