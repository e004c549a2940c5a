"""What the environments share: slots for games, their seeds, and their rewards."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from impar_sim.engine.external import decision_rows
from impar_sim.engine.external.slots import GameSlots
from impar_sim.engine.information import observation
from impar_sim.engine.rules import WIN, RulesLike, as_rules
from impar_sim.errors import InputError, brief, notice_once, unknown
from impar_sim.experiments.shared.roster import Roster
from impar_sim.game import display
from impar_sim.own_code import source_in
from impar_sim.running.chunks import blaming, prepare, set_table
from impar_sim.running.matchups import Matchup, entries_of, one_against
from impar_sim.strategies.compiling.player import Player

_CHOICES = {"reward": ("win", "points"), "illegal": ("end", "raise"), "render_mode": (None, "ansi")}
_MOST_TRIES = 10_000  # at finding a deal in which the learner has a real choice
Seeds = int | Sequence[int | None] | np.ndarray | None


def note_unused(options: Mapping[str, Any] | None, known: Sequence[str] = ()) -> None:
    """Tell of options that have no effect. Wrappers pass their own down, so those cannot be refused."""
    for name in options or ():
        if name not in known:
            notice_once(f"reset's option {brief(name)} has no effect on this environment")


class Episodes:
    """A game in each slot. No slot's deals depend on how the others go.

    Under one seed, slot i plays deals i, i + size and so on. With its own seed, it plays that one's deals in turn.
    """

    def __init__(
        self,
        size: int,
        others: list[Player | None],
        rules: RulesLike,
        *,
        reward: str = "win",
        illegal: str = "end",
        render_mode: str | None = None,
    ) -> None:
        """`others` has the strategy in each other seat. If they are None, every seat's moves come from outside."""
        for name, value in {"reward": reward, "illegal": illegal, "render_mode": render_mode}.items():
            if value not in _CHOICES[name]:
                raise unknown(name, value, map(str, _CHOICES[name]))
        self.size = size
        self.render_mode = render_mode
        self._by_points = reward == "points"
        self._raises = illegal == "raise"
        field = [each for each in others if each]
        placeholder = Roster().add("builtin.random")  # it holds the learner's place, and is never asked
        seats = one_against(placeholder, field) if field else entries_of([placeholder] * (len(others) + 1))
        self._matchup = Matchup(*seats, as_rules(rules), seed=0, stop=0, fixed_seats=not field)
        self.setup = self._matchup.setup
        for player in field:
            player.check_suits(self.setup)
        prepare(self._matchup)
        self.worst = -float(self.setup.most_in_a_game) if self._by_points else 0.0  # an illegal action's reward
        self._slots: GameSlots | None = None
        # For each slot: its latest deal, the step to its next, and the points that each seat has been told of.
        self._deals = np.zeros(size, np.int64)
        self._strides = np.ones(size, np.int64)
        self._paid = np.zeros((size, self.setup.players), np.int64)

    def observation_space(self) -> spaces.Box:
        return spaces.Box(*observation.bounds_of(self.setup))

    @property
    def slots(self) -> GameSlots:
        if self._slots is None:
            raise InputError("call reset() before anything else")
        return self._slots

    def begin(self, seed: Seeds, generator: np.random.Generator, some: np.ndarray | None = None) -> None:
        """Start again in `some` slots, or in all. One without a seed goes on to later deals, or draws a seed."""
        by_slot = list(seed) if isinstance(seed, Sequence | np.ndarray) else None
        if by_slot is not None and len(by_slot) != self.size:
            raise InputError(f"give one seed, or one for each of the {self.size} games; got {len(by_slot)}")
        if self._slots is None:
            if some is not None and len(some) < self.size:
                raise InputError("the first reset must start every game; leave out reset_mask")
            self._make_slots()
            if seed is None or by_slot is not None:
                self._share_seed(int(generator.integers(2**63)), np.arange(self.size))
        some = np.arange(self.size) if some is None else some
        if by_slot is not None:
            for slot in some.tolist():
                if by_slot[slot] is not None:
                    self._give_own_seed(_read_seed(by_slot[slot]), slot)
        elif seed is not None:
            self._share_seed(_read_seed(seed), some)
        self.play_on(some)

    def _make_slots(self) -> None:
        self._slots = GameSlots(set_table(self._matchup, self._matchup.entries), self.size, [0])

    def _share_seed(self, seed: int, some: np.ndarray) -> None:
        """Have some slots take one seed's deals in turn. Each is put a stride before its first deal."""
        self.slots.seeds[some] = seed
        self._strides[some] = self.size
        self._deals[some] = some - self.size

    def _give_own_seed(self, seed: int, slot: int) -> None:
        """Have one slot play every deal of a seed."""
        self.slots.seeds[slot] = seed
        self._strides[slot] = 1
        self._deals[slot] = -1

    def play_on(self, fresh: np.ndarray) -> None:
        """Start new games in the `fresh` slots, and play all the slots on until each waits for a move or is over.

        A new game that would end before the learner has a choice is passed over.
        """
        for _ in range(_MOST_TRIES):
            self._deals[fresh] += self._strides[fresh]
            self._paid[fresh] = 0
            self.slots.start(fresh, self._deals[fresh] * self._matchup.rotations)
            with blaming(self._matchup, self._matchup.entries):
                self.slots.run()
            fresh = fresh[~self.slots.waiting[fresh]]
            if not len(fresh):
                return
        raise InputError("these rules leave the learner no real choice")

    def answer(self, some: np.ndarray, actions: Any) -> np.ndarray:
        """Give `some` slots their actions. Returns the slots whose actions were illegal, and abandons their games."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu" or given.size != self.size:
            raise InputError(f"give {self.size} of the actions 0 to {observation.ACTIONS - 1}; got {brief(actions)}")
        chosen = given.reshape(-1)[some].astype(np.int64)
        known = (chosen >= 0) & (chosen < observation.ACTIONS)
        legal = known & self.slots.rows.legal[some, np.where(known, chosen, 0)]
        if self._raises and not legal.all():
            slot = some[~legal][0]
            action = chosen[~legal][0]
            where = f" in game {slot}" if self.size > 1 else ""
            allowed = np.flatnonzero(self.slots.rows.legal[slot]).tolist()
            raise InputError(f"action {action} is illegal{where}; choose from {allowed}")
        self.slots.answer(some[legal], chosen[legal])
        self.slots.abandon(some[~legal])
        return some[~legal]

    def rewards(self, some: np.ndarray, seats: np.ndarray) -> np.ndarray:
        """What has fallen to each of these seats, in these slots, since it was last asked about."""
        if not self._by_points:
            return self.slots.shares[some, seats] / WIN
        paid = self._paid[some, seats]
        totals = self.slots.totals[some, seats]
        self._paid[some, seats] = totals
        return (paid - totals).astype(float)

    @property
    def seats(self) -> np.ndarray:
        """The seat that each slot last asked."""
        return self.slots.rows.labels[:, decision_rows.SEAT]

    def picture(self, slot: int) -> str | None:
        """A slot's table as text, or None without a render mode."""
        return display.as_text(self.slots.state(slot)) if self.render_mode else None

    def __getstate__(self) -> dict[str, Any]:
        """Compiled code knows the slots by their addresses, so a copy needs new ones with the same contents."""
        state = dict(vars(self))
        if self._slots:
            state["_slots"] = source_in("engine"), self._slots.memory()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _slots=None)
        prepare(self._matchup)
        if state["_slots"]:
            engine, memory = state["_slots"]
            if engine != source_in("engine"):
                raise InputError(
                    "this environment was pickled in mid-game by another version of impar-sim; make it anew"
                )
            self._make_slots()
            for own, copied in zip(self.slots.memory(), memory, strict=True):
                own[...] = copied


def _read_seed(seed: Any) -> int:
    if not isinstance(seed, int | np.integer):
        raise InputError(f"a seed must be a whole number; got {brief(seed)}")
    return int(seed) % 2**63
