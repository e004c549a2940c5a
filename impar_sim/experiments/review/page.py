"""A review as a page that stands alone."""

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
from impar_sim.game.scenes import scene_of, with_guesses
from impar_sim.io.tables import rows_of
from impar_sim.reporting.languages import read_language
from impar_sim.reporting.pages import render
from impar_sim.reporting.phrases import named
from impar_sim.reporting.replay import story_of

MOST_EXAMPLES = 24
_SHOWN = (
    "file",
    "game",
    "round",
    "dispute",
    "seat",
    "step",
    "move",
    "cost",
    "cost_low",
    "cost_high",
    "method",
    "grade",
)


def review_page(result: ReviewData, language: str, you: int | None = None) -> str:
    """Its opening verdicts are only in English. The seat `you` is spoken to, and comes from the table of `play`."""
    language = read_language(language)
    parts, field = result.apart(), result.arguments.get("field") or []
    data: dict[str, Any] = {
        "parts": [_part(part, len(parts) > 1, language) for part in parts],
        "scenes": None,
        "viewer": you,
        "you": you,
        "opponent": field[0] if len(set(field)) == 1 else None,
        "least_graded": LEAST_GRADED,
    }
    if result.record and result.chances is not None:
        data |= story_of(checked(result.record, unfinished=True), with_leads=True)
        data["chances"] = [rows.chance.round(3).tolist() for _, rows in result.chances.groupby("seat")]
    if language == "en":
        return render("review.html", title=result._setting(), findings=result._sentences(), review=data, language="en")
    title = "Análise da partida" if result.record else "Análise das partidas"
    guesses = list(guesses_in_words(result.guesses or {}, language).values())
    return render("review.html", title=title, findings=guesses, review=data, language=language)


def _part(part: ReviewData, headed: bool, language: str) -> dict[str, Any]:
    account, choices = (players_of(part), part.explained) if part.record else (part.table, graded(part, MOST_EXAMPLES))
    rows = zip(choices.index, rows_of(choices), strict=True)
    return {
        "heading": _heading(part, language) if headed else None,
        "account": [row | {"strategy": named(row["strategy"], part.cheaters)} for row in rows_of(account)],
        "kinds": [] if part.record else rows_of(costs_by_kind(part)),
        "is_measured": part.kinds is not None,
        "choices": [_choice(part, number, row, language) for number, row in rows],
    }


def _heading(part: ReviewData, language: str) -> str:
    if language == "en" or not part.settings:
        return heading_of(part)
    rules = ", ".join(changed_rules(part.rules)) or "regras padrão"
    return f"{part.games} {'jogo' if part.games == 1 else 'jogos'}, {part.settings[0]['players']} jogadores, {rules}"


def _choice(result: ReviewData, number: int, row: dict[str, Any], language: str) -> dict[str, Any]:
    """A review that release 2 saved has no intervals, and its reasons only in English."""
    ranked = rows_of(result.moves[result.moves.decision == number])
    choice = {name: row.get(name) for name in _SHOWN} | {"name": row["strategy"], "moves": ranked}
    choice["why"] = row["why"] if language == "en" else row.get("why_pt", "")
    if result.record and language == "en":
        return choice
    position = Position(**result.positions[number])
    state = position._state
    view = state.view()
    inferred = [play.inferred for play in position._seen.disputes[-1].plays]
    choice["scene"] = None if result.record else with_guesses(scene_of(state, view.seat), inferred, state.setup.rules)
    if language == "en":
        return choice
    words = {each["move"]: move_in_words(view, Move(each["colour"], each["position"]), language) for each in ranked}
    return choice | {"move": words[row["move"]], "moves": [each | {"move": words[each["move"]]} for each in ranked]}
