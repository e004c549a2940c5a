"""One step of an audit: play a few of a matchup's games, and put what was asked in them to Python again."""

import contextlib
import functools
import math
import random
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from impar_sim.engine.driver import sampling
from impar_sim.engine.driver.reopening import reopen
from impar_sim.engine.driver.sampling import Answer
from impar_sim.engine.driver.stepping import step
from impar_sim.engine.driver.table import Table, flags_of, new_stop_flag, prepare_kernels
from impar_sim.engine.information.quick_view import server
from impar_sim.running.threads import run_all
from impar_sim.running.trials import Trial, trials_in
from impar_sim.strategies.inspecting.muting import muted
from impar_sim.strategies.probing.differences import Probe, is_rounded, uses_numpy
from impar_sim.strategies.probing.snapshots import Snapshot
from impar_sim.strategies.probing.tracing import Meter

# Work is counted in the meter's steps. What the meter cannot see counts as so many steps as take about as long.
_TO_SET_UP = 500
_FOR_A_NOTE = 6  # of a decision, as it is made
_FOR_A_DECISION = 0.005  # in compiled code
_FOR_AN_IMAGINED_ONE = 0.1  # in a compiled roll-out
_FOR_A_REPLAYED_ONE = 75  # that a strategy with a memory is shown before a question
_FOR_A_THINK = 1500  # in a game, for each unit of a built-in's `think`
_FOR_AN_ITEM = 1 / 30  # of the state that is kept and put back
_FOR_A_BYTE = 1 / 20_000  # of the arrays that an answer may pass over
# How many times faster than under the meter an author's code is taken to be.
_SPEED_UNMETERED = 3
_SPEED_BATCHED = 100
_SPEED_COMPILED = 8000
_IN_ANY_ANSWER = 30  # the steps that only Python takes, to open a view
# The meter slows Python down, so it is left off once so many answers have each taken fewer than so many steps.
_ANSWERS_TO_METER = 24
_LIGHT_STEPS = 5000
_FOR_ONE_ANSWER = 500_000  # beyond the allowance, where that is too little for any
# Games are played together, so that what one leaves behind can reach another, in Python or in one compiled call.
_GAMES_TOGETHER = 2

_STALE = (
    "the cache held code that was compiled from an earlier version of it, so its fingerprint missed a change. "
    "That code has been replaced"
)
Asked = list[tuple[Any, Answer]]  # questions, each with Python's answer


class _Sample(NamedTuple):
    questions: list[Any]  # in a random order
    games: int
    steps: float  # that those games would take in the run, apart from the subject's compiled code


@dataclass
class Account:
    """What has been spent on one strategy or rule, and learned of it."""

    generator: random.Random  # it picks the games and the order of the questions
    steps: float = 0.0
    games: int = 0  # that have been examined
    steps_in_a_game: float = 0.0  # an estimate, for a game of the run itself
    metered: list[float] = field(default_factory=list)  # the steps of each answer that has been counted
    was_asked: bool = False  # whether any of those games had a question for it
    first: tuple[Trial, Asked, Snapshot] | None = None  # its first answers, and the state that gave them
    probe: Probe | None = None
    is_stale: bool | None = None  # None until its code has been compiled afresh

    @property
    def steps_for_an_answer(self) -> float:
        return sum(self.metered) / max(1, len(self.metered))

    @property
    def is_light(self) -> bool:
        """Whether its answers have taken so few steps that they need no longer be counted."""
        return len(self.metered) >= _ANSWERS_TO_METER and max(self.metered) < _LIGHT_STEPS


def examine(
    trial: Trial, account: Account, allowed: float, least: int = 0, questions: list[Any] | None = None
) -> str | None:
    """Why the subject's compiled code is wrong, if some more games show that it is.

    It takes about so many steps, or more until it has the `least` number of answers. It raises an error if those depend
    on anything but what is asked. If `questions` are given, they are asked and no game is played.
    """
    examination = _Examination(trial, account, allowed, least)
    run = functools.partial(examination.run, questions)
    return run_all([run], examination.stop, trial.matchup.interpreted)[0]


def confirm(account: Account) -> None:
    """After a run, raise an error if what its games have left behind changes one of the first answers."""
    if account.first:
        trial, asked, at_first = account.first
        if changed := at_first.changes():
            _Examination(trial, account, 0, 0).confirm(asked, changed)


class _Examination:
    """The work of one `examine`. It leaves the author's variables as it found them, and nothing is printed."""

    def __init__(self, trial: Trial, account: Account, allowed: float, least: int) -> None:
        if trial.entry is not None or trial.matchup.interpreted:
            server(flags_of(trial.matchup.setup))  # so that compiling Python's view is not counted as its work
        if any(each.subject.references.reopens_games for each in trials_in(trial.matchup)):
            prepare_kernels(flags_of(trial.matchup.setup), 0, [reopen, step])
        self.stop = new_stop_flag()
        self._trial = trial
        self._subject = trial.subject
        self._account = account
        self._allowed = allowed
        self._least = least
        references = {trial.subject.references, *(each.subject.references for each in trials_in(trial.matchup))}
        self._snapshot = Snapshot(references)
        self._meter = Meter({file for each in references for file in each.files}, self.stop)
        self._meter.steps += _TO_SET_UP + self._snapshot.size * _FOR_AN_ITEM
        self._table = Table(trial.matchup.setup, getattr(trial.subject, "depth", 0), self.stop)

    def run(self, questions: list[Any] | None) -> str | None:
        with muted():
            try:
                return self._fault(questions)
            finally:
                self._snapshot.restore()
                self._account.steps += self._meter.steps

    def confirm(self, asked: Asked, changed: list[str]) -> None:
        with muted():
            try:
                if not self._is_repeated(asked):
                    raise self._trial.refusal(changed)
            finally:
                self._snapshot.restore()

    def _fault(self, questions: list[Any] | None) -> str | None:
        """Ask Python, refuse code whose answers are not its questions' alone, and explain any other difference."""
        account = self._account
        sample = self._sample() if questions is None else _Sample(questions, games=1, steps=0.0)
        changed = self._snapshot.restore()
        asked = self._ask_python(sample.questions)
        self._estimate_a_game(sample)
        changed = self._snapshot.restore() or changed
        if asked and not account.first:
            account.first = self._trial, asked, self._snapshot
        suspects = [(question, answer) for question, answer in asked if not self._agrees(question, answer)]
        if suspects and self._subject.in_python:
            raise self._trial.refusal(changed)
        # With no move of the game itself to set them against, Python's answers are set against each other.
        is_untested = not self._trial.has_answers_in_play and bool(self._subject.in_python or self._subject.slow_lines)
        if (suspects or is_untested) and not self._is_repeated(asked):
            raise self._trial.refusal(changed)
        for question, answer in suspects:
            if cause := self._cause(question, answer):
                return cause
        return None

    def _estimate_a_game(self, sample: _Sample) -> None:
        """Note the work of one of the run's games, from which the audit's share follows."""
        account = self._account
        steps = sample.steps
        if not self._subject.in_python:
            in_an_answer = max(0.0, account.steps_for_an_answer - _IN_ANY_ANSWER)
            steps += in_an_answer * len(sample.questions) / _SPEED_COMPILED
        # The largest estimate is kept, since a game may have been cut short.
        account.steps_in_a_game = max(account.steps_in_a_game, steps / sample.games)

    def _sample(self) -> _Sample:
        """Play a few of the run's own games, and note what the subject is asked in them."""
        matchup = self._trial.matchup
        account = self._account
        deals = range(matchup.start, max(matchup.stop, matchup.start + 1))
        if account.games:
            deals = deals[account.generator.randrange(len(deals)) :]
        deals = deals[: 1 if matchup.batched else _GAMES_TOGETHER]  # a model's last digit may depend on its other rows
        depth = max(player.depth for player in matchup.entries)
        table = matchup.seated(Table(matchup.setup, depth, self.stop), matchup.entries)
        table.play_only(account.generator.randrange(matchup.rotations))
        allowed = math.inf if self._least else self._allowed / 2
        before = self._meter.steps
        with self._meter.counting(allowed) if matchup.interpreted else contextlib.nullcontext():
            sample = sampling.sample_of(table, deals, self._trial.entry, allowed / _FOR_AN_IMAGINED_ONE)
        built_in = [each.strategy for each in matchup.entries if each.strategy._builtin]
        compiled = table.decisions * _FOR_A_DECISION + table.imagined_decisions * _FOR_AN_IMAGINED_ONE
        compiled += sum(each._settings.get("think", 0) for each in built_in) * _FOR_A_THINK * len(deals)
        in_python = (self._meter.steps - before) / (_SPEED_BATCHED if matchup.batched else _SPEED_UNMETERED)
        account.games += len(deals)
        self._meter.steps += compiled + len(sample.choices) * _FOR_A_NOTE
        questions = list(self._trial.questions_in(sample))
        account.generator.shuffle(questions)
        return _Sample(questions, len(deals), in_python + compiled)

    def _ask_python(self, questions: list[Any]) -> Asked:
        """Ask as many questions as the allowance permits.

        If one is too much work, the latest in their rounds are tried first, since looking ahead is cheapest there.
        """
        asked: Asked = []
        waiting = list(questions)
        while waiting and (self._meter.steps < self._allowed or len(asked) < self._least):
            question = waiting.pop()
            most = math.inf if self._least else (self._allowed - self._meter.steps) / 2
            answer = self._answer_in_python(question, most)
            if answer is None:
                self._snapshot.restore()
                waiting.sort(key=lambda each: each.tiles_left, reverse=True)
            else:
                asked.append((question, answer))
        if questions and not asked and not self._account.was_asked:
            question = min(questions, key=lambda each: each.tiles_left)
            if answer := self._answer_in_python(question, _FOR_ONE_ANSWER):
                asked.append((question, answer))
        self._account.was_asked |= bool(questions)
        return asked

    def _answer_in_python(self, question: Any, most: float) -> Answer | None:
        """Python's answer, or None if it would take more than so many steps."""
        meter = self._meter
        account = self._account
        steps_before = meter.steps
        imagined_before = self._table.imagined_decisions
        replayed_before = self._table.annex.replayed
        if account.is_light or (most == math.inf and meter.steps > self._allowed):
            answer = self._trial.answer(self._table, question, None)
            decisions = 1 + self._table.annex.replayed - replayed_before
            meter.steps += decisions * account.steps_for_an_answer / _SPEED_UNMETERED
            is_cut_short = False
        else:
            with meter.counting(most):
                answer = self._trial.answer(self._table, question, None)
            is_cut_short = meter.is_over and answer.choice is None
            decisions = 1 + self._table.annex.replayed - replayed_before
            taken = (meter.steps - steps_before) / decisions
            if not is_cut_short or taken > account.steps_for_an_answer:
                account.metered.append(taken)
        meter.steps += self._trial.steps_for_a_question + self._subject.references.bytes_in_arrays * _FOR_A_BYTE
        imagined = self._table.imagined_decisions - imagined_before
        meter.steps += 2 * imagined * _FOR_AN_IMAGINED_ONE  # compiled code will imagine as many
        meter.steps += 2 * (decisions - 1) * _FOR_A_REPLAYED_ONE
        return None if is_cut_short else answer

    def _is_repeated(self, asked: Asked) -> bool:
        """Whether Python makes the same choices in the opposite order."""
        for question, first in reversed(asked):
            second = self._answer_in_python(question, math.inf)
            if second is not None and second.choice != first.choice:
                return False
        return True

    def _agrees(self, question: Any, pythons: Answer) -> bool:
        """Whether Python's answer is that of compiled code, and is also what was done in the game."""
        in_play = self._trial.answer_in_play(question)
        compiled = Answer(None) if self._subject.in_python else self._compiled_answer(question)
        if compiled.choice is None:  # then the run asks Python too
            return in_play is None or in_play.choice == pythons.choice
        return (in_play is None or in_play.choice == compiled.choice) and self._is_alike(compiled, pythons)

    def _compiled_answer(self, question: Any) -> Answer:
        return self._trial.answer(self._table, question, self._subject.program(self._trial.flags).address)

    def _is_alike(self, one: Answer, other: Answer) -> bool:
        """Whether two answers are the same but for a price's last digit, or with NumPy the tie that this breaks."""
        if len(one.prices) != len(other.prices) or not all(map(is_rounded, one.prices, other.prices)):
            return False
        return one.choice == other.choice or (bool(one.prices) and uses_numpy(self._subject.references))

    def _cause(self, question: Any, pythons: Answer) -> str | None:
        """Why compiled code gives another answer, or None if the last digit of a NumPy function is all."""
        subject = self._subject
        account = self._account
        ask = functools.partial(self._trial.answer, self._table, question)
        compiled = self._compiled_answer(question)
        if uses_numpy(subject.references):
            probe = self._probe()
            if probe.answer(ask) == compiled and probe.is_only_rounding(ask):
                return None
        if account.is_stale is None:
            fresh = subject.compilation.afresh(self._trial.flags)
            account.is_stale = fresh is None or ask(fresh.address) != compiled
            account.probe = None
        if account.is_stale:
            return _STALE
        if pythons.choice is None:  # the run will then raise that error
            return "it fails in plain Python, though not when it is compiled"
        probe = self._probe()
        probe.answer(ask)
        self._snapshot.restore()
        difference = probe.first_difference(ask) or f"in the code at {subject.place}, no one line shows it"
        return f"the compiler translated it wrongly, which is worth reporting: {difference}"

    def _probe(self) -> Probe:
        """The build of the subject that reports each line's values. It is made once for an account."""
        if self._account.probe is None:
            self._account.probe = Probe(self._subject.compilation, self._subject.references, self._trial.flags)
        return self._account.probe
