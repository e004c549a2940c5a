"""The manual's examples run, in order, as a reader would run them."""

import re
import shlex

import pytest

import impar_sim
from tests.support.project import ROOT, slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {page.name: re.findall(r"(?ms)^```(python|sh|toml)\n(.*?)^```", page.read_text("utf-8")) for page in PAGES}
SLOW = ("learning.md", "review.md", "distil.md")


@pytest.mark.parametrize("page", [slow(name) if name in SLOW else name for name, blocks in EXAMPLES.items() if blocks])
def test_examples(page, cli, write, tmp_path, monkeypatch):
    """A block that starts with a file's name is saved as that file."""
    monkeypatch.chdir(tmp_path)
    session = {"__name__": "__main__"}
    for language, code in EXAMPLES[page]:
        if named := re.match(r"# (\w+\.\w+)\n", code):
            write(named[1], code)
        elif language == "python":
            exec(code, session)
        elif language == "sh":
            for line in code.splitlines():
                assert line.startswith("impar-sim ")
                cli(*shlex.split(line)[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_reference_has_every_member_of_the_view():
    documented = set(re.findall(r"`view\.(\w+)", (ROOT / "docs" / "view.md").read_text("utf-8")))
    assert documented == {name for name in vars(impar_sim.View) if not name.startswith("_")}
