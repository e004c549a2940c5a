"""`simulate`'s tables say what the games' records do."""

import io
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import impar_sim
from impar_sim import InputError, simulate
from impar_sim.engine.tiles import COLOUR_NAMES
from impar_sim.game.notation import parse_colour, parse_tile
from impar_sim.game.record_checks import checked
from impar_sim.game.records import record_of
from impar_sim.game.referee import states_of
from tests.support.tables import any_table

KINDS = ("seats", "racks", "disputes", "plays")


def rows_from(record, rotations):
    """Worked out one game at a time, from its record and the views of its players."""
    game, found = checked(record), {kind: [] for kind in KINDS}
    views = [view for state in states_of(game.end) if not state.over and not (view := state.view()).naming]
    keys, top = {"deal": record["game"] // rotations, "game": record["game"]}, game.setup.top_value
    seats = [
        {"seat": seat, "strategy": name, "win": (seat in record["winners"]) / len(record["winners"])}
        for seat, name in enumerate(record["seats"])
    ]
    for seat, score in zip(seats, record["totals"], strict=True):
        found["seats"].append(keys | seat | {"score": score, "rounds": len(record["rounds"])})
    before = [0] * len(seats)
    for number, round_ in enumerate(record["rounds"]):
        for seat, rack in enumerate(round_["racks"]):
            colours, values = zip(*map(parse_tile, rack), strict=True)
            counts = {name: colours.count(at) for at, name in enumerate(COLOUR_NAMES[: game.setup.colours])}
            row = {"round": number, "top_tiles": values.count(top), "total_value": sum(values), **counts}
            row |= {"voids": list(counts.values()).count(0), "longest": max(counts.values())}
            row |= {f"value_{value}": values.count(value) for value in range(1, top + 1)}
            row |= {"score_before": before[seat], "standing": sum(each < before[seat] for each in before)}
            row |= {"points": round_["scores"][seat], "opens": round_["disputes"][0]["plays"][0]["seat"] == seat}
            found["racks"].append(keys | seats[seat] | row)
        before = [a + b for a, b in zip(before, round_["scores"], strict=True)]
        for count, dispute in enumerate(round_["disputes"]):
            place, lead = keys | {"round": number, "dispute": count}, dispute["plays"][0]
            row = {"leader": lead["seat"], "winner": dispute["winner"], "points": dispute["points"]}
            row |= {"led_colour": COLOUR_NAMES[parse_tile(lead["tile"]).colour]}
            found["disputes"].append(place | row | {"has_naming": any("names" in each for each in dispute["plays"])})
            for turn, play in enumerate(dispute["plays"]):
                view, tile, took = views.pop(0), parse_tile(play["tile"]), play["seat"] == dispute["winner"]
                row = {"turn": turn, "colour": COLOUR_NAMES[tile.colour], "value": tile.value, "took": took}
                row |= {"named": COLOUR_NAMES[parse_colour(play["names"])] if "names" in play else None}
                row |= {"kind": "leading" if view.leading else "following" if view.following else "off colour"}
                row |= {"held": view.held(tile.colour), "real_choice": len(view.moves) > 1}
                found["plays"].append(place | seats[play["seat"]] | row | {"points": took * dispute["points"]})
    return found


def assert_agrees_with_records(lineup, games, **options):
    rotations = 1 if options.get("fixed_seats") else len(lineup)
    expected = [rows_from(record, rotations) for record in impar_sim.record(lineup, games, **options)]
    for kind in KINDS:
        table, rows = (
            simulate(lineup, games, rows=kind, **options),
            pd.DataFrame([r for each in expected for r in each[kind]]),
        )
        assert set(table) - set(rows) == {"seed", "lineup", "rules", *(["cheats"] if "strategy" in rows else [])}
        assert len(table) == len(rows)
        for name in rows:
            ours, theirs = (
                each[name].astype(object).where(each[name].notna(), None).tolist() for each in (table, rows)
            )
            assert ours == (pytest.approx(theirs) if name == "win" else theirs), (kind, name)


@settings(max_examples=25)
@given(any_table(), st.booleans())
def test_the_tables_agree_with_the_records_under_any_rules(table, fixed_seats):
    players, rules = table
    lineup = [("random", "duck", "longest")[seat % 3] for seat in range(players)]
    assert_agrees_with_records(lineup, 5, seed=players, rules=rules, fixed_seats=fixed_seats)


def test_any_kind_of_strategy_can_play():
    first = impar_sim.batched(lambda batch: batch.legal.cumsum(axis=1), name="first")
    assert_agrees_with_records([first, impar_sim.get_strategy("duck").interpreted(), "random"], 6, seed=1)
    plays = simulate(["cheater:budget=1", "random", "random"], 3, rows="plays", seed=1, rules={"rounds": 1})
    following = plays[(plays.kind == "following") & (plays.held > 1)]
    assert following.real_choice.equals(following.strategy == "cheater:budget=1")


def test_a_record_from_many_games_is_that_of_the_game_by_itself():
    for record in impar_sim.record(["random"] * 3, 200, seed=2, rules={"target": 25}):
        state = checked(record).end
        assert record == record_of(state, 2, record["game"], record["seats"], ())


def test_the_tables_join_and_give_the_matchs_rates_whoever_plays_them():
    lineup, options = ["duck", "random", "random", "longest"], {"seed": 1, "rules": {"target": 20}}
    seats, racks, disputes, plays = (simulate(lineup, 5000, rows=kind, workers=2, **options) for kind in KINDS)
    rates = impar_sim.match(lineup, 5000, **options).table
    assert list(seats.groupby("strategy", observed=True).win.mean()) == pytest.approx(list(rates.win_rate))
    points = plays.groupby(["game", "round", "seat"]).points.sum()
    assert points.tolist() == racks.points.tolist() and len(
        plays.merge(disputes, on=["deal", "game", "round", "dispute"])
    ) == len(plays)
    with ProcessPoolExecutor(1) as executor:
        pd.testing.assert_frame_equal(simulate(lineup, 5000, rows="racks", executor=executor, **options), racks)


def test_what_would_not_fit_is_refused_at_once():
    with pytest.raises(InputError, match=r"144,000,000,000 rows and [\d,.]+ GB.*breakdown"):
        simulate(["random"] * 4, "1000M", rows="plays")
    with pytest.raises(InputError, match="did you mean 'racks'"):
        simulate(["random"] * 4, rows="rack")


def test_it_says_when_rotating_only_repeats_a_game(caplog):
    simulate(["duck"] * 4, 8, seed=1, fixed_seats=True)
    simulate(["random"] * 4, 8, seed=1)
    assert "repeats" not in caplog.text
    simulate(["duck"] * 4, 8, seed=1)
    assert "fixed_seats" in caplog.text


@pytest.mark.slow
def test_the_command_and_a_job_write_the_same_rows(cli, write, tmp_path):
    expected = simulate(["duck", "random", "random"], 5000, rows="disputes", seed=1)
    words = ["simulate", "duck", "random", "random", "--games", 5000, "--rows", "disputes", "--seed", 1]
    cli(*words, "--out", "rows.parquet")
    assert "--force" in cli(*words, "--out", "rows.parquet", status=2).stderr
    job = '[[experiment]]\nname = "a"\nkind = "simulate"\nlineup = ["duck", "random", "random"]\nformat = "csv"\n'
    results = impar_sim.run(write("job.toml", job + 'games = 5000\nrows = "disputes"\nseed = 1\n'), tmp_path / "out")
    pd.testing.assert_frame_equal(stored := pd.read_parquet(tmp_path / "rows.parquet"), expected)
    assert stored.attrs == expected.attrs and f"disputes.csv has {len(expected):,} rows" in str(results["a"])
    for text in (io.StringIO(cli(*words).stdout), tmp_path / "out" / "a" / "disputes.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(text).astype(expected.dtypes), expected)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["job.toml", "out", "rows.parquet"]


def test_a_stopped_job_plays_no_kept_part_again(write, tmp_path, monkeypatch):
    from impar_sim.running import parts

    job = write(
        "job.toml",
        'seed = 1\nworkers = 1\n[[experiment]]\nname = "a"\nkind = "simulate"\n'
        'lineup = ["duck", "random"]\ngames = 30000\n',
    )
    played, usual = [], parts.play_history

    def play(matchup, deals, stop):
        played.append(deals.start)
        if len(played) == 5:
            raise impar_sim.RunError("stopped")
        return usual(matchup, deals, stop)

    monkeypatch.setattr(parts, "play_history", play)
    monkeypatch.setattr(parts, "_SLOW_HISTORY", 0)
    with pytest.raises(impar_sim.RunError, match="stopped"):
        impar_sim.run(job, tmp_path / "out", report=False)
    impar_sim.run(job, tmp_path / "out", report=False)
    assert played.count(0) == 1 and not list((tmp_path / "out" / "a").glob("*.part"))
    stored = pd.read_parquet(tmp_path / "out" / "a" / "seats.parquet")
    assert np.array_equal(stored.score, simulate(["duck", "random"], 30000, seed=1).score)
