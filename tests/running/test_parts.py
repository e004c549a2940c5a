"""Files of games are written in parts: the same on any workers, and a stopped run plays no kept part again."""

import itertools

import pandas as pd
import pytest

import impar_sim
from impar_sim.experiments.questions import decision_parts
from impar_sim.experiments.questions.decisions import write_decisions
from impar_sim.experiments.questions.record import lines_of, write_records
from impar_sim.running import parts

ASKED = {"lineup": ["duck", "random", "random"], "seed": 1, "rules": {"rounds": 1}}


def same_records(path, games):
    return path.read_text() == "".join(lines_of(impar_sim.record(games=games, workers=3, **ASKED)))


def same_decisions(path, games):
    return pd.read_parquet(path).equals(impar_sim.decisions(games=games, workers=3, **ASKED))


@pytest.mark.parametrize(
    ("write_file", "name", "games", "is_right"),
    [(write_records, "games.jsonl", 900, same_records), (write_decisions, "rows.parquet", 6000, same_decisions)],
)
def test_a_stopped_file_goes_on_from_its_parts(write_file, name, games, is_right, tmp_path, monkeypatch, caplog):
    def timed_part(maker, deals, stop):
        if next(calls) == 3:
            raise impar_sim.RunError("stopped")
        played.append(deals.start)
        return usual(maker, deals, stop)

    calls = itertools.count()
    played = []
    usual = parts._timed_part
    monkeypatch.setattr(parts, "_timed_part", timed_part)
    monkeypatch.setattr(decision_parts, "WORTH_KEEPING", 0)
    with pytest.raises(impar_sim.RunError, match="stopped"):
        write_file(tmp_path / name, False, games=games, workers=1, **ASKED)
    kept = list(tmp_path.glob("*.progress/*.part"))
    assert len(kept) == 3
    kept[1].write_bytes(kept[1].read_bytes()[:-1])

    first = played[:3]
    played.clear()
    write_file(tmp_path / name, False, games=games, workers=2, **ASKED)
    assert played and min(played) > max(first)
    assert "is damaged" in caplog.text
    assert [file.name for file in tmp_path.iterdir()] == [name]
    assert is_right(tmp_path / name, games)
