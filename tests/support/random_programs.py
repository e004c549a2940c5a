"""The kinds of random program, and how each is compared with its Python."""

import textwrap
import warnings

import impar_sim
from impar_sim.strategies.compiling.compiled_rule import Ruler
from impar_sim.strategies.compiling.player import Player
from tests.support.grammar import Writer
from tests.support.programs import assert_as_python, defined_in, obstacles_in

# What x and y stand for. Most of a heuristic's statements do not depend on the move, and so may be hoisted.
OF_THE_VIEW = {"x": "view.turn + view.highest % 8", "y": "view.tiles_left % 7"}
OF_THE_MOVE = OF_THE_VIEW | {"x": "move.colour + view.held(move.colour) % 7"}
OF_A_DISPUTE = {"x": "given.tiles[-1].value", "y": "given.number % 7"}
OF_A_ROUND = {"x": "given.points[0] % 12", "y": "given.taken[1] % 7"}
ANSWERS = {
    "points": (OF_A_DISPUTE, "{} % 41 - 20"),
    "taker": (OF_A_DISPUTE, "{} % len(given.tiles)"),
    "round_scores": (OF_A_ROUND, "[{} % 101, *given.points[1:]]"),
}


def is_only_a_write(reasons):
    """Whether it was refused, which is right only for a write to what a cache keeps."""
    assert all("what a cached function returned" in reason for reason in reasons), reasons
    return bool(reasons)


def defined(head, statements, answer):
    """The source of a function whose answer is made from a digest of what the statements return."""
    *others, last = statements
    lines = [*others, "return " + answer.format(f"digest(({last.removeprefix('return ')}))")]
    return f"def {head}:\n" + textwrap.indent("\n".join(lines), "    ")


def function_in(source):
    return defined_in(source)["drawn"]


def outcome(attempt, *arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return attempt(*arguments)
    except (impar_sim.StrategyError, impar_sim.RuleError) as error:
        return str(error)


def write_expressions(writer):
    return "\n".join(writer.valid(writer.with_expressions)) + "  # may bail out"


def write_state(writer):
    return "\n".join(writer.valid(writer.with_state)) + "  # may bail out"


def write_heuristic(writer):
    statements = writer.in_terms_of(writer.valid(writer.with_state), OF_THE_VIEW, OF_THE_VIEW, OF_THE_MOVE)
    return defined("drawn(view, move)", statements, "{}")


def write_rule(writer):
    option = writer.any_of(sorted(ANSWERS))
    meanings, answer = ANSWERS[option]
    statements = writer.in_terms_of(writer.valid(writer.with_state), meanings)
    return f"# {option}\n" + defined("drawn(given)", statements, answer)


def check_body(body):
    """Each check returns how many answers of compiled code it compared."""
    if "cached.append(0)" in body and is_only_a_write(obstacles_in(body)):
        return 0
    return assert_as_python(body)


def check_heuristic(source):
    strategy = impar_sim.heuristic(function_in(source))
    if is_only_a_write([reason for _, reason in Player(strategy).obstacles]):
        return 0
    game = impar_sim.Game(rules={"rounds": 1}, seed=1)
    compared = 0
    while not game.over:
        compiled = outcome(impar_sim.decide, strategy, game)
        plain = outcome(impar_sim.decide, strategy.interpreted(), game)
        assert compiled == plain, f"{compiled} is {plain} in Python"
        compared += not isinstance(compiled, str)
        game.play(impar_sim.decide("random", game).move)
    return compared


def check_rule(source):
    def totals_under(rule):
        game = impar_sim.Game(rules={option: rule}, seed=1)
        totals = []
        while not game.over:
            game.play(game.view().moves[-1])
            totals.append((game.seat, game.totals))
        return totals

    option = source.split()[1]
    rule = impar_sim.rule(function_in(source))
    if is_only_a_write(Ruler(rule, option, interpreted=False).slow_lines):
        return 0
    compiled = outcome(totals_under, rule)
    assert compiled == outcome(totals_under, rule.interpreted())
    return 0 if isinstance(compiled, str) else len(compiled)


KINDS = {
    "expressions": (write_expressions, check_body),
    "state": (write_state, check_body),
    "heuristic": (write_heuristic, check_heuristic),
    "rule": (write_rule, check_rule),
}


def program_for(kind, seed):
    return KINDS[kind][0](Writer(f"{kind} {seed}"))
