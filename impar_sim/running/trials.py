"""A strategy or a house rule at one table, as the audit questions it."""

from collections.abc import Iterator, Sequence
from typing import Any

from impar_sim.engine.driver import sampling
from impar_sim.engine.driver.sampling import Answer, Choice, Ruling, Sample
from impar_sim.engine.driver.table import Table, flags_of
from impar_sim.errors import RuleError, RunError, StrategyError
from impar_sim.running.matchups import Matchup
from impar_sim.strategies.compiling.compiled_rule import Ruler
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.house_rule import rulers_of

_NO_STATE = (
    "Work out what it needs from the view in each decision; view.plays has every play of the game so far. "
    "A cache is fine, if its key holds all that its value depends on."
)


def _named(changed: Sequence[str]) -> str:
    return " and ".join([name for name in changed if name][:3]) or "an object that outlasts the call"


class StrategyTrial:
    """A strategy that sits at the table, or plays in the roll-outs of one that does. It gets that entry's decisions."""

    steps_for_a_question = 35  # that setting a decision up takes, and asking compiled code too

    def __init__(self, subject: Player, matchup: Matchup, entry: int) -> None:
        self.subject = subject
        self.matchup = matchup
        self.entry: int | None = entry
        self.flags = flags_of(matchup.setup)
        self.has_answers_in_play = subject is matchup.entries[entry]

    def questions_in(self, sample: Sample) -> Sequence[Choice]:
        return sample.choices

    def answer(self, table: Table, question: Any, code: int | None) -> Answer:
        """That of some compiled code, or with None that of Python."""
        policy = self.subject.policy(self.matchup.setup)
        return sampling.choice_again(table, question.state, policy, code, self.subject.strategy._prices)

    def answer_in_play(self, question: Any) -> Answer | None:
        """What it did in the game itself, if it sat there."""
        return Answer(question.move) if self.has_answers_in_play else None

    def refusal(self, changed: Sequence[str]) -> RunError:
        """For one whose choices do not follow from the view alone. `changed` names the state that it keeps."""
        told = f"strategy {self.subject.label!r} ({self.subject.place}) is refused: "
        if changed:
            told += f"it keeps state in {_named(changed)}, so a choice depends on another seat or game. "
            batched = "Price each row from that row alone, and keep nothing between batches."
            return StrategyError(told + (batched if self.subject.batched else _NO_STATE))
        told += "asked twice, it makes two moves, so one seed would give two results. It reads the clock, draws "
        told += "from a generator that the seed does not fix, or shares state between seats. "
        draw = "batch.random" if self.subject.batched else "view.random()"
        return StrategyError(f"{told}Draw with {draw}, and keep no state.")


class RuleTrial:
    """A house rule, which is asked about the disputes or the rounds of the games."""

    steps_for_a_question = 4

    def __init__(self, subject: Ruler, matchup: Matchup) -> None:
        self.subject = subject
        self.matchup = matchup
        self.entry: int | None = None
        self.flags: tuple[str, ...] = ()
        self.has_answers_in_play = False

    def questions_in(self, sample: Sample) -> Sequence[Ruling]:
        return [ruling for game in sample.games for ruling in sampling.rulings_in(game, self.subject.option)]

    def answer(self, table: Table, question: Any, code: int | None) -> Answer:
        record = self.subject.address(self.matchup.setup.sizes)
        return sampling.ruling_again(table, question, self.subject.option, record, code)

    def answer_in_play(self, question: Any) -> None:
        """The engine keeps only what follows from a rule's answers."""

    def refusal(self, changed: Sequence[str]) -> RunError:
        kept = f", as it keeps state in {_named(changed)}" if changed else ""
        return RuleError(
            f"the rule {self.subject.label} ({self.subject.place}) is refused: asked the same twice, it gives two "
            f"answers{kept}. A rule must depend only on what it is given, draw no random numbers and keep no state."
        )


Trial = StrategyTrial | RuleTrial


def trials_in(matchup: Matchup) -> Iterator[Trial]:
    """One for each strategy and house rule of the user's that has a part in it."""
    for own in (matchup, matchup.of_rival) if matchup.rival else (matchup,):
        seated = [*enumerate(own.entries), *([(0, own.substitute.player)] if own.substitute else [])]
        for entry, player in seated:
            members = (each for each in player.family if not each.strategy._builtin)
            yield from (StrategyTrial(member, own, entry) for member in members)
        yield from (RuleTrial(ruler, own) for ruler in rulers_of(own.setup))
