"""Why each loser of a single game lost, in sentences. It needs only the review's tables, so a stored one has it too."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from impar_sim.experiments.review.data import ReviewData
from impar_sim.io.tables import rows_of
from impar_sim.reporting.languages import Language, paragraph_of
from impar_sim.stats.tables import Row

_LEAST_MISS = 0.0005  # a smaller cost would be printed as 0.0


class Fall(NamedTuple):
    """A deal, or with a number a dispute, over which a seat's chance of winning changed. It ends at `step`.

    `was_exact` and `is_exact` say whether the chances `before` and `after` were worked out in full.
    """

    round: int
    dispute: int | None
    step: int
    before: float
    after: float
    was_exact: bool
    is_exact: bool


class Loss(NamedTuple):
    """A reviewed seat that did not win: its mistakes, costliest first, and where its chance fell most.

    With no mistake it may have a `nearest_miss`, the costliest of its moves. Each move is a row of `decisions`, with
    its `row` number.
    """

    seat: int
    mistakes: list[Row]
    nearest_miss: Row | None
    fall: Fall


def total_cost(costs: Iterable[float]) -> float:
    """The sum of some costs as they are printed, so that a reader who adds them up gets the same."""
    return sum(round(cost, 3) for cost in costs)


def losses_in(review: ReviewData) -> list[Loss]:
    """Those of a review of a single game. An unfinished game has none."""
    if not review.record or not review.record["winners"]:
        return []
    choices = sorted(rows_of(review.decisions.assign(row=review.decisions.index)), key=lambda row: -row["cost"])
    losses = []
    for seat, start in zip(review.table.seat.tolist(), review.table.start.tolist(), strict=True):
        if seat in review.record["winners"]:
            continue
        own = [choice for choice in choices if choice["seat"] == seat]
        mistakes = [choice for choice in own if choice["grade"]]
        has_a_miss = own and not mistakes and own[0]["cost"] >= _LEAST_MISS
        losses.append(Loss(seat, mistakes, own[0] if has_a_miss else None, _greatest_fall(review, seat, start)))
    return losses


def _greatest_fall(review: ReviewData, seat: int, start: float) -> Fall:
    """The deal or the dispute in which a seat's chance fell most. `start` is its chance before the first deal."""
    assert review.chances is not None
    falls = []
    before = start
    was_exact = False
    for round_, steps in review.chances[review.chances.seat == seat].groupby("round"):
        ends: list[tuple[int | None, Any]] = [(None, steps.iloc[0])]  # a round's first step is its deal
        ends += [(int(dispute), own.iloc[-1]) for dispute, own in steps.iloc[1:].groupby("dispute")]
        for dispute, end in ends:
            is_exact = bool(end.get("exact", False))  # earlier releases did not store it
            falls.append(Fall(int(round_), dispute, int(end.step), before, float(end.chance), was_exact, is_exact))
            before = float(end.chance)
            was_exact = is_exact
    return falls[max(range(len(falls)), key=lambda index: _lasting_part(falls, index))]


def _lasting_part(falls: Sequence[Fall], index: int) -> float:
    """The size of a fall, less any of it that only undoes the evaluator's last guess, or that the next step undoes."""
    fall = falls[index]
    before = fall.before
    after = fall.after
    if index > 0 and not fall.was_exact:
        earlier = [each.before for each in falls[max(0, index - 2) : index]]  # two, since a rise may only end a dip
        before = min(before, max(earlier))
    if index + 1 < len(falls) and not fall.is_exact:
        after = max(after, falls[index + 1].after)
    return before - after


class LossInWords:
    """The sentences on one loss. `names` go by seat, and the seat `you` is the reader's."""

    def __init__(
        self, loss: Loss, record: dict[str, Any], names: Sequence[str], language: Language, you: int | None = None
    ) -> None:
        self._loss = loss
        self._record = record
        self._names = names
        self._language = language
        self._you = you

    def __str__(self) -> str:
        return paragraph_of([self.outcome(), self.mistakes(), self.fall(), self.nearest_miss()])

    def outcome(self) -> str:
        language = self._language
        seat = self._loss.seat
        totals = self._record["totals"]
        blanks = {
            "points": language.say_count("{count} point", "{count} points", totals[seat]),
            "winners": language.listed([f"{self._name_of(each)} ({totals[each]})" for each in self._record["winners"]]),
        }
        if seat == self._you:
            lost = language.say("You lost with {points}, to {winners}.", **blanks)
        else:
            lost = language.say("{name} lost with {points}, to {winners}.", name=self._names[seat], **blanks)
        return paragraph_of([lost, self._tie()])

    def _tie(self) -> str:
        """It is empty unless the rulebook broke a tie with the winner."""
        seat = self._loss.seat
        winner = self._record["winners"][0]
        totals = self._record["totals"]
        if totals[seat] != totals[winner] or "winners" in self._record["rules"]:
            return ""
        scores = self._record["rounds"][-1]["scores"]
        return self._language.say(
            "The tie went to the lower score in the last round, {lower} against {higher}.",
            lower=scores[winner],
            higher=scores[seat],
        )

    def mistakes(self) -> str:
        return mistakes_in_words([mistake["cost"] for mistake in self._loss.mistakes], self._language)

    def fall(self) -> str:
        language = self._language
        fall = self._loss.fall
        blanks = {"round": fall.round + 1, "before": round(100 * fall.before), "after": round(100 * fall.after)}
        if fall.dispute is None:
            return language.say(
                "The chance of winning fell most with the deal of round {round}: from {before} in 100 to {after}.",
                **blanks,
            )
        if fall.is_exact and not fall.was_exact:  # the guess may have been wrong, so this dispute is not blamed
            return language.say(
                "After dispute {dispute} of round {round} the rest can be worked out in full, "
                "and the chance of winning was {after} in 100. Until then it had seemed to be {before}.",
                dispute=fall.dispute + 1,
                **blanks,
            )
        dispute = self._record["rounds"][fall.round]["disputes"][fall.dispute]
        return language.say(
            "The chance of winning fell most in dispute {dispute} of round {round}, when {name} took {points}: "
            "from {before} in 100 to {after}.",
            dispute=fall.dispute + 1,
            name=self._name_of(dispute["winner"]),
            points=language.say_count("{count} point", "{count} points", dispute["points"]),
            **blanks,
        )

    def nearest_miss(self) -> str:
        """It is empty if there were mistakes. `move` and `best` must already be in the language."""
        language = self._language
        miss = self._loss.nearest_miss
        if self._loss.mistakes:
            return ""
        if miss is None:
            return language.say("No other move was found to be any better.")
        return language.say(
            "The nearest miss was in dispute {dispute} of round {round}: "
            "to {best}, rather than {move}, might have won {cost} more games in 100.",
            dispute=miss["dispute"] + 1,
            round=miss["round"] + 1,
            best=miss["best"],
            move=miss["move"],
            cost=language.number(100 * miss["cost"], places=1),
        )

    def _name_of(self, seat: int) -> str:
        # Translators: the reader, in the middle of a sentence.
        return self._language.say("you") if seat == self._you else self._names[seat]


def mistakes_in_words(costs: Sequence[float], language: Language) -> str:
    """How many mistakes a player made in a game, and what they cost together."""
    if not costs:
        return language.say("No move is shown to be a mistake.")
    total = total_cost(costs)
    if total > 1:  # which it can be, since others' mistakes and luck give chances back
        return language.say("{count} mistakes gave up more than a whole win between them.", count=len(costs))
    return language.say_count(
        "One mistake gave up {cost} wins in 100.",
        "{count} mistakes gave up {cost} wins in 100 between them.",
        len(costs),
        cost=language.number(100 * total, places=1),
    )
