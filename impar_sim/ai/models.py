"""Models: a network's weights for each game that they suit, as the value of a strategy's parameter."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from impar_sim.ai import dispatch
from impar_sim.ai.model_file import read_model
from impar_sim.compiler.kernels import Flags
from impar_sim.engine.rules import rule_flags
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, as_command, brief
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.parameterised import plugin_flags
from impar_sim.strategies.house_rule import rules_of
from impar_sim.strategies.inspecting.digests import digest_of

FOLDER = Path(__file__).with_name("trained")


def game_of(setup: Setup) -> list[str]:
    """What a model must share with a game. The other readings of the rulebook may differ."""
    return list(dict.fromkeys([f"players={setup.players}", f"rack_order={setup.rules.rack_order}", *setup.variants]))


def _changed_rules(trained: Setup, played: Setup) -> list[str]:
    """Of two games whose house rules have the same names."""
    return [rule.name for option, rule in trained.house_rules.items() if rule._differs_from(played.house_rules[option])]


class Model(Array):
    """A row of weights for each of `setups`, all of one network. Its digest covers the code that uses them."""

    def __init__(self, rows: Sequence[np.ndarray], setups: Sequence[Setup], label: str = "") -> None:
        super().__init__(np.array(rows, np.float32), label)
        self.setups = list(setups)

    def _digest(self) -> str:
        return digest_of((super()._digest(), dispatch.network_of(self.values[0]).identity))

    def prepare(self, flags: Flags) -> None:
        dispatch.link(dispatch.network_of(self.values[0]), flags)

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
        if game not in self._games or _changed_rules(self.setups[row := self._games.index(game)], setup):
            return None
        return self.values[row]

    def check_suits(self, setup: Setup, use: str = "play master:model=model.npz") -> None:
        if self.weights_for(setup) is None:
            game = ", ".join(game_of(setup))
            cause = f"no shipped model suits {game}"
            if self is not SHIPPED:
                cause = f"{self} was trained for {', '.join(self._games[0])}, and this game has {game}"
                if game_of(setup) in self._games:
                    name, *_ = _changed_rules(self.setups[0], setup)
                    cause = f"the house rule {name} has changed since {self} was trained"
                if SHIPPED.weights_for(setup) is not None:
                    raise InputError(f"{cause}; leave the model out, as a shipped one suits")
            words = ["impar-sim", "train", "--players", str(setup.players), *rule_flags(setup.rules)]
            words += plugin_flags(rules_of(setup).values())
            others = "; counter, tips and the simpler built-ins need no model" * bool(
                setup.house_rules and "master" in use
            )
            raise InputError(f"{cause}; run `{as_command([*words, '--out', 'model.npz'])}`, and then {use}{others}")

    def __reduce_ex__(self, protocol: Any) -> Any:
        return "SHIPPED" if self is SHIPPED else super().__reduce_ex__(protocol)


_shipped = [read_model(file) for file in sorted(FOLDER.glob("*.npz"))]
SHIPPED = Model([weights for weights, _ in _shipped], [setup for _, setup in _shipped], "shipped")
