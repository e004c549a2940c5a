"""What a page draws of a table at one moment. All rules are applied here, so that the pages hold none.

A tile is [colour, value]. If a seat is the `viewer`, its own values are None, and the undealt tiles are left out.
"""

import itertools
from collections.abc import Sequence
from typing import Any

from impar_sim.engine.driver.state import FinishedDispute, State
from impar_sim.engine.rules import Rules
from impar_sim.engine.simulator.rulebook import standing
from impar_sim.engine.tiles import NONE, Play

Scene = dict[str, Any]


def _or_none(number: int) -> int | None:
    return None if number == NONE else number


def _played(play: Play) -> dict[str, Any]:
    return {"seat": play.seat, "tile": [play.colour, play.value], "names": _or_none(play.names)}


def dispute_of(dispute: FinishedDispute) -> dict[str, Any]:
    return {"plays": list(map(_played, dispute.plays)), "winning": dispute.winner, "stake": dispute.points}


def ending_of(state: State) -> dict[str, Any]:
    """Of a finished game: each seat's place, from 1, and what `decided` the first."""
    scores, winners = state.scores, state.winners
    totals = [sum(each) for each in zip(*scores, strict=True)]
    standings = [
        (0, 0) if seat in winners else (1, standing(total, scores[-1][seat])) for seat, total in enumerate(totals)
    ]
    decided = "last_round" if totals.count(min(totals)) > len(winners) else "total"
    return {
        "places": [1 + sum(other < own for other in standings) for own in standings],
        "decided": "house_rule" if "winners" in state.setup.house_rules else decided,
    }


def scene_of(state: State, viewer: int | None = None) -> Scene:
    """Of a game in which someone is to move."""
    view, setup = state.view(), state.setup
    racks = [sorted(state.rack_to_move()) if seat == view.seat else view.tiles(seat) for seat in range(setup.players)]
    undealt = [] if viewer is not None else state.bags()[view.round][setup.players * setup.tiles_each :]
    return {
        "round": view.round,
        "rounds": None if view.target else view.rounds,
        "target": view.target,
        "dispute": view.tiles_each - view.tiles_left - view.naming,
        "disputes": view.tiles_each,
        "racks": [
            [[colour, None if seat == viewer else value] for colour, value in rack] for seat, rack in enumerate(racks)
        ],
        "undealt": [list(tile) for tile in sorted(undealt)],
        "plays": list(map(_played, view.dispute)),
        "leader": view.leader,
        "mover": view.seat,
        "naming": view.naming,
        "current": _or_none(view.current_colour),
        "winning": _or_none(view.winning_seat),
        "stake": None if view.leading else view.stake,
        "closed": False,
        "scores": state.scores,
        "winners": [],
    }


def closing_scene(before: State, after: State, viewer: int | None = None) -> Scene | None:
    """The dispute as it lay once the move between two states had finished it, or None if it did not."""
    view = before.view()
    if view.turn < view.players - 1:
        return None
    scene, (dispute,) = scene_of(before, viewer), after.disputes(last=1)
    last = dispute.plays[-1]
    scene["racks"][view.seat].remove([last.colour, None if view.seat == viewer else last.value])
    ending = {"mover": None, "closed": True, "winners": after.winners, "scores": after.scores[: view.round + 1]}
    return scene | dispute_of(dispute) | ending


def with_guesses(scene: Scene, inferred: Sequence[Sequence[int]], rules: Rules) -> Scene:
    """Marks each naming that nobody wrote down, and the current colour while it rests on one.

    `inferred` has, for each play of the scene's dispute, the colours that such a naming could have been.
    """
    plays, current = [], []
    for play, colours in zip(scene["plays"], inferred, strict=False):
        is_guess = play["names"] is not None and bool(colours)
        plays.append(play | {"inferred": list(colours)} if is_guess else play)
        if play["names"] is not None or rules.off_colour == "changes":
            current = list(colours) if is_guess else []
    return scene | {"plays": plays} | ({"inferred": current} if current and not scene["naming"] else {})


def scenes_of(states: list[State], with_leads: bool = False) -> list[Scene]:
    """One for each `step` of a game: each deal, play and naming.

    `with_leads`, a finished dispute is followed by the empty table that the next leader faced, under the same step.
    """
    scenes = [scene_of(states[0]) | {"step": 0}]
    for before, after in itertools.pairwise(states):
        step = scenes[-1]["step"] + 1
        scenes.append((closing_scene(before, after) or scene_of(after)) | {"step": step})
        if after is not states[-1] and after.rounds > before.rounds:
            scenes.append(scene_of(after) | {"step": step + 1})
        elif after is not states[-1] and with_leads and scenes[-1]["closed"]:
            scenes.append(scene_of(after) | {"step": step})
    return scenes
