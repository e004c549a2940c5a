"""A person's record over their saved games."""

import functools
import json
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from impar_sim.ai.judging.luck import outcome_of
from impar_sim.ai.judging.reviewer import TERMS, Subject, measures_of
from impar_sim.ai.judging.starts import starts_of
from impar_sim.engine.rules import written_options
from impar_sim.errors import notice
from impar_sim.game.scenes import ending_of
from impar_sim.stats.intervals import wilson
from impar_sim.stats.moments import mean_in, moments_of
from impar_sim.stats.tables import Row
from impar_sim.web.bots import Bots, opponents_of
from impar_sim.web.saved_games import UNREADABLE, Folder, finished_game


def summary_of(folder: Folder, bots: Bots) -> Row:
    """Every finished game, and the sums of those that are not practice.

    `tables` has the sums for each set of opponents and rules, that of the latest game first.
    """
    games = _games_in(folder, bots)
    counted = [game for game in games if not game["practice"]]
    by_table: dict[str, list[Row]] = {}
    for game in reversed(counted):
        table = json.dumps([sorted(game["bots"]), game["rules"]])
        by_table.setdefault(table, []).append(game)
    tables = [
        {"bots": own[0]["bots"], "rules": own[0]["rules"], "numbers": [game["number"] for game in own], **_sums(own)}
        for own in by_table.values()
    ]
    return {"games": games, "folder": str(folder.path), "tables": tables, **_sums(counted)}


def _games_in(folder: Folder, bots: Bots) -> list[Row]:
    games = []
    seeds = set()
    for number, file in folder.records().items():
        row = _row(file, file.stat().st_mtime_ns, bots)
        if row is None:
            continue
        game = row | {"number": number}
        seed = game.pop("seed")
        if seed in seeds and not game["practice"]:  # release 2 did not mark a deal that was played again
            game |= {"practice": True, "seen": ["deal"]}
        if seed is not None:
            seeds.add(seed)
        games.append(game)
    return games


def _sums(games: list[Row]) -> Row:
    """The figures of some games. Luck and cost are given only if a model suits them all, so that all compare."""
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
        sums["without_luck"] = mean_in(moments, 0, 0, 1)
        sums["cost"] = mean_in(moments, 1, 0, 1)
    return sums


@functools.lru_cache(100_000)
def _row(file: Path, written_at: int, bots: Bots) -> Row | None:
    """One game's figures, or None if its file cannot be read. They are remembered until the file is written again."""
    try:
        game, seat, person = finished_game(file)
        win, points = outcome_of(game.end)[seat].tolist()
        # A game of release 2 has no date but its file's.
        finished = person.get("finished") or datetime.fromtimestamp(written_at // 10**9, UTC).isoformat()
        row = {
            "win": win,
            "points": points,
            "place": ending_of(game.end)["places"][seat],
            "players": len(game.seats),
            "bots": opponents_of(game.seats, seat),
            "rules": written_options(game.setup.rules),
            "seed": game.seed,
            "finished": datetime.fromisoformat(finished).isoformat(),
            "practice": bool(person["practice"]),
            "seen": list(person.get("seen", ())),
        }
    except UNREADABLE:
        notice(f"{file} is not a game of yours that can be read, and was passed over")
        return None
    judge = bots.judge_for(game.setup)
    if judge is None:
        return row
    subject = Subject(0, game.end, len(game.rounds), {})
    steps = judge.steps(game.end, len(game.rounds))
    measures = measures_of(subject, steps, judge.lines(game.end, steps, seat), starts_of(judge, game.setup), seat)
    terms = dict(zip(TERMS, measures, strict=False))
    return row | {"without_luck": win - terms["luck"], "cost": terms["own_cost"]}
