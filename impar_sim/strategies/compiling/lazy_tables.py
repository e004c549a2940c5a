"""Tables that an author's code loads when it first needs them. They are loaded before compiling, as constants."""

import inspect
import json
import re
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

from impar_sim.strategies.compiling.seeded_draws import uses_shared_generators
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.fingerprints.external_inputs import writes_a_file
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.bytecode import assigned_globals, globals_in, names_in
from impar_sim.strategies.inspecting.contents import CACHED, is_cached_table, result_of
from impar_sim.strategies.inspecting.ownership import is_ours, is_own

_READERS = (Path.read_text, Path.read_bytes, json.loads, tomllib.loads, np.load, np.loadtxt)
# Narrower than the fingerprint's test for reading a file. A needless match costs that nothing, but here it would run
# the function when compiling. All of these must pass that test too, so that the file is in the fingerprint.
_LOADS_A_TABLE = re.compile(r"open|loads?|loadtxt|read_(text|bytes|csv|json|parquet)|fromfile|genfromtxt")


def _is_authors(function: Any) -> bool:
    return inspect.isfunction(function) and is_own(function) and not is_ours(function)


def is_loader(callee: Any) -> bool:
    """Whether a function gives a table and does nothing else, so that a call of it may be made when compiling."""
    if any(getattr(callee, "__func__", callee) is reader for reader in _READERS):
        return True
    if is_cached_table(callee):
        return True
    function = callee.__wrapped__ if type(callee) is CACHED else callee
    if not _is_authors(function) or not any(map(_LOADS_A_TABLE.fullmatch, names_in(function))):
        return False
    references = References(function)
    has_effects = any(assigned_globals(each) or writes_a_file(each) for each in references.functions)
    return not has_effects and not uses_shared_generators(references)


def _fills_in_a_global(function: Any) -> bool:
    """Whether a function takes nothing, and both tests and assigns a global that is still None."""
    if not _is_authors(function) or function.__code__.co_argcount or function.__code__.co_kwonlyargcount:
        return False
    unset = [name for name in assigned_globals(function) if function.__globals__.get(name, False) is None]
    return any(name in globals_in(function) for name in unset)


def references_once_loaded(strategy: Strategy) -> References:
    """A strategy's references, after a call of each function of its that fills in a global on first use."""
    references = References(strategy._function, strategy)
    waiting = list(filter(_fills_in_a_global, references.functions))
    for function in waiting:
        result_of(function)
    return References(strategy._function, strategy) if waiting else references
