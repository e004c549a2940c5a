"""The choices that an examiner picks out of the games it looks at, and their form in a checkpoint."""

import base64
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from impar_sim.engine.driver.state import State
from impar_sim.engine.rules import stored_options, stored_rules
from impar_sim.engine.setups import Setup

MOST_PICKS = 100


class Subject(NamedTuple):
    """A game to review, up to the end of so many rounds. `seats` gives the account that each reviewed seat goes to."""

    number: int
    state: State
    rounds: int
    seats: Mapping[int, str]
    unjudged: Sequence[int] = ()  # the steps that rest on a naming which nobody wrote down
    file: str = ""  # where it came from, if games from several files could share its number
    deal: int = 0


class Pick(NamedTuple):
    """A real choice."""

    negated_cost: float
    step: int
    group: int
    subject: Subject


def spread(picks: Iterable[Pick]) -> list[Pick]:
    """The costliest of each group, then the second of each, and so on. Spreading parts first changes nothing."""
    ranked, counts = [], Counter[int]()
    for pick in sorted(picks, key=lambda pick: (pick.negated_cost, pick.subject.deal, pick.subject.number, pick.step)):
        ranked.append((counts[pick.group], pick))
        counts[pick.group] += 1
    return [pick for _, pick in sorted(ranked, key=lambda each: each[0])[:MOST_PICKS]]


def stored_pick(pick: Pick) -> dict[str, Any]:
    state = pick.subject.state
    memory = [base64.b64encode(each).decode() for each in (state.words, state.cells)]
    subject = pick.subject._asdict() | {
        "state": [state.setup.players, stored_options(state.setup.rules), *memory],
        "seats": list(pick.subject.seats.items()),
    }
    return pick._asdict() | {"subject": subject}


def pick_from(stored: dict[str, Any]) -> Pick:
    subject = stored["subject"]
    players, rules, *memory = subject["state"]
    state = State(Setup(players, stored_rules(rules)), *map(base64.b64decode, memory))
    subject = Subject(**subject | {"state": state, "seats": dict(subject["seats"])})
    return Pick(**stored)._replace(subject=subject)
