"""The environments against what Gymnasium's own do: partial resets, lists of seeds, registration and copies."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import impar_sim
from impar_sim import InputError, StrategyError, envs


def steps(games, count):
    """What a vector shows as it makes the first legal action, over games' ends."""
    shown = [games.step(games.action_masks().argmax(axis=1)) for _ in range(count)]
    return [np.column_stack(each[:3]) for each in shown]


def test_a_reset_mask_restarts_only_its_games():
    games, twin = (envs.vector(4, "random", reward="points") for _ in range(2))
    first = games.reset(seed=1)[0]
    twin.reset(seed=1)
    assert np.array_equal(steps(games, 5), steps(twin, 5))
    _, info = games.reset(options={"reset_mask": [True, False, False, False]})
    assert (info["game"] // 4).tolist() == [4, 1, 2, 3]
    assert np.array_equal(np.array(steps(games, 40))[:, 1:], np.array(steps(twin, 40))[:, 1:])
    again = games.reset(seed=1, options={"reset_mask": np.array([False, True, False, False])})[0]
    assert (again == first).all(axis=1).tolist() == [False, True, False, False]
    for mask in ([True], [1, 0, 0, 0]):
        with pytest.raises(InputError, match="reset_mask"):
            games.reset(options={"reset_mask": mask})
    with pytest.raises(InputError, match="first reset"):
        envs.vector(2, "random").reset(options={"reset_mask": [True, False]})


def test_a_list_of_seeds_gives_what_gymnasiums_own_vector_of_singles_does():
    ours, theirs = (
        gymnasium.make_vec("Impar-v1", 3, mode, field="random", rules={"rounds": 1}, reward="points")
        for mode in ("vector_entry_point", "sync")
    )
    assert ours.autoreset_mode == theirs.autoreset_mode == ours.metadata["autoreset_mode"]
    seen, info = ours.reset(seed=[7, 7, 9])
    expected, _ = theirs.reset(seed=[7, 7, 9])
    for _ in range(30):
        assert np.array_equal(seen, expected)
        actions = info["action_mask"].argmax(axis=1)
        seen, rewards, ended, _, info = ours.step(actions)
        expected, their_rewards, their_ends, _, _ = theirs.step(actions)
        assert np.array_equal(rewards, their_rewards) and np.array_equal(ended, their_ends)
    assert info["game"].min() > 3
    with pytest.raises(InputError, match="one for each of the 3 games"):
        ours.reset(seed=[1, 2])


def test_it_is_registered_under_its_observations_version():
    made = gymnasium.make(f"Impar-v{impar_sim.Batch.version}", field="random", players=3)
    assert np.array_equal(made.reset(seed=1)[0], envs.single("random", 3).spec.make().reset(seed=1)[0])


def test_a_failure_names_the_seed_of_its_own_game():
    @impar_sim.strategy(interpreted=True)
    def failing(view):
        raise KeyError

    with pytest.raises(StrategyError, match="--seed 77 "):
        envs.vector(2, failing, rules={"rounds": 1}).reset(seed=[77, 77])


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda games: pickle.loads(pickle.dumps(games))])
@pytest.mark.parametrize("kind", ["vector", "single", "aec"])
def test_a_copy_goes_on_as_the_original_does(kind, copied):
    def step_single(game):
        seen, reward, ended, _, _ = game.step(game.action_masks().argmax())
        return [seen.tolist(), reward, ended and game.reset()[0].tolist()]

    def step_aec(game):
        seen, reward, ended, _, _ = game.last()
        if ended:
            game.reset()
        else:
            game.step(seen["action_mask"].argmax())
        return [seen["observation"].tolist(), reward, game.agent_selection]

    if kind == "aec":
        pytest.importorskip("pettingzoo")
    make, arguments, step = {
        "vector": (envs.vector, (3, "random"), lambda games: steps(games, 1)[0].tolist()),
        "single": (envs.single, ("random",), step_single),
        "aec": (envs.aec, (), step_aec),
    }[kind]
    original = make(*arguments, rules={"rounds": 1}, reward="points")
    copied(original).reset(seed=1)
    original.reset(seed=1)
    before = [step(original) for _ in range(4)]
    twin = copied(original)
    later = [step(original) for _ in range(60)]
    del original
    assert [step(twin) for _ in range(60)] == later and later[:4] != before


def test_an_option_that_has_no_effect_is_not_passed_over_in_silence(caplog):
    envs.single("random").reset(seed=1, options={"difficulty": 3})
    assert "'difficulty' has no effect" in caplog.text
