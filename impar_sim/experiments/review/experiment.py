"""`review` is two experiments. Its arguments say which."""

from typing import Any

from impar_sim.errors import InputError
from impar_sim.experiments.review.arguments import ReviewArguments
from impar_sim.experiments.review.base import Review
from impar_sim.experiments.review.of_games import GamesReview
from impar_sim.experiments.review.of_strategy import StrategyReview
from impar_sim.experiments.shared.experiment import as_function


def review_of(**arguments: Any) -> Review:
    """The review of the games in `file`, or else of a `strategy`."""
    has_file = arguments.get("file") is not None
    has_strategy = arguments.get("strategy") is not None
    if has_file == has_strategy:
        raise InputError("review takes either a file of games, or a strategy to play them: give one of the two")
    return GamesReview(**arguments) if has_file else StrategyReview(**arguments)


EXPERIMENT = review_of
review = as_function(ReviewArguments, review_of)
