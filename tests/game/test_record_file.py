"""Files of records: damaged, huge, in any encoding, or no records at all."""

import json
import tracemalloc

import pytest

import impar_sim
from impar_sim import InputError
from impar_sim.game.record_file import GameReader, read_game
from impar_sim.version import FORMAT
from tests.support.project import ROOT
from tests.support.typed_games import TYPED, played

FIXTURES = ROOT / "tests" / "fixtures"


def test_a_record_is_written_in_the_current_format():
    assert played()["format"] == impar_sim.Game.from_record(played() | {"format": 1}).record()["format"] == FORMAT


@pytest.mark.parametrize("key", ["rack_order", "Rules", "rule", "regras"])
def test_a_record_with_a_rule_out_of_place_is_refused(write, key):
    record = played() | {"place": "the club"}
    assert impar_sim.Game.from_record(record).over
    with pytest.raises(InputError, match=f"line 1: key '{key}' looks like a rule"):
        list(GameReader().games_in(write("games.jsonl", json.dumps(record | {key: "sorted"}))))


def test_every_damaged_line_of_a_file_of_records_is_named(write, caplog):
    line = json.dumps(played())
    games = list(GameReader().games_in(write("games.jsonl", "\n".join([line, line[:99], "R1 R2 R3", line]))))
    assert len(games) == 2 and "lines 2 to 3 are not game records" in caplog.text


@pytest.mark.parametrize("end", ["\n", ""])
def test_a_cut_line_blocks_no_other_game(end, write):
    first, second = (FIXTURES / "games-1.jsonl").read_text().splitlines()
    file = write("games.jsonl", first[:500] + end + second)
    assert read_game(file, 1).totals == json.loads(second)["totals"]
    with pytest.raises(InputError, match="line 1: not a game record"):
        read_game(file, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("blank_lines", [0, 11], ids=["short", "streamed"])
def test_records_open_in_every_encoding(tmp_path, encoding, blank_lines):
    records = [played() | {"game": number, "seats": ["ã" * number, "Inês", "Zé"]} for number in (1, 150)]
    first, second = (json.dumps(record, ensure_ascii=False) for record in records)
    (tmp_path / "games").write_bytes("\r\n".join([first, *[" " * 100_000] * blank_lines, second]).encode(encoding))
    assert [game.seats for game in GameReader().games_in(tmp_path / "games")] == [each["seats"] for each in records]


def test_a_big_file_of_records_is_streamed(tmp_path):
    read_game(TYPED / "evening.txt", None)  # what is imported on first use is not to be counted
    (tmp_path / "games").write_text((json.dumps(played()) + "\n") * 300, "utf-32")
    tracemalloc.start()
    with pytest.raises(InputError, match="has no game 1"):
        read_game(tmp_path / "games", 1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "games").stat().st_size / 2


def test_a_position_is_sent_to_advise():
    with pytest.raises(InputError, match="is one position, and not a game; give it to advise"):
        read_game(TYPED / "three_answers.toml", None)
