"""Train sb3-contrib's MaskablePPO against three `random` players, and put the policy into a match.

pip install ".[rl]" sb3-contrib
python examples/ppo.py [STEPS]
"""

import sys

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import impar_sim

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_500_000
torch.set_num_threads(1)

# Points as they fall teach far sooner than one win at the end.
games = DummyVecEnv([lambda: impar_sim.envs.single(field="random", reward="points")] * 64)
model = MaskablePPO(
    "MlpPolicy",
    games,
    n_steps=128,
    batch_size=512,
    n_epochs=3,
    gamma=0.9,
    gae_lambda=0.7,
    learning_rate=lambda left: 0.002 * left,
    seed=1,
)
model.learn(steps)


@impar_sim.batched
def learner(batch):
    with torch.no_grad():
        return -model.policy.get_distribution(torch.from_numpy(batch.observations)).distribution.logits


print(impar_sim.match([learner, "random", "random", "random"], 20_000, seed=2))
