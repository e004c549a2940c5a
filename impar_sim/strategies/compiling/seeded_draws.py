"""Making `random`, `np.random` and an author's own generators draw from a decision's seeded stream."""

import contextlib
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from impar_sim.engine.information.deciding import Choose, ParameterValues, spare_key
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.native import twister
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.bytecode import all_steps_of, names_in
from impar_sim.strategies.inspecting.generators import SHARED_GENERATORS, borrowed


def generators_in(references: References) -> list[Any]:
    """The generators of random numbers that some code can be seen to draw from."""
    objects = references.objects
    found = [each for each in objects if isinstance(each, random.Random | np.random.RandomState | np.random.Generator)]
    pythons, numpys = SHARED_GENERATORS
    if any(each is random for each in objects):
        found.append(pythons)
    if any(each is np.random for each in objects) or any(map(_draws_through_numpy, references.functions)):
        found.append(numpys)
    return [each for each in dict.fromkeys(found) if not isinstance(each, random.SystemRandom)]


def uses_shared_generators(references: References) -> bool:
    """Whether some code can be seen to call the functions of `random` or `np.random`."""
    return any(each is shared for each in generators_in(references) for shared in SHARED_GENERATORS)


def _draws_through_numpy(function: Any) -> bool:
    """Whether a function mentions `np.random`, or SciPy's `rvs`, which draws from the same generator."""
    names = names_in(function)
    if "rvs" in names or ("random" in names and "numpy" in names):
        return True
    pairs = itertools.pairwise(all_steps_of(function))
    owners = [owner for owner, step in pairs if step.argval == "random" and owner.opname == "LOAD_GLOBAL"]
    return any(function.__globals__.get(owner.argval) is np for owner in owners)


def seeded(generators: Sequence[Any], choose: Choose) -> Choose:
    """The same choice for plain Python, in which some generators draw from the decision's stream."""

    def choose_seeded(view: View, values: ParameterValues) -> Move:
        with following(generators, spare_key(view)):
            return choose(view, values)

    return choose_seeded if generators else choose


@contextlib.contextmanager
def following(generators: Sequence[Any], key: int) -> Iterator[None]:
    """Inside, what each generator draws follows from the key alone. Afterwards each goes on from where it was.

    The shared generators get the states that compiled code's `with_seeded_draws` gives its own.
    """
    pythons, numpys = SHARED_GENERATORS
    with borrowed(generators):
        for number, generator in enumerate(generators):
            seed = (key + number) % 2**64
            if generator is pythons:
                generator.setstate((generator.VERSION, (*twister.state_for(key).tolist(), 0), None))
            elif generator is numpys:
                generator.set_state(("MT19937", twister.state_for(key ^ 1), 0, 0, 0.0))
            elif isinstance(generator, random.Random):
                generator.seed(seed)
            elif isinstance(generator, np.random.RandomState):
                generator.seed(divmod(seed, 2**32))
            else:
                generator.bit_generator.state = type(generator.bit_generator)(seed).state
        yield
