"""A strategy made ready for the engine."""

import functools
import itertools
import pickle
import threading
from typing import Any

import numpy as np

from impar_sim.compiler.kernels import Flags
from impar_sim.compiler.reach import Reach
from impar_sim.engine.driver.table import Failure, flags_of
from impar_sim.engine.external.slots import BatchAnswerer, at_one_table
from impar_sim.engine.information.deciding import Choose, in_python, policy_record
from impar_sim.engine.information.memories import STAYS_IN_PYTHON
from impar_sim.engine.information.policies import NoSuchPolicy
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, located, notice_once
from impar_sim.native.memory import Callback
from impar_sim.own_code import playing_code
from impar_sim.strategies.compiling.binding import Binding
from impar_sim.strategies.compiling.choosing import chooser
from impar_sim.strategies.compiling.compilation import compilation_of
from impar_sim.strategies.compiling.error_messages import raised_at
from impar_sim.strategies.compiling.lazy_tables import references_once_loaded
from impar_sim.strategies.compiling.remembering import remembering_in_python
from impar_sim.strategies.compiling.runnable import Runnable
from impar_sim.strategies.compiling.seeded_draws import generators_in, seeded
from impar_sim.strategies.defining.answers import as_legal
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.batched import answering
from impar_sim.strategies.defining.strategy import Strategy, resolve
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.strategies.inspecting.ownership import is_ours
from impar_sim.strategies.inspecting.pickling import by_value

# In a worker, the Players that have been sent to it.
_arrived: dict[tuple[str, str, tuple[bool, ...]], "Player"] = {}
_MOST_ARRIVED = 4096
_DEEPEST_ROLL_OUTS = 4
_arrival_lock = threading.Lock()


class _Address(int):
    """A policy's address, which keeps it alive for as long as anyone holds it."""

    player: "Player"


class Player(Runnable):
    """A strategy as it stands now: later edits to a notebook's constants do not change its fingerprint.

    `identity` is a digest of its code and its parameters. `fingerprint` also covers the engine, and the whole text of
    its files if it runs as plain Python. `policies` are the Players in its roll-outs, by parameter, and `depth` is how
    deep those nest.
    """

    def __init__(
        self, strategy: Strategy, quiet: bool = False, references: References | None = None, level: int = 0
    ) -> None:
        """`quiet` spares the notice that an interpreted strategy is slow. `references` are its own, if known.

        `level` is the number of roll-outs that it plays inside.
        """
        if level > _DEEPEST_ROLL_OUTS:
            raise InputError(
                f"roll-outs nest more than {_DEEPEST_ROLL_OUTS} deep in {strategy.name}; "
                "does it name itself as a parameter?"
            )
        super().__init__(strategy._function)
        self.title = strategy.name
        self.strategy = strategy
        self._quiet = quiet
        self._directories: dict[Flags, np.ndarray] = {}  # which must live as long as the records
        self.label = str(strategy)
        self.cheats = strategy._cheats
        self.references = references or _references_of(strategy)
        self._binding = Binding(strategy, self.references)
        self.policies = {name: Player(each, level=level + 1) for name, each in self._binding.in_roll_outs.items()}
        self.depth: int = 1 + max((policy.depth for policy in self.policies.values()), default=-1)
        self.compilation = compilation_of(strategy, self.references, self._binding.kinds)
        # The built-ins are known to compile.
        self.obstacles = [] if strategy._interpreted or strategy._builtin else self.compilation.obstacles()
        self.in_python = strategy._interpreted or bool(self.obstacles)
        self.batched = strategy._kind == "batched"
        self._settings = strategy._settings
        values = {**self._settings, **{name: policy.identity for name, policy in self.policies.items()}}
        self.identity: str = digest_of((self.references.digest, strategy._prices, self.cheats, values))
        text = self.references.text_digest() if self.in_python else ""
        others = [each.fingerprint for each in self.policies.values()]
        self.fingerprint: str = digest_of((self.identity, text, others, playing_code()))[:16]
        self.slow_lines = {f"{place}: {reason}" for place, reason in self.obstacles}
        if self.obstacles:
            lines = "".join(f"\n  {place}: {reason}" for place, reason in self.obstacles)
            notice_once(f"{strategy.name} runs as plain Python, which is slow. To compile it, change:{lines}")

    @property
    def family(self) -> list["Player"]:
        """Itself, and all that play in its roll-outs, however deep."""
        return [self, *(member for policy in self.policies.values() for member in policy.family)]

    @property
    def strategies(self) -> list[Strategy]:
        """The strategies of its family, and all that those call."""
        return [each for member in self.family for each in (member.strategy, *member.references.strategies)]

    @property
    def interpreted(self) -> bool:
        """Whether any of its family runs as plain Python."""
        return self.in_python or any(each.interpreted for each in self.policies.values())

    def check_suits(self, setup: Setup) -> None:
        """Refuse a game that it, or any strategy that it leans on, was not fitted to."""
        for array in self._arrays():
            with located(self.label):
                array.check_suits(setup)
        if not self.fitted:
            return
        if variants := [each for each in setup.variants if not each.startswith("target=")]:
            leans = "" if self.fitted == self.strategy.name else f" leans on {self.fitted}, which"
            raise InputError(
                f"{self.label}{leans} was fitted to the rulebook's game, and cannot play with {', '.join(variants)}; "
                "counter, tips and the simpler built-ins play every variant, and master can be trained for any"
            )

    def _arrays(self) -> list[Array]:
        """The arrays among the parameters of its family, and of the strategies that they call."""
        return [value for each in self.strategies for value in each._settings.values() if isinstance(value, Array)]

    def suits(self, setup: Setup) -> bool:
        """Whether it can play this game."""
        try:
            self.check_suits(setup)
        except InputError:
            return False
        return True

    @functools.cached_property
    def fitted(self) -> str | None:
        """The name of the strategy, itself or one that it leans on, that knows only the rulebook's game."""
        return next((each.name for each in self.strategies if each._rulebook_only), None)

    @property
    def reach(self) -> Reach:
        """What its compiled code uses of the view. Those in its roll-outs have their own."""
        return self.compilation.reach()

    def policy(self, setup: Setup) -> int:
        """The address that the engine takes. The first use compiles the strategy, or loads it."""
        flags = flags_of(setup)
        with self._lock:
            if flags not in self._records:
                self._records[flags] = self._make_record(setup, flags)
        record, _ = self._records[flags]
        address = _Address(record.ctypes.data)
        address.player = self
        return address

    def _make_record(self, setup: Setup, flags: Flags) -> tuple[np.ndarray, Callback]:
        addresses = self._addresses(setup)
        directory = self._directories[flags] = self._binding.directory(addresses)
        remembers = self.strategy._remembers
        record_of = functools.partial(policy_record, directory=directory, cheats=self.cheats, remembers=remembers)
        if self.batched:
            python = at_one_table(self.answer, setup)
            return record_of(python.address, python.address, ()), python
        values = self._binding.values(addresses)
        choose = self._chooser_in_python()

        def decide(view: View, status: int) -> Move:
            move = as_legal(choose(view, values), view)
            if status:  # compiled code gave up on this decision
                self._note_handover(self.program(flags).failures.explain(-status))
            return move

        python = in_python(decide, flags)
        if self.in_python:
            if not (self.obstacles or self._quiet or self.is_distrusted):
                notice_once(f"{self.strategy.name} runs as plain Python, which is slow: ask for few games")
            return record_of(python.address, python.address, values), python
        for array in self._arrays():
            array.prepare(flags)
        return record_of(self.program(flags).address, python.address, values), python

    @functools.cached_property
    def answer(self) -> BatchAnswerer:
        """How a batched strategy answers many decisions."""
        return answering(functools.partial(self.strategy._function, **self.strategy.params))

    def _note_handover(self, reason: str) -> None:
        if STAYS_IN_PYTHON in reason:  # whatever sent it there has been noted
            return
        self.slow_lines.add(f"{reason}, so some decisions are made in plain Python")
        notice_once(f"{self.strategy.name} makes some decisions in plain Python, which is right but slow: {reason}")

    def _addresses(self, setup: Setup) -> dict[str, int]:
        """The address of each of its `policies`."""
        return {name: player.policy(setup) for name, player in self.policies.items()}

    def _chooser_in_python(self) -> Choose:
        """Its choice as plain Python makes it, with any generators of the author's seeded for each decision."""
        strategy = self.strategy
        seeding = functools.partial(seeded, generators_in(self.references))
        if strategy._remembers:
            return remembering_in_python(strategy, seeding, self.references.objects)
        return seeding(chooser(strategy._function, strategy._prices))

    def explain_failure(self, failure: Failure, setup: Setup) -> tuple[str, BaseException | None]:
        """What went wrong in a decision. The engine keeps no illegal move, so that is made again in Python."""
        view = failure.view
        error = failure.error
        if error is None:
            values = self._binding.values(self._addresses(setup))
            try:
                as_legal(self._chooser_in_python()(view, values), view)
            except Exception as raised:
                error = raised
            else:
                if self.in_python:
                    return "it made an illegal move, and a legal one when asked again; does it keep state?", None
                return f"the code at {self.place} made a move that is illegal when compiled, though not in Python", None
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, NoSuchPolicy):
            error = _why_unknown(error)
        otherwise = f"{error} (it is defined at {self.place})"
        return raised_at(error, self._files()) or otherwise, error

    def _files(self) -> set[str]:
        """The files whose lines an error should name: the author's, and not those of a built-in that they call."""
        ours = {each.__code__.co_filename for each in self.references.functions if is_ours(each)}
        files = (self.references.files - ours) or ours
        for policy in self.policies.values():
            if not policy.strategy._builtin:
                files |= policy._files()
        return files

    @functools.cached_property
    def _packed(self) -> bytes:
        """Its strategy, pickled for a worker."""
        try:
            return by_value(self.strategy)
        except Exception as error:
            raise InputError(f"cannot send {self.label!r} to workers: {error}; keep such objects out of it") from error

    @functools.cached_property
    def _packed_digest(self) -> str:
        """What a worker knows it by. Unlike a fingerprint it cannot miss an edit, so no old version passes for it."""
        return digest_of(self._packed) + self.fingerprint

    @property
    def _distrusted(self) -> tuple[bool, ...]:
        """For each of its family, whether the audit has found its compiled code wrong."""
        return tuple(member.is_distrusted for member in self.family)

    def __deepcopy__(self, memo: object) -> "Player":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, (self._packed_digest, self.label, self._distrusted, self._packed)


def _arrive(digest: str, label: str, distrusted: tuple[bool, ...], packed: bytes) -> Player:
    """Unpickle a Player. A worker makes each only once, however many chunks bring it."""
    key = digest, label, distrusted
    with _arrival_lock:
        # One that an earlier run's audit has distrusted here is made anew, so that this run's audit can say why.
        if key not in _arrived or _arrived[key]._distrusted != distrusted:
            if len(_arrived) >= _MOST_ARRIVED:
                del _arrived[next(iter(_arrived))]
            player = Player(pickle.loads(packed))
            player.label = label
            for member in itertools.compress(player.family, distrusted):
                member.distrust()
            _arrived[key] = player
        return _arrived[key]


def _why_unknown(error: NoSuchPolicy) -> BaseException:
    """The error, or if its text names no strategy at all, one at the same line that says what may have been meant."""
    try:
        resolve(error.given)
    except InputError as unknown:
        return unknown.with_traceback(error.__traceback__)
    return error


_built_in_references = functools.cache(References)


def _references_of(strategy: Strategy) -> References:
    try:
        if strategy._builtin:  # nobody edits one while it runs
            return _built_in_references(strategy._function)
        return references_once_loaded(strategy)
    except RecursionError:
        raise InputError(
            f"{strategy.name} reaches data that nests too deeply to fingerprint; keep it in arrays"
        ) from None
