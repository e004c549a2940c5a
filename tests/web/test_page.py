"""The page of `play`, in Chromium."""

import re

import pytest

import impar_sim
from impar_sim.game.record_file import read_game
from tests.support.browsing import assert_readable
from tests.support.play_page import DESK, ENGLISH, OUT_OF_REACH, PHONE, open_menu
from tests.support.project import slow

_PLACES = """() => [...document.querySelectorAll(".seat")].map(
  (each) => each.classList[1] + each.querySelector("strong").textContent)"""
_MOMENT = """() => pause ?? (
  state.over ? "over" : state.scene.naming ? "naming" : state.moves.length > 1 ? "choice" : "forced")"""
_YOURS = "() => !acting && isPlaying() && (state.over || pause || state.moves.length > 0)"


def play_until_a_choice(page):
    while page.wait_for_function(_YOURS) and page.evaluate("Boolean(pause) || state.moves.length < 2"):
        press_first(page)


def press_first(page, touch=False):
    before = page.evaluate("[state.turn, pause]")
    if touch:
        page.wait_for_timeout(450)  # any sooner would be a double tap, which makes one move
        page.locator("#game button").first.tap()
    else:
        page.locator("#game button").first.press("Enter")
    page.wait_for_function("before => state.turn !== before[0] || pause !== before[1]", arg=before)


@pytest.mark.parametrize(
    ("size", "locale", "players", "order", "seed"),
    [slow(DESK, "en-GB", 4, "shuffled", 4), (PHONE, "pt-BR", 6, "sorted", 5)],
    ids=["keyboard", "touch"],
)
def test_a_whole_game(table, open_page, tmp_path, size, locale, players, order, seed):
    server = table()
    touch = size is PHONE

    def check_page():
        assert_readable(page)
        assert not (touch and ENGLISH.findall(page.inner_text("body").replace(str(tmp_path), "")))

    page = open_page(server, size, locale=locale, has_touch=touch)
    page.wait_for_selector("#lessons .tile")
    check_page()
    page.click("#help .close")
    open_menu(page)
    page.select_option("#pace", "0")
    page.check("#show-hints")
    page.click("#open-new")
    page.select_option("#players", str(players))
    page.select_option("[name=rack_order]", order)
    page.click("#other-rules summary")
    page.fill("#seed", str(seed))  # in this game the person both names a colour and is warned
    page.select_option("[name=rounds]", "2")
    check_page()
    page.click("#deal")
    page.wait_for_selector("#new", state="hidden")
    server.state()
    names = page.evaluate("seatNames()")
    met = []
    places = set()
    while page.wait_for_function(_YOURS) and (moment := page.evaluate(_MOMENT)) != "over":
        if moment in ("choice", "naming"):
            page.wait_for_selector("#game .marked")
        places.add(tuple(page.evaluate(_PLACES)))
        assert page.evaluate(OUT_OF_REACH, touch) == []
        is_new = moment not in met  # each kind of moment is read, and tapped, once
        if is_new:
            check_page()
        press_first(page, touch and is_new)
        met.append(moment)
    assert met.count("choice") > 5 and met.count("round") == 1 and {"warning", "naming"} <= set(met)
    assert len(places) == 1
    game = read_game(tmp_path / "games" / "game-0002.jsonl", None)
    assert (game.seed, sorted(game.seats)) == (seed, ["master"] * (players - 1) + ["you"])
    assert page.inner_text("#prompt tr:nth-child(2) td:last-child") == str(min(game.totals))
    assert page.evaluate(OUT_OF_REACH, touch) == []
    page.reload()
    open_menu(page)
    page.click("#open-summary")
    listed = page.inner_text("#record li")
    assert (
        f" {game.totals[game.seats.index('you')]} po" in listed and ("Não conta" if touch else "Not counted") in listed
    )
    check_page()
    page.click("#summary .close")
    page.locator("#prompt button").first.press("Enter")  # the mistakes that it warned of come again
    page.wait_for_function("() => state.drill?.game === 2")
    open_menu(page)
    page.select_option("#theme", "dark")
    page.reload()
    page.wait_for_function("() => state?.drill?.game === 2")
    assert page.evaluate(OUT_OF_REACH, touch) == []
    check_page()
    page.locator("#prompt nav button").last.press("Enter")
    page.click("#game a")
    page.wait_for_selector("#chart svg")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 25, 26)"
    assert page.locator("#mistakes button").count() == met.count("warning")
    assert sorted(page.locator("#key span").all_inner_texts()[:-1]) == sorted(names)
    assert not (touch and ENGLISH.findall(page.inner_text("main")))


def test_the_form_starts_the_game_that_it_shows(table, open_page):
    server = table()
    page = open_page(server, settings={})
    page.click("#open-new")
    page.click("#other-rules summary")
    page.select_option("[name=target]", "20")
    page.select_option("[name=points]", "highest")
    page.wait_for_selector("#outline :text('Regular stands in for Master')")
    page.select_option("[name=tiles_each]", "15")
    page.wait_for_selector("#refusal:has-text('the bag has 50')")
    page.select_option("[name=tiles_each]", "auto")
    page.click("#deal")
    page.wait_for_selector("#new", state="hidden")
    assert server.state()["rules"] == {"rounds": 3, "points": "highest", "target": 20}
    page.click("#open-help")
    page.wait_for_selector("#lessons :text('scores the highest value')")
    page.click("#help .close")
    page.click("#open-new")
    assert page.wait_for_selector("[name=points]").input_value() == "highest"  # it is in sight
    page.click("#rulebook")
    page.click("#deal")
    page.wait_for_selector("#new", state="hidden")
    assert (server.state()["rules"], server.state()["bots"]) == ({}, ["master"] * 3)


def test_no_stray_key_or_second_click_makes_a_move(table, open_page):
    server = table("random", seed=1)
    page = open_page(server, settings={"show-warnings": "false"})
    made = []
    for _ in range(3):
        play_until_a_choice(page)
        made.append(server.state()["moves_made"])
        page.keyboard.press("Space")
        page.keyboard.press("Enter")
        assert page.evaluate("requests.then(() => state.moves_made)") == made[-1]
        press_first(page)
    page.wait_for_function(_YOURS)
    page.dblclick("#undo", delay=150)
    assert page.evaluate("requests.then(() => state.moves_made)") == made[-1]


def test_forced_moves_can_be_made_for_you_and_the_log_has_the_round(table, open_page):
    page = open_page(table("random", seed=1), settings={"show-warnings": "false", "play-forced": "true"})
    pressed = 0
    while page.wait_for_function("() => pause || state.moves.length > 1") and not page.evaluate("pause"):
        press_first(page)
        pressed += 1
    taken = [int(each) for each in re.findall(r"You: \+(\d+)", page.inner_text("#log"))]
    assert 0 < pressed < 12 == page.locator("#log li").count()
    assert sum(taken) == page.evaluate("state.last.scores[0][state.seat]")
    assert "Round 1 is over" in page.inner_text("#prompt")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_tiles_travel_unless_less_motion_is_asked_for(table, open_page, motion):
    settings = {"pace": "350", "show-warnings": "false"}
    page = open_page(table("random", seed=1), settings=settings, reduced_motion=motion, color_scheme="dark")
    page.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.travels = 0;
      Element.prototype.animate = function (...given) { travels += 1; return animate.apply(this, given); };
    }""")
    page.wait_for_function(_YOURS)
    press_first(page)
    assert (page.evaluate("travels") > 0) == (motion != "reduce")
    assert max(map(int, re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor")))) < 60


def test_while_anything_compiles_there_is_progress_and_no_table(table, open_page):
    server = table("random", seed=1)
    page = open_page(server, settings={})
    play_until_a_choice(page)
    waiting = server.state() | {"compiling": True, "ready": {"referee": True, "bots": False, "tutor": False}}
    page.route("**/api/state*", lambda route: route.fulfill(json=waiting))
    page.evaluate("look()")
    assert "taking their seats" in page.inner_text("#game") and page.locator("#game button, #game .tile").count() == 0
    page.unroute("**/api/state*")
    page.wait_for_selector("#own button")


def test_a_restart_offers_its_game_and_a_stopped_server_is_told_of(table, open_page):
    first = table("random")
    page = open_page(first, PHONE, {"language": "pt"})
    play_until_a_choice(page)
    first.close()
    page.locator("#game button").first.click()
    page.wait_for_selector("#notice:has-text('A mesa não responde')")
    open_menu(page)
    page.click("#open-summary")
    page.wait_for_selector("#record:has-text('A mesa não responde')")
    second = table("random", players=3)
    page = open_page(second, settings={})
    assert "Game 1, against 3 × Beginner" in page.inner_text("#offer")
    page.click("#accept")
    page.wait_for_function("() => state.number === 2 && state.bots.length === 2 && !byId('offer').open")


def test_a_plugin_that_fails_is_reported_and_the_game_goes_on(table, open_page, write):
    plugin = write("mine.py", """
        import impar_sim

        @impar_sim.strategy(interpreted=True)
        def mine(view):
            raise ValueError(f"<b>no idea</b> {view.tiles(view.seat_after(1))}")
        """)  # fmt: skip
    impar_sim.load_plugin(plugin)
    server = table("mine", players=2, seed=1)
    state = server.state()
    while not state["failure"]:
        state = server.step(state)
    page = open_page(server, PHONE, {})
    told = page.inner_text("#prompt")
    assert "mine.py, line 5: <b>no idea</b>" in told and not re.search(r"[RYG]\d", told)
    assert page.locator("#prompt b").count() == 0
    page.click("text=make this move")
    page.wait_for_function("turn => state.turn !== turn", arg=state["turn"])
