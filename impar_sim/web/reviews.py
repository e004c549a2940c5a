"""The page of a finished game, to which the end of a game and Your record lead."""

from pathlib import Path

from impar_sim.errors import InputError, RunError, notice
from impar_sim.experiments.review.experiment import review
from impar_sim.experiments.review.page import review_page
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.record_file import read_game
from impar_sim.reporting.languages import Language
from impar_sim.reporting.replay import as_page
from impar_sim.web.bots import Bots
from impar_sim.web.needs import how_to_bring_a_model
from impar_sim.web.refusals import Refusal
from impar_sim.web.saved_games import YOU
from impar_sim.web.summary import needs_of_record


def page_of_record(file: Path, bots: Bots, language: Language) -> str:
    """A review of the person's moves, or a replay that says why they cannot be judged."""
    game = _game_in(file, bots, language)
    you = game.seats.index(YOU) if YOU in game.seats else None  # somebody's own record may be in the folder
    if you is not None:
        game = checked(game.record() | {"seats": bots.seats_called(game.seats, you)[language.code]})
    judge = bots.judge_for(game.setup)
    if judge is None:
        no_model = language.say("This is only a replay: a review needs a model of these rules, and none was given.")
        return as_page(game, None, language, you, [no_model, how_to_bring_a_model(game.setup, language)])
    try:
        result = review(file if you is None else game.record(), seat=you, model=judge.model, progress=False)
        return review_page(result, language, you)
    except RunError as error:  # a house rule failed on moves that the judge imagined
        notice(f"{file.name} cannot be judged: {error}")
        failure = language.say("This is only a replay: a house rule failed in the review. The terminal says how.")
        return as_page(game, None, language, you, [failure])


def _game_in(file: Path, bots: Bots, language: Language) -> RecordedGame:
    """If it cannot be read for want of a plug-in, the refusal says which."""
    try:
        return read_game(file, None)
    except InputError:
        if needs := needs_of_record(file, bots, language):
            raise Refusal("{needs}", needs=needs) from None
        raise
