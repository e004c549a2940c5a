"""Text as editors save it."""

import pytest

from impar_sim import InputError
from impar_sim.io.reading import read_text

TEXTS = ["seat = 0\n", "# ç\n", "é\nNorte,Sul\n", "# João\nseat = 1\n", "Zé,Inês\nR1,R2\n", "title = “É já” – 1º\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_opens(tmp_path, encoding, line_end):
    for text in TEXTS if encoding == "cp1252" else [*TEXTS, "R10→Y Y1→🎲\n"]:
        (tmp_path / "text").write_bytes(text.replace("\n", line_end).encode(encoding))
        assert read_text(tmp_path / "text", 1000) == text


def test_an_empty_file_is_empty_text_and_nothing_is_logged(write, caplog):
    assert read_text(write("empty", ""), 1000) == "" and not caplog.records


@pytest.mark.parametrize("data", ["João".encode("utf-16-le"), "João".encode("utf-16-be"), b"PK\x03\x04\x14\x00"])
def test_utf_16_without_a_mark_and_a_workbook_are_refused_with_the_cause(tmp_path, data):
    (tmp_path / "text").write_bytes(data)
    with pytest.raises(InputError, match="is not text, or is UTF-16 without a byte-order mark; save it as UTF-8"):
        read_text(tmp_path / "text", 1000)


def test_the_limit_is_in_bytes(write):
    assert read_text(write("text", "ãã"), 4) == "ãã"
    with pytest.raises(InputError, match="over the limit of 3 bytes"):
        read_text(write("text", "ãã"), 3)
