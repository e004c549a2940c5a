"""Every run's check of itself. docs/audit.md says what it finds and what it costs.

Each strategy and house rule of the user's has an account of work. While that allows, some of the run's own games are
examined. All of it follows from the seed and the matchups, so the workers and the clock change nothing.
"""

import contextlib
import contextvars
import functools
import itertools
import random
import threading
import uuid
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from impar_sim.compiler.kernels import Flags
from impar_sim.errors import StrategyError, notice
from impar_sim.running.examining import Account, confirm, examine
from impar_sim.running.matchups import Matchup
from impar_sim.running.trials import Trial, trials_in
from impar_sim.strategies.compiling.runnable import Runnable

FLOOR = 50_000  # the steps that any run may spend, which take about a tenth of a second
SHARE = 0.025  # of the run's own work, where that is more
_MOST_STEPS = 50 * FLOOR  # one thread does it all, so beyond this it would hold up a run on many
_LEAST_OF_THE_FLOOR = 1 / 4  # for each of many strategies, which share it
_GAMES_OF_A_SHORT_RUN = 32  # that may be examined
_GAMES_OF_A_SHORT_RUN_IN_PYTHON = 8
_CaseKey = tuple[str, Flags]  # a strategy's or a rule's title, and which build of it plays


class Disagreement(StrategyError):
    """Compiled code that the run has relied on was found to differ from its Python."""

    def __init__(self, title: str, cause: str) -> None:
        super().__init__(title, cause)
        self.title = title
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.title} gives other answers compiled than as plain Python: {self.cause}"

    def announce(self) -> None:
        """Tell the user that Python takes over, and why."""
        notice(f"{self.title} is played by plain Python in this run, which is right but slow: {self.cause}")


@dataclass
class _Case:
    """The audit of one strategy or rule. `trials` are of the matchups in hand, and `games` counts all so far."""

    account: Account
    floor: float
    games: int = 0
    trials: list[Trial] = field(default_factory=list)

    def allowance(self, with_share: bool) -> float:
        """The steps that it may yet take: what is left of its floor, or `with_share` of its share of the run."""
        if not self.trials or self.account.games >= self._most_games():
            return 0.0
        earned = min(_MOST_STEPS, SHARE * self.games * self.account.steps_in_a_game) if with_share else 0.0
        return max(self.floor, earned) - self.account.steps

    def _most_games(self) -> float:
        """How many games may be examined. Playing them is work too, and there are never more than the run has."""
        is_in_python = self.trials[0].matchup.interpreted
        of_a_short_run = _GAMES_OF_A_SHORT_RUN_IN_PYTHON if is_in_python else _GAMES_OF_A_SHORT_RUN
        allowed = max(of_a_short_run, self.games * SHARE / 2)
        return min(allowed, max(self.games, 1))


class Audit:
    """The audit of one run. `faults` has the cause for each strategy or rule that it has found wrong, by title."""

    def __init__(self, on_a_worker: bool = False) -> None:
        """A worker looks only at its own compiled code, and only briefly, since its client does the rest."""
        self.faults: dict[str, str] = {}
        self.run = uuid.uuid4().hex  # tells it apart from the others that a worker plays for
        self._on_a_worker = on_a_worker
        self._cases: dict[_CaseKey, _Case] = {}
        self._subjects = weakref.WeakSet[Runnable]()
        # These three hold titles, since a run may make several Players of one strategy.
        self._distrusted: set[str] = set()
        self._restarted_for: set[str] = set()
        self._relied_on: set[str] = set()
        self._lock = threading.RLock()

    def begin(self, matchups: Sequence[Matchup], whole: bool = False) -> None:
        """Audit some matchups before they are played, as far as the floor allows.

        The rest of a long run's share is left for `go_on`, unless the audit is to be `whole` or plain Python plays.
        """
        with self._lock:
            self._open(matchups)
            if any(collector.trusts_compiler for matchup in matchups for collector in matchup.collectors):
                self._rely_on_subjects()
            while self._step(with_share=False):
                pass
            if whole or any(matchup.interpreted for matchup in matchups):
                while self.go_on():
                    pass
            self._rely_on_subjects()

    def _rely_on_subjects(self) -> None:
        """Note that the run rests on the code that has been seen so far, and must start again if that is wrong."""
        self._relied_on |= {subject.title for subject in self._subjects}

    def go_on(self) -> bool:
        """Examine a few more games, unless there is no allowance left. Compiled code may play meanwhile."""
        return not self._on_a_worker and self._step(with_share=True)

    def end(self) -> None:
        """After the last game, refuse a strategy that has learned from game to game, which may show only now."""
        for case in self._cases.values():
            confirm(case.account)

    def accept(self, found: Disagreement) -> None:
        """Have Python play from now on for the code that was found wrong, and say so once."""
        with self._lock:
            if found.title not in self.faults:
                self.faults[found.title] = found.cause
                found.announce()
            self.distrust(found.title)

    def start_again(self, found: Disagreement) -> None:
        """Accept a fault, and get ready for the run to be played anew because of it."""
        if found.title in self._restarted_for:  # the run has code that the audit cannot reach
            raise found
        self._restarted_for.add(found.title)
        self.accept(found)
        self._cases.clear()
        self._relied_on.clear()

    def distrust(self, title: str) -> None:
        """The same as `accept`, without a word."""
        self._distrusted.add(title)
        for subject in self._subjects:
            if subject.title == title:
                subject.distrust()

    def _open(self, matchups: Sequence[Matchup]) -> None:
        """Give each case its trials in these matchups, and open the cases that are new."""
        by_case = defaultdict[_CaseKey, list[Trial]](list)
        for trial in itertools.chain.from_iterable(map(trials_in, matchups)):
            subject = trial.subject
            self._subjects.add(subject)
            subject.is_audited = True
            if subject.title in self._distrusted:
                subject.distrust()
            if not (self._on_a_worker and subject.in_python):
                by_case[subject.title, trial.flags].append(trial)
        for case in self._cases.values():
            case.trials = []
        sharers = len(by_case.keys() | self._cases.keys())
        for key, trials in by_case.items():
            if key not in self._cases:
                account = Account(random.Random(trials[0].matchup.seed))
                self._cases[key] = _Case(account, FLOOR * max(_LEAST_OF_THE_FLOOR, 1 / sharers))
            case = self._cases[key]
            case.trials = trials
            case.games += sum(map(_games_of, trials))

    def _step(self, with_share: bool) -> bool:
        """Examine a few games for the first case that has an allowance. It returns False if none has."""
        case = next((each for each in self._cases.values() if each.allowance(with_share) > 0), None)
        if case is None:
            return False
        weights = [1 + _games_of(trial) for trial in case.trials]
        (trial,) = case.account.generator.choices(case.trials, weights)
        if cause := examine(trial, case.account, case.allowance(with_share)):
            found = Disagreement(trial.subject.title, cause)
            if self._on_a_worker or found.title in self._relied_on:
                self.distrust(found.title)
                raise found
            self.accept(found)
            case.account = Account(case.account.generator)  # its Python is now tried for state
        return True


def _games_of(trial: Trial) -> int:
    return (trial.matchup.stop - trial.matchup.start) * trial.matchup.rotations


_workers_own = contextvars.ContextVar[Audit | None]("audit", default=None)


@functools.lru_cache(16)
def _workers_audit_of(run: str) -> Audit:
    return Audit(on_a_worker=True)


@contextlib.contextmanager
def working_for(run: str) -> Iterator[None]:
    """Inside, this process is a worker of another's run. Its own compiled code is audited once for that run."""
    before = _workers_own.set(_workers_audit_of(run))
    try:
        yield
    except Disagreement as found:
        _workers_audit_of(run).distrust(found.title)
        raise
    finally:
        _workers_own.reset(before)


def ensure_audited(matchup: Matchup) -> None:
    """Audit a matchup that is about to be played, unless that has been done, as a Runner does."""
    if audit := _workers_own.get():
        audit.begin([matchup])
    elif not all(trial.subject.is_audited for trial in trials_in(matchup)):
        Audit().begin([matchup], whole=True)
