"""`check`, of strategies and of house rules."""

import itertools

import impar_sim


def test_check_finds_an_illegal_move_and_hidden_state():
    @impar_sim.strategy
    def purple(view):
        return impar_sim.Move(4, 0) if view.naming else view.moves[0]

    @impar_sim.strategy(interpreted=True)
    def stateful(view):
        return view.moves[next(count) % len(view.moves)]

    count, result = itertools.count(), impar_sim.check(purple, games=30)
    assert set(result.table.players[~result.table.legal]) == {3} and "illegal" in repr(result)
    assert not result.to_dict()["passed"]
    assert "two results" in impar_sim.check(stateful, games=3).problems[0]
