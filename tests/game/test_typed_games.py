"""Games as people write them down, and as editors and spreadsheets save them."""

import csv

import pytest

import impar_sim
from impar_sim import InputError
from impar_sim.game.record_file import read_game
from tests.support.project import slow
from tests.support.typed_games import (
    EVENING,
    NAMES,
    TYPED,
    as_csv,
    assert_same,
    by_seat,
    disputes_of,
    joined,
    lines_of,
    played,
    short,
)

ENGLISH = dict(zip("RYGBPO", ("red", "yellow", "green", "blue", "purple", "orange"), strict=True))
PORTUGUESE = dict(zip("RYGBPO", ("vermelho", "amarelo", "verde", "azul", "roxo", "laranja"), strict=True))


def long(play, colours, naming, order="{0} {1}"):
    tile = order.format(colours[play["tile"][0]], play["tile"][1:])
    return tile + (naming.format(colours[play["names"]]) if "names" in play else "")


def test_the_evening():
    game = read_game(TYPED / "evening.txt", None)
    assert (game.seats, game.totals) == (NAMES[:3], [6, 14, 11])


def test_a_sheet_that_is_legal_both_ways_is_refused_until_its_columns_are_given(cli):
    path = TYPED / "by_player.csv"
    with pytest.raises(InputError, match="--columns players or --columns plays"):
        read_game(path, None)
    assert "Totals: 18, 29" in cli("replay", path, "--columns", "players", "--seat", "sul").stdout
    assert read_game(path, None, columns="plays").totals == [29, 18]
    with pytest.raises(InputError, match="did you mean 'players'"):
        read_game(path, None, columns="player")


def test_a_column_for_each_player_is_never_misread(read):
    refused = 0
    for record in impar_sim.record(["random"] * 2, 60, seed=1, rules={"rounds": 1}, fixed_seats=True):
        text = ["Norte,Leste", "rules: rounds=1", *(",".join(map(short, by_seat(d))) for d in disputes_of(record))]
        try:
            assert_same(read(text)[0], record)
        except InputError as error:
            assert "say which with --columns" in str(error)
            assert_same(read(text, columns="players")[0], record)
            refused += 1
    assert 0 < refused < 20


def test_under_a_line_of_players_the_tiles_are_in_order_of_play(read):
    text = ["players: Norte, Leste, Sul", *(",".join(map(short, by_seat(each))) for each in disputes_of(played()))]
    with pytest.raises(InputError, match="if each player has a column, give --columns players"):
        read(text)
    assert_same(read(text, columns="players")[0], played())


@pytest.mark.parametrize(
    "header",
    [
        "jogadores: Norte, Leste e Sul",
        "Jogadoras: Norte, Leste, Sul",
        "Norte, Leste, and Sul",
        "Players - Norte, Leste & Sul.",
        "players Norte Leste Sul",
        "nomes = Norte; Leste; Sul",
        "Norte Leste e Sul",
        "Norte / Leste / Sul",
        "Jogadores (em ordem): Norte, Leste e Sul # todos",
        "players,Norte,Leste,Sul",
        "players:\tNorte\tLeste\tSul",
        '"Jogadores: Norte, Leste, Sul",,,',
        '# "sexta": jogo 1\nNorte,Leste,Sul',
        '"sexta": no clube\nNorte,Leste,Sul',
        "{sexta}\nNorte,Leste,Sul",
        "sep=;\nSexta, 18/12, no clube;;\n;;\nNorte;Leste;Sul",
        "Jogadores do clube\nJogo 18/12\n====\nplayers: Norte, Leste, Sul\nBoa noite amigos",
        "| Norte | Leste | Sul |\n|---|---|---|",
        "**Players:** Norte, Leste, Sul",
        "3 jogadores: Norte, Leste, Sul",
        "Players:\n1. Norte\n2. Leste\n3. Sul\nRound 1",
        "Jogadoras\n- Norte\n- Leste\n- Sul",
        "players: Norte, Leste, Sul\nLead,2nd,3rd,Winner",
    ],
)
def test_the_players_as_people_list_them(read, header):
    assert_same(read([header, *lines_of(played())])[0], played())


@pytest.mark.parametrize(
    "names",
    [
        ["P1", "P2", "P3"],
        ["Red", "Blue", "Verde"],
        ["N", "E", "S"],
        ["Norte (eu)", "Leste-Oeste", "Sul Jr."],
        ["1", "2", "3"],
        ["Norte", "Norte Velho", "Leste e Sul"],
        ["Sul#1", "Sul#2", "C#"],
        ["Data", "Leader", "Pede"],
        ["São", "Sao", "<b>🎲"],
    ],
)
def test_names_that_look_like_something_else(read, names):
    lines = [
        f"{names[d['plays'][0]['seat']]}: {line}"
        for d, line in zip(disputes_of(played()), lines_of(played()), strict=True)
    ]
    assert_same(read([f"players: {', '.join(names)}", *lines])[0], played(), names)


LINES = {
    "and calls": lambda n, d, who: joined(d, lambda play: long(play, ENGLISH, " and calls {}")),
    "7 de azul": lambda n, d, who: joined(d, lambda play: long(play, PORTUGUESE, " e pede {}", "{1} de {0}")),
    "starred": lambda n, d, who: joined(d, lambda play: short(play) + "*" * (play["seat"] == d["winner"])),
    "comments": lambda n, d, who: joined(d, short, " ") + "#ok, sim; R1",
    "bare numbers": lambda n, d, who: f"{n} {joined(d, short, ' ')} {d['points']}",
    "spaced": lambda n, d, who: f"{n} " + joined(d, lambda p: long(p, ENGLISH, " names {}"), " "),
    "value first": lambda n, d, who: joined(d, lambda p: long(p, PORTUGUESE, " pede {}", "{1} {0}"), " "),
    "glued": lambda n, d, who: (
        f"{n}) " + joined(d, lambda p: p["tile"] + (f"→{p['names']} " if "names" in p else ""), "")
    ),
    "brackets": lambda n, d, who: f"- {joined(d, lambda p: long(p, ENGLISH, ' ({})'))} ({who}, {d['points']} pts)",
    "english": lambda n, d, who: (
        f"Trick {n}: {joined(d, lambda p: NAMES[p['seat']] + ' plays ' + long(p, ENGLISH, ', calls {}'), '; ')}"
        f" — won by {who}, {d['points']} points (oh dear)"
    ),
    "colons": lambda n, d, who: (
        joined(d, lambda p: f"{NAMES[p['seat']].upper()}: {short(p)}") + f" => {who} +{d['points']}"
    ),
    "names after": lambda n, d, who: joined(d, lambda p: f"{short(p)} ({NAMES[p['seat']]})") + f" -> {who}",
    "leader": lambda n, d, who: (
        f"{NAMES[d['plays'][0]['seat']]} abre: {joined(d, short, ' / ')}\n  {who} levou {d['points']}"
    ),
    "named in seats": lambda n, d, who: ", ".join(f"{NAMES[p['seat']]} {short(p)}" for p in by_seat(d)),
    "naming last": lambda n, d, who: (
        joined(d, short)
        if d["plays"][-1]["tile"][1:] == "10"
        else (
            joined(d, lambda p: p["tile"])
            + "".join(f" (pediu {PORTUGUESE[p['names']]})" for p in d["plays"] if "names" in p)
        )
    ),
}


@pytest.mark.parametrize("players", [2, slow(4), 6])
@pytest.mark.parametrize("style", LINES)
def test_disputes_as_people_write_them(read, style, players):
    record = played(players, seed=players)
    lines = [LINES[style](n, each, NAMES[each["winner"]]) for n, each in enumerate(disputes_of(record), 1)]
    assert_same(read([f"players: {', '.join(NAMES[:players])}", *lines])[0], record)


@pytest.mark.parametrize("dialect", [{}, {"delimiter": ";", "quoting": csv.QUOTE_ALL}, {"delimiter": "\t"}])
@pytest.mark.parametrize("by_player", [True, False])
def test_a_spreadsheet_with_other_columns(read, caplog, dialect, by_player):
    record, rows = played(4), [["Sexta, no clube"], []]
    if not by_player:
        rows += [["Jogadores:", *NAMES[:4]]]
    rows += [
        ["Rodada", "#", "Quem abriu", *(NAMES[:4] if by_player else ["1ª", "2ª", "3ª", "4ª"]), "Levou", "Pontos", "Obs"]
    ]
    for number, each in enumerate(disputes_of(record)):
        tiles = map(short, by_seat(each) if by_player else each["plays"])
        notes = [NAMES[each["winner"]], float(each["points"]), "que azar, R1"]
        rows += [[number // 12 + 1, number % 12 + 1, NAMES[each["plays"][0]["seat"]], *tiles, *notes]]
    rows += [["Total", "", "", *record["totals"], "", sum(record["totals"])]]
    assert_same(read(as_csv(rows, **dialect))[0], record)
    assert not caplog.messages


@pytest.mark.parametrize(
    "rules",
    [
        {"next_leader": "left", "off_colour": "keeps", "rack_order": "sorted"},
        {"next_round": "last_winner", "ties": "first"},
        {"top_value": 6, "colours": 6, "tiles_each": 2, "target": 9},
        {"ten_names_colour": False, "rounds": 1},
    ],
)
def test_who_leads_is_the_engines_to_say(read, rules):
    record = played(4, **rules)
    header = ["Norte;Leste;Sul;Oeste", "regras: " + ", ".join(f"{name} = {value}" for name, value in rules.items())]
    rows = [";".join(map(short, by_seat(each))) for each in disputes_of(record)]
    assert_same(read(header + rows, columns="players")[0], record)


def test_names_of_two_words_in_columns_of_spaces(read):
    names = ["Ana Paula", "Leste", "Sul"]
    rows = [names, *([short(play) for play in by_seat(each)] for each in disputes_of(played()))]
    assert_same(read(["".join(f"{cell:12}" for cell in row) for row in rows])[0], played(), names)


def test_the_points_of_a_round_without_its_number(read, caplog):
    lines, scores = lines_of(played()), " / ".join(map(str, played()["rounds"][0]["scores"]))
    assert_same(read(["Norte, Leste, Sul", *lines[:12], f"Pontos da rodada: {scores}", *lines[12:]])[0], played())
    assert not caplog.text


def test_what_is_passed_over_gets_a_notice(read, caplog):
    rows = [[*map(short, by_seat(each)), "20h15"] for each in disputes_of(played())]
    assert_same(read(as_csv([[*NAMES[:3], "Hora"], ["só uma rodada"], *rows]))[0], played())
    assert "the column 'Hora' has no tiles" in caplog.text and "line 2: 'só uma rodada' is taken" in caplog.text


def test_a_disagreement_with_the_engine_is_not_hidden(read, monkeypatch):
    monkeypatch.setattr("impar_sim.engine.driver.by_hand.after_all", lambda *_: None)
    with pytest.raises(impar_sim.RunError, match="lines 5 to 16"):
        read(EVENING)


def test_a_slip_in_the_first_dispute_says_nothing_of_who_leads(read, caplog):
    with pytest.raises(InputError, match="line 5"):
        read(EVENING.replace("Leste azul 9", "Leste azl 9"))
    assert "leads first" not in caplog.text


def test_the_first_leader_need_not_be_listed_first(read, caplog):
    (game,) = read(EVENING.replace("Norte, Leste, Sul", "Sul, Norte, Leste") + "Totais: 11, 6, 14")
    assert (game.seats, game.totals) == (NAMES[:3], [6, 14, 11]) and "Norte leads first" in caplog.text


@pytest.mark.parametrize(
    "line",
    [
        "Totais: 6, 14, 11",
        "6 14 11",
        "Total da rodada 1: Sul 11, Norte 6 e Leste 14",
        "Round 1: 6 - 14 - 11",
        "Score so far: Norte 6, Leste 14, Sul 11",
        "Running total: 6, 14, 11",
        "After this round: Norte 6, Leste 14, Sul 11",
        "Standings after the 1st round: Norte 6, Leste 14, Sul 11",
        "Placar até agora Norte 6 x Leste 14 x Sul 11",
        "Placar final: Norte 6 pontos, Leste 14 pontos, Sul 11 pontos (Norte venceu)",
    ],
)
def test_scores_are_checked(read, line):
    assert read(EVENING + line)[0].totals == [6, 14, 11]
    with pytest.raises(InputError, match=r"line 17: by the tiles the totals so far are Norte 6, Leste 14, Sul 11, not"):
        read(EVENING + line.replace("14", "15"))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("Leste leva 8", "Sul leva 8", "line 5: by its tiles Leste takes this dispute, for 8, not Sul"),
        ("Leste leva 8", "Leste leva 9", "line 5: .*for 8, not for 9"),
        ("Leste azul 1, Sul verde 5", "Sul verde 5, Leste azul 1", "line 6: .*Leste leads this one, not Sul"),
        ("Sul verde 5, Norte verde 10", "Norte verde 10, Sul verde 5", "line 6: .*order is Leste, Sul, Norte"),
        ("Sul verde 5", "Oeste verde 5", "line 6: 'oeste' is not a colour, nor one of the players"),
        ("Sul verde 5", "Sul verdde 5", "line 6: 'verdde' is not a colour"),
        ("Sul verde 5", "Sul V5", "line 6: .*vermelho or verde"),
        ("Sul verde 5", "Sul verde 15", "line 6: 'verde 15' is not a tile"),
        ("Sul verde 5, ", "", "line 6: a dispute is one tile from each of the 3 players .* got 2"),
        ("Sul leva 4\n7", "Sul leva 4\nVencedor: Norte\n7", "line 11: by the tiles Sul takes the last dispute"),
        ("amarelo 6 -> Sul leva 4", "amarelo 6\nTotal: 6, 14", "line 17: scores need a number for each"),
        ("Rodada 1", "regras: ordenado", "line 4: write each rule as key=value"),
        ("Jogadores: Norte, Leste, Sul", "Jogadores: Norte, Leste, norte", "line 2: two players have one name"),
    ],
)
def test_what_the_notes_state_is_checked(read, right, wrong, complaint):
    with pytest.raises(InputError, match=complaint):
        read(EVENING.replace(right, wrong))


@pytest.mark.parametrize("slip", ["R1 R1 R2", "R1 R2", "X1 Y2 G3", "R1", "", "round 5", "totals: 0 0 0"])
def test_a_slip_costs_only_its_round_and_those_after(read, caplog, slip):
    record, lines = played(), lines_of(played())
    for line, kept in ((30, 2), (15, 1)):
        (game,) = read(["players: Norte, Leste, Sul", *lines[:line], slip, *lines[line + 1 :]])
        assert [round_.scores for round_ in game.rounds] == [round_["scores"] for round_ in record["rounds"][:kept]]
        assert "line " in caplog.messages[-1] and f"up to the end of round {kept}" in caplog.messages[-1]


@pytest.mark.parametrize("rules", [{}, {"off_colour": "keeps", "rack_order": "sorted"}])
def test_a_naming_that_nobody_wrote_is_inferred_and_not_judged(write, rules):
    record = played(4, **rules)
    lines = [joined(each, lambda play: play["tile"]) for each in disputes_of(record)]
    review = impar_sim.review(
        write("game.txt", "\n".join(["players: " + " ".join(NAMES[:4]), *lines])), rules=rules, samples=0
    )
    plays = [[play for each in disputes_of(game) for play in each["plays"]] for game in (record, review.record)]
    namings = [(true["names"], read["inferred"]) for true, read in zip(*plays, strict=True) if "names" in true]
    assert len(namings) > 5 and all(true in possible for true, possible in namings)
    original = impar_sim.review(record, samples=0).decisions.set_index("step")
    judged = review.decisions.set_index("step")
    assert review.record["totals"] == record["totals"] and not judged.situation.str.contains("naming").any()
    assert set(original[original.situation.str.contains("leading")].index) <= set(judged.index) <= set(original.index)
    assert list(review.table.own_cost) == pytest.approx(list(judged.groupby("seat").cost.sum()))


@pytest.mark.parametrize(
    ("first", "second", "numbers"),
    [
        ("players: Norte, Leste, Sul", "players: Norte, Leste, Sul", [0, 1]),
        ("Norte,Leste,Sul", "Sábado, no clube\nNorte,Leste,Sul", [0, 1]),
        ("players: Norte, Leste, Sul\nJogo 1", "Jogo 2: a revanche", [1, 2]),
        ("players: Norte, Leste, Sul\n1ª rodada", "Primeira rodada", [0, 1]),
        ("players: Norte, Leste, Sul", "", [0, 1]),
    ],
)
def test_several_games_in_a_file(read, first, second, numbers):
    one, other = played(seed=1), played(seed=2)
    ending = f"Totals: {one['totals']}\n{NAMES[one['winners'][0]]} wins the game"
    games = read([first, *lines_of(one), ending, second, *lines_of(other)])
    assert [game.game for game in games] == numbers
    assert_same(games[0], one)
    assert_same(games[1], other)


def test_each_game_has_its_own_players_and_rules_and_slips(read, caplog):
    one, other = played(3, rounds=1), played(4)
    text = ["Norte Leste Sul", "rules: rounds=1", *lines_of(one), "players: Norte, Leste, Sul", "R1 R1 R2"]
    games = read([*text, "Norte,Leste,Sul,Oeste", *lines_of(other)])
    assert [game.game for game in games] == [0, 2] and "line 16: R1 was already played" in caplog.text
    assert_same(games[0], one)
    assert_same(games[1], other)


def test_a_header_above_each_round_begins_no_other_game(read):
    lines = lines_of(played())
    text = [
        line
        for at in range(3)
        for line in (f"Round {at + 1}", "Norte,Leste,Sul", *lines[12 * at :][:12], "que bom foi")
    ]
    (game,) = read(text)
    assert_same(game, played())


@pytest.mark.parametrize(
    "text", ["x" * 2_000_000, "Norte Leste\n" + "R1 " * 300_000, "Norte Leste\nR1 R2 " + "1 " * 900 + "?"], ids=len
)
def test_what_is_far_too_long_is_refused(read, text):
    with pytest.raises(InputError):
        read(text)
