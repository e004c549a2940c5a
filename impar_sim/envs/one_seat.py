"""Gymnasium's environments: one learner among compiled strategies."""

import dataclasses
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from impar_sim.engine.information.observation import ACTIONS, VERSION
from impar_sim.engine.rules import RulesLike
from impar_sim.envs.episodes import Episodes, Seeds, note_unused
from impar_sim.errors import InputError, brief
from impar_sim.experiments.shared.roster import Field, Roster
from impar_sim.inputs import Count, whole_number

Info = dict[str, Any]
_MOST_GAMES = 1 << 18
_METADATA = {"render_modes": ["ansi"], "render_fps": 1}


class Vector(VectorEnv[np.ndarray, np.ndarray, np.ndarray]):
    """A game that has ended shows zeros, and allows any action: the next step ignores it, and starts a new game."""

    autoreset_mode = AutoresetMode.NEXT_STEP
    metadata = _METADATA | {"autoreset_mode": autoreset_mode}

    def __init__(self, num_envs: Count, field: Field, players: Count | None, rules: RulesLike, **options: Any) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, _MOST_GAMES)
        self._games = Episodes(self.num_envs, [*Roster().field(field, players)], rules, **options)
        self.render_mode = self._games.render_mode
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        """`seed` may be a list, with one for each game. `options["reset_mask"]` says which games to start again."""
        note_unused(options, ["reset_mask"])
        some = self._slots_in(options["reset_mask"]) if options and "reset_mask" in options else None
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        self._games.begin(seed, self.np_random, some)
        return self._shown(illegal=np.zeros(self.num_envs, bool))

    def _slots_in(self, reset_mask: Any) -> np.ndarray:
        mask = np.asarray(reset_mask)
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"reset_mask must have True or False for each of {self.num_envs} games; got {brief(mask)}")
        return np.flatnonzero(mask)

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        games = self._games
        going = np.flatnonzero(games.slots.waiting)
        ended = np.flatnonzero(~games.slots.waiting)
        illegal = np.zeros(self.num_envs, bool)
        illegal[games.answer(going, actions)] = True
        games.play_on(ended)
        rewards = np.zeros(self.num_envs)
        rewards[going] = games.rewards(going, games.seats[going])
        rewards[illegal] = games.worst
        observations, info = self._shown(illegal)
        return observations, rewards, ~games.slots.waiting, np.zeros(self.num_envs, bool), info

    def _shown(self, illegal: np.ndarray) -> tuple[np.ndarray, Info]:
        """The observations, and the info. Gymnasium wants each key there with a mask, under its name after a `_`."""
        slots = self._games.slots
        observations = slots.rows.observations.copy()
        observations[~slots.waiting] = 0
        info = {
            "action_mask": self.action_masks().view(np.int8),
            "illegal": illegal,
            "seat": self._games.seats.copy(),
            "game": slots.games.copy(),
        }
        return observations, info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}

    def action_masks(self) -> np.ndarray:
        """Which actions are legal, as [game, action]."""
        masks = self._games.slots.rows.legal.copy()
        masks[~self._games.slots.waiting] = True
        return masks

    def render(self) -> Any:
        return tuple(map(self._games.picture, range(self.num_envs))) if self.render_mode else None


class Single(gymnasium.Env[np.ndarray, Any]):
    """`info` has the `action_mask`, the learner's `seat`, and the `game`'s number as `record` counts them."""

    metadata = _METADATA

    def __init__(self, field: Field, players: Count | None, rules: RulesLike, **options: Any) -> None:
        self._one = Vector(1, field, players, rules, **options)
        self.observation_space = self._one.single_observation_space
        self.action_space = self._one.single_action_space
        self.render_mode = self._one.render_mode
        arguments = {"field": field, "players": players, "rules": rules, **options}
        self.spec = dataclasses.replace(gymnasium.spec(f"Impar-v{VERSION}"), kwargs=arguments)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[np.ndarray, Info]:
        super().reset(seed=seed)
        note_unused(options)
        observations, info = self._one.reset(seed=seed)
        return observations[0], _first(info)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        if not self._one._games.slots.waiting[0]:
            raise InputError("the episode is over; call reset()")
        observations, rewards, over, _, info = self._one.step(action)
        return observations[0], float(rewards[0]), bool(over[0]), False, _first(info)

    def action_masks(self) -> np.ndarray:
        """Which actions are legal, as sb3-contrib asks for it."""
        return self._one.action_masks()[0]

    def render(self) -> Any:
        return self._one._games.picture(0)


def _first(info: Info) -> Info:
    """The info of a vector's first game, in plain Python values."""
    plain = {name: info[name][0].item() for name in ("illegal", "seat", "game")}
    return plain | {"action_mask": info["action_mask"][0]}
