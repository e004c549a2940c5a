"""A person's record over their saved games."""

import functools
import json
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from impar_sim.engine.house_rules import HouseRule
from impar_sim.engine.rules import stored_rules, written_options
from impar_sim.engine.setups import Setup
from impar_sim.errors import RunError, notice, notice_once
from impar_sim.experiments.review.losses import mistakes_in_words, total_cost
from impar_sim.game.record_checks import RecordedGame
from impar_sim.game.scenes import places_of
from impar_sim.reporting.languages import ENGLISH, Language
from impar_sim.stats.intervals import wilson
from impar_sim.stats.moments import mean_in, moments_of
from impar_sim.stats.tables import Row
from impar_sim.web.bots import Bots, opponents_of
from impar_sim.web.judgements import Judgement, Judgements, remembering_failure
from impar_sim.web.needs import needs_in_words, rules_lacking
from impar_sim.web.option_names import changes_in_brief
from impar_sim.web.saved_games import UNREADABLE, Folder, finished_game

SECONDS_FOR_JUDGING = 3.0  # in one request. Games that are left over are `pending`, and the page asks again.


class _Finished(NamedTuple):
    """A finished game's figures, its setup as stored, and the house rules that it needs and this server lacks."""

    row: Row
    seed: int | None
    setup: Setup
    lacking: list[HouseRule]
    plugins: dict[str, str]
    has_model: bool

    def needs(self, language: Language) -> str:
        return needs_in_words(self.lacking, [], self.plugins, self.has_model, language)


def needs_of_record(file: Path, bots: Bots, language: Language) -> str:
    """The plug-ins that a finished game needs and this server lacks, in words. It is empty if there are none."""
    game = _finished(file, file.stat().st_mtime_ns, bots)
    return game.needs(language) if game else ""


def summary_of(folder: Folder, bots: Bots, language: Language = ENGLISH) -> Row:
    """Every finished game, and the sums of those that are not practice.

    `tables` has the sums for each set of opponents and rules, that of the latest game first. `unreadable` names the
    records that are left out.
    """
    files = folder.records()
    read = {number: _finished(file, file.stat().st_mtime_ns, bots) for number, file in files.items()}
    finished = {number: game for number, game in read.items() if game}
    games = _rows_of(finished, language)
    judgements, pending = _judgements_of(finished, folder, bots)
    for game in games:
        if judgement := judgements.get(game["number"]):
            game |= _judged(game, judgement, language)
    counted = [game for game in games if not game["practice"]]
    return {
        "games": games,
        "folder": str(folder.path),
        "tables": _tables_of(counted),
        "pending": pending,
        "unreadable": [files[number].name for number in read if number not in finished],
        **_sums(counted),
    }


def _rows_of(finished: dict[int, _Finished], language: Language) -> list[Row]:
    rows = []
    seeds = set()
    for number, game in finished.items():
        row = game.row | {
            "number": number,
            "changes": changes_in_brief(game.setup.rules, language),
            "needs": game.needs(language),
            "has_model": game.has_model,
        }
        if game.seed in seeds and not row["practice"]:  # release 2 did not mark a deal that was played again
            row |= {"practice": True, "seen": ["deal"]}
        if game.seed is not None:
            seeds.add(game.seed)
        rows.append(row)
    return rows


def _judgements_of(finished: dict[int, _Finished], folder: Folder, bots: Bots) -> tuple[dict[int, Judgement], int]:
    """The judgements that are kept or can be made soon, by game, and how many others are pending."""
    judgements = Judgements(folder.path)
    files = folder.records()
    deadline = time.monotonic() + SECONDS_FOR_JUDGING
    found = {}
    pending = 0
    for number, game in reversed(finished.items()):
        judge = None if game.lacking else bots.judge_for(game.setup)
        if judge is None:
            continue
        if kept := judgements.kept(files[number], judge):
            found[number] = kept
        elif time.monotonic() > deadline:
            pending += 1
        else:
            try:
                with remembering_failure(files[number], judge):
                    found[number] = judgements.make(files[number], judge)
            except RunError as error:
                notice_once(f"game {number} cannot be judged: {error}")
    return found, pending


def _judged(game: Row, judgement: Judgement, language: Language) -> Row:
    """A game's `cost` is that of the mistakes which its review lists, up to a whole win."""
    return {
        "without_luck": game["win"] - judgement.luck,
        "cost": min(total_cost(judgement.costs), 1.0),
        "mistakes": mistakes_in_words(judgement.costs, language),
    }


def _tables_of(games: list[Row]) -> list[Row]:
    by_table: dict[str, list[Row]] = {}
    for game in reversed(games):
        table = json.dumps([sorted(game["bots"]), game["rules"]])
        by_table.setdefault(table, []).append(game)
    tables = []
    for own in by_table.values():
        about = {key: own[0][key] for key in ("bots", "rules", "changes")}
        tables.append(about | {"numbers": [game["number"] for game in own], **_sums(own)})
    return tables


def _sums(games: list[Row]) -> Row:
    """The figures of some games. Luck and cost are given only if all have been judged, so that all compare."""
    if not games:
        return {"counted": 0}
    shares = [game["win"] for game in games]
    sums = {
        "counted": len(games),
        "wins": sum(shares),
        "win_rate": wilson(sum(shares) / len(games), len(games)),
        "won": len([share for share in shares if share > 0]),
        "shared": len([share for share in shares if 0 < share < 1]),
        "fair_share": np.mean([1 / game["players"] for game in games]),
    }
    if all("cost" in game for game in games):
        moments = moments_of([np.array([[game["without_luck"], game["cost"]]]) for game in games])
        sums["without_luck"] = np.clip(mean_in(moments, 0, 0, 1), 0, 1).tolist()  # a few games may overshoot
        sums["cost"] = mean_in(moments, 1, 0, 1)
    return sums


@functools.lru_cache(100_000)
def _finished(file: Path, written_at: int, bots: Bots) -> _Finished | None:
    """One game, or None if its file cannot be read. A server, known by its `bots`, remembers it until it changes.

    A record is checked against its rules, unless the code of one of those is lacking.
    """
    try:
        content = json.loads(file.read_bytes())
        lacking = rules_lacking(stored_rules(content["rules"]))
        game = RecordedGame.model_validate(content) if lacking else finished_game(file).game
        setup = Setup(len(game.seats), stored_rules(game.rules))
        row = _row_of(game, written_at) | {"rules": written_options(setup.rules)}
        plugins = dict(game.person.get("plugins", {}))
        return _Finished(row, game.seed, setup, lacking, plugins, bots.judge_for(setup) is not None)
    except UNREADABLE:
        notice(f"{file} is not a game of yours that can be read, and was passed over")
        return None


def _row_of(game: RecordedGame, written_at: int) -> Row:
    person = game.person
    seat = person["seat"]
    # A game of release 2 has no date but its file's.
    finished = person.get("finished") or datetime.fromtimestamp(written_at // 10**9, UTC).isoformat()
    return {
        "win": 1 / len(game.winners) if seat in game.winners else 0.0,
        "points": game.totals[seat],
        "place": places_of([round_.scores for round_ in game.rounds], game.winners)[seat],
        "players": len(game.seats),
        "bots": opponents_of(game.seats, seat),
        "finished": datetime.fromisoformat(finished).isoformat(),
        "practice": bool(person["practice"]),
        "seen": list(person.get("seen", ())),
    }
