"""No line of a typed game is dropped in silence, and real remarks still pass."""

import csv
import json

import pytest

import impar_sim
from impar_sim import InputError, Position
from impar_sim.engine.rules import written_options
from impar_sim.game.record_file import GameReader
from tests.support.typed_games import (
    EVENING,
    NAMES,
    TYPED,
    as_csv,
    assert_same,
    by_seat,
    disputes_of,
    lines_of,
    played,
    short,
)

PLAYERS = "players: Norte, Leste, Sul"
POSITION = (TYPED / "three_answers.toml").read_text()
INVISIBLE = [*"\u200b\u200c\u200d\u200e\u2060\ufeff\u00ad\u202c\ufe0f", "\x1b[31m"]


def placed(line, record):
    """The game with the line above the players, below them, in round 2 and after the totals, with its number."""
    rest = [PLAYERS, *lines_of(record), f"Totals: {record['totals']}"]
    return [([*rest[:at], line, *rest[at:]], at + 1) for at in (0, 1, 16, len(rest))]


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("rack_order: sorted", {"rack_order": "sorted"}),
        ("Rack order - Sorted", {"rack_order": "sorted"}),
        ("(rack_order=sorted)", {"rack_order": "sorted"}),
        ('[rules]\nrack_order = "sorted"', {"rack_order": "sorted"}),
        ("Rules:\n- ties: first\n- next round: last winner", {"ties": "first", "next_round": "last_winner"}),
        ("House rules: off color keeps; contest: led colour", {"off_colour": "keeps", "contest": "led_colour"}),
        ("rounds=2", {"rounds": 2}),
        ("Rodadas: 2", {"rounds": 2}),
        ("points,highest,,", {"points": "highest"}),
    ],
)
def test_a_rule_is_read_above_the_disputes_and_refused_below(read, line, rules):
    record = played(**rules)
    above, below, *later = placed(line, record)
    for text, _ in (above, below):
        (game,) = read(text)
        assert written_options(game.setup.rules) == rules
        assert_same(game, record)
    for text, _ in later:
        with pytest.raises(InputError, match=r"line \d+: give the rules before the first dispute"):
            read(text)
    first, second = read([PLAYERS, *lines_of(played()), line, "Game 2", *lines_of(record)])
    assert (written_options(first.setup.rules), written_options(second.setup.rules)) == ({}, rules)


@pytest.mark.parametrize(
    "line",
    [
        "rack_oder: sorted",
        "rack_order: sortd",
        "rulse: rack_order=sorted",
        "Friday at the club (sorted racks)",
        "sortd racks",
        "Jogamos com as peças ordenadas",
        "Regra da casa: o 7 vermelho vale 15",
        "Game 1 - rack_order: sorted",
        "empate: primeiro",
        "Ties go to the first",
        "Play to 50 points",
        "points: poison",
        "trumps = blue",
    ],
)
def test_what_looks_like_a_rule_is_refused_with_its_line(read, line):
    for text, number in placed(line, played()):
        with pytest.raises(InputError, match=f"line {number}: .* looks like a rule"):
            read(text)
    assert_same(read([f"# {line}", PLAYERS, *lines_of(played())])[0], played())


def test_a_rule_may_hide_in_a_name_a_note_or_a_column(read):
    lines, rows = lines_of(played()), [[*map(short, by_seat(each))] for each in disputes_of(played())]
    for text in (
        [f"{PLAYERS} (sorted racks)", *lines],
        [PLAYERS, f"{lines[0]} (racks were sorted)", *lines[1:]],
        as_csv([[*NAMES[:3], "Notes"], [*rows[0], "rack_order=sorted"], *rows[1:]]),
        as_csv([[*NAMES[:3], "Ties"], [*rows[0], "first"], *rows[1:]]),
        ["Friday, a game of 1 round", PLAYERS, *lines[:12]],
    ):
        with pytest.raises(InputError, match=r"line [12]: .* looks like a rule"):
            read(text)


def test_a_title_may_repeat_a_rule_that_is_in_force(read):
    record = played(rack_order="sorted")
    text = ["Sorted racks night", PLAYERS, *lines_of(record)]
    assert_same(read(text, rules={"rack_order": "sorted"})[0], record)
    assert_same(read(["rules: rack_order=sorted", *text])[0], record)


def test_no_rule_is_lost_to_another_line_of_rules(read, caplog):
    with pytest.raises(InputError, match="line 2: the rule rounds is given two different values"):
        read(["rounds: 1", "rules: rounds=2", PLAYERS, *lines_of(played())])
    one = lines_of(played(rack_order="sorted", rounds=1))
    games = read(["rack_order: sorted", PLAYERS, "rounds: 1", *one, PLAYERS, *one, "Game 3", "rounds: 1", *one])
    assert [game.setup.rules.rack_order for game in games] == ["sorted", "sorted", "shuffled"]
    assert "line 30: this game's own rules leave out rack_order" in caplog.text


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("Norte plays red 7", "one tile from each"),
        ("V5 A3 A7", "vermelho or verde"),
        ("Norte azl 8, Leste azl 9, Sul vrde 8", "'azl' is not a colour"),
        ("Totals: 1, 2", "scores need a number for each"),
        ("Norte 1, Lest 2, Sul 3", "scores need a number for each"),
        ("Totls: 1, 2, 3", "by the tiles the totals"),
        ("(Norte 1, Leste 2, Sul 3)", "by the tiles the totals"),
        ("Norte: 1\nLeste: 2\nSul: 3", "by the tiles the totals"),
        ("Winner: Oeste", "names none of the players"),
        ("Jogadores: Norte, Leste, Oeste", "looks like a line of players"),
    ],
)
def test_what_looks_like_a_play_a_score_or_a_player_is_refused_with_its_line(read, caplog, line, complaint):
    places = placed(line, played())
    if line.startswith("Jogadores"):  # below the first line it is the game's own, and amid disputes a new game's
        places = [places[0], places[3]]
    for text, number in places:
        caplog.clear()
        try:
            read(text)
            told = caplog.text
        except InputError as error:
            told = str(error)
        assert f"line {number}: " in told and complaint in told and "taken for a remark" not in told


@pytest.mark.parametrize(
    "line",
    [
        "Sexta 18/12, no clube",
        "18/12/2026",
        "date = 2026-12-18",
        "Place: Red Lion, room B2",
        "Contest: Spring cup 2026",
        "We finally sorted out the table",
        "Que sorte!",
        "Title: One night at the club",
        "Friday, 3 rounds, racks not sorted",
        "Final thoughts: 2 good games",
        "Sul should not have played R7 off colour",
        "Next round: Friday",
        "Next time let's try sorted racks",
        "Players were tired",
        "players: 3",
        "Tricks won: Norte 4, Leste 5, Sul 3",
        "Season: Norte 3, Leste 1, Sul 2",
        "Norte and Leste arrived at 8 and 9",
    ],
)
def test_titles_and_remarks_pass_wherever_they_stand(read, caplog, line):
    for text, _ in placed(line, played()):
        (game,) = read(text)
        assert_same(game, played())
    for game in read([PLAYERS, *lines_of(played()), line, "Game 2", *lines_of(played())]):
        assert_same(game, played())
    assert all("taken for a remark" in message for message in caplog.messages)


def test_only_a_title_is_passed_over_without_a_word(read, caplog):
    read(["Friday", "Host: Norte", "At the club", PLAYERS, *lines_of(played()), "Good night"])
    quoted = ["2: 'Host: Norte'", "3: 'At the club'", "41: 'Good night'"]
    assert [told.partition("line ")[2] for told in caplog.messages] == [
        f"{each} is taken for a remark" for each in quoted
    ]


@pytest.mark.parametrize(
    ("line", "example"),
    [
        ("Last round counts double", "round_scores=NAME"),
        ("A última rodada vale o dobro", "round_scores=NAME"),
        ("Blue is trumps", "taker=NAME"),
        ("We played in teams", "winners=NAME"),
        ("Only the led colour can win", "contest=led_colour"),
        ("On a tie the first tile takes it", "ties=first"),
        ("Rules: standard, 3 rounds", "rounds=3"),
    ],
)
def test_a_rule_in_plain_words_is_refused_with_a_way_to_write_it(read, line, example):
    for text, number in placed(line, played())[:2]:
        with pytest.raises(InputError, match=f'line {number}: .*"rules: {example}'):
            read(text)


@pytest.mark.parametrize(
    "header",
    [
        "Plyers: Norte, Leste, Sul",
        "Player 1: Norte\nPlayer 2: Leste\nPlayer 3: Sul",
        "Game 1: Norte, Leste, Sul",
        'players = ["Norte", "Leste", "Sul"]',
        "Norte Leste Sul\nBoa noite amigos",
        "Leste begins at home\nFirst leader: Norte\nplayers: Sul, Norte, Leste",
    ],
)
def test_the_players_are_not_mistaken(read, header):
    assert_same(read([header, *lines_of(played())])[0], played())


def test_names_and_headings_are_not_mistaken_for_rules(read):
    names, rows = ["Jules", "Meta Silva", "Ties"], []
    for line, each in zip(lines_of(played()), disputes_of(played()), strict=True):
        rows.append(f"{names[each['plays'][0]['seat']]}: {line} -> taker: {names[each['winner']].split()[0]}")
    assert_same(read([f"players: {', '.join(names)}", *rows])[0], played(), names)
    table = [[*map(short, by_seat(each)), each["points"], NAMES[each["winner"]]] for each in disputes_of(played())]
    assert_same(read(as_csv([[*NAMES[:3], "round_score", "next_leader"], *table]))[0], played())


def test_players_who_are_listed_to_the_right_are_told_so(read):
    rows = [[NAMES[each["plays"][0]["seat"]], *map(short, by_seat(each))] for each in disputes_of(played())]
    with pytest.raises(InputError, match="it is legal with the players in the reverse order"):
        read(as_csv([row[::-1] for row in [["Leader", *NAMES[:3]], *rows]]))


def test_notes_on_a_line_or_in_a_column_of_their_own_are_read(read):
    below = EVENING.replace(" (pede vermelho), Sul vermelho 2 -> Leste leva 2", ", Sul vermelho 2\nLeste pede vermelho")
    assert not any(read(below)[0].inferred)
    rows = [[*NAMES[:3], "Notes"]]
    for dispute in disputes_of(played()):
        named = " ".join(f"names {play['names']}" for play in dispute["plays"] if "names" in play)
        rows.append([*(play["tile"] for play in by_seat(dispute)), named])
    assert_same(read(as_csv(rows))[0], played())
    rows[0][3], rows[1][3] = "Winer", NAMES[disputes_of(played())[0]["winner"] - 1]
    with pytest.raises(InputError, match=r"line 2: by its tiles .* takes this dispute"):
        read(as_csv(rows))


def test_the_disputes_after_a_slip_are_counted_out(read, caplog):
    lines = lines_of(played())
    read([PLAYERS, *lines[:15], "R1 R1 R1", *lines[16:]])
    assert "up to the end of round 1, and the disputes on lines 14 to 37 are left out" in caplog.text


@pytest.mark.parametrize("dialect", [{}, {"delimiter": ";"}, {"delimiter": "\t", "quoting": csv.QUOTE_ALL}])
@pytest.mark.parametrize("note", ["oh\tdear", "oh; dear | me, no", "two\nlines: R1, R2", "#1 // best", 'a 5" tile'])
def test_a_note_may_hold_anything(read, caplog, dialect, note):
    rows = [["Round", "Notes", *NAMES[:3], "Points"]]
    for number, each in enumerate(disputes_of(played())):
        rows.append([number // 12 + 1, note, *map(short, by_seat(each)), each["points"]])
    assert_same(read(as_csv(rows, **dialect))[0], played())
    assert not caplog.messages
    rows[2][-1] += 1
    with pytest.raises(InputError, match=f"line {3 + note.count(chr(10))}: by its tiles"):
        read(as_csv(rows, **dialect))


def test_a_stray_quote_swallows_no_dispute(read):
    rows = [",".join([*map(short, by_seat(each)), '"']) for each in disputes_of(played())]
    assert_same(read(["Norte,Leste,Sul,Notes", *rows])[0], played())


@pytest.mark.parametrize("mark", INVISIBLE)
def test_invisible_characters_change_nothing(read, write, mark):
    def marked(text):
        return mark + text.replace("\n", f"{mark}\n{mark}").replace(" ", f" {mark}").replace("e", f"e{mark}")

    assert read(marked(EVENING))[0].record() == read(EVENING)[0].record()
    assert Position.load(write("a.toml", marked(POSITION)))._seen == Position.load(write("b.toml", POSITION))._seen
    (game,) = GameReader().games_in(write("games", marked(json.dumps(played()) + "\n")))
    assert game.record() == played()
    assert impar_sim.Game(f"3{mark}", {f"{mark}ties": f"first{mark}"}).rules.ties == "first"


def test_the_joiners_of_an_emoji_stay_in_a_name(read):
    names = ["👩\u200d🚀", "❤\ufe0f", "Sul"]
    assert read([f"players: {', '.join(names)}", *lines_of(played())])[0].seats == names
