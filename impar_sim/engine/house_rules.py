"""House rules as the engine and the files know them. `@impar_sim.rule` makes one from a designer's function.

`simulator/house_questions.py` asks a rule during a game, and `information/house_answers.py` is the rule's side of that
call.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from impar_sim.definitions import Definitions, refuse_plain_function
from impar_sim.engine.tiles import USUAL_COLOURS, USUAL_TOP, Tile
from impar_sim.errors import InputError, brief, notice_once
from impar_sim.inputs import LONGEST_LABEL, fold, name_and_values

DISPUTE_OPTIONS = ("taker", "points")
ROUND_OPTIONS = ("round_scores", "next_round", "winners")
HOUSE_OPTIONS = DISPUTE_OPTIONS + ROUND_OPTIONS  # those whose value may be a house rule
MOST_POINTS = 100  # the most that a rule may give for a dispute, or take away
MOST_SCORE = 1000  # the same for a round
PREFIX = "house."  # written before a rule that has the name of a built-in value
SCHEME = 4  # so many of a fingerprint's first digits stand for the versions that worked it out
USERS_RULES = Definitions()  # `@impar_sim.rule` adds to it


@dataclass(frozen=True)
class Dispute:
    """What a rule for `taker` or `points` is given: one tile or more, in order of play. Numbers count from 0."""

    tiles: list[Tile]
    number: int = 0
    round: int = 0
    players: int = 4
    colours: int = USUAL_COLOURS
    top_value: int = USUAL_TOP
    tiles_each: int = 12
    rounds: int = 3


@dataclass(frozen=True)
class Round:
    """What a rule for `round_scores`, `next_round` or `winners` is given. The lists go by seat.

    `points` are those from its disputes, or once it is scored its scores. `taken` counts disputes, and `totals` are of
    the earlier rounds.
    """

    points: list[int]
    taken: list[int]
    totals: list[int]
    number: int = 0
    players: int = 4
    colours: int = USUAL_COLOURS
    top_value: int = USUAL_TOP
    tiles_each: int = 12
    rounds: int = 3


class HouseRule:
    """A rule as a file names it. It has no code, so it can be shown but not played until `_current` finds its own."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        kinds = {"rule": str, "params": dict, "fingerprint": str, "doc": str}
        if not all(isinstance(stored.get(key), kind) for key, kind in kinds.items()):
            raise InputError(f"{brief(stored)} is not a house rule; write its name, as in poison:cost=20")
        self._label = stored["rule"]
        self._params = stored["params"]
        self._fingerprint = stored["fingerprint"]
        self.__doc__ = stored["doc"]
        self.name: str = self._label.partition(":")[0].removeprefix(PREFIX)
        self._stored_conduct = str(stored.get("conduct", ""))

    @property
    def params(self) -> dict[str, Any]:
        """Every parameter's value."""
        return dict(self._params)

    @property
    def fingerprint(self) -> str:
        """A digest of the rule's code, and of all that the code reaches."""
        return str(self._fingerprint)

    @property
    def _conduct(self) -> str:
        """A digest of its answers to some fixed questions, which every version works out alike. Old files have none."""
        return self._stored_conduct

    def with_params(self, **values: Any) -> HouseRule:
        return self._current().with_params(**values)

    def __str__(self) -> str:
        """The rule as it is written on the command line."""
        return str(self._label)

    def __repr__(self) -> str:
        return f"<rule {self}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HouseRule):
            return NotImplemented
        return (self.name, self.params) == (other.name, other.params) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash((self.name, repr(sorted(self.params))))

    def _stating(self, parameters: Collection[str]) -> str:
        """The rule as it is written, with these parameters stated even where they have their defaults."""
        return self._with_code()._stating(parameters)

    def _stored(self) -> dict[str, Any]:
        """The rule as files hold it."""
        stored = {"rule": str(self), "params": self.params, "fingerprint": self.fingerprint, "doc": self.__doc__}
        if self._conduct:
            stored["conduct"] = self._conduct
        return stored

    def _pinned(self) -> HouseRule:
        """The same rule, with a fingerprint that no later edit changes."""
        return self

    def _differs_from(self, other: HouseRule) -> bool:
        """Whether two rules are known to have different code.

        Their fingerprints tell if one version made both, and otherwise their conduct does.
        """
        if self.fingerprint[:SCHEME] == other.fingerprint[:SCHEME]:
            return self.fingerprint != other.fingerprint
        if self._conduct and other._conduct:
            return self._conduct != other._conduct
        notice_once(f"an early release stored the house rule {self.name}, so whether it has changed cannot be told")
        return False

    def _current(self) -> HouseRule:
        """The same rule with its code, pinned as that now stands.

        It raises InputError if the code is missing or has changed.
        """
        found = find_rule(self.name)
        if found is None:
            raise InputError(
                f"this needs the house rule {brief(self.name)}, and no file holds a rule's code; load the plug-in that "
                "defines it, with --plugin FILE.py or impar_sim.load_plugin"
            )
        found = found._pinned()
        is_comparable = found.fingerprint[:SCHEME] == self.fingerprint[:SCHEME]
        if self._differs_from(found if is_comparable else found.with_params(**self.params)):
            raise InputError(
                f"the house rule {self.name} has changed since these games were played (its fingerprint was "
                f"{self.fingerprint}, and is now {found.fingerprint}); load the plug-in as it was then"
            )
        return found.with_params(**self.params)

    def _with_code(self) -> HouseRule:
        if "_found" not in vars(self):
            self._found = self._current()
        return self._found

    def _address(self, option: str, sizes: tuple[int, ...], in_python: bool = False) -> int:
        """The address of the record through which the engine calls the rule. It lasts for as long as this rule does."""
        return self._with_code()._address(option, sizes, in_python)


def find_rule(written: str) -> HouseRule | None:
    """The user's rule that is written `name` or `name:param=value`, or None if they have none of that name."""
    if len(written) > LONGEST_LABEL:
        return None
    label = re.sub(r"^\((.*)\)$", r"\1", written.strip())
    name = fold(label.partition(":")[0]).removeprefix(PREFIX)
    found: HouseRule | None = USERS_RULES.find(name)
    if found is None:
        refuse_plain_function(name)
        return None
    _, values = name_and_values(label)
    return found.with_params(**values)
