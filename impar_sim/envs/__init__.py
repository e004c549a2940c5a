"""Standard environments for reinforcement learning. They need the extra `rl`. docs/models.md is the reference.

All take these keywords:

    rules: a Rules, or a mapping of its options.
    reward: "win" for one's share of the win at the end, or "points" for the points, negated, as they fall.
    illegal: "end" ends the episode with the worst reward and `info["illegal"]`; "raise" raises InputError.
    render_mode: None, or "ansi" for the table as text.
"""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

from impar_sim.errors import needs_extra

if TYPE_CHECKING:
    from impar_sim.engine.rules import RulesLike
    from impar_sim.envs.every_seat import EverySeat
    from impar_sim.envs.one_seat import Single, Vector
    from impar_sim.experiments.shared.roster import Field
    from impar_sim.inputs import Count

__all__ = ["aec", "single", "vector"]

with contextlib.suppress(ModuleNotFoundError):  # without the extra, each function below says what to install
    import gymnasium

    # The version is the observation's.
    gymnasium.register("Impar-v1", "impar_sim.envs:single", vector_entry_point="impar_sim.envs:vector")


def aec(players: Count = 4, rules: RulesLike = None, **options: Any) -> EverySeat:
    """PettingZoo's AECEnv, with an agent in every seat. Forced moves are made for them."""
    with needs_extra("rl", "this environment, which is for Python 3.14 or earlier,"):
        from impar_sim.envs.every_seat import EverySeat
    return EverySeat(players, rules, **options)


def single(
    field: Field = "builtin.expert", players: Count | None = None, rules: RulesLike = None, **options: Any
) -> Single:
    """Gymnasium's Env: one learner, in a seat that is drawn for each game, against any strategies."""
    with needs_extra("rl", "an environment"):
        from impar_sim.envs.one_seat import Single
    return Single(field, players, rules, **options)


def vector(
    num_envs: Count,
    field: Field = "builtin.expert",
    players: Count | None = None,
    rules: RulesLike = None,
    **options: Any,
) -> Vector:
    """Gymnasium's VectorEnv: many of `single`, stepped together in compiled code. It resets on the next step."""
    with needs_extra("rl", "an environment"):
        from impar_sim.envs.one_seat import Vector
    return Vector(num_envs, field, players, rules, **options)
