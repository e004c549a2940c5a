"""Every run checks itself. Faults are planted in the compiler and in the fingerprint, and each must be found."""

import json
import logging
import operator
import random
import re
import textwrap
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import impar_sim
from impar_sim import RuleError, StrategyError, match
from impar_sim.compiler import opcodes
from impar_sim.compiler.host import Role
from impar_sim.native import cache
from impar_sim.running import audit
from impar_sim.strategies.compiling import compilation as compiling
from impar_sim.strategies.fingerprints import references

HEADER = "import functools, itertools, random, time\nimport impar_sim\nimport numpy as np\n"
OTHERS = ["random"] * 3
FALLS_BACK = "is played by plain Python in this run"
DIFFERENCE = """
    def gap(view, move):
        held = view.held(move.colour)
        left = view.tiles_left - held
        return left

    @impar_sim.heuristic
    def mine(view, move, weight=1.0):
        return weight * gap(view, move)
"""
PLAIN = "@impar_sim.heuristic\ndef mine(view, move):\n    return SIGN * view.held(move.colour)\n"


@pytest.fixture
def load(write):
    """Load a plug-in, whose own text starts at line 4, and return its last strategy."""
    return lambda text: (impar_sim.load_plugin(write("mine.py", HEADER + textwrap.dedent(text).lstrip())) or [0])[-1]


@pytest.fixture
def subtraction_adds(monkeypatch):
    """The compiler takes an author's `-` for `+`. Nothing that it makes meanwhile is kept."""
    usual = opcodes.OPCODES["APPLY"]

    def faulty(frame, pair):
        is_planted = pair[0] is operator.sub and frame.function.role is Role.AUTHOR
        usual(frame, (operator.add, 2) if is_planted and frame.place.file.endswith("mine.py") else pair)

    monkeypatch.setitem(opcodes.OPCODES, "APPLY", faulty)


def blind_to(name):
    """A `globals_in` for which one global is always 0."""
    usual = references.globals_in
    return lambda function: {key: 0 if key == name else value for key, value in usual(function).items()}


@pytest.fixture
def sign_is_unseen(monkeypatch):
    monkeypatch.setattr(references, "globals_in", blind_to("SIGN"))


def table_of(lineup, games=40, **options):
    return match(lineup, games, seed=1, **options).table


def test_a_wrong_translation_is_played_by_python_and_its_line_is_named(load, subtraction_adds, caplog):
    mine = load(DIFFERENCE)
    assert table_of([mine, *OTHERS]).equals(table_of([mine.interpreted(), *OTHERS]))
    (told,) = [each for each in caplog.messages if FALLS_BACK in each]
    assert re.search(
        r"the compiler translated it wrongly.*mine.py, line 6, left is \d+ compiled and \d+ in Python", told
    )
    assert told.endswith("left = view.tiles_left - held")


@pytest.mark.slow
def test_every_way_to_play_is_audited(load, subtraction_adds, caplog):
    mine, options = load(DIFFERENCE), {"seed": 1, "rules": {"rounds": 1}}
    ways = [
        lambda one: list(impar_sim.record([one, *OTHERS], 4, **options)),
        lambda one: impar_sim.decisions([one, *OTHERS], 4, **options).to_json(),
        lambda one: impar_sim.compare("random", one, games=16, **options).table.to_json(),
        lambda one: impar_sim.sweep(one, {"weight": [1, -1]}, games=4, **options).table.to_json(),
    ]
    for way in ways:
        caplog.clear()
        assert way(mine) == way(mine.interpreted()) and caplog.text.count(FALLS_BACK) == 1


@pytest.mark.slow
def test_a_strategy_in_roll_outs_is_audited(load, subtraction_adds, caplog):
    mine = load(DIFFERENCE)

    @impar_sim.heuristic
    def flat(view, move, me="random"):
        return view.roll_out(move, me, me, 2).points

    rules = {"rounds": 1, "tiles_each": 4}
    one, other = (table_of([flat.with_params(me=each), *OTHERS], 8, rules=rules) for each in (mine, mine.interpreted()))
    assert one.equals(other) and f"mine {FALLS_BACK}" in caplog.text and f"flat {FALLS_BACK}" not in caplog.text


@pytest.mark.parametrize(
    ("option", "body"),
    [
        ("points", "return max(tile.value for tile in it.tiles) - it.tiles[0].value"),
        ("round_scores", "return [points - taken for points, taken in zip(it.points, it.taken)]"),
    ],
)
def test_a_house_rule_is_audited(option, body, load, subtraction_adds, caplog):
    load(f"@impar_sim.rule\ndef house(it):\n    {body}\n")
    rule = getattr(impar_sim.Rules(**{option: "house"}), option)
    one, other = (table_of(["random"] * 4, rules={option: each}) for each in (rule, rule.interpreted()))
    assert one.equals(other) and f"the rule house {FALLS_BACK}" in caplog.text and "mine.py, line 6" in caplog.text
    assert "mine.py, line 6" in impar_sim.check(f"{option}=house", games=4).problems[0]


def test_check_names_the_line(load, subtraction_adds):
    result = impar_sim.check(load(DIFFERENCE), games=4)
    assert len(result.problems) == 28 and "mine.py, line 6, left is" in result.problems[0]
    assert "overflow" not in str(result)


def test_a_wrong_price_that_changes_no_move_is_found(load, subtraction_adds, caplog):
    table_of([load("@impar_sim.heuristic\ndef mine(view, move):\n    return view.players - 1\n"), *OTHERS])
    assert "line 6, the result is 5 compiled and 3 in Python" in caplog.text


@pytest.mark.slow
def test_a_rare_fault_in_a_long_run_starts_it_again_whatever_the_workers(load, subtraction_adds, monkeypatch, caplog):
    mine = load("""
        @impar_sim.strategy
        def mine(view):
            is_rare = view.random_below(60) == 0
            return view.moves[(view.players - 4) // 8 if is_rare else 0]
    """)
    monkeypatch.setattr(audit, "FLOOR", 1)
    monkeypatch.setattr(audit, "SHARE", 1000)
    restarts = []
    usual = audit.Audit.start_again
    monkeypatch.setattr(audit.Audit, "start_again", lambda *given: restarts.append(1) or usual(*given))
    expected = table_of([mine.interpreted(), *OTHERS], 60)
    with ThreadPoolExecutor(2) as pool:
        for options in ({"workers": 1}, {"workers": 3}, {"executor": pool}):
            assert table_of([mine, *OTHERS], 60, **options).equals(expected)
    assert len(restarts) == caplog.text.count(FALLS_BACK) == 3


def test_an_illegal_move_that_only_compiled_code_makes_is_played_by_python(load, subtraction_adds, monkeypatch, caplog):
    mine = load("""
        @impar_sim.strategy
        def mine(view):
            return impar_sim.Move(view.moves[0].colour, view.players - 4)
    """)
    expected = table_of([mine.interpreted(), *OTHERS])
    assert table_of([mine, *OTHERS]).equals(expected) and "line 6, the result is" in caplog.text
    monkeypatch.setattr(audit, "FLOOR", 0)  # so that the run itself comes upon it
    assert table_of([mine, *OTHERS]).equals(expected) and "illegal when compiled" in caplog.text


def test_a_stale_cache_is_played_by_python_and_replaced(load, sign_is_unseen, caplog):
    before = table_of([load("SIGN = 1\n" + PLAIN), *OTHERS])
    mine = load("SIGN = -1\n" + PLAIN)
    after = table_of([mine, *OTHERS])
    assert after.equals(table_of([mine.interpreted(), *OTHERS])) and not after.equals(before)
    assert FALLS_BACK in caplog.text and "its fingerprint missed a change" in caplog.text
    caplog.clear()
    assert table_of([mine, *OTHERS]).equals(after) and FALLS_BACK not in caplog.text


def test_a_stale_house_rule_is_found(load, sign_is_unseen, caplog):
    scores = []
    for sign in (1, -1):
        load(f"SIGN = {sign}\n@impar_sim.rule\ndef house(dispute):\n    return SIGN\n")
        scores.append(table_of(["random"] * 4, rules={"points": "house"}).mean_score[0])
    assert scores == [9, -9] and "its fingerprint missed a change" in caplog.text


def test_a_helper_of_numbas_is_not_stale_in_python_either(caplog):
    notebook = {"__name__": "__main__", "SIGN": 1}
    exec("import impar_sim, numba\n@numba.njit\ndef signed(count):\n    return SIGN * count", notebook)
    exec("@impar_sim.heuristic\ndef cell(view, move):\n    return signed(view.held(move.colour))", notebook)
    before = table_of(["cell", *OTHERS])
    notebook["SIGN"] = -1
    assert not table_of(["cell", *OTHERS]).equals(before) and FALLS_BACK not in caplog.text


def with_a_faulty_compiler():
    """For a worker, which then keeps what it compiles to itself."""
    subtraction_adds.__wrapped__(pytest.MonkeyPatch())
    compiling.Compilation.program = lambda self, flags: cache.program(
        f"{self._key} on a worker", flags, "", lambda: self._translation.linked(flags), keep=False
    )


@pytest.mark.slow
def test_a_workers_own_compiled_code_is_audited(load, caplog):
    mine = load(DIFFERENCE)
    expected = table_of([mine, *OTHERS])
    racks = impar_sim.simulate([mine, *OTHERS], 8, seed=1)
    assert FALLS_BACK not in caplog.text
    with ProcessPoolExecutor(1, get_context("spawn"), with_a_faulty_compiler) as pool:
        assert table_of([mine, *OTHERS], executor=pool, workers=1).equals(expected)
        assert caplog.text.count(FALLS_BACK) == 1 and "mine.py, line 6, left is" in caplog.text
        assert impar_sim.simulate([mine, *OTHERS], 8, seed=1, executor=pool, workers=1).equals(racks)
        assert caplog.text.count(FALLS_BACK) == 2


@pytest.mark.slow
def test_a_job_does_not_go_on_from_games_that_faulty_code_played(load, write, subtraction_adds, monkeypatch, tmp_path):
    expected = table_of([load(DIFFERENCE).interpreted(), *OTHERS])
    lineup = json.dumps(["mine", *OTHERS])
    job = write(
        "job.toml", f'plugins = "mine.py"\nseed = 1\n[[experiment]]\nkind = "match"\ngames = 40\nlineup = {lineup}'
    )
    with monkeypatch.context() as unlucky:
        unlucky.setattr(audit, "FLOOR", 0)
        unlucky.setattr(impar_sim.experiments.results.folders, "save", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            impar_sim.run(job, tmp_path / "out", report=False)
    assert (tmp_path / "out" / "experiment-1" / "checkpoint.json").exists()
    assert impar_sim.run(job, tmp_path / "out", report=False)["experiment-1"].table.equals(expected)


@pytest.mark.parametrize("kind", ["heuristic", "strategy"])
def test_the_last_digit_of_a_numpy_function_is_excused(kind, load, monkeypatch, caplog):
    usual = opcodes.OPCODES["LOAD_CONST"]
    monkeypatch.setitem(
        opcodes.OPCODES, "LOAD_CONST", lambda frame, it: usual(frame, 0.25 + 2**-50 if it == 0.25 else it)
    )
    price = "def price(view, move):\n    return np.sqrt(0.25) if move.colour == 0 else 0.5\n"
    body = {
        "heuristic": "def mine(view, move):\n    return price(view, move)",
        "strategy": "def mine(view):\n    return min(view.moves, key=lambda move: price(view, move))",
    }
    mine = load(f"{price}@impar_sim.{kind}\n{body[kind]}\n")
    assert not table_of([mine, *OTHERS]).equals(table_of([mine.interpreted(), *OTHERS]))
    assert FALLS_BACK not in caplog.text


PLAN = "\n@impar_sim.strategy\ndef mine(view):\n"
PICK = "\n    return next((move for move in view.moves if move.colour == {}), view.moves[0])\n"
LONGEST = "max(range(view.colours), key=view.held)"
OPENING = "\n    if view.tiles_left == view.tiles_each:\n        "


@pytest.mark.parametrize(
    ("setup", "change", "colour", "name"),
    [
        ("COLOUR = 0", f"    global COLOUR{OPENING}COLOUR = {LONGEST}", "COLOUR", "COLOUR"),
        ("class Plan:\n    colour = 0\nPLAN = Plan()", f"{OPENING}PLAN.colour = {LONGEST}", "PLAN.colour", "PLAN"),
        ("class Plan:\n    colour = 0", f"{OPENING}Plan.colour = {LONGEST}", "Plan.colour", "Plan"),
        ("KEPT = np.zeros(1)", f"{OPENING}KEPT[0] = {LONGEST}", "KEPT[0]", "KEPT"),
        ("SEEN = {}", f"    colour = SEEN.setdefault(view.round, {LONGEST})", "colour", "SEEN"),
        ("@functools.cache\ndef notes():\n    return []", "    notes().append(1)", "len(notes()) % 5", "notes"),
    ],
)
def test_a_choice_that_depends_on_another_seat_is_refused(setup, change, colour, name, load):
    mine = load(setup + PLAN + change + PICK.format(colour))
    with pytest.raises(StrategyError, match=rf"'mine' .*is refused: it keeps state in {name}, .*view\.plays"):
        table_of([mine, mine, "random", "random"])


def test_what_is_learned_over_many_games_is_refused_at_the_end(load):
    mine = load(f"ASKED = []{PLAN}    ASKED.append(view.seat)\n    return view.moves[-(len(ASKED) > 500)]")
    with pytest.raises(StrategyError, match="keeps state in ASKED"):
        table_of([mine, *OTHERS])


def test_check_refuses_state_too(load):
    mine = load(f"SEEN = {{}}{PLAN}    colour = SEEN.setdefault(view.round, {LONGEST})" + PICK.format("colour"))
    result = impar_sim.check(mine, games=4)
    assert "keeps state in SEEN" in result.problems[0] and "legal and reproducible" not in str(result)


@pytest.mark.parametrize(
    "number", ["time.perf_counter_ns() // 100", "np.random.default_rng().integers(9)", "next(TURNS)"]
)
def test_a_choice_that_no_seed_fixes_is_refused(number, load):
    mine = load(f"TURNS = itertools.count(){PLAN}    return view.moves[{number} % len(view.moves)]")
    with pytest.raises(StrategyError, match=r"is refused: .*two results.*view\.random\(\)"):
        table_of([mine, *OTHERS])


def test_a_rule_or_a_batched_strategy_with_state_is_refused(load):
    load("ASKED = []\n@impar_sim.rule\ndef house(dispute):\n    ASKED.append(1)\n    return len(ASKED) % 7\n")
    with pytest.raises(RuleError, match=r"points=house .*is refused: .*keeps state in ASKED"):
        table_of(["random"] * 4, rules={"points": "house"})
    noisy = impar_sim.batched(lambda batch: np.random.random(batch.legal.shape), name="noisy")
    with pytest.raises(StrategyError, match=r"is refused: .*batch\.random"):
        table_of([noisy, *OTHERS])


def test_a_cache_is_fine_and_the_sample_leaves_no_trace(capsys, caplog):
    asked, costs = [], {}

    @impar_sim.heuristic(interpreted=True)
    def chatty(view, move):
        asked.append(move)
        print("asked")
        logging.getLogger("mine").warning("asked")
        return costs.setdefault((move.colour, view.held(move.colour)), -view.held(move.colour))

    def everything():
        table = table_of([chatty, chatty, "random", "random"], 8)
        found = table.to_json(), list(asked), dict(costs), capsys.readouterr().out, caplog.messages.count("asked")
        for each in (asked, costs, caplog):
            each.clear()
        return found

    audited = everything()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(audit, "FLOOR", 0)
        assert audited == everything() and audited[3].count("asked") == audited[4] == len(audited[1]) > 0


@pytest.mark.parametrize(
    ("setup", "number"),
    [
        ("", "random.randrange(60)"),
        ("from random import choice", "choice(range(60))"),
        ("", "np.random.randint(60)"),
        ("OWN = random.Random()", "OWN.randrange(60)"),
        ("OWN = np.random.default_rng()", "OWN.integers(60)"),
    ],
)
def test_other_generators_draw_from_the_games_stream(setup, number, load):
    def games(seed, **options):
        mine = load(f"{setup}{PLAN}    return view.moves[{number} % len(view.moves)]")
        return list(impar_sim.record([mine] * 4, seed=seed, rules={"rounds": 1}, **options))

    before = random.getstate(), np.random.get_state()[1:3]
    first = games(1, games=4)
    assert random.getstate() == before[0] and all(map(np.array_equal, np.random.get_state()[1:3], before[1]))
    random.random()
    np.random.random()
    assert games(1, games=4) == first and games(1, game=3) == first[3:]
    assert first[0]["rounds"] != first[1]["rounds"]  # the same deal, played by copies of it


@pytest.mark.slow
def test_the_sample_is_sized_by_work(load, monkeypatch):
    accounts = []
    usual = audit.examine
    monkeypatch.setattr(audit, "examine", lambda *given: accounts.append(given[1]) or usual(*given))

    def spent(turns, games):
        mine = load("""
            @impar_sim.heuristic
            def mine(view, move, turns=1):
                total = 0
                for turn in range(turns):
                    total += turn & move.colour
                return total
        """)
        table_of([mine.with_params(turns=turns), *OTHERS], games)
        return accounts[-1].steps, accounts[-1].games

    light, heavy, endless = spent(10, 4000), spent(1000, 4000), spent(10**6, 4)
    assert light[1] > heavy[1] and all(steps < 1.1 * audit.FLOOR for steps, _ in (light, heavy))
    assert endless[0] < 12 * audit.FLOOR
    monkeypatch.setattr(audit, "FLOOR", audit.FLOOR / 10)
    assert spent(1000, 100_000)[0] > 2 * audit.FLOOR


@pytest.mark.slow
def test_a_strategy_too_heavy_for_the_allowance_is_still_asked_once(load, subtraction_adds, caplog):
    mine = load("""
        @impar_sim.heuristic
        def mine(view, move):
            return sum(turn & 1 for turn in range(5000)) - view.players
    """)
    list(impar_sim.record([mine, *OTHERS], seed=1, rules={"rounds": 1}, game=0))
    assert FALLS_BACK in caplog.text


@pytest.mark.parametrize("move", ["impar_sim.Move(view.moves[0].colour, 1)", "view.moves[9]"])
def test_a_strategys_own_mistake_is_not_blamed_on_the_compiler(move, load, caplog):
    with pytest.raises(StrategyError, match="'mine' failed in game"):
        table_of([load(f"{PLAN}    return {move}")] * 4)
    assert FALLS_BACK not in caplog.text
