"""Drills: a person's mistakes to try again, and fresh puzzles. No message has an answer before it is attempted."""

import datetime
import itertools
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from impar_sim.ai.judging.choices import dues_in, reviewed_in, steps_of
from impar_sim.ai.judging.findings import Subject
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.puzzles import find_puzzle, obvious_move
from impar_sim.ai.judging.reasons import move_in_words, reasons_for
from impar_sim.engine.driver.state import State
from impar_sim.engine.rules import written_options
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError
from impar_sim.game.position import Position, keys_of
from impar_sim.game.scenes import dispute_of, scene_of
from impar_sim.web import tutor
from impar_sim.web.bots import Bots
from impar_sim.web.decks import Attempt, Deck, Decks, Drill
from impar_sim.web.messages import Message
from impar_sim.web.refusals import Refusal
from impar_sim.web.saved_games import UNREADABLE, YOU, Folder, finished_game, pass_over

MOST_GAMES_AT_ONCE = 3  # to go through for mistakes, before the page is answered


class _NotReadyError(Exception):
    """The judge is being compiled, or there is more to go through. The page asks again."""


class _Placed(NamedTuple):
    """A drill, by its deck and its place in that."""

    name: str
    deck: Deck
    place: int

    @property
    def drill(self) -> Drill:
        return self.deck.drills[self.place]

    @property
    def turn(self) -> str:
        """It changes with each attempt, so that a double click or a stale tab makes one."""
        return f"{self.name}.{self.place}.{len(self.drill.attempts)}"


def today() -> datetime.date:
    return datetime.datetime.now().astimezone().date()


class Drills:
    def __init__(self, folder: Folder, bots: Bots) -> None:
        self._folder, self._decks, self._bots = folder, Decks(folder.path), bots

    def next(self, setup: Setup, game: object = None) -> Message:
        """One that has come back, or else a mistake not yet tried, or else a puzzle for `setup`.

        With a `game`, only that one's mistakes. If there is nothing to try, `none` says why.
        """
        try:
            wanted = self._of_any(setup) if game is None else self._of_game(game)
            for placed in wanted:
                if state := self._state_of(placed):
                    self._judge_for(state.setup)
                    return _shown(placed, state, self._bots)
        except _NotReadyError:
            return {"drill": {"waiting": True}}
        cause = "game" if game is not None else "puzzle" if self._bots.judge_for(setup) else "model"
        return {"drill": {"none": cause}}

    def attempt(self, request: Message) -> Message:
        """Any move that the judge would not grade is right."""
        placed = next((each for each in self._all() if each.turn == request.get("drill")), None)
        if not placed or not (state := self._state_of(placed)):
            raise Refusal("stale")
        view, judge = state.view(), self._bots.judge_ready(state.setup)
        moves, move = list(view.moves), (request.get("colour"), request.get("position", 0))
        if not judge:
            raise Refusal("stale")
        if move not in moves:
            raise Refusal("move", "that is not one of the moves")
        made = moves.index(move)  # type: ignore[arg-type]
        attempt = Attempt(day=today(), right=not tutor.verdict_on(judge, state, made).grade(made))
        placed.deck.drills[placed.place] = placed.drill.model_copy(
            update={"attempts": (*placed.drill.attempts, attempt)}
        )
        self._decks.keep(placed.name, placed.deck)
        shown = _shown(placed, state, self._bots)
        return shown | {"moves": [], "drill": shown["drill"] | {"answer": _answer(placed.drill, judge, state, made)}}

    def _all(self) -> Iterator[_Placed]:
        return (_Placed(name, deck, place) for name, deck in self._decks for place in range(len(deck.drills)))

    def _state_of(self, placed: _Placed) -> State | None:
        """None unless it can be judged here, as when its house rule or its model was not given this time."""
        try:
            state = Position(**placed.drill.position)._state
        except InputError as error:
            self._decks.pass_over(placed.name, error)
            return None
        is_whole = len(placed.drill.names) == state.setup.players
        return state if is_whole and self._bots.judge_for(state.setup) else None

    def _judge_for(self, setup: Setup) -> Judge:
        if judge := self._bots.judge_ready(setup):
            return judge
        raise _NotReadyError

    def _of_game(self, number: object) -> Iterator[_Placed]:
        if not isinstance(number, int) or number not in (records := self._folder.records()):
            raise Refusal("not finished", number if isinstance(number, int) else "?")
        self._find_mistakes(number, records[number])
        return (each for each in self._all() if each.deck.game == number and not each.drill.attempts)

    def _of_any(self, setup: Setup) -> Iterator[_Placed]:
        known = list(self._all())
        due = {each.turn: day for each in known if (day := each.drill.comes_back) and day <= today()}
        yield from sorted((each for each in known if each.turn in due), key=lambda each: due[each.turn])
        gone_through = 0
        for number, file in reversed(self._folder.records().items()):
            if gone_through == MOST_GAMES_AT_ONCE:
                raise _NotReadyError
            if self._find_mistakes(number, file):
                gone_through, known = gone_through + 1, list(self._all())
            yield from (each for each in known if each.deck.game == number and not each.drill.attempts)
        for each in known:
            if each.deck.game is None and not each.drill.attempts and _is_for(each.drill, setup):
                yield each
        yield from self._fresh_puzzle(setup)

    def _find_mistakes(self, number: int, file: Path) -> bool:
        """Make a finished game's deck, costliest first. False if it has one already, or cannot have one."""
        if self._decks.has(name := f"game-{number}"):
            return False
        try:
            game, seat, _ = finished_game(file)
        except UNREADABLE as error:
            pass_over(file, error)
            return False
        if not self._bots.judge_for(game.setup):
            return False
        judge, subject = self._judge_for(game.setup), Subject(number, game.end, len(game.rounds), {seat: YOU})
        steps, mistakes = steps_of(judge, subject), []
        for _, state, made in dues_in(subject, steps, reviewed_in(subject, steps)):
            view, verdict = state.view(), judge.verdict(state, made)
            if verdict.grade(made):
                drill = Drill(position=keys_of(view, game.setup.rules), names=game.seats, tempting=view.moves[made])
                mistakes.append((verdict.cost(made).value, drill))
        drills = [drill for _, drill in sorted(mistakes, key=lambda each: -each[0])]
        self._decks.keep(name, Deck(game=number, drills=drills))
        return True

    def _fresh_puzzle(self, setup: Setup) -> Iterator[_Placed]:
        state = self._bots.judge_for(setup) and find_puzzle(self._judge_for(setup), setup, secrets.randbits(53))
        if state:
            view = state.view()
            names = [YOU if seat == view.seat else self._bots.master for seat in range(setup.players)]
            name = next(name for number in itertools.count(1) if not self._decks.has(name := f"puzzle-{number}"))
            drill = Drill(position=keys_of(view, setup.rules), names=names, tempting=view.moves[obvious_move(view)])
            self._decks.keep(name, deck := Deck(drills=[drill]))
            yield _Placed(name, deck, 0)


def _answer(drill: Drill, judge: Judge, state: State, made: int) -> Message:
    """To its latest attempt. One that found the best move is told what was wrong with the tempting one."""
    view, attempt = state.view(), drill.attempts[-1]
    moves, explained = list(view.moves), made
    verdict = tutor.verdict_on(judge, state, made)
    best = verdict.best if verdict.is_worse(made) else made
    answer: Message = {"right": attempt.right, "found_best": best == made, "marked": [moves[best]]}
    answer |= verdict.cost(made).columns("cost") | {"days": drill.comes_back and (drill.comes_back - attempt.day).days}
    if made == verdict.best and drill.tempting in moves:
        tempting = moves.index(Move(*drill.tempting))
        if (against_it := tutor.verdict_on(judge, state, tempting)).best == made:
            verdict, explained = against_it, tempting
    return answer | {
        language: {
            "move": move_in_words(view, moves[made], language),
            "best": move_in_words(view, moves[best], language),
            "why": why,
        }
        for language, why in reasons_for(view, verdict, explained).items()
    }


def _is_for(drill: Drill, setup: Setup) -> bool:
    return len(drill.names) == setup.players and drill.position.get("rules") == written_options(setup.rules)


def _shown(placed: _Placed, state: State, known: Bots) -> Message:
    """The page lays it over a game's message, and draws it in the same way."""
    view, names = state.view(), placed.drill.names
    bots = [*names[view.seat + 1 :], *names[: view.seat]]
    return {
        "drill": {"turn": placed.turn, "game": placed.deck.game, "again": bool(placed.drill.attempts)},
        "scene": scene_of(state, view.seat),
        "seat": view.seat,
        "names": names,
        "called": known.seats_called(names, view.seat),
        "bots": bots,
        "asked": bots,
        "rules": written_options(state.setup.rules),
        "sorted": view.sorted_racks,
        "moves": list(view.moves),
        "following": view.following,
        "rack": tutor.odds_in(view),
        "log": list(map(dispute_of, state.disputes())),
    }
