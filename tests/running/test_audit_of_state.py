"""The audit refuses a choice that depends on another seat or game, and lets a cache or a seeded draw pass."""

import functools
import logging
import random

import numpy as np
import pytest

import impar_sim
from impar_sim import RuleError, StrategyError
from impar_sim.running import audit
from tests.support.planted_faults import OTHERS, load_mine, table_of

PLAN = "\n@impar_sim.strategy\ndef mine(view):\n"
PICK = "\n    return next((move for move in view.moves if move.colour == {}), view.moves[0])\n"
LONGEST = "max(range(view.colours), key=view.held)"
OPENING = "\n    if view.tiles_left == view.tiles_each:\n        "


@pytest.fixture
def load(write):
    return functools.partial(load_mine, write)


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
    with pytest.raises(StrategyError, match=rf"'mine' .*is refused: it keeps state in '{name}', .*a class"):
        table_of([mine, mine, "random", "random"])


def test_what_is_learned_over_many_games_is_refused_at_the_end(load):
    mine = load(f"ASKED = []{PLAN}    ASKED.append(view.seat)\n    return view.moves[-(len(ASKED) > 500)]")
    with pytest.raises(StrategyError, match="keeps state in 'ASKED'"):
        table_of([mine, *OTHERS])


def test_check_refuses_state_too(load):
    mine = load(f"SEEN = {{}}{PLAN}    colour = SEEN.setdefault(view.round, {LONGEST})" + PICK.format("colour"))
    result = impar_sim.check(mine, games=4)
    assert "keeps state in 'SEEN'" in result.problems[0] and "legal and reproducible" not in str(result)


@pytest.mark.parametrize(
    "number", ["time.perf_counter_ns() // 100", "np.random.default_rng().integers(9)", "next(TURNS)"]
)
def test_a_choice_that_no_seed_fixes_is_refused(number, load):
    mine = load(f"TURNS = itertools.count(){PLAN}    return view.moves[{number} % len(view.moves)]")
    with pytest.raises(StrategyError, match=r"is refused: .*two results.*view\.random\(\)"):
        table_of([mine, *OTHERS])


def test_a_rule_or_a_batched_strategy_with_state_is_refused(load):
    load("ASKED = []\n@impar_sim.rule\ndef house(dispute):\n    ASKED.append(1)\n    return len(ASKED) % 7\n")
    with pytest.raises(RuleError, match=r"points=house .*is refused: .*keeps state in 'ASKED'"):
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
