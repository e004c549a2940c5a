"""The catalogues, and that a language is nothing but its catalogue."""

import collections
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords, parse_mapping_cfg
from babel.messages.pofile import read_po, write_po

import impar_sim
from impar_sim.reporting import languages
from impar_sim.reporting.languages import ENGLISH, LOCALES, all_languages, read_language
from impar_sim.web.app import table_page
from tests.support.project import ROOT

CATALOGUES = sorted(LOCALES.glob("*.po"))


def catalogue_in(file):
    with file.open("rb") as opened:
        return [message for message in read_po(opened) if message.id]


def forms_of(text):
    return [text] if isinstance(text, str) else list(text)


def blanks_in(text):
    """Also any brace that is not part of a blank."""
    return set(re.findall(r"\{\w+\}|[{}]", text))


@pytest.fixture(scope="module")
def in_the_code():
    """The files that have each message, as `make catalogues` finds them."""
    keywords = re.search(r'--keywords "(.*?)"', (ROOT / "Makefile").read_text("utf-8"))[1]
    with (LOCALES / "babel.cfg").open() as mapping:
        methods, options = parse_mapping_cfg(mapping)
    files = collections.defaultdict(set)
    for folder in (ROOT / "impar_sim", ROOT / "reports"):
        for name, _, message, *_ in extract_from_dir(folder, methods, options, parse_keywords(keywords.split())):
            files[message].add(folder / name)
    return files


@pytest.mark.parametrize("file", CATALOGUES, ids=lambda file: file.stem)
def test_a_catalogue_translates_every_message_and_no_other(file, in_the_code):
    catalogue = catalogue_in(file)
    assert {message.id for message in catalogue} == set(in_the_code), "run `make catalogues`"
    missing = [str(message.id) for message in catalogue if message.fuzzy or not all(forms_of(message.string))]
    if missing:
        pytest.fail("\n".join(["These messages are empty or fuzzy:", *missing]), pytrace=False)


@pytest.mark.parametrize("file", CATALOGUES, ids=lambda file: file.stem)
def test_a_catalogue_keeps_each_blank(file):
    for message in catalogue_in(file):
        if not all(forms_of(message.string)):
            continue
        wanted = blanks_in(forms_of(message.id)[-1])
        *first_forms, last_form = forms_of(message.string)
        assert blanks_in(last_form) == wanted, message.id
        for form in first_forms:  # the form for one may spell its number out
            assert blanks_in(form) | {"{count}"} == wanted, message.id


def test_a_script_quotes_each_of_its_messages_so_that_its_page_is_given_them(in_the_code):
    for script in ROOT.glob("impar_sim/**/*.js"):
        text = script.read_text("utf-8")
        extracted = {forms_of(message)[0] for message, files in in_the_code.items() if script in files}
        assert extracted == set(re.findall(r'\b(?:say|sayCount|translatable)\("(.*?)"', text)), script.name


def test_numbers_plurals_and_lists_follow_the_language():
    def said(language):
        points = [language.say_count("{count} point", "{count} points", count) for count in (0, 1, 1.5, 2)]
        return [language.listed(points), language.number(1234.56, places=1), language.number(-0.04, places=1)]

    assert said(ENGLISH) == ["0 points, 1 point, 1.5 points and 2 points", "1,234.6", "0.0"]
    assert said(read_language(" PT ")) == ["0 pontos, 1 ponto, 1,5 ponto e 2 pontos", "1.234,6", "0,0"]
    with pytest.raises(impar_sim.InputError, match=r"choose from en, .*pt"):
        read_language("klingon")


def test_a_match_does_not_import_babel(tmp_path):
    program = "import sys, impar_sim; str(impar_sim.match(['random'] * 4, 64, seed=1)); print('babel' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "False\n"


@pytest.fixture
def with_polish(tmp_path, monkeypatch):
    """One more catalogue, with a few messages. Polish has three plural forms."""
    catalogue = Catalog("pl")
    catalogue.add("Ímpar: the cheat sheet", "Ímpar: ściąga")
    catalogue.add("How to play", "Jak grać")
    catalogue.add("red", "czerwony")
    catalogue.add("green", "w wątpliwość", flags=["fuzzy"])
    catalogue.add("blue", "")
    catalogue.add("The players", "Gracze")
    catalogue.add("play {tile}", "zagrać {tile}")
    catalogue.add(("{count} point", "{count} points"), ("{count} punkt", "{count} punkty", "{count} punktów"))
    folder = shutil.copytree(LOCALES, tmp_path / "locales")
    with (folder / "pl.po").open("wb") as file:
        write_po(file, catalogue)
    monkeypatch.setattr(languages, "LOCALES", folder)


def test_a_new_catalogue_is_a_new_language_and_what_it_lacks_is_english(with_polish):
    polish = read_language("pl")
    assert polish in all_languages()
    assert [polish.colour(colour) for colour in range(4)] == ["czerwony", "yellow", "green", "blue"]
    points = [polish.say_count("{count} point", "{count} points", count) for count in (1, 22, 5)]
    assert points == ["1 punkt", "22 punkty", "5 punktów"]
    assert polish.say_count("{count} game", "{count} games", 2) == "2 games"


def test_a_new_language_has_its_sheet_also_from_a_result_that_was_stored_before(with_polish, tmp_path):
    impar_sim.load(ROOT / "tests" / "fixtures" / "distil-1").save(tmp_path / "saved")
    sheet = (tmp_path / "saved" / "sheet-pl.html").read_text("utf-8")
    assert '<html lang="pl">' in sheet and "Ímpar: ściąga" in sheet and "says to " in sheet


def test_a_new_language_has_its_reviews_and_is_on_the_tables_switch(with_polish, visit, write):
    review = impar_sim.review(next(impar_sim.record(["random"] * 4, seed=1, rules={"rounds": 1})), samples=0)
    assert any("czerwony" in why.lower() for why in review.decisions.why_pl)
    review.decisions = review.decisions.drop(columns="why_pl")  # as in one that was stored before
    page = visit(write("review.html", review.to_html("pl")), 1280)
    page.evaluate("visit(choices[0])")
    assert "Gracze" in page.inner_text("main") and review.decisions.why[0] in page.inner_text("#choice")
    assert "zagrać" in page.inner_text("#choice")

    page = page.context.new_page()
    page.set_content(table_page())
    page.select_option("#language", label="Polski")
    assert (page.inner_text("#open-help"), page.inner_text("#open-new")) == ("Jak grać", "New game")
    points = page.evaluate("[1, 22, 5].map((count) => sayCount('{count} point', '{count} points', count))")
    assert points == ["1 punkt", "22 punkty", "5 punktów"]
