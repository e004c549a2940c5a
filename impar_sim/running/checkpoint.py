"""What has been played so far, kept so that a run can go on from there."""

import base64
import hashlib
import json
import time
import zlib
from pathlib import Path
from typing import Any

from impar_sim.errors import notice
from impar_sim.io.writing import write_atomically
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.running.picks import pick_from, stored_pick
from impar_sim.version import PLAIN_FORMAT

CHECKPOINT_FILE = "checkpoint.json"
SECONDS_BETWEEN_SAVES = 2.0
_STORED_AS = {"moments": "accounts"}  # a tally's fields that have another name in the file


class Checkpoint:
    """For each matchup, the tally of an unbroken run of deals from its start.

    A matchup's key covers its strategies, rules, seed and our own code, so other work is never taken for it.
    """

    def __init__(self, folder: Path, force: bool, spare: bool = False) -> None:
        """`force` lets an experiment discard another's progress in the folder. A `spare` one may fail to be written."""
        self._spare = spare
        self.path, self.force = (path := folder / CHECKPOINT_FILE), force
        self.tallies: dict[str, Tally] = {}
        self.earlier_seconds = 0.0  # that earlier runs spent on those tallies
        self._first_update: float | None = None
        self._saved_at, self._changed, self._asked = time.monotonic(), False, False
        try:
            stored = json.loads(path.read_bytes())
            if stored["digest"] != _digest(stored["batches"]):
                raise ValueError
            self.tallies = {key: _tally_from(fields) for key, fields in stored["batches"].items()}
            self.earlier_seconds = float(stored.get("seconds", 0))
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError):
            notice(f"{path} is damaged, so its games will be played again")

    def recall(self, matchup: Matchup) -> Tally:
        if self.tallies and not self._asked and not any(key.startswith(matchup.key) for key in self.tallies):
            notice(f"the games in {self.path} were played with other code, rules or seed, so it starts again")
            self.earlier_seconds = 0.0
        self._asked = True
        tally = self.tallies.get(_key_of(matchup, matchup.stop - matchup.start)) or self.tallies.get(
            matchup.key, Tally()
        )
        return tally if matchup.start + tally.deals <= matchup.stop else Tally()

    def note(self, matchup: Matchup, tally: Tally) -> None:
        key = _key_of(matchup, tally.deals)
        if tally.deals > self.tallies.get(key, Tally()).deals:
            self.update({key: tally})

    def update(self, tallies: dict[str, Tally]) -> None:
        self.tallies |= tallies
        self._first_update = self._first_update or time.monotonic()
        self._changed = True
        if time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
            self.save()

    def keep(self, name: str, content: str | bytes) -> None:
        """Write a file of progress in its folder."""
        try:
            write_atomically(self.path.with_name(name), content)
        except OSError:
            if not self._spare:
                raise

    def save(self) -> None:
        began = time.monotonic()
        if self._changed:
            matchups = {key: _stored(tally) for key, tally in self.tallies.items()}
            content = {"format": PLAIN_FORMAT, "digest": _digest(matchups), "batches": matchups}
            content["seconds"] = self.earlier_seconds + began - (self._first_update or began)
            self.keep(self.path.name, json.dumps(content, separators=(",", ":")))
        now = time.monotonic()
        self._saved_at, self._changed = now + 9 * (now - began), False  # so that a large one takes a tenth at most


def _key_of(matchup: Matchup, deals: int) -> str:
    """A tally that ends within a block is of use only to a run that ends there."""
    return f"{matchup.key} {deals}" if deals % matchup.block else matchup.key


def _stored(tally: Tally) -> dict[str, Any]:
    fields = vars(tally) | {"picks": list(map(stored_pick, tally.picks))}
    fields["seats"] = [base64.b64encode(zlib.compress(b"".join(tally.seats), 1)).decode()] if tally.seats else []
    return {_STORED_AS.get(name, name): value for name, value in fields.items() if value}


def _tally_from(stored: dict[str, Any]) -> Tally:
    names = {key: name for name, key in _STORED_AS.items()}
    fields = {names.get(key, key): value for key, value in stored.items() if key != "picks"}
    fields["seats"] = [zlib.decompress(base64.b64decode(each)) for each in fields.get("seats", ())]
    # Release 2's picks have no group. Its reviews are never gone on from, since their key covers the judge's code.
    return Tally(**fields, picks=[pick_from(each) for each in stored.get("picks", ()) if "group" in each])


def _digest(matchups: object) -> str:
    return hashlib.sha256(json.dumps(matchups).encode()).hexdigest()[:16]
