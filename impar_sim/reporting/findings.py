"""A finding: what a result shows about one question, decided once for its sentence, its chart and its table."""

from typing import Any, NamedTuple


class Finding(NamedTuple):
    """A claim, and the evidence for it.

    The `claim` starts the sentence and is the title of the chart. It names a winner only where the intervals bear that
    out, and `subject` is then that winner. The `evidence` adds the numbers, and repeats nothing. A finding without
    evidence is only a chart's title, and has no sentence.
    """

    claim: str
    evidence: str = ""
    subject: Any = None

    @property
    def sentence(self) -> str:
        return f"{self.claim}: {self.evidence}."


Findings = dict[str, Finding]  # by name, the main one first
