"""Judging many given games on all the workers. Their sums are a tally, so a stopped review goes on like any run."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from impar_sim.ai.judging.findings import Findings, Subject
from impar_sim.ai.judging.reviewer import Reviewer
from impar_sim.engine.setups import Setup
from impar_sim.experiments.review.settings import Setting
from impar_sim.running.runner import Runner
from impar_sim.running.tallies import Subtally, Tally

DEALS_AT_ONCE = 16  # in one task, if the judge only glances
Deal = list[Subject]


@dataclass
class _BySetup(Subtally):
    """The findings under each setup, which is known by its repr."""

    findings: dict[str, Findings]

    def __add__(self, later: Self) -> Self:
        added = {name: self.findings.get(name, Findings()) + found for name, found in later.findings.items()}
        return type(self)(self.findings | added)

    def stored(self) -> dict[str, Any]:
        return {name: found.stored() for name, found in self.findings.items()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls({name: Findings.from_stored(found) for name, found in stored.items()})


def review_deals(reviewer: Reviewer, deals: Iterable[Deal], runner: Runner, key: str) -> list[Setting]:
    """The sums of these deals, by setting. This thread reads and checks them, while others judge.

    `key` stands for the games and the reviewer in the checkpoint. Deals that it has are read again, but not judged.
    """
    checkpoint = runner.checkpoint
    tally = Tally()
    if checkpoint:
        checkpoint.begin_with(key)
        tally = checkpoint.recall(key, [_BySetup])
    recalled = tally.deals
    deal_counts = Counter[Setup]()
    game_counts = Counter[Setup]()

    def still_to_judge() -> Iterator[Deal]:
        for number, deal in enumerate(deals):
            deal_counts[deal[0].state.setup] += 1
            game_counts[deal[0].state.setup] += len(deal)
            if number < recalled:
                runner.bar.advance(len(deal))
            else:
                yield deal

    groups = _in_groups(still_to_judge(), 1 if reviewer.judge.searches else DEALS_AT_ONCE)
    for judged, games in runner.in_order(functools.partial(_judged, reviewer, group) for group in groups):
        tally += judged
        if checkpoint:
            checkpoint.note(key, tally)
        runner.bar.advance(games)
    findings = tally[_BySetup].findings
    return [Setting(setup, findings[repr(setup)], games, deal_counts[setup]) for setup, games in game_counts.items()]


def _in_groups(deals: Iterator[Deal], size: int) -> Iterator[list[Deal]]:
    while group := list(itertools.islice(deals, size)):
        yield group


def _judged(reviewer: Reviewer, deals: list[Deal], stop: np.ndarray | None) -> tuple[Tally, int]:
    """The tally of some deals, and the number of their games. This runs on a worker."""
    by_setup = defaultdict(list)
    for deal in deals:
        by_setup[deal[0].state.setup].append(deal)
    findings = {}
    for setup, own in by_setup.items():
        reviewer.prepare(setup)
        findings[repr(setup)] = reviewer.review(own, stop)
    return Tally(len(deals)).including(_BySetup(findings)), sum(map(len, deals))
