"""How a strategy is given its parameters, and which strategies may play in its roll-outs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from impar_sim.engine.information.deciding import ParameterValues, kind_of
from impar_sim.engine.information.policies import Policy, directory_of
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.fingerprints.references import References


class Binding:
    """A strategy's parameters as they stand now.

    `in_roll_outs` has the strategies that may play in its roll-outs, by parameter. The parameters of the strategies
    that it calls count too. The methods take the `addresses` of their policies, under the same keys.
    """

    def __init__(self, strategy: Strategy, references: References) -> None:
        self._arguments = strategy._arguments()
        self.in_roll_outs: dict[str, Strategy] = {}
        self._labels: dict[str, str] = {}  # by the same keys, the text by which `roll_out` looks each up
        owners = (strategy, *references.strategies) if references.mentions("roll_out") else ()
        for owner in owners:
            for name, policy in owner._named().items():
                key = name if owner is strategy else f"{name} of {owner}"
                sees_own_tiles = strategy._cheats and key == "me"  # a cheater's later self cheats too
                self.in_roll_outs[key] = strategy._allowed_in_roll_outs(policy)._but(_cheats=sees_own_tiles)
                self._labels[key] = str(owner._settings[name])
        # A strategy that cannot be called is passed as an address, so that giving another compiles nothing.
        given = {name for name, each in self._arguments.items() if isinstance(each, Strategy)}
        self._by_address = set() if references.calls_a_value else given.intersection(self.in_roll_outs)

    @property
    def kinds(self) -> list[Any]:
        """The types by which compiled code takes the parameters."""
        return [Policy if name in self._by_address else kind_of(each) for name, each in self._arguments.items()]

    def values(self, addresses: Mapping[str, int]) -> ParameterValues:
        """The parameters as the function receives them."""
        return tuple(
            Policy(addresses[name]) if name in self._by_address else each for name, each in self._arguments.items()
        )

    def directory(self, addresses: Mapping[str, int]) -> np.ndarray:
        """The directory in which `roll_out` finds a policy that it is not given by address."""
        return directory_of({label: addresses[key] for key, label in self._labels.items()})
