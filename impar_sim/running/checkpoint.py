"""What has been played so far, kept so that a run can go on from there."""

import hashlib
import json
import time
from pathlib import Path

from impar_sim.errors import notice
from impar_sim.files import write_atomically
from impar_sim.running.batch import Batch, Tally
from impar_sim.version import PLAIN_FORMAT

SECONDS_BETWEEN_SAVES = 2.0


class Checkpoint:
    """For each batch, the tally of an unbroken run of deals from its start.

    A batch's key covers its strategies, rules, seed and engine version, so other work is never taken for it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tallies: dict[str, Tally] = {}
        self._saved_at, self._changed, self._asked = time.monotonic(), False, False
        try:
            stored = json.loads(path.read_bytes())
            if stored["digest"] != _digest(stored["batches"]):
                raise ValueError
            self._tallies = {key: Tally(**fields) for key, fields in stored["batches"].items()}
        except FileNotFoundError:
            pass
        except (ValueError, KeyError, TypeError):
            notice(f"{path} is damaged, so its games will be played again")

    def recall(self, batch: Batch) -> Tally:
        if self._tallies and not self._asked and batch.key not in self._tallies:
            notice(f"the games in {self.path} were played with other code, rules or seed, so it starts again")
        self._asked, tally = True, self._tallies.get(batch.key, Tally())
        return tally if batch.start + tally.deals <= batch.stop else Tally()

    def note(self, batch: Batch, tally: Tally) -> None:
        if tally.deals > self._tallies.get(batch.key, Tally()).deals:
            self._tallies[batch.key], self._changed = tally, True
        if time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        if self._changed:
            batches = {key: {k: v for k, v in vars(tally).items() if v} for key, tally in self._tallies.items()}
            content = {"format": PLAIN_FORMAT, "digest": _digest(batches), "batches": batches}
            write_atomically(self.path, json.dumps(content, separators=(",", ":")))
        self._saved_at, self._changed = time.monotonic(), False


def _digest(batches: object) -> str:
    return hashlib.sha256(json.dumps(batches).encode()).hexdigest()[:16]
