"""Filling the templates. Whatever goes into one is escaped for its language, so users' text stays text."""

import base64
import functools
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2

from impar_sim.io.edits import MARK
from impar_sim.reporting.languages import ENGLISH, Language, translatable
from impar_sim.reporting.tables import TextTable


class ChartFiles(NamedTuple):
    path: str  # from the report's folder
    title: str
    files: dict[str, bytes]  # by path, in each format
    narrow: bytes  # the same chart as a PNG, laid out for a phone

    @property
    def png(self) -> bytes:
        return self.files[self.path]


class Code(NamedTuple):
    caption: str
    text: str


@dataclass
class Section:
    """The headline and its chart come first, then the other findings and charts, the tables, and how it was done."""

    title: str
    findings: list[str]
    charts: list[ChartFiles] = field(default_factory=list)
    tables: list[TextTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)


class _Verbatim(str):
    """Text that is already safe in Markdown."""


def _in_markdown(value: object) -> str:
    if isinstance(value, _Verbatim):
        return value
    text = " ".join(str(value).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+](?= )|(?<=:)/(?=/))", r"\\\1", text)


def _fenced(text: str, language: str = "") -> _Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Verbatim(f"{fence}{language}\n{text.rstrip()}\n{fence}")


@functools.cache
def _environment(markdown: bool, folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), folder]),
        autoescape=not markdown,
        finalize=_in_markdown if markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "fenced": _fenced,
        "link": lambda path: _Verbatim(quote(path)),
        "base64": lambda data: base64.b64encode(data).decode(),
    }
    environment.globals |= {"mark": MARK, "translatable": translatable}
    return environment


def render(template: str | Path, language: Language = ENGLISH, **values: Any) -> str:
    """One of this package's templates by name, or any other by its path. Either may include those here."""
    path = Path(__file__).with_name("templates") / template
    return (
        _environment(path.suffix == ".md", path.parent)
        .get_template(path.name)
        .render(values, language=language, say=language.say)
    )
