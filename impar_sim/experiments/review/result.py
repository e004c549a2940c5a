"""What `review` returns."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from impar_sim.engine.rules import rules_in_words, stored_rules
from impar_sim.experiments import catalogue
from impar_sim.experiments.results.base import Result
from impar_sim.stats.origins import origin_columns


@dataclass(kw_only=True, repr=False, eq=False)
class ReviewResult(Result):
    """`table` is the account of each strategy, or of each seat of a single game. Costs are chances of winning.

    `decisions` has each real choice. Of several games it has up to 100 examples, followed by the rest if all were kept.
    `positions` has the position of each choice or example, as `decide` and `advise` take it, and `moves` all its moves.
    `situations` has the cost by kind of decision, early and late in the round. Against a named field that is what
    mending it was measured to gain, and `kinds` has the same for early and late together.
    A single game also has its `record`, and each seat's `chances` along the way, as a spectator would put them.

    `settings` has the `players`, `rules`, `games` and `deals` of each table size and set of rules among several given
    games. If there is more than one, the tables begin with the columns `players` and `rules`: see `apart`.

    `guesses` is None unless something about the given games had to be guessed. It counts the `inferred_namings`, the
    `unjudged_namings` and `unjudged_plays` of the reviewed seats, the `unfinished_games`, and the games with
    `inferred_columns`. `same_people` maps each name to the other spelling that it was taken for. With inferred namings,
    `table` has a column `unjudged`, and `positions` and the column `named` of `decisions` mark each with "(inferred)".

    `notices` has what was said while the given games were read, such as which files, games or lines were left out.
    """

    kind = "review"
    decisions: pd.DataFrame
    situations: pd.DataFrame
    moves: pd.DataFrame
    positions: list[dict[str, Any]]
    kinds: pd.DataFrame | None = None
    chances: pd.DataFrame | None = None
    record: dict[str, Any] | None = None
    settings: list[dict[str, Any]] | None = None
    guesses: dict[str, Any] | None = None
    notices: list[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if "strategy" in self.arguments:
            lineup = [self.arguments["strategy"], *self._field]
            origin = origin_columns(len(self.decisions), self.seed, lineup, self.rules)
            self.decisions = self.decisions.assign(**origin)
        elif "seed" not in self.decisions:
            self.decisions["seed"] = self.seed  # so that the deals of several reviews stay apart when they are joined

    @property
    def _field(self) -> list[str]:
        """The opponents of a reviewed strategy."""
        return self.arguments.get("field") or ["random"] * (self.arguments["players"] - 1)

    @property
    def explained(self) -> pd.DataFrame:
        """The rows of `decisions` that have a position and a reason."""
        return self.decisions[self.decisions.index < len(self.positions)]

    def apart(self) -> list["ReviewResult"]:
        """A review for each of `settings`. Rows of `decisions` keep their numbers, which index `positions`."""
        if not self.settings or len(self.settings) == 1:
            return [self]
        return [self._part(setting) for setting in self.settings]

    def _part(self, setting: dict[str, Any]) -> "ReviewResult":
        rules = stored_rules(setting["rules"])

        def own(table: pd.DataFrame) -> pd.DataFrame:
            if table.empty:
                return table
            rows = table[(table.players == setting["players"]) & (table.rules == rules_in_words(rules))]
            return rows.drop(columns=["players", "rules"])

        return replace(
            self,
            settings=[setting],
            rules=rules,
            games=setting["games"],
            deals=setting["deals"],
            table=own(self.table).reset_index(drop=True),
            situations=own(self.situations).reset_index(drop=True),
            decisions=own(self.decisions),
        )

    def to_html(self, language: str = "en") -> str:
        """The review as a page that stands alone, in "en" or "pt"."""
        return str(catalogue.part_of(self.kind, "page").review_page(self, language))

    def _files(self, folder: Path) -> dict[str, bytes]:
        """`positions/N.toml` is the position of row N of `decisions`."""
        from impar_sim.game.position import as_toml  # slow to import, and no other result needs it

        positions = {f"positions/{row}.toml": as_toml(each).encode() for row, each in enumerate(self.positions)}
        return super()._files(folder) | positions
