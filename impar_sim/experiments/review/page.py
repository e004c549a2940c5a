"""A review as a page that stands alone. This gathers the data, which the template's `review.js` draws."""

from pathlib import Path
from typing import Any

from impar_sim.ai.judging.reasons import move_in_words
from impar_sim.ai.judging.verdicts import LEAST_GRADED
from impar_sim.engine.rules import changed_rules
from impar_sim.engine.tiles import Move
from impar_sim.experiments.review.data import ReviewData
from impar_sim.experiments.review.tables import costs_by_kind, graded, players_of
from impar_sim.experiments.review.wording import guesses_in_words, heading_of
from impar_sim.game.position import Position
from impar_sim.game.record_checks import checked
from impar_sim.game.scenes import Scene, scene_of, with_guesses
from impar_sim.io.tables import rows_of
from impar_sim.reporting.languages import ENGLISH, Language
from impar_sim.reporting.pages import render
from impar_sim.reporting.phrases import named
from impar_sim.reporting.replay import story_of

_TEMPLATE = Path(__file__).with_name("templates") / "review.html"
MOST_EXAMPLES = 24
_WHERE = ("file", "game", "round", "dispute", "seat", "step")
_VERDICT = ("move", "cost", "cost_low", "cost_high", "method", "grade")


def review_page(result: ReviewData, language: Language, you: int | None = None) -> str:
    """The page. At the table of `play`, `you` is the seat of the person who reads it."""
    parts = result.apart()
    field = result.arguments.get("field") or []
    data: dict[str, Any] = {
        "parts": [_part(part, language, with_heading=len(parts) > 1) for part in parts],
        "scenes": None,
        "viewer": you,
        "you": you,
        "opponent": field[0] if len(set(field)) == 1 else None,
        "least_graded": LEAST_GRADED,
    }
    if result.record and result.chances is not None:
        data |= story_of(checked(result.record, unfinished=True), with_leads=True)
        data["chances"] = [rows.chance.round(3).tolist() for _, rows in result.chances.groupby("seat")]
    title, findings = _opening(result, language)
    return render(_TEMPLATE, language=language, title=title, findings=findings, review=data)


def _opening(result: ReviewData, language: Language) -> tuple[str, list[str]]:
    """The title and the first sentences. A result's own are only in English, so other languages have fewer."""
    if language is ENGLISH:
        return result._setting(), result._sentences()
    title = language.say("Review of the game") if result.record else language.say("Review of the games")
    return title, list(guesses_in_words(result.guesses or {}, language).values())


def _part(part: ReviewData, language: Language, with_heading: bool) -> dict[str, Any]:
    """What is shown of the games that share a table size and rules."""
    if part.record:
        account = players_of(part)
        choices = part.explained
        kinds = []
    else:
        account = part.table
        choices = graded(part, MOST_EXAMPLES)
        kinds = rows_of(costs_by_kind(part))
    numbered = zip(choices.index, rows_of(choices), strict=True)
    return {
        "heading": _heading(part, language) if with_heading else None,
        "account": [row | {"strategy": named(row["strategy"], part.cheaters)} for row in rows_of(account)],
        "kinds": kinds,
        "is_measured": part.kinds is not None,
        "choices": [_choice(part, number, row, language) for number, row in numbered],
    }


def _heading(part: ReviewData, language: Language) -> str:
    if language is ENGLISH or not part.settings:
        return heading_of(part)
    games = language.say_count("{count} game", "{count} games", part.games)
    players = language.say("{players} players", players=part.settings[0]["players"])
    rules = changed_rules(part.rules) or [language.say("usual rules")]
    return ", ".join([games, players, *rules])


def _choice(result: ReviewData, number: int, row: dict[str, Any], language: Language) -> dict[str, Any]:
    """What is shown of one row of `decisions`.

    A stored review has its reasons in the languages that there were when it was made. One of release 2 has no
    intervals.
    """
    choice: dict[str, Any] = {name: row.get(name) for name in (*_WHERE, *_VERDICT)}
    choice["name"] = row["strategy"]
    choice["moves"] = rows_of(result.moves[result.moves.decision == number])
    choice["why"] = row.get(language.suffixed("why", "_"), row["why"])
    if result.record and language is ENGLISH:
        return choice  # building each position takes time, and nothing here needs it
    position = Position(**result.positions[number])
    if not result.record:  # the page of a single game has all of its scenes already
        choice["scene"] = _scene_at(position)
    if language is not ENGLISH:
        view = position._state.view()
        words = {}
        for move in choice["moves"]:
            words[move["move"]] = move_in_words(view, Move(move["colour"], move["position"]), language)
        for each in (choice, *choice["moves"]):
            each["move"] = words[each["move"]]
    return choice


def _scene_at(position: Position) -> Scene:
    """The table as the mover saw it."""
    state = position._state
    inferred = [play.inferred for play in position._seen.disputes[-1].plays]
    return with_guesses(scene_of(state, state.view().seat), inferred, state.setup.rules)
