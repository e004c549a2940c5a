"""Games as people type them, and reading them back."""

import csv
import io

import impar_sim
from tests.support.project import ROOT

TYPED = ROOT / "tests" / "fixtures" / "typed"
EVENING = (TYPED / "evening.txt").read_text("utf-8")
NAMES = ["Norte", "Leste", "Sul", "Oeste", "Centro", "Fundo"]


def played(players=3, seed=1, **rules):
    return next(impar_sim.record(["random"] * players, seed=seed, rules=rules, fixed_seats=True))


def disputes_of(record):
    return [dispute for round_ in record["rounds"] for dispute in round_["disputes"]]


def short(play):
    return play["tile"] + (f">{play['names']}" if "names" in play else "")


def by_seat(dispute):
    return sorted(dispute["plays"], key=lambda play: play["seat"])


def lines_of(record):
    return [" ".join(map(short, dispute["plays"])) for dispute in disputes_of(record)]


def as_csv(rows, **dialect):
    width, text = max(map(len, rows)), io.StringIO()
    csv.writer(text, **dialect).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return text.getvalue()


def assert_same(game, record, names=NAMES):
    assert disputes_of(game.record()) == disputes_of(record) and game.seats == names[: len(record["seats"])]


def joined(dispute, write, between=", "):
    return between.join(write(play) for play in dispute["plays"])
