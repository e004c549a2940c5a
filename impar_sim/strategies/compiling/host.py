"""What the compiler, which knows nothing of the game, is told about strategies and house rules."""

from typing import Any

from impar_sim.compiler.host import Advice, Host, Role
from impar_sim.engine.information.lookahead import Perspective
from impar_sim.engine.information.plays import PlayCursor, Plays
from impar_sim.engine.information.view import View
from impar_sim.strategies.compiling.lazy_tables import is_loader
from impar_sim.strategies.defining.strategy import get_strategy
from impar_sim.strategies.inspecting.ownership import is_foundation, is_own, module_name

_NOT_FOR_PLAY = ("impar_sim.experiments.", "impar_sim.game.")


def _role_of(thing: Any) -> Role | None:
    if thing is get_strategy or module_name(thing).startswith(_NOT_FOR_PLAY):
        return None
    if is_foundation(thing):
        return Role.HOST if module_name(thing).startswith("impar_sim.") else None
    return Role.AUTHOR if is_own(thing) else Role.PACKAGE


_ADVICE = Advice(
    on_randomness=(
        "these random numbers cannot be compiled; "
        "a strategy can use view.random(), or the functions of random and np.random that docs/python.md lists"
    ),
    on_lasting_change=(
        "it changes something that outlasts the decision; "
        "to remember, make the strategy a class, and to load a table once, use functools.cache"
    ),
    on_changed_result="it changes what a cached function returned, which outlasts the decision; change a copy",
    on_expired="it reads a view, or a part of one, that it kept from an earlier decision",
    instead_of={
        "Strategy": "to ask one with other parameters, give them in the call, as in other(view, move, weight=2.0)",
        "get_strategy": "call it once, at the top of the file",
        "decide": "to ask a strategy, call it, as in other(view)",
        "Game": "use view.imagine()",
    },
)
HOST = Host(
    _role_of,
    unique_classes=[View],  # Python makes one for each decision
    expiring_classes=[View, Plays, PlayCursor, Perspective],  # these read the table as it now stands
    advice=_ADVICE,
    is_loader=is_loader,
)
