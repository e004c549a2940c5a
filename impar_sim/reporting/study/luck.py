"""How much is luck, and what information is worth."""

from impar_sim.analysis.intervals import Estimate
from impar_sim.analysis.luck import MOST_GAMES, games_to_show
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import percent
from impar_sim.reporting.sheets import Sheet
from impar_sim.reporting.study.evidence import COUNTS, ORDERS, USUAL, Evidence, Setting, at_four, verdicts
from impar_sim.reporting.study.exhibits import grid, lines

TITLE = "How much is luck?"
FORGETFUL = "expert:memory=false"
PAIRS = [("expert", "random"), ("expert", "simple"), ("expert", "counter"), ("simple", "random")]


def games_needed(rate: Estimate, players: int) -> str:
    value, most, fewest = (games_to_show(each, players) for each in rate)
    return "{} ({} to {})".format(*(f"{each:,}" if each else f"over {MOST_GAMES:,}" for each in (value, fewest, most)))


def answer(evidence: Evidence) -> Section:
    rates = {pair: evidence.rates(*pair) for pair in PAIRS}
    needed = {pair: {each: games_needed(rate, each.players) for each, rate in rates[pair].items()} for pair in PAIRS}
    search, cheater = evidence.label("search"), evidence.label("cheater")
    worth = {
        f"{what}, against {field}": evidence.gains(better, worse, field)
        for what, better, worse in [("seeing your tiles", cheater, search), ("memory", "expert", FORGETFUL)]
        for field in ("expert", "random")
    }
    sight, memory = worth["seeing your tiles, against expert"], worth["memory, against expert"]
    losses = {setting: rate.less(1).scaled(-1) for setting, rate in rates[PAIRS[0]].items()}

    def games(pair: tuple[str, str]) -> str:
        return " and ".join(f"{needed[pair][setting]} with {setting.order} racks" for setting in USUAL)

    findings = [
        "At four players, the number of games before an expert has won more than a given random opponent, 95% of the "
        f"time, is {games(PAIRS[0])}.",
        f"In a single game against three random players, an expert still loses {at_four(losses, percent)}.",
        f"For an expert among three who count tiles it is {games(PAIRS[2])}, and for a "
        f"player with the five rules among three random ones, {games(PAIRS[3])}.",
        f"Seeing your own tiles, among three experts, is worth {at_four(sight)}; "
        f"{verdicts(sight, 'it helps', 'it does harm')}.",
        f"Remembering the discards, among three experts, is worth {at_four(memory)}; "
        f"{verdicts(memory, 'it helps', 'it does harm')}.",
    ]
    rows = [
        [f"{better} among {field}", order, *(needed[better, field][Setting(players, order)] for players in COUNTS)]
        for order in ORDERS
        for better, field in PAIRS
    ]
    header = ["players", "racks", *(f"{players} players" for players in COUNTS)]
    title = (
        f"With shuffled racks and three experts, seeing your tiles is worth {100 * sight[USUAL[0]].value:.0f} points "
        f"and memory {100 * memory[USUAL[0]].value:.0f}"
    )
    return Section(
        TITLE,
        findings,
        [lines("information", title, worth, "win rate gained, in points")],
        [
            Sheet("Games until the better player is ahead of a given opponent 95% of the time", header, rows),
            grid("Points of win rate gained", "knowledge", worth),
        ],
        [
            f"Seeing your tiles is {cheater}, which sees its own, less {search}. With shuffled racks that includes "
            f"choosing which tile of a colour to play. Memory is expert less {FORGETFUL}, which uses only what is in "
            "sight."
        ],
    )
