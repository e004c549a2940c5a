"""What the study says in words, in either language, as checks on its results. They follow its sections."""

import itertools

from cheat_sheet import RULES
from evidence import CURED, CURES, LEVELS, ORDERS, QUIET_READINGS, SIZES, VARIANTS, Evidence, FalseClaim

from impar_sim.experiments.assess.levels import EXPERTS
from impar_sim.stats.comparisons import sign_of
from impar_sim.stats.intervals import Estimate, difference_of

SHUFFLED, SORTED = ORDERS
LED, LED_AND_KEEPS = VARIANTS[:2]


def check(holds: object, claim: str) -> None:
    """Stop the build unless the claim holds."""
    if not holds:
        raise FalseClaim(f"the results no longer show that {claim}; mend the study in both languages")


def _above(one: Estimate, other: Estimate) -> bool:
    """Whether the first is clearly above the second."""
    return sign_of(difference_of(one, other)) > 0


def _the_cheat_sheet(e: Evidence) -> None:
    for order in ORDERS:
        worths = [e.rule(name, order) for name in RULES[order]]
        check(len(worths) == 6, "there are six rules")
        check(all(each.low > 0 and each.high - each.value < 0.002 for each in worths), "each rule helps, to within 0.2")
        for better, worse in (("sheet", "simple"), ("sheet", "duck"), ("master", "sheet"), ("expert", "sheet")):
            check(_above(e.strength(better, order), e.strength(worse, order)), f"{better} beats {worse}")
    check(e.loss("noting", SHUFFLED).high < e.loss("forgetting", SHUFFLED).low / 2, "high tiles are most of memory")


def _the_tips(e: Evidence) -> None:
    for order, size in itertools.product(ORDERS, SIZES):
        check(abs(e.tip("1a", "random", order, size).value) < 0.015, "ducking early changes about one game at most")
        check(all(e.tip(tip, "random", order, size).low > 0.03 for tip in ("1b", "2", "3")), "the other tips help")
    for order in ORDERS:
        for witness in ("must_duck_early", "may_not_plan", "may_not_name", "forgetting"):
            check(sign_of(e.loss(witness, order)) > 0, f"master loses as {witness}")
        for habit in ("sheds high", "names to pass it on"):
            check(_above(e.habit(habit, order), e.habit(habit, order, "chance")), f"master {habit}")
    check(e.habit("sheds high", SHUFFLED).low > 0.5, "master mostly sheds the highest")


def _the_seats(e: Evidence) -> None:
    gaps = [e.seat_gap(size, order) for order in ORDERS for size in SIZES]
    check(max(gaps) == e.seat_gap(5, SORTED), "the gap is widest at five with sorted racks")
    for order in ORDERS:
        check(not e.uneven(3, order), "three seats are level")
        for size in SIZES[1:]:
            first, second, third, *others = e.seats(size, order)
            check(all(_above(third, each) for each in (first, second, *others)), "the third seat wins most")
    check(e.opening_saves.low > 0 and e.opening_saves.high < 1, "opening saves part of a point")
    check(_above(e.seat_gap(6, SHUFFLED), e.seat_gap(6, SHUFFLED, "seats-six-rounds")), "more rounds narrow the gap")


def _the_luck(e: Evidence) -> None:
    check(0.35 < e.strength("master", SHUFFLED).value < 0.65, "luck is much of the game")
    check(e.rate("random-v-master", SHUFFLED).low > 0.05, "a random player has hope with shuffled racks")
    check(e.rate("random-v-master", SORTED).high < 0.01, "a random player wins less than one with sorted racks")
    check(sign_of(e.gain("sheet-v-master", "random-v-master", SHUFFLED)) > 0, "the sheet helps among masters")
    for size, tens in itertools.product(SIZES, range(3)):
        check(_above(e.dealt(tens, "win", size), e.dealt(tens + 1, "win", size)), "each 10 costs wins")
    check(e.mean("standings", "win", round=2, standing=3).high < 0.05, "the last player seldom wins")


def _the_family(e: Evidence) -> None:
    beginner = e.level("beginner", "win_rate")
    check(beginner.low > 0.1 and beginner.high < 0.2, "the beginner has some chance")
    check(_above(e.beginner_with_the_sheet, beginner), "the cheat sheet helps the beginner")
    at_three, at_four, at_six = (e.level("beginner", "left_behind", size) for size in (3, 4, 6))
    check(_above(at_six, at_four) and _above(at_four, at_three), "a small table helps the beginner")
    for level in LEVELS:
        rate = e.rate_with_head_starts(level)
        check(e.head_start(level) <= 6 and rate.low > 0.22 and rate.high < 0.28, "a few points even out the wins")
    doubling, *rivals = (e.level_change(cure, "beginner", "left_behind") for cure in CURES)
    check(doubling.high < 0 and all(_above(rival, doubling) for rival in rivals), "doubling does best")
    changes = [e.level_change(cure, level, "win_rate") for cure in CURES for level in LEVELS]
    check(all(each.low > -0.05 and each.high < 0.05 for each in changes), "no such rule changes much who wins")


def _the_table_sizes(e: Evidence) -> None:
    highest = [("skill", 4), ("tie_breaks", 6)]
    lowest = [("skill", 6), ("key_choices", 6), ("tie_breaks", 3)]
    for name, players in highest + lowest:
        sign = 1 if (name, players) in highest else -1
        by_size = {size: e.measure(name, size).scaled(sign) for size in SIZES}
        own = by_size.pop(players)
        check(all(_above(own, other) for other in by_size.values()), f"{players} players stand out in {name}")


def _the_readings(e: Evidence) -> None:
    for size in SIZES:
        before = e.measure("skill", size)
        check(_above(e.measure("skill", size, SORTED), before.scaled(2)), "sorting doubles skill")
        check(sign_of(e.change("ten_names_colour=false", "skill", size)) < 0, "naming rewards skill")
        for reading in QUIET_READINGS:
            change = e.change(reading, "skill", size)
            check(abs(change.value) < 0.025 and change.high - change.value < 0.025, f"{reading} hardly matters")
    check(e.change("next_round=last_winner", "seat_advantage", 3).low > 0, "the last taker opening tilts three seats")
    check(e.by_table.loc["next_round=last_winner", 3, EXPERTS].best_seat == 0, "it then favours the first")
    check(all(sign_of(e.change("rack_order=sorted", "kingmaking", size)) > 0 for size in SIZES), "sorting has a price")


def _the_variants(e: Evidence) -> None:
    for size in SIZES:
        check(sign_of(e.change(LED, "skill", size)) > 0, "the led colour rewards skill")
    prices = e.level_change(LED, "beginner", "left_behind"), e.change(LED, "kingmaking")
    check(all(sign_of(price) > 0 for price in prices), "the led colour has a price")
    check(
        e.change(LED_AND_KEEPS, "skill").value < e.change(LED, "skill").low / 2, "its gain needs the colour to change"
    )
    check(all(e.change(each, "skill").value < 0 for each in VARIANTS[2:]), "no other variant rewards skill more")


def _the_pair_of_rules(e: Evidence) -> None:
    check(all(sign_of(e.change(CURED, "left_behind", size)) < 0 for size in SIZES), "fewer are left behind")
    levelled = [size for size in SIZES if sign_of(e.change(CURED, "seat_advantage", size)) < 0]
    check(levelled == [4, 5, 6], "the seats are more level at four to six")
    lost = [-e.change(CURED, "skill", size).value / e.measure("skill", size).value for size in SIZES]
    check(all(0.14 < each < 0.25 for each in lost), "the pair costs about a fifth of the reward for skill")


def _the_trust(e: Evidence) -> None:
    check(0 < e.exploit(SHUFFLED).low < e.exploit(SHUFFLED).high < 0.08, "master can be beaten by a little")
    check(e.exploit(SORTED).low > 0.1, "master is far more beatable with sorted racks")


def check_claims(evidence: Evidence) -> None:
    """Raise FalseClaim at the first claim that the results do not bear out."""
    _the_cheat_sheet(evidence)
    _the_tips(evidence)
    _the_seats(evidence)
    _the_luck(evidence)
    _the_family(evidence)
    _the_table_sizes(evidence)
    _the_readings(evidence)
    _the_variants(evidence)
    _the_pair_of_rules(evidence)
    _the_trust(evidence)
