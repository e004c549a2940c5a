"""The study's second page."""

from cheat_sheet import RULES
from evidence import ORDERS, SIZES, Evidence
from words import RULE_SETS, TIPS

from impar_sim.experiments.assess.wording import measures_tables
from impar_sim.reporting.glossary import glossary_of
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import amount, percent, signed_wins
from impar_sim.reporting.tables import TextTable, text_table

WITNESSES = {
    "must_duck_early": "must duck in the first four disputes",
    "may_not_plan": "may not plan beyond the dispute",
    "may_not_name": "names at random",
    "noting": "remembers only the 8s, 9s and 10s",
    "forgetting": "forgets the discards",
}


def _by_order(caption: str, heading: str, rows: dict) -> TextTable:
    return TextTable(
        caption,
        [heading, *(f"{order} racks" for order in ORDERS)],
        [[name, *map(cell, ORDERS)] for name, cell in rows.items()],
    )


def sections(e: Evidence) -> list[Section]:
    def rates(caption: str, chosen) -> TextTable:
        names = {each.strategy: name for name, each in e.results.items() if chosen(name)}
        return _by_order(
            caption,
            "strategy",
            {label: lambda order, name=name: percent(e.rate(name, order)) for label, name in names.items()},
        )

    def gains(caption: str, heading: str, rows: dict, gain) -> TextTable:
        return _by_order(
            caption,
            heading,
            {text: lambda order, key=key: signed_wins(gain(key, order), "") for key, text in rows.items()},
        )

    tips = {"1": "tip 1: both halves"} | {key: f"tip {key[0]}: {texts[0]}" for key, texts in TIPS.items()}
    habits = {
        f"{habit}: {who}": lambda order, habit=habit, who=who: percent(e.habit(habit, order, who))
        for habit in e.habits[ORDERS[0]]
        for who in ("master", "chance")
    }

    def by_players(caption: str, experiment: str, sizes) -> TextTable:
        rows = {f"{size} players": lambda order, size=size: percent(e.rate(experiment, order, size)) for size in sizes}
        return _by_order(caption, "table", rows)

    seats = [
        [
            f"{players} players, {order}" + ", 6 rounds" * (name != "seats"),
            *map(percent, e.seats(players, order, name)),
            *[""] * (6 - players),
        ]
        for players, order, name in [
            *((count, order, "seats") for order in ORDERS for count in range(3, 7)),
            (6, "shuffled", "seats-six-rounds"),
        ]
    ]
    variants = e.variants.loc[list(RULE_SETS)].reset_index(drop=True).sort_values("players", kind="stable")
    variants["variant"] = [f"{row.players} players: {RULE_SETS[row.variant][0]}" for row in variants.itertuples()]
    meanings = [f"{texts[0].capitalize()}: {name}." for name, texts in RULE_SETS.items() if name != "rulebook"]
    dealt = [
        [f"{size} players, {tens} 10s", percent(e.dealt(tens, "win", size)), amount(e.dealt(tens, "points", size))]
        for size in SIZES
        for tens in range(4)
    ]
    standings = [
        [str(ahead), *(percent(e.mean("standings", "win", round=after, standing=ahead)) for after in (1, 2))]
        for ahead in range(4)
    ]
    opening = [
        [who, amount(e.mean("opening", "points", opens=opens))] for who, opens in (("opener", True), ("others", False))
    ]
    labels = [label for result in e.results.values() for label in result.fingerprints]
    return [
        Section(
            "Strength",
            [],
            tables=[
                rates(
                    "Win rate against three random players",
                    lambda name: name.endswith("-v-random") and "tips" not in name,
                ),
                rates("Win rate among three masters", lambda name: name.endswith("-v-master") and "tips" not in name),
                by_players("The cheat sheet against random players, at other tables", "sheet-by-players", (3, 5, 6)),
                gains(
                    "Wins in 100 games that the cheat sheet loses without a rule, by its switch in the strategy sheet",
                    "rule",
                    {name: name for name in RULES[ORDERS[0]]},
                    e.rule,
                ),
                by_players("A random player among masters", "random-v-master", SIZES),
                gains(
                    "Wins in 100 games beyond the fair share",
                    "player",
                    {"gain": "trained to beat master, with its code", "gain_without_code": "without its code"},
                    lambda column, order: e.exploit(order, column),
                ),
            ],
            notes=[
                " ".join(glossary_of(labels, e.results["seats"].rules))
                + " With memory=false, expert forgets the discards."
            ],
        ),
        Section(
            "The tips",
            [],
            tables=[
                *(
                    gains(
                        f"Wins in 100 games that a tip adds, among {size - 1} {field}s",
                        "tip",
                        tips,
                        lambda tip, order, field=field, size=size: e.tip(tip, field, order, size),
                    )
                    for field, size in [*(("random", size) for size in SIZES), ("master", 4)]
                ),
                rates(
                    "Without indifference: win rate against three random players",
                    lambda name: name.startswith("leaning"),
                ),
                _by_order("How often a move keeps to a tip, where it matters", "habit", habits),
                gains("Wins in 100 games that master loses, among masters", "when it", WITNESSES, e.loss),
            ],
            notes=[
                "A tip is measured in the strategy tips, against the same player with that tip off and ties broken at "
                "random. Without that indifference a tie falls to the lowest tile, and a player without tip 2 names "
                "the current colour; with high_weight=1e-06 a tie falls to the highest tile. Not planning also loses "
                "the planning of colours, so it overstates tip 1. reports/witnesses.py and reports/habits.py define "
                "the rest."
            ],
        ),
        Section(
            "Seats",
            [],
            tables=[
                TextTable(
                    "Win rate at a table of masters", ["table", *(f"place {each}" for each in range(1, 7))], seats
                ),
                TextTable("Points in a round, among four masters", ["player", "points"], opening),
            ],
        ),
        Section(
            "The deal and the standings",
            [],
            tables=[
                TextTable(
                    "By the 10s in one round's rack, among masters",
                    ["rack", "wins the game", "points in the round"],
                    dealt,
                ),
                TextTable(
                    "Win rate among four masters", ["players ahead", "after round 1", "after round 2"], standings
                ),
            ],
        ),
        Section(
            "Readings, variants and house rules",
            [],
            tables=[text_table(each) for each in measures_tables(variants)],
            notes=[
                " ".join(e.results["rack_order"]._terms()),
                " ".join(meanings) + " reports/cures.py has the house rules."
                " The seat advantages here are from other games than those under Seats, and fewer.",
            ],
        ),
    ]
