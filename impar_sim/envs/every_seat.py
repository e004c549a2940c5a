"""PettingZoo's environment: an agent in every seat."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from impar_sim.engine.information.observation import ACTIONS, SIZE, VERSION
from impar_sim.engine.rules import RulesLike
from impar_sim.engine.setups import read_players
from impar_sim.envs.episodes import Episodes, note_unused
from impar_sim.inputs import Count

_ONLY_SLOT = np.zeros(1, np.int64)
_NO_SLOTS = np.zeros(0, np.int64)


class EverySeat(AECEnv):
    """`reset(seed=s)` deals the racks of `Game(seed=s)`. An agent that is not to move sees what it last saw."""

    def __init__(self, players: Count, rules: RulesLike, **options: Any) -> None:
        super().__init__()
        games = Episodes(1, [None] * (read_players(players) - 1), rules, **options)
        self._games = games
        self.metadata = {"name": f"impar_v{VERSION}", "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = games.render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(games.setup.players)]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=games.observation_space(), action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8))
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        note_unused(options)
        self._games.begin(seed, np.random.default_rng())
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._seen = {agent: np.zeros(SIZE, np.float32) for agent in self.agents}
        self._select()

    def _select(self) -> None:
        """Give the turn to the agent whose seat is asked for a move."""
        self.agent_selection = self.possible_agents[self._games.seats[0]]
        self._seen[self.agent_selection] = self._games.slots.rows.observations[0].copy()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        to_move = agent == self.agent_selection and self._games.slots.waiting[0]
        mask = (self._games.slots.rows.legal[0] & to_move).astype(np.int8)
        return {"observation": self._seen[agent].copy(), "action_mask": mask}

    def step(self, action: Any) -> None:
        games = self._games
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        is_illegal = len(games.answer(_ONLY_SLOT, action)) > 0
        if is_illegal:
            self.rewards = dict.fromkeys(self.agents, 0.0) | {agent: games.worst}
            self.infos[agent] = {"illegal": True}
        else:
            games.play_on(_NO_SLOTS)
            earned = games.rewards(_ONLY_SLOT, np.arange(games.setup.players))
            self.rewards = dict(zip(self.agents, earned.tolist(), strict=True))
        self._cumulative_rewards[agent] = 0.0
        self._accumulate_rewards()
        if games.slots.waiting[0]:
            self._select()
        else:
            self.terminations = dict.fromkeys(self.agents, True)

    def render(self) -> str | None:
        return self._games.picture(0)

    def close(self) -> None:
        """Do nothing, as the environment holds nothing that needs closing."""
