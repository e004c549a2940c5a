"""First drafts: they compile unchanged, and what cannot compile still runs."""

import linecache
import re
import textwrap

import pytest

import impar_sim
from impar_sim import Game, StrategyError, decide, match
from impar_sim.strategies.compiling.player import Player
from tests.support.project import ROOT

FILES = [ROOT / "benchmarks" / name for name in ("drafts.py", "more_drafts.py")]
NAMES = [name for file in FILES for name in re.findall(r"@impar_sim\..*\ndef (\w+)", file.read_text("utf-8"))]
HEADER = "import collections, fractions, random\nimport impar_sim, numpy as np\nSEEN = []\n"


def games_of(strategy, **options):
    return [game["rounds"] for game in impar_sim.record([strategy] * 4, 3, seed=1, fixed_seats=True, **options)]


def heuristic(write, body, helpers=""):
    """The body starts on line 6, unless there are helpers."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return impar_sim.load_plugin(
        write("mine.py", f"{HEADER}{helpers}@impar_sim.heuristic\ndef mine(view, move):\n{body}")
    )[0]


def assert_prices_as_python(strategy, players=4, **rules):
    game = Game(players, rules=rules, seed=3)
    while not game.over:
        decision = decide(strategy, game)
        assert decision == decide(strategy.interpreted(), game)
        game.play(decision.move)


@pytest.mark.parametrize("name", NAMES)
def test_a_draft_compiles_and_plays_as_its_python_does(name, caplog):
    (draft,) = [each for file in FILES for each in impar_sim.load_plugin(file) if each.name == name]
    compiled = games_of(draft)
    assert "plain Python" not in caplog.text
    if name != "with_matrices":  # NumPy's @ rounds equal rows differently, which breaks their tie
        assert compiled == games_of(draft.interpreted())


@pytest.mark.parametrize("has_source", [True, False])
def test_drafts_compile_in_a_notebook(has_source, monkeypatch):
    source, notebook = FILES[1].read_text("utf-8"), {"__name__": "__main__"}
    if has_source:
        monkeypatch.setitem(linecache.cache, "<cell 3>", (len(source), None, source.splitlines(True), "<cell 3>"))
    exec(compile(source, "<cell 3>", "exec"), notebook)
    assert Player(notebook["with_class"]).obstacles == Player(notebook["functional"]).obstacles == []


def test_a_strategy_can_ask_a_heuristic_for_its_move(caplog):
    duck, tips = impar_sim.get_strategy("duck"), impar_sim.get_strategy("tips:high_weight=3")

    @impar_sim.strategy
    def asks(view, high=False):
        return tips(view, plan_high=high) if view.round else duck(view)

    @impar_sim.heuristic
    def prices(view, move):
        return tips(view, move, plan_high=False) if view.round else duck(view, move)

    assert games_of(asks) == games_of(prices) != games_of(asks.with_params(high=True))
    assert "plain Python" not in caplog.text and games_of(asks) == games_of(asks.interpreted())


IN_THE_WAY = """
    share = fractions.Fraction(view.held(move.colour), 3)
    print("", end="")
    if view.round > 5:
        SEEN.append(helper(view))
    return float(share) + sum(tile.value for tile in view.unseen if random.random() < 0)
"""
HELPER = "def helper(view):\n    return str(view.seat).zfill(3)\n"


def test_what_cannot_compile_runs_after_one_notice_of_every_line(write, caplog):
    mine = heuristic(write, IN_THE_WAY, HELPER)
    assert games_of(mine) == games_of(heuristic(write, "return view.held(move.colour)"))
    (notice,) = [each for each in caplog.messages if "plain Python" in each]
    found = dict(re.findall(r"mine\.py, line (\d+): (.*)", notice))
    expected = {"5": "text", "8": "Fraction", "9": "print", "12": "view.random()"}
    assert all(expected[line] in found[line] for line in expected) and len(notice.splitlines()) <= 2 + len(expected)


def test_check_and_a_dry_run_give_the_same_lines(write, cli):
    heuristic(write, IN_THE_WAY, HELPER)
    write("job.toml", 'plugins = ["mine.py"]\n[[experiment]]\nkind = "match"\nlineup = ["mine", "random"]\n')
    played = cli("match", "mine", "random", "--plugin", "mine.py", "--games", 2).stderr
    checked, planned = cli("check", "mine", "--plugin", "mine.py", "--games", 1), cli("run", "job.toml", "--dry-run")
    lines = re.findall(r"line \d+: .*", played)
    assert len(lines) > 3 and all(line in checked.stdout and line in planned.stderr for line in lines)


@pytest.mark.parametrize(
    "change", ["SEEN.append(1)", "SEEN[:] = [1]", "global SEEN; SEEN = [1]", "helper.calls = 1; SEEN.append(1)"]
)
def test_a_global_that_changes_is_not_taken_for_a_constant(change, write, caplog):
    mine = heuristic(write, f"{change}\nreturn min(len(SEEN), 1)", HELPER)
    assert set(decide(mine, Game()).prices.values()) == {1} and "outlasts the decision" in caplog.text


def test_a_fault_of_the_compiler_leaves_the_strategy_to_python(write, caplog, monkeypatch, tmp_path):
    monkeypatch.setenv("IMPAR_SIM_CACHE", str(tmp_path))
    with monkeypatch.context() as patched:
        patched.setattr("impar_sim.strategies.compiling.compilation.translation_of", lambda _: 1 / 0)
        mine = Player(heuristic(write, "return move.colour * 1.25")).strategy
    assert decide(mine, Game()).prices and "please report it" in caplog.text


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("view.seat = 1", "AttributeError.*View is read-only"),
        ("view.heldd(0)", "AttributeError.*heldd.*did you mean 'held'"),
        ("move.value", "AttributeError.*view.odds"),
        ("view.odds(move).items()", "'Odds' object.*odds.tiles"),
        ("10 in view.unseen", "TypeError.*whole Tile"),
        ("view.held('R')", "TypeError.*numbers, from 0"),
        ("impar_sim.Move(1)", "TypeError.*position"),
        ("view.moves[len(view.moves) / 2]", "TypeError.*float"),
        ("view.moves[0] = move", "TypeError.*item assignment"),
        ("min(tile for tile in view.unseen if tile.value > 99)", "ValueError.*empty"),
        ("collections.Countr()", "AttributeError.*Countr"),
        ("unheard_of", "NameError"),
        ("open('absent')", "FileNotFoundError"),
    ],
)
def test_a_real_bug_fails_at_once_with_pythons_own_error(line, error, write):
    with pytest.raises(StrategyError, match=r"failed in game \d: it raised \w+ at .*mine\.py, line 6") as failure:
        match([heuristic(write, f"{line}\nreturn 0"), "random", "random"], 3000, seed=1)
    assert re.search(error, str(failure.value))


@pytest.mark.parametrize(
    "body",
    [
        "counts = collections.Counter(p.colour for p in view.plays)\nreturn counts[move.colour]",
        "left = [t.value for t in view.unseen]\nleft.append(move.colour)\nreturn sum(left) / len(left)",
        "left = [t.value for t in view.unseen]\nalias = [left]\nalias[0][0] += move.colour\nreturn sum(left)",
        "draws = [view.random() for _ in range(2)]\nreturn draws[0] + move.colour / 9",
        "values = (t.value for t in view.unseen)\nreturn next(values, 0) * move.colour",
        "seen = np.array([view.held(c) for c in range(5)])\nseen[move.colour] -= 2\nreturn seen @ seen",
        "total = sum(t.value for t in view.unseen)\ntotal += move.colour\nparts = [total % n for n in (2, 3)]\nreturn sum(parts)",
        "scale = 1\nif move.colour > 1:\n    scale = sum(range(view.turn + 3))\nfar = [scale * n for n in range(3)]\nreturn sum(far)",
        "scale = sum(range(view.turn))\nweigh = lambda n: n * scale\nscale += move.colour\nreturn weigh(2)",
        "count = 0\ndef bump():\n    nonlocal count\n    count += 1\n[bump() for _ in range(3)]\nbump()\nreturn count * move.colour",
        "best = move.colour\nif view.turn > 1:\n    best = sum(t.value for t in view.unseen)\nreturn best",
        "import itertools\nplaces = itertools.count(sum(range(view.turn)))\nreturn next(places) + move.colour",
        "for seat in range(view.players):\n    if view.score(seat) > 9:\n        best = seat\nreturn best - move.colour if view.score(0) > 9 else 0",
    ],
)
def test_work_that_is_shared_between_moves_changes_no_price(body, write):
    assert_prices_as_python(heuristic(write, body))


RUNNING_TOTAL = """def running_total():
    total = 0
    def add(amount):
        nonlocal total
        total += amount
        return total
    return add
"""


@pytest.mark.parametrize(
    "body",
    [
        "add = running_total()\nreturn add(view.held(move.colour))",
        "adders = [running_total() for _ in range(2)]\nadders[0](0)\nreturn sum(map(adders[0], [view.held(move.colour)]))",
    ],
)
def test_a_closure_starts_afresh_for_each_move(body, write):
    mine, game = heuristic(write, body, RUNNING_TOTAL), Game(seed=1)
    assert decide(mine, game).prices == {move: game.view().held(move.colour) for move in game.view().moves}
    assert not Player(mine).obstacles


def test_a_closure_sees_a_shared_value_that_is_assigned_after_it(write, caplog):
    body = "weigh = lambda: sum(values) * move.colour\nvalues = [t.value for t in view.unseen]\nreturn weigh()"
    assert_prices_as_python(heuristic(write, body), rounds=1)
    assert "some decisions" not in caplog.text


def test_a_variable_that_one_move_assigns_is_not_there_for_the_next(write):
    body = "if move == view.moves[0]:\n    values = [t.value for t in view.unseen]\ntotal = sum(values)\nreturn total"
    with pytest.raises(StrategyError, match="UnboundLocalError"):
        decide(heuristic(write, body), Game(seed=1))


@pytest.mark.parametrize("rules", [{}, {"colours": 6, "top_value": 12, "rounds": 2}])
def test_a_loop_that_skips_ahead_misses_nothing(rules, write):
    body = """
        found, bound = [], move.colour - 1
        for tile in view.unseen:
            if tile.value <= bound:
                continue
            found.append(tile.value)
            bound = (bound + 5) % 14
        for last in view.unseen:
            if last.colour == move.colour:
                found.append(1)
        found += [t.value for t in view.out_of_sight if t.colour == bound] + [last.value if view.unseen else 0]
        found += [t.colour for t in view.unseen if t.value < view.highest] + [t.value for t in view.unseen if t.colour > 2]
        found += [p.value for p in view.plays if p.round == move.colour] + [p.seat for p in view.plays if p.round < view.round]
        found += [p.value for p in view.dispute if p.round != view.round] + [p.value for p in view.plays if p.round >= 1]
        return sum(place * number for place, number in enumerate(found, start=1))
    """
    assert_prices_as_python(heuristic(write, body), **rules)


def test_the_views_collections_can_be_sliced(write, caplog):
    body = """
        recent = sum(play.value for play in view.plays[-5:]) + len(view.dispute[:-1])
        return recent + view.moves.index(move) * len(view.moves[::2]) + sum(tile.value for tile in view.unseen[1:3])
    """
    assert_prices_as_python(mine := heuristic(write, body))
    match([mine] * 4, 4, seed=1)
    assert not Player(mine).obstacles and "some decisions" not in caplog.text


def test_check_plays_few_games_of_a_strategy_that_leaves_decisions_to_python(write):
    result = impar_sim.check(heuristic(write, "return np.argsort(np.zeros(3) + move.colour)[0]"))
    assert result.passed and result.table.games.max() < 20
