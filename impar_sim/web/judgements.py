"""What the judge finds of a person's finished game, just as its review does. It is kept, since it takes a second."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from impar_sim.ai.judging.choices import dues_in, reviewed_in, steps_of
from impar_sim.ai.judging.findings import Subject
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reviewer import lines_of_one
from impar_sim.ai.judging.steps import LUCK
from impar_sim.engine.driver.state import State
from impar_sim.errors import RunError
from impar_sim.io.edits import content_digest
from impar_sim.io.writing import write_atomically
from impar_sim.version import VERSION
from impar_sim.web.saved_games import YOU, FinishedGame, finished_game

_failures: dict[str, str] = {}  # by a judgement's key, why it could not be made


class Mistake(NamedTuple):
    """The game as it stood, the index of the move that was made, and the chance of winning that it gave up."""

    state: State
    made: int
    cost: float


def mistakes_in(finished: FinishedGame, judge: Judge) -> list[Mistake]:
    """The person's graded moves, costliest first."""
    game, seat, _ = finished
    subject = Subject(game.game, game.end, len(game.rounds), {seat: YOU})
    steps = steps_of(judge, subject)
    mistakes = []
    for due in dues_in(subject, steps, reviewed_in(subject, steps)):
        verdict = judge.verdict(due.state, due.made)
        if verdict.grade(due.made):
            mistakes.append(Mistake(due.state, due.made, verdict.cost(due.made).value))
    return sorted(mistakes, key=lambda mistake: mistake.cost, reverse=True)


@contextlib.contextmanager
def remembering_failure(record: Path, judge: Judge) -> Iterator[None]:
    """A house rule may fail on moves that the judge imagines. Its game then fails at once, and holds up no other."""
    key = _key_of(record, judge)
    if key in _failures:
        raise RunError(_failures[key])
    try:
        yield
    except RunError as error:
        _failures[key] = str(error)
        raise


class Judgement(BaseModel):
    """The person's `luck` in one game, and the `costs` of their mistakes. It holds only for its `key`."""

    key: str
    luck: float
    costs: list[float]


class Judgements:
    """Those of a folder's games. One that is damaged, or of another record, model or version, is made again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "judged"

    def kept(self, record: Path, judge: Judge) -> Judgement | None:
        with contextlib.suppress(OSError, ValueError):
            judgement = Judgement.model_validate_json(self._file_for(record).read_bytes())
            if judgement.key == _key_of(record, judge):
                return judgement
        return None

    def make(self, record: Path, judge: Judge) -> Judgement:
        finished = finished_game(record)
        game, seat, _ = finished
        judge.prepare(game.setup)
        lines, _ = lines_of_one(judge, game.end, judge.steps(game.end, len(game.rounds)))
        costs = [mistake.cost for mistake in mistakes_in(finished, judge)]
        judgement = Judgement(key=_key_of(record, judge), luck=lines[:, LUCK, seat].sum(), costs=costs)
        self._folder.mkdir(exist_ok=True)
        write_atomically(self._file_for(record), judgement.model_dump_json())
        return judgement

    def _file_for(self, record: Path) -> Path:
        return self._folder / f"{record.stem}.json"


def _key_of(record: Path, judge: Judge) -> str:
    return f"{VERSION} {judge.key} {content_digest(record.read_bytes())}"
