"""One person's table: what the page is told, and what it may ask for. It is a thin layer over Game.

Until a game is over, nothing here returns the person's values, the undealt tiles or the seed.
"""

import contextlib
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import platformdirs

from impar_sim.ai.judging.judge import ModelLike
from impar_sim.engine.rules import (
    RULE_NAMES,
    VARIANTS,
    RulesLike,
    as_rules,
    changed_options,
    described_house_rules,
    house_rules_in,
    option_of,
    stored_options,
    values_of_option,
    written_options,
)
from impar_sim.engine.setups import Setup, read_players
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, brief, notice
from impar_sim.experiments.review.experiment import review
from impar_sim.experiments.review.page import review_page
from impar_sim.experiments.roster import StrategyLike, opponents_from
from impar_sim.game.record_file import read_game
from impar_sim.inputs import Count, read_seed
from impar_sim.io.writing import check_writable
from impar_sim.native.splitmix import below, draw
from impar_sim.reporting.glossary import house_rules_in_words
from impar_sim.version import HOUSE_FORMAT, PLAIN_FORMAT
from impar_sim.web import tutor
from impar_sim.web.bots import Bots, Failed
from impar_sim.web.drills import Drills
from impar_sim.web.lessons import lessons_for
from impar_sim.web.messages import Message, table_of
from impar_sim.web.refusals import Refusal, refusing
from impar_sim.web.saved_games import YOU, Folder, SavedGame
from impar_sim.web.summary import summary_of


class _Wish(NamedTuple):
    """A game as the flags or the form ask for it."""

    bots: Any
    rules: RulesLike = None
    seed: Count | None = None


def turn_of(saved: SavedGame) -> str:
    return f"{saved.number}.{saved.revision}"


class Host:
    def __init__(
        self,
        bots: Sequence[StrategyLike] = (),
        folder: str | PathLike[str] | None = None,
        players: Count | None = None,
        seed: Count | None = None,
        rules: RulesLike = None,
        model: ModelLike = None,
    ) -> None:
        """It goes on with any unfinished game on the table. If another is asked for, it offers that."""
        self._bots = Bots([bots] if isinstance(bots, str) else bots, model)
        opponents = opponents_from(self._bots.given or [self._bots.master], players, "bots")
        path = Path(folder).expanduser() if folder else platformdirs.user_data_path("impar-sim") / "games"
        check_writable(path)
        self._folder, self._lock, self._failure = Folder(path.absolute()), threading.RLock(), ("", "")
        self._file_lock = filelock.FileLock(self._folder.path / ".lock")
        self._house_rules = house_rules_in(as_rules(rules))
        self._offer: _Wish | None = None
        self._drills = Drills(self._folder, self._bots)
        with self._locked():
            fresh, old = self._new(wish := _Wish(opponents, rules, seed)), next(self._folder.saved_games(), None)
            if not old or old.number in self._folder.finished():
                self._folder.use(fresh)
            elif bots or players or rules or seed is not None:
                same = (old.bots, old.setup) == (fresh.bots, fresh.setup) and (seed is None or old.seed == fresh.seed)
                if not same:
                    self._offer = wish
                    notice(f"going on with game {old.number}; the page offers the new one that you asked for")

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Against other requests, and other servers on this folder where the file system has locks."""
        with self._lock, contextlib.ExitStack() as stack:
            with contextlib.suppress(NotImplementedError, OSError):
                stack.enter_context(self._file_lock)
            self._folder.make_way()
            yield

    def _new(self, wish: _Wish) -> SavedGame:
        bots, rules, seed = wish
        with refusing("bots"):
            if not isinstance(bots, list) or not all(isinstance(each, str) for each in bots):
                raise InputError(f"bots must be a list of names; got {brief(bots)}")
            players = read_players(len(bots) + 1)
        with refusing("rules"):
            rules = as_rules(rules)
        with refusing("bag"):
            setup = Setup(players, rules)
        with refusing("seed"):
            given = None if seed in (None, "") else read_seed(seed)
        with refusing("bots"):
            seated = [self._bots.seated(name, setup) for name in bots]
        number = secrets.randbits(53) if given is None else given
        saved = SavedGame(
            number=self._folder.next_number(),
            seed=number,
            format=HOUSE_FORMAT if setup.house_rules else PLAIN_FORMAT,
            rules={name: stored_options(rules)[name] for name in changed_options(rules)},
            bots=seated,
            asked=None if seated == bots else bots,
            seat=below(draw(number, -1), setup.players),
        )
        return saved if given is None else self._marked_if_seen(saved)

    def _marked_if_seen(self, saved: SavedGame) -> SavedGame:
        return saved.having_seen("deal") if self._folder.has_dealt_before(saved) else saved

    def _begin_afresh(self) -> SavedGame:
        self._folder.use(saved := self._new(_Wish([self._bots.master] * 3)))
        return saved

    @property
    def _current(self) -> SavedGame:
        return next(self._folder.saved_games(), None) or self._begin_afresh()

    def act(self, action: Callable[[Message], None], request: Message, language: str) -> Message:
        with self._locked():
            if request.get("turn") != turn_of(self._current):
                raise Refusal("stale")
            action(request)
            return self.state(language)

    def start(self, request: Message) -> None:
        self._folder.use(self._new(_Wish(*map(request.get, _Wish._fields))))
        self._offer = None

    def preview(self, request: Message) -> Message:
        """What `start` would seat, so that the form can show it. It changes nothing."""
        with self._locked():
            return self._outline(self._new(_Wish(*map(request.get, _Wish._fields))))

    def _outline(self, saved: SavedGame) -> Message:
        return {
            "bots": saved.bots,
            "asked": saved.asked or saved.bots,
            "rules": written_options(saved.setup.rules),
            "has_model": self._bots.judge_for(saved.setup) is not None,
            "practice": saved.practice,
            "seen": saved.seen,
        }

    def answer_offer(self, request: Message) -> None:
        if not self._offer:
            raise Refusal("no offer")
        if request.get("accept"):
            self._folder.use(self._new(self._offer))
        self._offer = None

    def resume(self, request: Message) -> None:
        found = [each for each in self._folder.saved_games() if each.number == request.get("number")]
        if not found:
            raise Refusal("not unfinished")
        self._folder.use(self._marked_if_seen(found[0].changed()))

    def move(self, request: Message) -> None:
        saved, move = self._current, (request.get("colour"), request.get("position", 0))
        if saved.games[-1].seat != saved.seat:
            raise Refusal("not yours")
        with refusing("move"):
            self._play(saved, move)

    def bot_moves(self, request: Message) -> None:
        """One move, so that the page sets the pace. With `stand_in`, the stand-in makes it for a bot that failed."""
        saved = self._current
        game = saved.games[-1]
        if game.seat in (None, saved.seat):
            raise Refusal("not theirs")
        name, self._failure = (
            self._bots.stand_in if request.get("stand_in") else saved.names[game.view().seat],
            ("", ""),
        )
        try:
            if move := self._bots.move_of(name, game._state):
                self._play(saved, move)
        except Failed as failure:
            self._failure = turn_of(saved), str(failure)

    def _play(self, saved: SavedGame, move: Any) -> None:
        game = saved.games[-1].copy()
        game.play(move)
        self._folder.keep(saved.changed(moves=(*saved.moves, tuple(map(int, move)))), game.over)

    def undo(self, _: Message) -> None:
        saved = self._current
        last = _last_choice(saved)
        if last is None or saved.games[-1].over:
            raise Refusal("no undo")
        self._folder.keep(saved.having_seen("tile").changed(moves=saved.moves[:last]))

    def state(self, language: str) -> Message:
        with self._locked():
            saved = self._current
            about = {"turn": turn_of(saved), "number": saved.number, "folder": str(self._folder.path)}
            about |= self._outline(saved) | {"seat": saved.seat, "levels": self._bots.levels}
            about["offer"] = self._offer and self._outline(self._new(self._offer))
            if described := described_house_rules([saved.setup.rules]):
                about["house_rules"] = house_rules_in_words(described)
            if not self._bots.referee_ready(saved.setup):
                return about | {"compiling": True, "ready": {"referee": False, "bots": False, "tutor": False}}
            if not saved.follows_the_rules():
                notice(f"the moves kept for game {saved.number} break the rules, so a new game begins")
                self._begin_afresh()
                return self.state(language)
            return about | table_of(saved) | self._asides(saved, language)

    def _asides(self, saved: SavedGame, language: str) -> Message:
        """What is compiling, what has failed, and the tutor's warning."""
        setup, last = saved.setup, _last_choice(saved)
        failure = self._failure[1] if self._failure[0] == turn_of(saved) else None
        bots = [self._bots.bot_ready(name, setup) for name in saved.bots + [self._bots.stand_in] * bool(failure)]
        judge = self._bots.judge_ready(setup)
        ready = {"referee": True, "bots": all(bots), "tutor": bool(judge) or not self._bots.judge_for(setup)}
        warning = None
        if judge and last is not None:
            warning = tutor.warning_for(judge, saved.games[last]._state, Move(*saved.moves[last]), language)
        return {
            "names": saved.names,
            "called": self._bots.seats_called(saved.names, saved.seat),
            "ready": ready,
            "compiling": not all(ready.values()),
            "can_hint": bool(judge),
            "can_undo": last is not None and not saved.games[-1].over,
            "warning": warning and warning | {"fresh": last == len(saved.moves) - 1},
            "failure": failure,
        }

    def choices(self) -> Message:
        """What a new game may be, and the games that were left unfinished. An option's `now` is this game's value."""
        with self._locked():
            finished, (_, *others) = self._folder.finished(), [*self._folder.saved_games()] or [self._current]
            setup, options = self._current.setup, []
            for name in RULE_NAMES:
                house = (str(each[name]) for each in (self._house_rules, setup.house_rules) if name in each)
                if len(values := values_of_option(name) + list(dict.fromkeys(house))) > 1:
                    now = option_of(setup.rules, name)
                    options.append({"name": name, "values": values, "variant": name in VARIANTS, "now": now})
            return {
                "bots": self._bots.names,
                "options": options,
                "unfinished": [
                    {"number": each.number, "bots": each.bots, "moves": len(each.moves)}
                    for each in others
                    if each.number not in finished and each.moves
                ],
            }

    def lessons(self, language: str) -> Message:
        with self._locked():
            setup = self._current.setup
        return {"lessons": lessons_for(setup, language, self._bots.referee_ready(setup))}

    def hint(self, language: str) -> Message:
        """The game is then practice."""
        with self._locked():
            saved = self._current
            game, judge = saved.games[-1], self._bots.judge_ready(saved.setup)
            if not judge or game.seat != saved.seat or len(game.view().moves) < 2:
                raise Refusal("no hint")
            self._folder.keep(saved.having_seen("hint"))
            return tutor.hint_for(judge, game._state, language) | {"turn": turn_of(saved)}

    def drill(self, request: Message) -> Message:
        with self._locked():
            return self._drills.next(self._current.setup, request.get("game"))

    def attempt(self, request: Message) -> Message:
        with self._locked():
            return self._drills.attempt(request)

    def summary(self) -> Message:
        return summary_of(self._folder, self._bots)

    def review(self, number: int, language: str) -> str:
        """The review of the person's moves in a finished game, or its replay if no model suits."""
        from impar_sim.reporting.replay import as_page

        file = self._folder.records().get(number)
        if file is None:
            raise Refusal("not finished", brief(number))
        game = read_game(file, None)
        judge = self._bots.judge_for(game.setup)
        if judge is None:
            return as_page(game, None, language)
        if YOU not in game.seats:  # somebody's own record, put into the folder
            return review(file, model=judge.model, progress=False).to_html(language)
        you = game.seats.index(YOU)
        record = game.record() | {"seats": self._bots.seats_called(game.seats, you)[language]}
        return review_page(review(record, seat=you, model=judge.model, progress=False), language, you)


def _last_choice(saved: SavedGame) -> int | None:
    """How many moves came before the person's last real choice."""
    games = saved.games
    before = (at for at in reversed(range(len(saved.moves))) if games[at].seat == saved.seat)
    return next((at for at in before if len(games[at].view().moves) > 1), None)
