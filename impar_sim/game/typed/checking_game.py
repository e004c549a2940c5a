"""One reading of a written game, held against the engine as far as it goes."""

from impar_sim.engine.driver import by_hand
from impar_sim.engine.tiles import NONE, Tile
from impar_sim.errors import RunError
from impar_sim.game.records import Record, mark_inferred, record_of
from impar_sim.game.typed.checking_round import Made, Round, Seating, Slip
from impar_sim.game.typed.parsing import Dispute, Leader, RoundStart, Scores, Statement, Unreadable, Winners


class Reading:
    """`rounds` are the whole ones before any `slip`. `rest` is what follows the game's end, from its first dispute."""

    def __init__(self, seating: Seating, statements: list[Statement]) -> None:
        self.seating, self.slip, self.rest = seating, None, list[Statement]()
        self.rounds: list[list[Made]] = []
        self.columns_are_guessed = False  # if neither way to read them is legal, and this one only fits better
        self.disputes = 0  # that were read without a slip
        self._size, self._bags = seating.setup.tiles_each, list[list[Tile]]()
        self._states = [by_hand.start(seating.setup, 0, 0)]  # at the start, and after each round
        self._round = self._closed = Round(seating, self._states[0].view().leader)
        try:
            for index, statement in enumerate(statements):
                if self.over and self._begins_play(statement):
                    self.rest = statements[index:]
                    break
                self._take(statement)
            if self._round.disputes:
                self._round.followed()
        except Slip as slip:
            self.slip = slip
        own = statements[: len(statements) - len(self.rest)]
        # The lines of the disputes that are in no whole round.
        self.unread = [each.line for each in own if isinstance(each, Dispute)][len(self.rounds) * self._size :]

    @property
    def over(self) -> bool:
        return self._states[len(self.rounds)].over

    def record(self, number: int) -> Record:
        names = list(map(self.seating.name_at, range(len(self.seating.names))))
        record = record_of(self._states[len(self.rounds)], None, number, names, ())
        mark_inferred(record, [play.inferred for made in self.rounds for play in made])
        if self.columns_are_guessed:
            record["inferred_columns"] = "players" if self.seating.by_player else "plays"
        return record

    def _begins_play(self, statement: Statement) -> bool:
        if isinstance(statement, Leader):
            return not self._is_ahead(statement.player)
        return isinstance(statement, Dispute | RoundStart) or (
            isinstance(statement, Unreadable) and statement.begins_play
        )

    def _take(self, statement: Statement) -> None:
        if isinstance(statement, Dispute):
            self._round.add(statement)
            self.disputes += 1
            if len(self._round.disputes) == self._size:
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
            if statement.begins_play:
                raise Slip(statement.line, statement.problem)
            raise self._undoing(statement.line, statement.problem)

    def _close_round(self) -> None:
        setup, made = self.seating.setup, self._round.followed()
        dealt = [tile for rack in self._round.racks for tile in rack]
        self._bags.append(dealt + [tile for tile in setup.bag if tile not in dealt])
        plays = [play for round_ in [*self.rounds, made] for play in round_]
        script = [(play.seat, play.tile, NONE if play.names is None else play.names) for play in plays]
        state = by_hand.after_all(by_hand.start(setup, 0, 0, bags=self._bags), script)
        if state is None:
            raise RunError(
                f"the engine accepts each dispute of lines {made[0].line} to {made[-1].line}, but not the round that "
                "they make; please report it"
            )
        self.rounds.append(made)
        self._states.append(state)
        self._closed, self._round = self._round, Round(self.seating, 0 if state.over else state.view().leader)

    def _undoing(self, line: int, problem: str, round_: int | None = None) -> Slip:
        """A slip in what was noted after some disputes casts doubt on the round that they were in."""
        if round_ is None:
            round_ = -(-self.disputes // self._size)
        del self.rounds[max(round_ - 1, 0) :]
        return Slip(line, problem)

    def _check_start(self, start: RoundStart) -> None:
        due = (start.number - 1) * self._size
        if self.disputes != due and (start.exact or self.disputes // self._size != start.number - 1):
            problem = f"round {start.number} starts after {max(due, 0)} disputes, not {self.disputes} (rule 7)"
            if not start.exact and self.disputes > due:
                problem = f"round {start.number} has more than its {self._size} disputes (rule 7)"
            raise Slip(start.line, problem)

    def _is_ahead(self, player: int) -> bool:
        totals = [sum(each) for each in zip(*self._states[-1].scores, self._round.points, strict=True)]
        return self.disputes > 0 and totals[self.seating.seat_of(player)] == min(totals)

    def _check_leader(self, stated: Leader) -> None:
        """Once there are points, "Sul leads" may also say who has the fewest."""
        seat = self.seating.seat_of(stated.player)
        if seat != self._round.leader and not self._is_ahead(stated.player):
            names = self.seating.name_at(self._round.leader), self.seating.name_at(seat)
            raise Slip(stated.line, f"by the disputes so far {names[0]} leads the next one, not {names[1]}")

    def _check_scores(self, scores: Scores) -> None:
        by_round = self._states[-1].scores[: len(self.rounds)]
        if self._round.disputes:
            by_round.append(self._round.points)
        if scores.round is not None and not 0 < scores.round <= len(by_round):
            raise Slip(scores.line, f"these are the scores of round {scores.round}, which has no disputes above them")
        by_round = by_round[: scores.round]
        totals = [sum(each) for each in zip(*by_round, strict=True)]
        if self.seating.by_seat(scores.points) not in (totals, *by_round[-1:]):
            right = f"the totals so far are {self._listed(totals)}"
            if len(by_round) > 1:
                right += f", and round {len(by_round)} gives {self._listed(by_round[-1])}"
            written = ", ".join(map(str, scores.points))
            raise self._undoing(scores.line, f"by the tiles {right}, not {written}; check the sums", scores.round)

    def _listed(self, by_seat: list[int]) -> str:
        seating = self.seating
        return ", ".join(f"{name} {by_seat[seating.seat_of(player)]}" for player, name in enumerate(seating.names))

    def _check_winners(self, stated: Winners) -> None:
        """Before the game's end they are of the last dispute, or between rounds of the round or the game so far."""
        seats, state = sorted(map(self.seating.seat_of, stated.players)), self._states[-1]
        if state.over:
            right, what = [state.winners], "wins the game (rule 8)"
        elif self._round.disputes:
            right, what = [[self._round.taker]], "takes the last dispute (rule 5)"
        else:
            totals = [sum(each) for each in zip(*state.scores, strict=True)]
            lowest = [
                [seat for seat, own in enumerate(each) if own == min(each)] for each in (totals, self._closed.points)
            ]
            right, what = [*lowest, [self._closed.taker]], "has the lowest total"
        if seats not in right:
            names, written = (" and ".join(map(self.seating.name_at, each)) for each in (right[0], seats))
            raise self._undoing(stated.line, f"by the tiles {names} {what}, not {written}")
