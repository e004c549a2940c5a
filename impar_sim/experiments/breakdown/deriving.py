"""An analyst's own function of a table: finding it, calling it, and making sure that it treats each deal by itself."""

import pickle
import traceback
from collections.abc import Callable
from typing import Any

import pandas as pd

from impar_sim.errors import InputError, RunError, brief
from impar_sim.stats.origins import with_deal_as_column
from impar_sim.strategies.defining.registry import plugin_function
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.pickling import by_value

DeriveLike = Callable[[pd.DataFrame], pd.DataFrame] | str | None
_TRIED_ALONE = 3  # deals
_KEYS = ("seed", "deal", "game", "round", "dispute", "turn", "seat")


def _rows_of(table: pd.DataFrame, deals: Any) -> pd.DataFrame:
    return table[table["deal"].isin(deals)]


def _exaggerated(table: pd.DataFrame, deals: Any) -> pd.DataFrame:
    """A copy in which the rows of these deals have much larger numbers."""
    copy = table.copy()
    rows = table["deal"].isin(deals)
    for name, column in table.select_dtypes("number", exclude="timedelta").items():
        if name not in _KEYS:
            copy[name] = column.mask(rows, 3 * column + 5)
    return copy


class Derive:
    """The function that is given as `derive`, with its fingerprint. It can be sent to a worker."""

    def __init__(self, given: Callable[[pd.DataFrame], pd.DataFrame] | str) -> None:
        function = plugin_function(given) if isinstance(given, str) else given
        if not callable(function):
            raise InputError(f"derive must be a function from a DataFrame to a DataFrame; got {brief(given)}")
        self._function = function
        self.name = getattr(function, "__name__", "derive")
        references = References(lambda: function)
        self.fingerprint = references.digest[:16]
        self._files = references.files - {__file__}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_function": by_value(self._function)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _function=pickle.loads(state["_function"]))

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Apply the function, which may change the frame that it is given."""
        try:
            derived = self._function(frame)
        except Exception as error:
            raise RunError(self._describe(error)) from error
        if not isinstance(derived, pd.DataFrame):
            raise InputError(f"{self.name} must return a DataFrame; it returned {type(derived).__name__}")
        return with_deal_as_column(derived)

    def _describe(self, error: Exception) -> str:
        """What the function raised, with the last line of the analyst's own code that it came through."""
        raised = f"{self.name} raised {type(error).__name__}"
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._files]
        if not own:
            return f"{raised}: {error}".rstrip()
        last = own[-1]
        return f"{raised} at {last.filename}, line {last.lineno}: {error}\n    {last.line}".rstrip()

    def check(self, sample: pd.DataFrame, summary: Callable[[pd.DataFrame], list[Any]]) -> None:
        """Refuse a function whose answer for some deals depends on which others it is given.

        `summary` adds up the rows of an answer, so that two answers can be compared.
        """
        deals = sample["deal"].unique()
        first_half = deals[: len(deals) // 2]
        second_half = deals[len(deals) // 2 :]
        single_deals = [deals[index : index + 1] for index in range(_TRIED_ALONE)]
        whole = self(sample.copy())

        def expected_for(part: Any) -> list[Any]:
            return summary(_rows_of(whole, part) if "deal" in whole else whole)  # `summary` refuses that last case

        for part in filter(len, [first_half, second_half, *single_deals]):
            expected = expected_for(part)
            try:
                alone = summary(self(_rows_of(sample, part).reset_index(drop=True)))
            except RunError as error:
                raise InputError(f"{self._refusal}. With fewer deals, {error}") from error
            if alone != expected:
                raise InputError(self._refusal)
        # A whole table's mean hardly differs from a part's, so the other deals are also made unlike any real ones.
        try:
            beside_odd_deals = self(_exaggerated(sample, second_half))
        except RunError:
            return  # it has every right to refuse such rows
        if summary(_rows_of(beside_odd_deals, first_half)) != expected_for(first_half):
            raise InputError(self._refusal)

    @property
    def _refusal(self) -> str:
        return (
            f"{self.name} gives a deal other values when it is given other deals with it, so the result would depend "
            "on how the games are cut up; use pd.cut with fixed edges in place of qcut, and no rank, mean or random "
            "number over the whole table"
        )
