"""Which of the given games and seats are reviewed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from impar_sim.ai.judging.findings import Subject
from impar_sim.ai.judging.judge import Judge
from impar_sim.errors import InputError, notice
from impar_sim.experiments.review.guesses import Guesses, unjudged_steps
from impar_sim.experiments.review.sources import Given
from impar_sim.game.names import one_seat, seats_called
from impar_sim.game.record_checks import RecordedGame

_MOST_REASONS = 10


def subjects_of(
    games: Iterable[Given], judge: Judge, seat: int | str | None, guesses: Guesses, notices: list[str]
) -> Iterator[tuple[RecordedGame, Subject]]:
    """Games that lack the seat, or that no model suits, are left out with a notice, or refused if all are such.

    Those notices are also added to `notices`. Neighbours with the same first racks are on one deal.
    """
    left_out = Counter[str]()
    first_left_out: dict[str, Given] = {}
    deal, last_dealt = -1, None
    for given in games:
        game, file = given
        try:
            seats = _seats(game, seat)
            judge.prepare(game.setup)
        except InputError as error:
            left_out[str(error)] += 1
            first_left_out.setdefault(str(error), given)
            continue
        dealt = (game.setup, list(map(set, game.rounds[0].racks)))
        deal += dealt != last_dealt
        last_dealt = dealt
        names = {each: guesses.name_of(game, each) for each in seats}
        subject = Subject(game.game, game.end, len(game.rounds), names, unjudged_steps(game), file, deal)
        guesses.note(game, subject)
        yield game, subject
    reasons = left_out.most_common()
    told = []
    for reason, count in reasons[:_MOST_REASONS]:
        if last_dealt is None:
            raise InputError(reason)
        others = f" and {count - 1:,} more" if count > 1 else ""
        told.append(f"left out {first_left_out[reason]}{others}: {reason}")
    if rest := sum(count for _, count in reasons[_MOST_REASONS:]):
        told.append(f"left out {rest:,} more for reasons of the same kinds")
    for message in told:
        notice(message)
    notices += told


def _seats(game: RecordedGame, seat: int | str | None) -> list[int]:
    """Copies of a strategy share a name, which then means them all."""
    if seat is None:
        return list(range(len(game.seats)))
    return (isinstance(seat, str) and seats_called(seat, game.seats)) or [one_seat(seat, game.seats)]
