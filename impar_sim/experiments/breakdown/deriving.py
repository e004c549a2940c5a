"""An analyst's own function of a table: finding it, calling it, and making sure that it treats each deal by itself."""

import linecache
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


def _exaggerated(table: pd.DataFrame, deals: Any) -> pd.DataFrame:
    """A copy in which the rows of these deals have much larger numbers."""
    copy = table.copy()
    rows = table["deal"].isin(deals)
    for name, column in table.select_dtypes("number", exclude="timedelta").items():
        if name not in _KEYS:
            copy[name] = column.mask(rows, 3 * column + 5)
    return copy


class Derive:
    def __init__(self, given: Callable[[pd.DataFrame], pd.DataFrame] | str) -> None:
        function = plugin_function(given) if isinstance(given, str) else given
        if not callable(function):
            raise InputError(f"derive must be a function from a DataFrame to a DataFrame; got {brief(given)}")
        self._function, self.name = function, getattr(function, "__name__", "derive")
        references = References(lambda: function)
        self.fingerprint, self._files = references.digest[:16], references.files - {__file__}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_function": by_value(self._function)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _function=pickle.loads(state["_function"]))

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """It may change the frame."""
        try:
            derived = self._function(frame)
        except Exception as error:
            frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in self._files]
            file, line = (frames[-1].filename, frames[-1].lineno or 0) if frames else ("", 0)
            where, source = f" at {file}, line {line}" if file else "", linecache.getline(file, line).strip()
            raise RunError(
                f"{self.name} raised {type(error).__name__}{where}: {error}\n    {source}".rstrip()
            ) from error
        if not isinstance(derived, pd.DataFrame):
            raise InputError(f"{self.name} must return a DataFrame; it returned {type(derived).__name__}")
        return with_deal_as_column(derived)

    def check(self, sample: pd.DataFrame, summary: Callable[[pd.DataFrame], list[Any]]) -> None:
        """Its answers for some deals must not depend on which others it is given. `summary` adds them up."""
        deals = sample["deal"].unique()
        whole = self(sample.copy())
        parts = [
            deals[: len(deals) // 2],
            deals[len(deals) // 2 :],
            *(deals[[at]] for at in range(len(deals))[:_TRIED_ALONE]),
        ]
        expected = [summary(whole[whole["deal"].isin(part)] if "deal" in whole else whole) for part in parts]
        for part, answer in zip(parts, expected, strict=True):
            try:
                same = (
                    not len(part) or summary(self(sample[sample["deal"].isin(part)].reset_index(drop=True))) == answer
                )
            except RunError as error:
                raise InputError(f"{self._refusal}. With fewer deals, {error}") from error
            if not same:
                raise InputError(self._refusal)
        # A whole table's mean hardly differs from a part's, so the other deals are also made unlike any real ones.
        try:
            beside_odd_deals = self(_exaggerated(sample, parts[1]))
        except RunError:
            return  # it has every right to refuse such rows
        if summary(beside_odd_deals[beside_odd_deals["deal"].isin(parts[0])]) != expected[0]:
            raise InputError(self._refusal)

    @property
    def _refusal(self) -> str:
        return (
            f"{self.name} gives a deal other values when it is given other deals with it, so the result would depend "
            "on how the games are cut up; use pd.cut with fixed edges in place of qcut, and no rank, mean or random "
            "number over the whole table"
        )
