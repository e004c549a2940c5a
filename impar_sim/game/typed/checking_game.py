"""Holding a game's statements against the engine, as far as they agree with it."""

import math
from collections.abc import Sequence

from impar_sim.engine.driver import by_hand
from impar_sim.engine.tiles import Tile
from impar_sim.errors import RunError
from impar_sim.game.records import Record, mark_inferred, record_of
from impar_sim.game.referee import after_all
from impar_sim.game.scoring import totals_of
from impar_sim.game.typed.checking_round import SeatedPlay, Seating, Slip, TypedRound
from impar_sim.game.typed.parsing import Leader, RoundStart, Scores, Statement, TypedDispute, Unreadable, Winners


class Reading:
    """A game as it is read with one seating, up to its end or its first `slip`."""

    def __init__(self, seating: Seating, statements: list[Statement]) -> None:
        self.seating = seating
        self.slip: Slip | None = None
        self.rounds: list[list[SeatedPlay]] = []  # the whole ones before any slip
        self.disputes = 0  # how many were read without a slip
        self.rest: list[Statement] = []  # what follows the game's end, from its first dispute
        self.columns_are_guessed = False  # if neither way to read them is legal, and this one only fits better
        self._round_size = seating.setup.tiles_each
        self._bags: list[list[Tile]] = []
        self._states = [by_hand.start(seating.setup, 0, 0)]  # at the start, and after each round
        self._round = TypedRound(seating, self._states[0].view().leader)
        self._round_before = self._round
        try:
            self._take_all(statements)
        except Slip as slip:
            self.slip = slip
        own = statements[: len(statements) - len(self.rest)]
        lines = [statement.line for statement in own if isinstance(statement, TypedDispute)]
        self.unread_lines = lines[len(self.rounds) * self._round_size :]  # of the disputes that are in no whole round

    @property
    def over(self) -> bool:
        return self._states[len(self.rounds)].over

    def record(self, number: int) -> Record:
        """Returns the record of the whole rounds."""
        names = [self.seating.name_at(seat) for seat in range(len(self.seating.names))]
        record = record_of(self._states[len(self.rounds)], None, number, names, ())
        mark_inferred(record, [play.inferred for plays in self.rounds for play in plays])
        if self.columns_are_guessed:
            record["inferred_columns"] = "players" if self.seating.by_player else "plays"
        return record

    def _take_all(self, statements: list[Statement]) -> None:
        for index, statement in enumerate(statements):
            if self.over and self._begins_play(statement):
                self.rest = statements[index:]
                break
            self._take(statement)
        if self._round.disputes:
            self._round.played_from_racks()  # an unfinished round may show a slip too

    def _begins_play(self, statement: Statement) -> bool:
        if isinstance(statement, Leader):
            return not self._is_ahead(statement.player)
        if isinstance(statement, Unreadable):
            return statement.begins_play
        return isinstance(statement, TypedDispute | RoundStart)

    def _take(self, statement: Statement) -> None:
        if isinstance(statement, TypedDispute):
            self._round.add(statement)
            self.disputes += 1
            if len(self._round.disputes) == self._round_size:
                self._close_round()
        elif isinstance(statement, RoundStart):
            self._check_start(statement)
        elif isinstance(statement, Scores):
            self._check_scores(statement)
        elif isinstance(statement, Winners):
            self._check_winners(statement)
        elif isinstance(statement, Leader):
            self._check_leader(statement)
        elif isinstance(statement, Unreadable):
            if not statement.begins_play:
                self._drop_rounds_from(None)
            raise Slip(statement.line, "text", statement.problem)

    def _close_round(self) -> None:
        setup = self.seating.setup
        made = self._round.played_from_racks()
        dealt = [tile for rack in self._round.racks for tile in rack]
        self._bags.append(dealt + [tile for tile in setup.bag if tile not in dealt])
        plays = [(play.seat, play.tile, play.names) for round_ in [*self.rounds, made] for play in round_]
        state = after_all(by_hand.start(setup, 0, 0, bags=self._bags), plays)
        if state is None:
            raise RunError(
                f"the engine accepts each dispute of lines {made[0].line} to {made[-1].line}, but not the round that "
                "they make; please report it"
            )
        self.rounds.append(made)
        self._states.append(state)
        self._round_before = self._round
        self._round = TypedRound(self.seating, 0 if state.over else state.view().leader)

    def _drop_rounds_from(self, number: int | None) -> None:
        """A slip in what was noted after some disputes casts doubt on their round: that of `number`, or the latest."""
        if number is None:
            number = math.ceil(self.disputes / self._round_size)
        del self.rounds[max(number - 1, 0) :]

    def _check_start(self, start: RoundStart) -> None:
        due = (start.number - 1) * self._round_size
        is_within_the_round = due <= self.disputes < due + self._round_size
        if self.disputes == due or (is_within_the_round and not start.exact):
            return
        if not start.exact and self.disputes > due:
            raise Slip(
                start.line, "length", f"round {start.number} has more than its {self._round_size} disputes (rule 7)"
            )
        raise Slip(
            start.line,
            "length",
            f"round {start.number} starts after {max(due, 0)} disputes, not {self.disputes} (rule 7)",
        )

    def _is_ahead(self, player: int) -> bool:
        totals = totals_of([*self._states[-1].scores, self._round.points])
        return self.disputes > 0 and self.seating.seat_of(player) in _seats_with_fewest(totals)

    def _check_leader(self, stated: Leader) -> None:
        """Once there are points, "Sul leads" may also say who has the fewest."""
        if self.seating.seat_of(stated.player) != self._round.leader and not self._is_ahead(stated.player):
            right = self.seating.name_at(self._round.leader)
            written = self.seating.names[stated.player]
            raise Slip(stated.line, "order", f"by the disputes so far {right} leads the next one, not {written}")

    def _check_scores(self, scores: Scores) -> None:
        """Written scores must be either the totals so far, or the points of the latest round."""
        by_round = self._states[-1].scores[: len(self.rounds)]
        if self._round.disputes:
            by_round.append(self._round.points)
        if scores.round is not None and not 0 < scores.round <= len(by_round):
            raise Slip(
                scores.line, "result", f"these are the scores of round {scores.round}, which has no disputes above them"
            )
        by_round = by_round[: scores.round]
        totals = totals_of(by_round) or [0] * len(scores.points)
        if self.seating.by_seat(scores.points) not in (totals, *by_round[-1:]):
            right = f"the totals so far are {self._listed(totals)}"
            if len(by_round) > 1:
                right += f", and round {len(by_round)} gives {self._listed(by_round[-1])}"
            written = ", ".join(map(str, scores.points))
            self._drop_rounds_from(scores.round)
            raise Slip(scores.line, "result", f"by the tiles {right}, not {written}; check the sums")

    def _listed(self, by_seat: list[int]) -> str:
        seating = self.seating
        return ", ".join(f"{name} {by_seat[seating.seat_of(player)]}" for player, name in enumerate(seating.names))

    def _check_winners(self, stated: Winners) -> None:
        """Before the game's end they are of the last dispute, or between rounds of the round or the game so far."""
        state = self._states[-1]
        if state.over:
            meanings = [state.winners]
            what = "wins the game (rule 8)"
        elif self._round.disputes:
            meanings = [[self._round.taker]]
            what = "takes the last dispute (rule 5)"
        else:
            ahead = _seats_with_fewest(totals_of(state.scores))
            meanings = [ahead, _seats_with_fewest(self._round_before.points), [self._round_before.taker]]
            what = "has the lowest total"
        seats = sorted(map(self.seating.seat_of, stated.players))
        if seats not in meanings:
            right = " and ".join(map(self.seating.name_at, meanings[0]))
            written = " and ".join(map(self.seating.name_at, seats))
            self._drop_rounds_from(None)
            raise Slip(stated.line, "result", f"by the tiles {right} {what}, not {written}")


def _seats_with_fewest(points: Sequence[int]) -> list[int]:
    return [seat for seat, own in enumerate(points) if own == min(points)]
