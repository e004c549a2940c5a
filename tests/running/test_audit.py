"""Every run checks itself. Faults are planted in the compiler and in the fingerprint, and each must be found."""

import functools
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import impar_sim
from impar_sim import InputError, StrategyError, compare
from impar_sim.compiler import opcodes
from impar_sim.running import audit
from tests.support.planted_faults import (
    FALLS_BACK,
    OTHERS,
    SUBTRACTS,
    USES_SIGN,
    hide_sign_from_fingerprints,
    load_mine,
    make_subtraction_add,
    table_of,
)


@pytest.fixture
def load(write):
    return functools.partial(load_mine, write)


@pytest.fixture
def subtraction_adds(monkeypatch):
    make_subtraction_add(monkeypatch)


@pytest.fixture
def sign_is_unseen(monkeypatch):
    hide_sign_from_fingerprints(monkeypatch)


def test_a_wrong_translation_is_played_by_python_and_its_line_is_named(load, subtraction_adds, caplog):
    mine = load(SUBTRACTS)
    assert table_of([mine, *OTHERS]).equals(table_of([mine.interpreted(), *OTHERS]))
    (told,) = [each for each in caplog.messages if FALLS_BACK in each]
    assert re.search(
        r"the compiler translated it wrongly.*mine.py, line 6, left is \d+ compiled and \d+ in Python", told
    )
    assert told.endswith("left = view.tiles_left - held")


def test_an_error_that_only_python_meets_is_reported(load, subtraction_adds, caplog):
    mine = load("@impar_sim.heuristic\ndef mine(view, move):\n    return 1 / (view.tiles_left - view.tiles_left)\n")
    with pytest.raises(StrategyError, match="ZeroDivisionError"):
        table_of([mine, *OTHERS])
    assert "fails in plain Python" in caplog.text


@pytest.mark.slow
def test_every_way_to_play_is_audited(load, subtraction_adds, caplog):
    mine, options = load(SUBTRACTS), {"seed": 1, "rules": {"rounds": 1}}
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
    mine = load(SUBTRACTS)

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


def test_a_fault_ends_recombining(load, subtraction_adds, write, caplog, tmp_path):
    mine = load(SUBTRACTS)
    found = compare(mine, "random", games=32, seed=1)
    assert found.arguments["recombine"] is False and caplog.text.count(FALLS_BACK) == 1
    assert found.rates.equals(compare(mine.interpreted(), "random", games=32, seed=1).rates)
    with pytest.raises(InputError, match="cannot be recombined: mine is played by plain Python in this run"):
        compare(mine, "random", games=32, seed=1, recombine=True)

    keys = 'name = "it"\nkind = "compare"\na = "mine"\nb = "random"\ngames = 32\nseed = 1'
    job = write("job.toml", f'plugins = "mine.py"\n[[experiment]]\n{keys}')
    for _ in range(2):
        assert impar_sim.run(job, tmp_path / "job", report=False)["it"].rates.equals(found.rates)
    assert "already finished" in caplog.text


def test_check_names_the_line(load, subtraction_adds):
    result = impar_sim.check(load(SUBTRACTS), games=4)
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
    before = table_of([load("SIGN = 1\n" + USES_SIGN), *OTHERS])
    mine = load("SIGN = -1\n" + USES_SIGN)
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


@pytest.mark.slow
def test_a_job_does_not_go_on_from_games_that_faulty_code_played(load, write, subtraction_adds, monkeypatch, tmp_path):
    expected = table_of([load(SUBTRACTS).interpreted(), *OTHERS])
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
        table_of([load(f"@impar_sim.strategy\ndef mine(view):\n    return {move}")] * 4)
    assert FALLS_BACK not in caplog.text
