"""Models: the evaluator's weights, with the game that they suit. docs/formats.md describes the file."""

from __future__ import annotations

import functools
import io
import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from impar_sim.authoring.arrays import Array, read_arrays
from impar_sim.engine.rules import as_rules, rule_flags, stored_options
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, as_command, brief
from impar_sim.evaluation import network
from impar_sim.files import check_format

FOLDER = Path(__file__).with_name("trained")
STORED, FORMAT = np.float16, 2


def game_of(setup: Setup) -> list[str]:
    """What a model must share with a game. The other readings of the rulebook may differ."""
    return list(dict.fromkeys([f"players={setup.players}", f"rack_order={setup.rules.rack_order}", *setup.variants]))


class Model(Array):
    """A row of weights for each of `setups`."""

    def __init__(self, rows: Sequence[np.ndarray], setups: Sequence[Setup], label: str = "") -> None:
        super().__init__(np.array(rows, np.float32).reshape(-1, network.WEIGHTS), label)
        self.setups = list(setups)

    @functools.cached_property
    def _games(self) -> list[list[str]]:
        return list(map(game_of, self.setups))

    def replaced_by(self, given: Any) -> Model:
        given = self.known(given)
        if isinstance(given, Model):
            return given
        if not isinstance(given, str | PathLike):
            raise InputError(f"give the .npz file that `impar-sim train` wrote; got {brief(given)}")
        if given == SHIPPED.label:
            return SHIPPED
        weights, setup = read_model(given)
        return Model([weights], [setup], str(given))

    def weights_for(self, setup: Setup) -> np.ndarray | None:
        game = game_of(setup)
        return self.values[self._games.index(game)] if game in self._games else None

    def check_suits(self, setup: Setup, use: str = "play master:model=model.npz") -> None:
        if self.weights_for(setup) is None:
            game = ", ".join(game_of(setup))
            cause = f"no shipped model suits {game}"
            if self is not SHIPPED:
                cause = f"{self} was trained for {', '.join(self._games[0])}, and this game has {game}"
            words = ["impar-sim", "train", "--players", str(setup.players), *rule_flags(setup.rules)]
            raise InputError(f"{cause}; run `{as_command([*words, '--out', 'model.npz'])}`, and then {use}")

    def __reduce_ex__(self, protocol: Any) -> Any:
        return "SHIPPED" if self is SHIPPED else super().__reduce_ex__(protocol)


def as_file(weights: np.ndarray, setup: Setup) -> bytes:
    about = {"format": FORMAT, "players": setup.players, "rules": stored_options(setup.rules)}
    np.savez_compressed(file := io.BytesIO(), weights=weights.astype(STORED), about=np.array(json.dumps(about)))
    return file.getvalue()


def read_model(path: str | PathLike[str]) -> tuple[np.ndarray, Setup]:
    """The evaluator checks no index, so all that it takes on trust is checked here."""
    found = read_arrays(path)
    try:
        weights, about = found["weights"], json.loads(str(found["about"]))
        stated, players, rules = about["format"], about["players"], about["rules"]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a model; make one with `impar-sim train`") from None
    check_format(stated, path)
    setup = Setup(read_players(players), as_rules(rules))
    sound = weights.shape == (network.WEIGHTS,) and weights.dtype.kind == "f" and np.abs(weights).max() < 1e4
    facts = [setup.players, setup.rules.rack_order == "sorted"]
    if not (
        sound and weights[: network.SPREAD].tolist() == facts and min(weights[network.SPREAD : network.MEAN + 1]) > 0
    ):
        raise InputError(f"{path} is damaged: its weights do not fit the network; train it again")
    return weights, setup


_shipped = [read_model(file) for file in sorted(FOLDER.glob("*.npz"))]
SHIPPED = Model([weights for weights, _ in _shipped], [setup for _, setup in _shipped], "shipped")
