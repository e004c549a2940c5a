"""A person's record over their saved games."""

import functools
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from impar_sim.ai.judging.luck import outcome_of
from impar_sim.ai.judging.reviewer import TERMS, Subject, measures_of
from impar_sim.ai.judging.starts import starts_of
from impar_sim.engine.rules import written_options
from impar_sim.errors import notice
from impar_sim.game.scenes import ending_of
from impar_sim.stats.intervals import wilson
from impar_sim.stats.moments import mean_in, moments_of
from impar_sim.web.bots import Bots
from impar_sim.web.saved_games import UNREADABLE, Folder, finished_game

Row = dict[str, Any]


def summary_of(folder: Folder, bots: Bots) -> Row:
    """Practice games are listed, and not counted. `tables` sums each set of opponents and rules apart, latest first."""
    games, seeds = [], set()
    for number, file in folder.records().items():
        if row := _row(file, file.stat().st_mtime_ns, bots):
            game = {key: value for key, value in row.items() if key != "seed"} | {"number": number}
            if row["seed"] in seeds and not game["practice"]:  # release 2 did not mark these
                game |= {"practice": True, "seen": ["deal"]}
            games.append(game)
            seeds |= {row["seed"]} - {None}
    counted, tables = [each for each in games if not each["practice"]], dict[str, list[Row]]()
    for game in reversed(counted):
        tables.setdefault(json.dumps([sorted(game["bots"]), game["rules"]]), []).append(game)
    return {
        "games": games,
        "folder": str(folder.path),
        "tables": [
            {"bots": own[0]["bots"], "rules": own[0]["rules"], "numbers": [game["number"] for game in own]} | _sums(own)
            for own in tables.values()
        ],
        **_sums(counted),
    }


def _sums(games: list[Row]) -> Row:
    """Every figure is of the same games, so luck and cost are given only if a model suits them all."""
    found: Row = {"counted": len(games)}
    if games:
        shares = [each["win"] for each in games]
        found |= {"wins": sum(shares), "win_rate": wilson(sum(shares) / len(games), len(games))}
        found |= {"won": sum(each > 0 for each in shares), "shared": sum(0 < each < 1 for each in shares)}
        found["fair_share"] = np.mean([1 / each["players"] for each in games])
    if games and all("cost" in each for each in games):
        moments = moments_of([np.array([[each["without_luck"], each["cost"]]]) for each in games])
        found |= {"without_luck": mean_in(moments, 0, 0, 1), "cost": mean_in(moments, 1, 0, 1)}
    return found


@functools.lru_cache(100_000)
def _row(file: Path, written_at: int, bots: Bots) -> Row | None:
    """A game of release 2 has no date but its file's."""
    try:
        game, seat, person = finished_game(file)
        win, points = outcome_of(game.end)[seat].tolist()
        finished = person.get("finished") or datetime.fromtimestamp(written_at // 10**9, UTC).isoformat()
        row = {
            "win": win,
            "points": points,
            "place": ending_of(game.end)["places"][seat],
            "players": len(game.seats),
            "bots": [*game.seats[seat + 1 :], *game.seats[:seat]],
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
    subject, steps = Subject(0, game.end, len(game.rounds), {}), judge.steps(game.end, len(game.rounds))
    measures = measures_of(subject, steps, judge.lines(game.end, steps, seat), starts_of(judge, game.setup), seat)
    terms = dict(zip(TERMS, measures, strict=False))
    return row | {"without_luck": win - terms["luck"], "cost": terms["own_cost"]}
