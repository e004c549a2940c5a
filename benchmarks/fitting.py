"""Training from end to end with the compiled fitting, against the same with PyTorch's. Needs `pip install torch`.

    python benchmarks/fitting.py [--games 6000] [--turns 3]

Both fit the same network to the same loss, in batches of one size, on one thread beside the games.
"""

import argparse
import logging
import statistics
from unittest.mock import patch

import numpy as np
import torch
from measuring import timed

import impar_sim
from impar_sim.engine.setups import Setup
from impar_sim.evaluation import inputs, network
from impar_sim.evaluation.network import FIRST, FOURTH, MIDDLE, NARROW, OUTPUTS, POINTS, SECOND, THIRD, WIDE
from impar_sim.learning import examples as at
from impar_sim.learning import fitting
from impar_sim.learning.lessons import Syllabus
from impar_sim.learning.training import Training
from impar_sim.running.progress import Bar

SETUP = Setup(4, impar_sim.Rules())


def loss_of(layers: list[torch.Tensor], lists: np.ndarray, numbers: torch.Tensor) -> torch.Tensor:
    first, second, third, fourth = layers
    parts = lists.reshape(len(lists), -1, inputs.LIST)[:, [*range(SETUP.colours), -1]]
    lengths = parts[..., 0].ravel().astype(np.int64)
    rows = parts[..., 1:].reshape(len(lengths), -1)[np.arange(inputs.LIST - 1) < lengths[:, None]].astype(np.int64)
    starts = torch.from_numpy(lengths.cumsum() - lengths)
    sums = torch.nn.functional.embedding_bag(torch.from_numpy(rows), first, starts, mode="sum").view(
        len(lists), -1, WIDE
    )
    current = torch.from_numpy(lists[:, at.CURRENT, None] == np.arange(SETUP.colours))[..., None]
    units = (sums[:, :-1] + sums[:, -1:] + current * first[inputs.IS_CURRENT]).relu()
    own, standings = (units * current).sum(1), numbers[:, : inputs.NUMBERS]
    hidden = (torch.cat([units.sum(1) - own, own, standings], 1) @ second).relu()
    raw = (hidden @ third[:-1] + third[-1]).relu() @ fourth[:-1] + fourth[-1]
    target, points = numbers[:, at.TARGET :], raw[:, POINTS : POINTS + 4]
    to_come = (target - numbers[:, at.SCORED :][:, :OUTPUTS])[:, POINTS : POINTS + 4] / SETUP.round_spread
    deficits = standings[:, :4] * inputs.FAR_BEHIND + points.detach() * 4 * standings[:, inputs.UNIT, None]
    logits = network.CORRECTION * raw[:, :4] - (network.USUAL_SHARPNESS + raw[:, network.SHARPNESS, None]) * deficits
    return ((points - to_come) ** 2).sum() / 2 - (target[:, :4] * logits.log_softmax(1)).sum()


def fitted_by_torch(fit: fitting.Fit, examples: at.Examples, order: np.ndarray, rate: float) -> fitting.Fit:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    weights = fit.weights.copy()
    parts = zip(np.split(weights, [FIRST, SECOND, THIRD, FOURTH])[1:], (WIDE, MIDDLE, NARROW, OUTPUTS), strict=True)
    layers = [torch.from_numpy(part.reshape(-1, width)).requires_grad_() for part, width in parts]
    optimiser = torch.optim.AdamW(layers, rate, weight_decay=fitting.DECAY, fused=True)
    for start in range(0, len(order), fitting.BATCH):
        batch = order[start : start + fitting.BATCH]
        optimiser.zero_grad()
        loss_of(layers, examples.lists[batch], torch.from_numpy(examples.numbers[batch])).backward()
        optimiser.step()
    return fit._replace(weights=weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    logging.getLogger("impar_sim").setLevel(logging.ERROR)

    def seconds(fitted: object) -> float:
        training = Training(Syllabus(SETUP, None, 1, False), options.games, None, None)
        with patch("impar_sim.learning.classroom.fitted", fitted):
            return timed(lambda: training.run(2, Bar(options.games, False), lambda *_: []))

    ratios = [seconds(fitted_by_torch) / seconds(fitting.fitted) for _ in range(options.turns + 1)][1:]
    print(f"PyTorch takes {statistics.median(ratios):.1f} times as long ({min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
