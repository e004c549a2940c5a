"""The study says what its results do, and the strategy `sheet` does what the cheat sheet says."""

import json
import re
import shutil
import sys
from urllib.parse import unquote

import pytest
from matplotlib.figure import Figure

import impar_sim
from impar_sim.reporting.languages import read_language
from tests.support.browsing import WIDTHS, assert_readable
from tests.support.project import ROOT

sys.path.insert(0, str(ROOT / "reports"))
import cheat_sheet
import head_starts
import publish
from evidence import Evidence, FalseClaim

STUDY = ROOT / "reports" / "study"


@pytest.fixture(scope="module")
def evidence():
    return Evidence(STUDY / "results")


def test_each_of_its_charts_can_be_drawn(evidence):
    images = publish.IMAGE.findall((STUDY / "README-pt.md").read_text("utf-8"))
    assert len(images) == 7
    for title, stem in images:
        ax = Figure().subplots()
        publish.chart_for(evidence, read_language("pt"), title, stem)(ax)
        assert ax.lines and ax.get_title().split() == title.split()


@pytest.mark.slow
def test_it_builds_the_files_that_it_has(evidence):
    assert publish.files_of(evidence).keys() == {file.name for file in STUDY.iterdir() if file.is_file()}


def test_the_study_is_what_its_results_say(evidence):
    for name, text in publish.texts_of(evidence).items():
        assert text == (STUDY / name).read_text("utf-8"), name
    answers = publish.answers_in((STUDY / "README.md").read_text("utf-8"))
    assert len(answers) == 8 and "\n".join(answers) in (ROOT / "README.md").read_text("utf-8")
    assert (STUDY / "results" / "job.toml").read_bytes() == (ROOT / "reports" / "study.toml").read_bytes()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("tips-all-v-random", "tips-no-2-v-random"),
        ("tips-no-1a-v-random", "tips-no-1b-v-random"),
        ("sheet-v-random", "simple-v-random"),
        ("remembering", "forgetting"),
        ("expert-v-random", "duck-v-random"),
        ("seats", "seats"),
        ("exploit-sorted", "exploit-shuffled"),
        ("ten_names_colour", "off_colour"),
        ("contest", "ten_names_colour"),
        ("cured", "next_leader"),
        ("ties", "contest-keeps"),
        ("noting", "forgetting"),
    ],
)
@pytest.mark.slow
def test_altered_results_fail_the_build(tmp_path, one, other):
    """Two experiments swap their estimates, or one has its seats reversed."""
    folder = shutil.copytree(STUDY / "results", tmp_path / "results")
    first, second = (json.loads((folder / name / "result.json").read_text()) for name in (one, other))
    rows = "by_seat" if one == other else "by_table" if "by_table" in first else "table"
    for name, kept, taken in ((one, first, second), (other, second, first)):
        given = taken[rows][:: -1 if one == other else 1]
        numbers = [{key: value for key, value in row.items() if isinstance(value, float)} for row in given]
        altered = [row | each for row, each in zip(kept[rows], numbers, strict=True)]
        (folder / name / "result.json").write_text(json.dumps(kept | {rows: altered}))
    with pytest.raises(FalseClaim):
        publish.prose_of(Evidence(folder))


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.slow
def test_its_pages_can_be_read(visit, width):
    for name in ("tables.html", *cheat_sheet.FILES.values()):
        assert_readable(visit(STUDY / name, width))
    for language, edition in publish.EDITIONS.items():
        assert_readable(page := visit(STUDY / edition.page, width))
        links = page.locator("main > ul").first.locator("a")
        assert (links.count(), page.locator("img").count(), page.get_attribute("html", "lang")) == (8, 7, language)
        for target in (unquote(each.get_attribute("href")) for each in page.locator("a").all()):
            assert page.locator(target).count() == 1 if target[0] == "#" else (STUDY / target).exists()
        assert width < 1000 or links.last.bounding_box()["y"] < 700


@pytest.mark.slow
def test_its_house_rule_runs_as_printed(capsys):
    (code,) = re.findall(r"(?ms)^```python\n(.*?)^```", (STUDY / "README.md").read_text("utf-8"))
    exec(code.replace("seed=1", "seed=1, games=2000"), {"__name__": "__main__"})
    assert re.search(r"next to no chance among experts, down from", " ".join(capsys.readouterr().out.split()))


def test_a_head_start_changes_nothing_but_the_total():
    last = head_starts.last_rounds(["duck", "simple", "random", "sheet"], 2000, seed=1)
    level = dict.fromkeys(last.strategy, 3)
    assert list(head_starts.wins_with(last, level)) == pytest.approx(list(last.win))
    assert list(head_starts.wins_with(last, level | {"random": 1000})) == list(last.strategy == "random")


def test_the_cheat_sheet_prints_on_one_page(visit):
    for name in cheat_sheet.FILES.values():
        page = visit(STUDY / name, 800)
        assert page.locator(".own .back").count() == 4
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def by_the_page(view, noted):
    """The moves that the printed rules leave, for someone who has noted these tiles and not yet played them."""
    later = [view.tiles(view.seat_after(place)) for place in range(1, view.players - view.turn)]
    table = [play.value for play in view.dispute]
    ducking = bool(table) and 1 not in table

    def mine(move):
        return sorted(tile.value for tile in noted if tile.colour == move.colour)

    def theirs(move):
        return [values for tiles in later if (values := [tile.value for tile in tiles if tile.colour == move.colour])]

    def value(move):
        return [3, *[6] * 12][: view.held(move.colour)][move.position] if (known := top(move)) is None else known

    def top(move):
        return dict(zip(range(view.held(move.colour) - 1, -1, -1), mine(move)[::-1], strict=False)).get(move.position)

    if view.naming:
        rules = [
            lambda move: [10] not in theirs(move),
            lambda move: [10] in theirs(move) or min(map(max, theirs(move)), default=11),
        ]
    elif view.sorted_racks:
        rules = [
            lambda move: (
                ducking and value(move) >= max(table) and all(min(each) < value(move) for each in theirs(move))
            ),
            lambda move: view.leading and view.held(move.colour),
            lambda move: (-value(move), -move.position),
        ]
    else:
        rules = [
            lambda move: ducking and min(1, sum(each >= max(table) for each in mine(move)) / view.held(move.colour)),
            lambda move: -max(mine(move), default=0),
            lambda move: view.held(move.colour),
        ]
    left = list(view.moves)
    for rule in rules:
        left = [move for move in left if rule(move) == min(map(rule, left))]
    return left


@pytest.mark.parametrize(("order", "least", "target"), [("shuffled", 8, 0.37), ("sorted", 7, 0.66)])
def test_sheet_does_what_the_page_says(order, least, target):
    assert (
        set(cheat_sheet.RULES[order]) <= set(impar_sim.get_strategy("sheet").params)
        and len(cheat_sheet.RULES[order]) <= 7
    )
    for deal in range(6):
        game = impar_sim.Game(3 + deal % 4, {"rack_order": order}, deal=deal)
        noted = {}
        while not game.over:
            view = game.view()
            at_the_deal = noted.setdefault(
                (view.round, view.seat), {tile for tile in view.unseen if tile.value >= least}
            )
            played = {
                (play.colour, play.value) for play in view.plays if (play.round, play.seat) == (view.round, view.seat)
            }
            move, prices = vars(impar_sim.decide("sheet", game)).values()
            left = by_the_page(view, {tile for tile in at_the_deal if tile not in played})
            assert move in left and max(prices[each] for each in left) - prices[move] < 1  # only chance parts those
            game.play(move)
    result = impar_sim.match(["sheet"] + ["random"] * 3, 20_000, seed=1, rules={"rack_order": order})
    assert result.table.win_rate_low[0] > target


def test_a_tip_that_is_off_leans_neither_way_when_indifferent():
    game = impar_sim.Game(rules={"rack_order": "sorted"})
    rules = "plan_high=false,duck_early=false,force_colour=false"
    while not (game.view().following and game.view().highest == 10 and len(game.view().moves) > 2):
        game.play(game.view().moves[-1])
    leaning, indifferent = (
        {impar_sim.decide(f"tips:{rules},indifferent={switch}", game, seed=seed).move.position for seed in range(30)}
        for switch in (False, True)
    )
    assert leaning == {0} and len(indifferent) > 1
    while not game.view().naming:
        game.play(game.view().moves[-1])
    assert len({impar_sim.decide(f"tips:{rules},indifferent=true", game, seed=seed).move for seed in range(60)}) == 5
