"""Tables are safe to compute with and to join, and a breakdown's answer does not depend on how it gets them."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim import InputError, breakdown, simulate
from impar_sim.stats.game_tables import TABLES, is_a_count
from tests.support.stored_results import stored

LINEUP = ["duck", "random", "longest", "random"]


@pytest.fixture(scope="module")
def racks():
    return simulate(LINEUP, 3000, rows="racks", seed=1)


def narrow_columns(table):
    return [name for name, kind in table.dtypes.items() if kind.kind in "iuf" and kind not in (np.int64, np.float64)]


def both_ways(racks, **question):
    """The one result that a frame and the games give."""
    in_hand = breakdown(racks, **question)
    played = breakdown(LINEUP, 3000, rows="racks", seed=1, workers=2, **question)
    pd.testing.assert_frame_equal(played.table, in_hand.table, check_exact=True)
    assert (played.ordered, played.shares, played.levels) == (in_hand.ordered, in_hand.shares, in_hand.levels)
    assert str(played) == str(in_hand)
    return in_hand


@pytest.mark.parametrize("rows", TABLES)
def test_numbers_have_64_bits_in_frames_and_in_parquet(rows, tmp_path, write):
    table = simulate(["random"] * 5, 10, rows=rows, seed=2**63 - 1, rules={"colours": 6, "top_value": 12})
    assert narrow_columns(table) == [] and (table.seed == 2**63 - 1).all()
    assert list(table.select_dtypes(np.int64)) == list(filter(is_a_count, table))
    job = f'[[experiment]]\nname = "a"\nkind = "simulate"\nlineup = {LINEUP}\ngames = 8\nseed = 1\nrows = "{rows}"'
    impar_sim.run(write("job.toml", job), tmp_path / "out", report=False)
    saved = pd.read_parquet(tmp_path / "out" / "a" / f"{rows}.parquet")
    pd.testing.assert_frame_equal(saved, simulate(LINEUP, 8, rows=rows, seed=1))


def test_numbers_have_64_bits_in_every_result():
    results = [
        *stored().values(),
        impar_sim.match(LINEUP, 8, seed=1, per_game=True, statistics=True),
        impar_sim.review(strategy="duck", games=4, seed=1, keep="all", samples=0),
    ]
    for result in results:
        assert [name for table in result._tables().values() for name in narrow_columns(table)] == [], result.kind
    assert narrow_columns(impar_sim.decisions(LINEUP, 4, seed=1)) == list(impar_sim.Batch.names)


def test_arithmetic_in_derive_does_not_wrap_even_on_a_table_of_narrow_columns(racks):
    question = {"derive": lambda rows: rows.assign(part=100 * rows.longest / 12), "of": "part"}
    truth = 100 * np.mean(racks.longest.tolist()) / 12
    assert both_ways(racks, **question).table.part[0] == pytest.approx(truth)
    for narrow in ("int8", "Int8", "uint8"):
        assert breakdown(racks.astype({"longest": narrow}), **question).table.part[0] == pytest.approx(truth)


def is_rare(rows):
    """True in a few deals, so that most parts of a run never see it."""
    return (rows.deal % 300 == 299) & (rows.seat == 0)


@pytest.mark.parametrize(
    ("column", "levels", "ordered"),
    [
        (lambda rows: pd.Categorical(np.where(is_rare(rows), "awful", "fine"), ordered=True), ["awful", "fine"], True),
        (lambda rows: pd.Categorical(np.where(is_rare(rows), "z", "a"), ["z", "m", "a"], True), ["z", "a"], True),
        (lambda rows: pd.cut(is_rare(rows) * 10 + 1, [0, 5, 10, 20]), ["(0, 5]", "(10, 20]"], True),
        (lambda rows: pd.Categorical(np.where(is_rare(rows), 1, 2)), [1, 2], False),
        (lambda rows: rows.opens.where(~is_rare(rows)), [False, True, None], False),
        (lambda rows: rows.opens.astype("boolean").mask(is_rare(rows)), [False, True, None], False),
        (lambda rows: rows["round"].where(~is_rare(rows)), [0, 1, 2, None], True),
        (lambda rows: rows["round"].astype(object).where(is_rare(rows), None), [0, 1, 2, None], True),
        (lambda rows: rows["round"].astype(object).mask(is_rare(rows), "rare"), [0, 1, 2, "rare"], False),
        (lambda rows: rows.opens.astype(object).mask(is_rare(rows), 2), [0, 1, 2], True),
        (lambda rows: np.where(is_rare(rows), np.inf, 0.5), [0.5, "inf"], False),
    ],
)
def test_groups_do_not_depend_on_a_part_s_types_or_categories(column, levels, ordered, racks, tmp_path):
    result = both_ways(racks, by="band", derive=lambda rows: rows.assign(band=column(rows)))
    assert repr(result.levels) == repr([levels]) and result.ordered == ["band"] * ordered
    assert len(result.table) == len(levels) and result.table.rows.sum() == len(racks)
    result.save(tmp_path)
    assert str(impar_sim.load(tmp_path)) == str(result)
    assert result.plot().has_data()


def test_categories_in_the_order_that_they_turn_up_are_refused(racks):
    def derive(rows):
        return rows.assign(band=pd.Categorical(rows.top_tiles, rows.top_tiles.unique(), ordered=True))

    for source, more in ((racks, {}), (LINEUP, {"rows": "racks", "seed": 1})):
        with pytest.raises(InputError, match="other deals"):
            breakdown(source, by="band", derive=derive, **more)


@pytest.mark.parametrize("kind", [bool, int, float, object, "Int64", "boolean", "category"])
def test_an_event_has_one_answer_whatever_its_type(kind, racks):
    def derive(rows):
        never = (rows.points > 1000).astype(kind)
        return rows.assign(never=never, gappy=rows.opens.astype(kind).where(~is_rare(rows)))

    result = both_ways(racks, of=["never", "gappy"], derive=derive)
    row = result.table.iloc[0]
    assert result.shares == ["never", "gappy"] and row.gappy == pytest.approx(racks.opens[~is_rare(racks)].mean())
    assert (row.never, row.never_low) == (0, 0) and row.never_high == pytest.approx(3.8415 / (750 + 3.8415), rel=1e-4)


def test_only_events_and_wins_are_shown_as_percentages(racks):
    def derive(rows):
        return rows.assign(part=rows.points / 60, won=rows.win, voids=rows.voids.clip(upper=1), three=3)

    result = both_ways(racks, of=["part", "won", "voids", "three", "opens"], derive=derive)
    assert result.shares == ["won", "opens"] and result.table.three_low[0] < 3 < result.table.three_high[0]
    assert "%" not in str(breakdown(racks, of="part", derive=derive)).replace("95%", "")


def test_tables_of_several_seeds_join_with_nothing_to_renumber():
    parts = [simulate(LINEUP, 400, rows="racks", seed=seed, rules={"rack_order": "sorted"}) for seed in (1, 2, 3, 4)]
    renumbered = pd.concat(
        [each.assign(seed=0, deal=each.deal + 100 * at, game=each.game + 400 * at) for at, each in enumerate(parts)]
    )

    def behind(rows):
        gap = rows.score_before - rows.groupby(["game", "round"]).score_before.transform("min")
        return rows.assign(behind=gap > 5)[["deal", "behind", "win"]]

    from_csv = pd.concat([pd.read_csv(io.StringIO(each.to_csv(index=False))) for each in parts])
    for question in ({"by": "top_tiles"}, {"by": "behind", "derive": behind}):
        for joined in (pd.concat(parts), from_csv):
            result = breakdown(joined, **question)
            assert result.table.equals(breakdown(renumbered, **question).table)
            assert (result.seeds, result.rules.rack_order) == ([1, 2, 3, 4], "sorted")
            heading = "duck, 2 random and longest, rack_order=sorted. 1,600 games on 400 deals, seeds 1, 2, 3 and 4"
            assert heading in " ".join(str(result).split())


@pytest.mark.parametrize(
    "table_of",
    [
        lambda seed: impar_sim.match(LINEUP, 40, seed=seed, per_game=True).per_game,
        lambda seed: impar_sim.decisions(LINEUP, 40, seed=seed),
        lambda seed: impar_sim.review(strategy="duck", games=40, seed=seed, keep="all", samples=0).decisions,
        lambda seed: simulate(LINEUP, 40, seed=seed).merge(
            simulate(LINEUP, 40, rows="disputes", seed=seed), on=["deal", "game"]
        ),
    ],
    ids=["per_game", "decisions", "review", "merged"],
)
def test_every_table_of_games_joins(table_of):
    result = breakdown(pd.concat([table_of(1), table_of(2)]))
    assert (result.games, result.deals, result.table.deals[0]) == (80, 20, 20)


def test_matches_of_one_seed_are_other_games_on_the_same_deals():
    usual = simulate(LINEUP, 40, seed=1)
    joined = pd.concat([usual, simulate(LINEUP, 40, seed=1, rules={"rounds": 1}), simulate(["random"] * 4, 40, seed=1)])
    joined.attrs = usual.attrs  # as when pandas reads a folder of Parquet files
    result = breakdown(joined, by="rules")
    assert (result.games, result.deals, list(result.table.rules)) == (120, 10, ["default rules", "rounds=1"])
    assert "2 line-ups, 2 sets of rules" in str(result)


def test_a_breakdown_of_several_seeds_or_of_none_is_saved_and_reported(tmp_path):
    joined = pd.concat([simulate(LINEUP, 40, seed=seed) for seed in (1, 2)])
    for table in (joined, pd.DataFrame({"deal": [0, 1], "win": [0, 1]})):
        result = breakdown(table)
        result.save(tmp_path, force=True)
        assert str(impar_sim.load(tmp_path)) == str(result) and impar_sim.report(tmp_path).exists()


def test_a_rare_group_does_not_round_the_others_intervals_away(racks):
    result = breakdown(racks.assign(part=racks.points / 60), by="top_tiles", of="part")
    shown = re.findall(r"(?m) (\S+) to (\S+)$", str(result))
    assert len(shown) >= len(result.table) and all(low != high for low, high in shown)


def test_a_missing_value_is_told_from_the_word_none(racks):
    shown = str(breakdown(racks.assign(word=racks.top_tiles.map({0: "none", 1: "one"})), by="word"))
    assert len(re.findall(r"(?m)^ *(none|one|\(missing\)) ", shown)) == 3 and "(missing)" in shown


def test_a_joined_cheater_stays_marked():
    lineup = ["cheater:budget=1", "random", "random"]
    rules = {"rounds": 1}
    joined = pd.concat([simulate(lineup, 3, seed=seed, rules=rules) for seed in (1, 2)])
    assert list(breakdown(joined, by="strategy").table.cheats) == [True, False]
    assert list(breakdown(lineup, 3, by="cheats", seed=1, rules=rules).table.rows) == [6, 3]


def test_summing_a_table_s_numbers_does_not_split_its_deals(racks):
    summed = racks[racks.points > 5].groupby(["deal", "game"]).sum(numeric_only=True)
    assert breakdown(summed, of="points").table.deals[0] == 750


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda one, other: one.assign(deal=one.deal.where(one.seat > 0)), "`deal` is missing in 40 of 160 rows"),
        (lambda one, other: pd.concat([one, other.drop(columns="seed")]), "`seed` is missing in 160 of 320 rows"),
        (lambda one, other: pd.concat([one, other]).drop(columns="seed"), "no column `seed`"),
        (lambda one, other: pd.concat([one, other]).merge(one[["game", "seed"]], on="game"), "merge on `seed` too"),
    ],
)
def test_a_row_that_cannot_be_placed_in_a_deal_is_refused(spoil, reason):
    with pytest.raises(InputError, match=reason):
        breakdown(spoil(*(simulate(LINEUP, 40, seed=seed) for seed in (1, 2))))


def test_a_derive_that_loses_a_late_row_s_deal_is_refused():
    with pytest.raises(InputError, match="`deal` is missing"):
        breakdown(LINEUP, 3000, seed=1, derive=lambda rows: rows.assign(deal=rows.deal.mask(is_rare(rows))))
