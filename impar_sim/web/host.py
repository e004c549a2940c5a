"""One person's table: what the page is told, and what it may ask for. It is a thin layer over Game.

Until a game is over, nothing here returns the person's values, the undealt tiles or the seed.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from impar_sim.ai.judging.judge import ModelLike
from impar_sim.engine.rules import RulesLike, as_rules
from impar_sim.errors import InputError, RunError, brief, notice, notice_once
from impar_sim.experiments.shared.roster import StrategyLike, opponents_from
from impar_sim.inputs import Count
from impar_sim.io.writing import check_writable
from impar_sim.reporting.languages import Language, read_language, translatable
from impar_sim.reporting.rule_trials import teams_in
from impar_sim.web import tutor
from impar_sim.web.background import Background
from impar_sim.web.bots import BotError, Bots
from impar_sim.web.drills import Drills
from impar_sim.web.form import options_on_offer
from impar_sim.web.lessons import lessons_for
from impar_sim.web.messages import Message, table_of
from impar_sim.web.needs import rules_lacking
from impar_sim.web.new_games import Wish, marked_if_seen, new_game, wish_in
from impar_sim.web.outlines import listing_of, needs_of, outline_of
from impar_sim.web.refusals import ILLEGAL_MOVE, Refusal, not_finished, refusing, stale_request
from impar_sim.web.reviews import page_of_record
from impar_sim.web.saved_games import Folder, SavedGame
from impar_sim.web.summary import summary_of

SECONDS_FOR_A_BOT = 5.0  # after which it goes on thinking by itself, so that the table is free for other requests


class Host:
    """Has a method for each route. A `request` is the body that the page sent, and a `language` is given by its code.

    The game is read from the folder for each request, so several servers can share one.
    """

    def __init__(
        self,
        bots: Sequence[StrategyLike] = (),
        folder: str | PathLike[str] | None = None,
        players: Count | None = None,
        seed: Count | None = None,
        rules: RulesLike = None,
        model: ModelLike = None,
    ) -> None:
        """Go on with any unfinished game on the table. If these arguments ask for another, offer that."""
        self._bots = Bots([bots] if isinstance(bots, str) else bots, model)
        opponents = opponents_from(self._bots.given or [self._bots.master], players, "bots")
        path = Path(folder).expanduser() if folder else platformdirs.user_data_path("impar-sim") / "games"
        check_writable(path)
        self._folder = Folder(path.absolute())
        self._thread_lock = threading.RLock()
        self._file_lock = filelock.FileLock(self._folder.path / ".lock")
        self._rules_from_flags = as_rules(rules)
        self._drills = Drills(self._folder, self._bots)
        self._offer: Wish | None = None
        self._failures: dict[str, str] = {}  # why a bot could not move, by turn
        self._thinking = Background(SECONDS_FOR_A_BOT)
        self._slow_turn = ""  # in which a bot is still thinking
        with self._locked():
            self._open_table(Wish(opponents, rules, seed), is_asked=bool(bots or players or rules) or seed is not None)

    def _open_table(self, wish: Wish, is_asked: bool) -> None:
        """`is_asked` says whether the person stated any of the wish, or it is only the usual game."""
        fresh = self._new_game(wish)
        old = next(self._folder.saved_games(), None)
        if old is None or old.number in self._folder.finished():
            self._folder.use(fresh)
            return
        is_same_table = (
            old.bots == fresh.bots and not rules_lacking(old.stored_setup.rules) and old.setup == fresh.setup
        )
        is_same_deal = wish.seed is None or old.seed == fresh.seed
        if is_asked and not (is_same_table and is_same_deal):
            self._offer = wish
            notice(f"going on with game {old.number}; the page offers the new one that you asked for")

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Keep out other requests, and other servers on this folder where the file system has locks."""
        with self._thread_lock, contextlib.ExitStack() as stack:
            with contextlib.suppress(NotImplementedError, OSError):
                stack.enter_context(self._file_lock)
            self._folder.make_way()
            yield

    def _new_game(self, wish: Wish) -> SavedGame:
        return new_game(wish, self._bots, self._folder)

    def _begin_usual_game(self) -> SavedGame:
        saved = self._new_game(Wish([self._bots.master] * 3))
        self._folder.use(saved)
        return saved

    @property
    def _current(self) -> SavedGame:
        """The game on the table. If its file has gone, a new one begins."""
        return next(self._folder.saved_games(), None) or self._begin_usual_game()

    # What changes the game. Each is called through `act`.

    def act(self, action: Callable[[Message], None], request: Message, language: str) -> Message:
        """Do an action if its request names the present turn, and give the state that follows."""
        with self._locked():
            if request.get("turn") != self._current.turn:
                raise stale_request()
            action(request)
            return self.state(language)

    def start(self, request: Message) -> None:
        """Put a new game on the table."""
        self._folder.use(self._new_game(wish_in(request)))
        self._offer = None

    def answer_offer(self, request: Message) -> None:
        """Start the game that the flags asked for, or decline it."""
        if self._offer is None:
            raise Refusal(translatable("no other game is on offer"))
        if request.get("accept"):
            self._folder.use(self._new_game(self._offer))
        self._offer = None

    def resume(self, request: Message) -> None:
        """Put a game that was left back on the table."""
        saved = self._unfinished(request.get("number"))
        self._folder.use(marked_if_seen(saved.changed(), self._folder))

    def remove(self, request: Message) -> None:
        """Take an unfinished game off the list. If it is on the table, the usual game takes its place."""
        number = self._unfinished(request.get("number")).number
        if number == self._current.number:
            self._begin_usual_game()
        self._folder.remove(number)

    def _unfinished(self, number: object) -> SavedGame:
        saved = next((each for each in self._folder.saved_games() if each.number == number), None)
        if saved is None or number in self._folder.finished():
            raise Refusal(translatable("there is no unfinished game of that number"))
        return saved

    def move(self, request: Message) -> None:
        """Make the person's move."""
        saved = self._current
        if saved.games[-1].seat != saved.seat:
            raise Refusal(translatable("it is not your turn"))
        with refusing(ILLEGAL_MOVE):
            self._play(saved, (request.get("colour"), request.get("position", 0)))

    def bot_moves(self, request: Message) -> None:
        """Make one bot's move, so that the page sets the pace. With `stand_in`, the stand-in makes it instead."""
        saved = self._current
        game = saved.games[-1]
        if game.seat is None or game.seat == saved.seat:
            raise Refusal(translatable("it is not a bot's turn"))
        name = self._bots.stand_in if request.get("stand_in") else saved.names[game.seat]
        self._failures.clear()
        question = name, game._state
        if not self._thinking.is_done(question, lambda: self._bots.move_of(name, game._state)):
            self._slow_turn = saved.turn
            return
        self._slow_turn = ""
        try:
            if move := self._thinking.take(question):
                self._play(saved, move)
        except BotError as error:
            self._failures[saved.turn] = str(error)

    def _play(self, saved: SavedGame, move: Any) -> None:
        """Keep the game with one more move. `move` is checked by playing it.

        It is kept even if a house rule fails on it. That ends the game, where a second try would tell of hidden tiles.
        """
        with contextlib.suppress(RunError):
            saved.games[-1].copy().play(move)
        colour, position = move
        later = saved.changed(moves=(*saved.moves, (int(colour), int(position))))
        try:
            self._folder.keep(later.with_progress(), later.games[-1].over)
        except RunError:
            self._folder.keep(later)

    def undo(self, _: Message) -> None:
        """Go back to before the person's last real choice. The game is then practice."""
        saved = self._current
        moves_before = saved.last_choice
        if moves_before is None or saved.games[-1].over:
            raise Refusal(translatable("there is no move to take back"))
        self._folder.keep(saved.having_seen("tile").changed(moves=saved.moves[:moves_before]).with_progress())

    # What the page may ask.

    def state(self, language: str) -> Message:
        """All that the page draws. While the referee compiles, or if the game is `stopped`, it has no table."""
        with self._locked():
            saved = self._current
            return {
                "turn": saved.turn,
                "number": saved.number,
                "folder": str(self._folder.path),
                **outline_of(saved, self._bots),
                "seat": saved.seat,
                "levels": self._bots.levels,
                "titles": self._bots.titles,
                "offer": outline_of(self._new_game(self._offer), self._bots) if self._offer else None,
                **self._table(saved, read_language(language)),
            }

    def _table(self, saved: SavedGame, language: Language) -> Message:
        """The game as it stands, or why it cannot be shown. It stays on the table until the person picks another."""
        if rules_lacking(saved.stored_setup.rules):
            return _stopped(needs_of(saved, self._bots, language))
        if not self._bots.is_referee_ready(saved.setup):
            return {"compiling": True, "ready": {"referee": False, "bots": False, "tutor": False}}
        try:
            table = table_of(saved)
        except RunError as error:  # its words may give away hidden tiles
            notice_once(f"error in game {saved.number}: {error}")
            return _stopped(language.say("A house rule failed. The terminal has the whole message."))
        except InputError:
            return _stopped(language.say("The moves that are kept for it break the rules."))
        if table["over"] and not self._folder.record_file(saved.number).exists():  # as after it was renumbered
            self._folder.keep(saved, over=True)
        return table | self._asides(saved, language)

    def _asides(self, saved: SavedGame, language: Language) -> Message:
        """Who sits where, what is compiling, what holds a bot up, and what the tutor says."""
        setup = saved.setup
        failure = self._failures.get(saved.turn)
        is_slow = self._slow_turn == saved.turn
        needed = [*saved.bots, self._bots.stand_in] if failure or is_slow else saved.bots
        bots_ready = [self._bots.is_ready(name, setup) for name in needed]  # a list, so that every one is started
        judge = self._bots.ready_judge(setup)
        waits_for_tutor = judge is None and self._bots.judge_for(setup) is not None
        ready = {"referee": True, "bots": all(bots_ready), "tutor": not waits_for_tutor}
        called = self._bots.seats_called(saved.names, saved.seat)
        return {
            "names": saved.names,
            "called": called,
            "teams": teams_in(setup),
            "ready": ready,
            "compiling": not all(ready.values()),
            "can_hint": judge is not None,
            "can_undo": saved.last_choice is not None and not saved.games[-1].over,
            **tutor.remarks_on(saved, judge, language, called[language.code]),
            "failure": failure,
            "needs": needs_of(saved, self._bots, language),
            "is_slow": is_slow,
        }

    def preview(self, request: Message) -> Message:
        """What `start` would seat, so that the form can show it. It changes nothing."""
        with self._locked():
            return outline_of(self._new_game(wish_in(request)), self._bots)

    def choices(self, language: str = "en") -> Message:
        """What a new game may be, and the games that are unfinished."""
        words = read_language(language)
        with self._locked():
            current = self._current
            finished = self._folder.finished()
            listings = [listing_of(saved, self._bots, words) for saved in self._folder.saved_games()]
            asked = current.asked or current.bots
            return {
                "bots": self._bots.names,
                "opponents": [name if name in self._bots.names else self._bots.master for name in asked],
                "options": options_on_offer(self._rules_from_flags, current.stored_setup.rules, words),
                "unfinished": [
                    game for game in listings if (game["moves"] or game["needs"]) and game["number"] not in finished
                ],
                "unreadable": [file.name for file in self._folder.unreadable()],
            }

    def lessons(self, language: str, request: Message | None = None) -> Message:
        """How to play the game on the table, or any `drill` that the request names."""
        with self._locked():
            saved = self._current
            if request and "drill" in request:
                setup, seats, you = self._drills.table_of(request["drill"])
            elif rules_lacking(saved.stored_setup.rules):
                return {"lessons": lessons_for(saved.stored_setup, read_language(language), with_examples=False)}
            else:
                setup, seats, you = saved.setup, saved.names, saved.seat
            with_examples = self._bots.is_referee_ready(setup)
        names = self._bots.seats_called(seats, you)[language]
        return {"lessons": lessons_for(setup, read_language(language), with_examples, names)}

    def hint(self, language: str) -> Message:
        """The tutor's advice on the person's choice. The game is then practice."""
        with self._locked():
            saved = self._current
            game = saved.games[-1]
            judge = self._bots.ready_judge(saved.setup)
            if not judge or game.seat != saved.seat or len(game.view().moves) < 2:
                raise Refusal(translatable("there is no hint to give now"))
            names = self._bots.seats_called(saved.names, saved.seat)[language]
            hint = tutor.hint_for(judge, game._state, read_language(language), names)
            self._folder.keep(saved.having_seen("hint").model_copy(update={"hinted": saved.revision}))
            return hint | {"turn": saved.turn}

    def drill(self, request: Message) -> Message:
        """The next drill, of any `game` that the request names."""
        with self._locked():
            return self._drills.next(self._current.setup, request.get("game"))

    def attempt(self, request: Message) -> Message:
        """The answer to a move in a drill."""
        with self._locked():
            return self._drills.attempt(request)

    def summary(self, language: str = "en") -> Message:
        """The person's record."""
        return summary_of(self._folder, self._bots, read_language(language))

    def review(self, number: int, language: str) -> str:
        """The page that reviews the person's moves in a finished game, or that replays it if they cannot be judged."""
        file = self._folder.records().get(number)
        if file is None:
            raise not_finished(brief(number))
        return page_of_record(file, self._bots, read_language(language))


def _stopped(reason: str) -> Message:
    return {"compiling": False, "stopped": reason}
