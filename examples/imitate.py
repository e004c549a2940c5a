"""Learn to imitate `expert` with scikit-learn, and put the model into a match.

pip install scikit-learn
python examples/imitate.py [GAMES]
"""

import sys
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import impar_sim
from impar_sim import Batch

games = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
rows = impar_sim.decisions(["expert", "expert", "random", "random"], games, seed=1)
rows = rows[rows.strategy == "expert"]
print(f"fitting {len(rows):,} decisions")

warnings.simplefilter("ignore", ConvergenceWarning)  # a few passes are enough
model = MLPClassifier((128, 64), batch_size=512, learning_rate_init=0.002, max_iter=15, random_state=1)
model.fit(rows[list(Batch.names)].to_numpy(), rows.action)


@impar_sim.batched
def imitator(batch):
    prices = np.ones(batch.legal.shape)
    prices[:, model.classes_] = -model.predict_proba(batch.observations)
    return prices


print(impar_sim.match([imitator, "random", "random", "random"], 20_000, seed=2))
