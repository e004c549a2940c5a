"""Drills: a person's mistakes to try again, and fresh puzzles. No message has an answer before it is attempted."""

import datetime
import itertools
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.puzzles import find_puzzle, obvious_move
from impar_sim.ai.judging.reasons import move_in_words, reasons_for
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.engine.driver.state import State
from impar_sim.engine.rules import written_options
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, RunError
from impar_sim.game.position import Position, keys_of
from impar_sim.game.scenes import dispute_of, scene_of
from impar_sim.reporting.languages import all_languages
from impar_sim.reporting.rule_trials import teams_in
from impar_sim.web import tutor
from impar_sim.web.bots import Bots, opponents_of
from impar_sim.web.decks import Attempt, Deck, Decks, Drill
from impar_sim.web.judgements import mistakes_in, remembering_failure
from impar_sim.web.messages import Message, odds_in
from impar_sim.web.outlines import rules_told
from impar_sim.web.refusals import ILLEGAL_MOVE, Refusal, not_finished, stale_request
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
        """Its name for the page. It changes with each attempt, so that a double click or a stale tab makes one."""
        return f"{self.name}.{self.place}.{len(self.drill.attempts)}"

    def is_untried_from(self, game: int | None) -> bool:
        """Whether it has never been attempted, and is a mistake of that game. With None, whether it is a puzzle."""
        return self.deck.game == game and not self.drill.attempts


def today() -> datetime.date:
    return datetime.datetime.now().astimezone().date()


class Drills:
    """Picks a person's next drill, and judges their attempt at it."""

    def __init__(self, folder: Folder, bots: Bots) -> None:
        self._folder = folder
        self._decks = Decks(folder.path)
        self._bots = bots

    def next(self, setup: Setup, game: object = None) -> Message:
        """A drill that has come back, or else a mistake not yet tried, or else a puzzle for `setup`.

        With a `game`, only that one's mistakes. If there is nothing to try, `none` says why.
        """
        try:
            candidates = self._of_any_game(setup) if game is None else self._of_game(game)
            for placed in candidates:
                if state := self._state_of(placed):
                    self._ready_judge(state.setup)  # so that the attempt need not wait
                    return _shown(placed, state, self._bots)
        except _NotReadyError:
            return {"drill": {"waiting": True}}
        if game is not None:
            return {"drill": {"none": "game"}}
        return {"drill": {"none": "puzzle" if self._bots.judge_for(setup) else "model"}}

    def attempt(self, request: Message) -> Message:
        """Judge a move, keep the attempt, and give the answer. Any move that the judge would not grade is right."""
        placed, state = self._on_show(request.get("drill"))
        judge = self._bots.ready_judge(state.setup)
        if not judge:
            raise stale_request()
        moves: list[object] = list(state.view().moves)
        move = (request.get("colour"), request.get("position", 0))
        if move not in moves:
            raise Refusal(ILLEGAL_MOVE, cause="that is not one of the moves")
        made = moves.index(move)
        attempt = Attempt(day=today(), right=not tutor.verdict_on(judge, state, made).grade(made))
        attempts = (*placed.drill.attempts, attempt)
        placed.deck.drills[placed.place] = placed.drill.model_copy(update={"attempts": attempts})
        self._decks.keep(placed.name, placed.deck)
        shown = _shown(placed, state, self._bots, is_answered=True)
        shown["moves"] = []
        shown["drill"]["answer"] = _answer(placed.drill, judge, state, made, shown["called"])
        return shown

    def table_of(self, turn: object) -> tuple[Setup, list[str], int]:
        """The setup of the drill that is on show, its players by seat, and the person's seat."""
        placed, state = self._on_show(turn)
        return state.setup, placed.drill.names, state.view().seat

    def _on_show(self, turn: object) -> tuple[_Placed, State]:
        placed = next((each for each in self._all() if each.turn == turn), None)
        state = self._state_of(placed) if placed else None
        if not (placed and state):
            raise stale_request()
        return placed, state

    def _all(self) -> list[_Placed]:
        return [_Placed(name, deck, place) for name, deck in self._decks for place in range(len(deck.drills))]

    def _state_of(self, placed: _Placed) -> State | None:
        """A drill's game, or None if it cannot be judged here, as when its house rule or its model was not given."""
        try:
            state = Position(**placed.drill.position)._state
        except (InputError, RunError) as error:
            self._decks.pass_over(placed.name, error)
            return None
        is_whole = len(placed.drill.names) == state.setup.players and placed.drill.tempting in list(state.view().moves)
        return state if is_whole and self._bots.judge_for(state.setup) else None

    def _ready_judge(self, setup: Setup) -> Judge:
        if judge := self._bots.ready_judge(setup):
            return judge
        raise _NotReadyError

    def _of_game(self, number: object) -> Iterator[_Placed]:
        """The mistakes of one finished game that have not been tried."""
        if not isinstance(number, int):
            raise not_finished("?")
        records = self._folder.records()
        if number not in records:
            raise not_finished(number)
        self._make_deck(number, records[number])
        return (placed for placed in self._all() if placed.is_untried_from(number))

    def _of_any_game(self, setup: Setup) -> Iterator[_Placed]:
        """The drills in the order in which they are offered. Games are gone through only as far as is needed."""
        known = self._all()
        yield from _come_back(known)
        decks_made = 0
        for number, file in reversed(self._folder.records().items()):
            if decks_made == MOST_GAMES_AT_ONCE:
                raise _NotReadyError
            if self._make_deck(number, file):
                decks_made += 1
                known = self._all()
            yield from (placed for placed in known if placed.is_untried_from(number))
        yield from (placed for placed in known if placed.is_untried_from(None) and _is_for(placed.drill, setup))
        if puzzle := self._fresh_puzzle(setup):
            yield puzzle

    def _make_deck(self, number: int, file: Path) -> bool:
        """Keep a finished game's mistakes, costliest first. Gives False if it has a deck, or cannot have one."""
        name = f"game-{number}"
        if self._decks.has(name):
            return False
        try:
            finished = finished_game(file)
        except UNREADABLE as error:
            pass_over(file, error)
            return False
        game = finished.game
        if not self._bots.judge_for(game.setup):
            return False
        judge = self._ready_judge(game.setup)
        try:
            with remembering_failure(file, judge):
                mistakes = mistakes_in(finished, judge)
        except RunError as error:
            pass_over(file, error)
            return False
        drills = []
        for state, made, _ in mistakes:
            view = state.view()
            drills.append(Drill(position=keys_of(view, game.setup.rules), names=game.seats, tempting=view.moves[made]))
        self._decks.keep(name, Deck(game=number, drills=drills))
        return True

    def _fresh_puzzle(self, setup: Setup) -> _Placed | None:
        """Look for a new puzzle, and keep it. Gives None if no model suits, or none turns up."""
        if not self._bots.judge_for(setup):
            return None
        state = find_puzzle(self._ready_judge(setup), setup, secrets.randbits(53))
        if state is None:
            return None
        view = state.view()
        names = [YOU if seat == view.seat else self._bots.master for seat in range(setup.players)]
        drill = Drill(position=keys_of(view, setup.rules), names=names, tempting=view.moves[obvious_move(view)])
        deck_names = (f"puzzle-{number}" for number in itertools.count(1))
        name = next(name for name in deck_names if not self._decks.has(name))
        deck = Deck(drills=[drill])
        self._decks.keep(name, deck)
        return _Placed(name, deck, 0)


def _come_back(drills: list[_Placed]) -> list[_Placed]:
    """Those that are due again by today, the longest due first."""
    due = []
    for placed in drills:
        day = placed.drill.comes_back
        if day and day <= today():
            due.append((day, placed))
    due.sort(key=lambda pair: pair[0])
    return [placed for _, placed in due]


def _is_for(drill: Drill, setup: Setup) -> bool:
    """Whether a drill has this table size and these rules."""
    return len(drill.names) == setup.players and drill.position.get("rules") == written_options(setup.rules)


def _answer(drill: Drill, judge: Judge, state: State, made: int, called: dict[str, list[str]]) -> Message:
    """What the page is told of a drill's latest attempt, which was the move at index `made`.

    Its words are there in every language, under its code, so that they follow a change of language.
    `called` has the players' names in the same way.
    """
    view = state.view()
    attempt = drill.attempts[-1]
    verdict = tutor.verdict_on(judge, state, made)
    best = verdict.best if verdict.is_worse(made) else made
    answer: Message = {
        "right": attempt.right,
        "found_best": best == made,
        "marked": [view.moves[best]],
        **verdict.cost(made).columns("cost"),
        "days": (drill.comes_back - attempt.day).days if drill.comes_back else None,
    }
    explaining, worse = _to_explain(drill, judge, state, made)
    for language in all_languages():
        answer[language.code] = {
            "move": move_in_words(view, view.moves[made], language),
            "best": move_in_words(view, view.moves[best], language),
            "why": reasons_for(view, explaining, worse, called[language.code])[language.code],
        }
    return answer


def _to_explain(drill: Drill, judge: Judge, state: State, made: int) -> tuple[Verdict, int]:
    """A verdict, and the move to set beside its best: the one made, or for whoever found the best the tempting one."""
    verdict = tutor.verdict_on(judge, state, made)
    if made == verdict.best:
        tempting = list(state.view().moves).index(Move(*drill.tempting))
        against_tempting = tutor.verdict_on(judge, state, tempting)
        if against_tempting.best == made:
            return against_tempting, tempting
    return verdict, made


def _shown(placed: _Placed, state: State, bots: Bots, is_answered: bool = False) -> Message:
    """A drill as the page is told of it. The page lays this over a game's message, and draws it in the same way."""
    view = state.view()
    names = placed.drill.names
    opponents = opponents_of(names, view.seat)
    drill: Message = {"turn": placed.turn, "game": placed.deck.game, "again": bool(placed.drill.attempts)}
    # Of two moves, to name the one that was wrong would be to give the answer.
    if placed.deck.game is not None and (is_answered or len(view.moves) > 2):
        mistake = Move(*placed.drill.tempting)
        drill["made"] = {language.code: move_in_words(view, mistake, language) for language in all_languages()}
    return {
        "drill": drill,
        "scene": scene_of(state, view.seat),
        "seat": view.seat,
        "names": names,
        "called": bots.seats_called(names, view.seat),
        "bots": opponents,
        "asked": opponents,
        **rules_told(state.setup),
        "teams": teams_in(state.setup),
        "sorted": view.sorted_racks,
        "moves": list(view.moves),
        "following": view.following,
        "rack": odds_in(view),
        "log": list(map(dispute_of, state.disputes())),
    }
