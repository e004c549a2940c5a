"""The one store of progress: what a run has done so far, kept in a folder so that it can go on from there."""

import hashlib
import json
import time
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from impar_sim.errors import notice
from impar_sim.io.writing import Content, write_atomically
from impar_sim.own_code import deciding_code
from impar_sim.running.tallies import Subtally, Tally

CHECKPOINT_FILE = "checkpoint.json"
SECONDS_BETWEEN_SAVES = 2.0
_PART_SUFFIX = ".part"
_CHECKSUM_BYTES = 4


class Checkpoint:
    """Work that is done, by key. A key must cover all that decides the work, so that no other is ever taken for it.

    It holds two things. *Tallies* are small and change often, so they are saved together every few seconds. *Parts*
    are bytes that may be large, so each is a file of its own. Only the version that wrote a checkpoint goes on from it,
    and whatever is found damaged is done again.
    """

    def __init__(self, folder: Path, force: bool = False, spare: bool = False) -> None:
        """`force` lets the run discard other work that is in its way. A `spare` checkpoint may fail to be written."""
        self.folder = folder
        self.force = force
        self.spare = spare
        self.earlier_seconds = 0.0  # that earlier runs spent on its tallies
        self._file = folder / CHECKPOINT_FILE
        self._saved: dict[str, dict[str, Any]] = {}  # tallies, in their stored form
        self._unsaved: dict[str, Tally] = {}
        self._was_asked = False
        self._first_noted_at: float | None = None
        self._next_save_at = time.monotonic() + SECONDS_BETWEEN_SAVES
        self._load()

    def _load(self) -> None:
        try:
            stored = json.loads(self._file.read_bytes())
            if dict(stored).get("code") != deciding_code():
                notice(f"{self._file} is from another version of impar-sim, so its games will be played again")
                return
            if stored["digest"] != _digest_of(stored["tallies"]):
                raise ValueError("the tallies are not those that were saved")
            self.earlier_seconds = float(stored["seconds"])
            self._saved = stored["tallies"]
        except FileNotFoundError:
            pass
        except OSError:
            if not self.spare:
                raise
        except (ValueError, KeyError, TypeError):
            notice(f"{self._file} is damaged, so its games will be played again")

    @property
    def has_tallies(self) -> bool:
        return bool(self._saved or self._unsaved)

    def recall(self, key: str, kinds: Iterable[type[Subtally]]) -> Tally:
        """The tally that was noted under this key, or an empty one. `kinds` are the classes of its subtallies."""
        if key in self._unsaved:
            return self._unsaved[key]
        if key in self._saved:
            return Tally.from_stored(self._saved[key], kinds)
        return Tally()

    def begin_with(self, prefix: str) -> None:
        """Be told how the keys of a run's work begin. If it has only other work than the run's first, it says so."""
        if not self._was_asked and self._saved and not any(key.startswith(prefix) for key in self._saved):
            notice(f"the games in {self._file} were played with other code, rules or seed, so it starts again")
            self.earlier_seconds = 0.0
        self._was_asked = True

    def note(self, key: str, tally: Tally) -> None:
        """Keep a tally, unless one of more deals is kept under its key. It is written at the next save."""
        if tally.deals <= self._deals_under(key):
            return
        self._unsaved[key] = tally
        now = time.monotonic()
        if self._first_noted_at is None:
            self._first_noted_at = now
        if now >= self._next_save_at:
            self.save()

    def _deals_under(self, key: str) -> int:
        if key in self._unsaved:
            return self._unsaved[key].deals
        return self._saved[key]["deals"] if key in self._saved else 0

    def save(self) -> None:
        """Write the tallies, if any has been noted since they were last written."""
        if not self._unsaved:
            return
        assert self._first_noted_at is not None
        began = time.monotonic()
        self._saved |= {key: tally.stored() for key, tally in self._unsaved.items()}
        content = {
            "code": deciding_code(),
            "seconds": self.earlier_seconds + began - self._first_noted_at,
            "digest": _digest_of(self._saved),
            "tallies": self._saved,
        }
        self.write(CHECKPOINT_FILE, json.dumps(content, separators=(",", ":")))
        self._unsaved.clear()
        ended = time.monotonic()
        # A large checkpoint is saved less often, so that saving takes a tenth of the time at most.
        self._next_save_at = ended + SECONDS_BETWEEN_SAVES + 9 * (ended - began)

    def part_keys(self) -> set[str]:
        return {file.stem for file in self.folder.glob(f"*{_PART_SUFFIX}")}

    def recall_part(self, key: str) -> bytes | None:
        """The part that was kept under this key. It is None if there is none, or if it is damaged."""
        file = self.folder / f"{key}{_PART_SUFFIX}"
        try:
            with file.open("rb") as opened:
                checksum = opened.read(_CHECKSUM_BYTES)
                content = opened.read()
        except OSError:
            return None
        if checksum != _checksum_of(content):
            notice(f"{file} is damaged, so its games will be played again")
            return None
        return content

    def keep_part(self, key: str, content: bytes) -> None:
        """Write a part at once, in the place of any other with its key. The key must be fit for a file's name."""
        self.write(f"{key}{_PART_SUFFIX}", [_checksum_of(content), content])

    def discard_parts(self) -> None:
        """Free the room that the parts take, once the output that they were kept for is whole."""
        for key in self.part_keys():
            (self.folder / f"{key}{_PART_SUFFIX}").unlink(missing_ok=True)

    def write(self, name: str, content: Content) -> None:
        """Write a file in its folder, which is made if it is missing."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self.folder / name, content)
        except OSError:
            if not self.spare:
                raise


def _digest_of(tallies: object) -> str:
    return hashlib.sha256(json.dumps(tallies).encode()).hexdigest()[:16]


def _checksum_of(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)
