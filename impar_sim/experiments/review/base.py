"""What a review of a strategy and one of given games share: the judge, and which decisions are kept."""

from typing import Any

from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge
from impar_sim.ai.judging.reviewer import Reviewer
from impar_sim.errors import InputError, unknown
from impar_sim.experiments.review.arguments import ReviewArguments
from impar_sim.experiments.review.result import ReviewResult
from impar_sim.experiments.shared.experiment import Experiment
from impar_sim.running.runner import Runner

KEEP = ("examples", "all")
MOST_KEPT = 50_000  # games: about a million decisions, or a gigabyte


class Review(Experiment[ReviewResult]):
    """The base of the two experiments behind `review`.

    Attributes:
        judge: judges the examples, or all of a single game, with the effort that was asked for.
        reviewer: goes through every decision of many games. It only glances, unless all are to be judged in full.
    """

    declared = ReviewArguments

    def refuse_and_leave_out(self, names: list[str], purpose: str) -> None:
        """Refuse the arguments that belong to the other kind of review."""
        for name in names:
            if getattr(self.asked, name) is not None:
                raise InputError(f"{name} is for reviewing {purpose}; leave it out")
        self.leave_out(*names)

    def plan_judging(self) -> None:
        asked = self.asked
        if asked.keep not in KEEP:
            raise unknown("keep", asked.keep, KEEP)
        self.judge = Judge(asked.model, USUAL_SAMPLES if asked.samples is None else asked.samples, asked.think)
        self.other_code["the model"] = self.judge.key
        keeps_all = asked.keep == "all"
        judges_all = keeps_all and asked.samples is not None
        self.reviewer = Reviewer(self.judge if judges_all else Judge(self.judge.model), keeps_all=keeps_all)
        asked.think = self.judge.think
        if asked.model is not None:
            asked.model = str(self.judge.model)
        if asked.samples is not None:
            asked.samples = self.judge.samples

    def check_room(self, games: int) -> None:
        """Refuse to keep every decision of too many games."""
        if self.reviewer.keeps_all and games > MOST_KEPT:
            raise InputError(
                f"every decision can be kept of at most {MOST_KEPT:,} games; review fewer, or leave keep out"
            )

    def result_from(self, runner: Runner, fields: dict[str, Any]) -> ReviewResult:
        """`fields` are the tables, the numbers of games and deals, and any common fields that they replace."""
        if not any(fields["decisions"].file):
            del fields["decisions"]["file"]
        return ReviewResult(**self.common_fields(runner, games=0, deals=0) | fields)
