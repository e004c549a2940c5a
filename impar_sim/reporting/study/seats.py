"""Whether a seat is favoured, why, and under which rules least."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from impar_sim.analysis.intervals import Estimate
from impar_sim.reporting.drawing import PALETTE, as_percent, band, dress, label_ends, level_line, picture_of
from impar_sim.reporting.findings import favoured_seat
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import estimates, listed, percent, points
from impar_sim.reporting.sheets import Sheet
from impar_sim.reporting.study.evidence import SETTINGS, Evidence, Setting, where
from impar_sim.reporting.study.exhibits import grid

TITLE = "Is a seat favoured?"
SIX = Setting(6, "shuffled")
OPTIONS = ("default rules", "next_round=last_winner", "next_leader=left", "as many rounds as players")


def by_seat(evidence: Evidence, strategy: str, setting: Setting, option: str) -> pd.DataFrame:
    options: Any = (
        dict([option.split("=")]) if "=" in option else {} if option == OPTIONS[0] else {"rounds": setting.players}
    )
    return evidence.seats(strategy, setting, **options)


def spread(table: pd.DataFrame) -> Estimate:
    """The best seat's win rate less the worst's. The interval holds wherever the seats' own intervals all do."""
    low = max(0.0, table.win_rate_low.max() - table.win_rate_high.min())
    return Estimate(
        table.win_rate.max() - table.win_rate.min(), low, table.win_rate_high.max() - table.win_rate_low.min()
    )


def fairest(spreads: dict[str, Estimate]) -> str:
    best = min(spreads, key=spreads.__getitem__)
    close = [name for name, each in spreads.items() if name != best and each.low <= spreads[best].high]
    doubt = f", though it is not shown to be fairer than {listed(close)}" if close else ""
    return f"{best}, with a gap of {points(spreads[best])}{doubt}"


def why(evidence: Evidence) -> tuple[str, Sheet]:
    turns = estimates(evidence.turns(["random"] * 6), "share")
    single = list(evidence.seats("random", SIX, rounds=1).mean_score)
    measured = estimates(evidence.seats("random", SIX), "mean_score")
    places = [[(seat - opener) % 6 for opener in range(3)] for seat in range(6)]
    predicted = [sum(single[place] for place in each) for each in places]
    low, high = predicted.index(min(predicted)), predicted.index(max(predicted))
    miss = max(abs(guess - score.value) for guess, score in zip(predicted, measured, strict=True))
    sentence = (
        "Why? Of equal tiles the later one takes the dispute, and among six random players the leader takes "
        f"{percent(turns[0])} of disputes and the last player {percent(turns[-1])}. So a seat's place in a round's "
        f"first dispute matters: in a game of one round the opener averages {single[0]:.2f} points and the last seat "
        f"{single[-1]:.2f}. Three rounds give only seats 0 to 2 a turn at opening. Adding up each seat's three places "
        f"predicts the fewest points for seat {low} and the most for seat {high}, and matches every seat's measured "
        f"mean to within {miss:.3f} points."
    )
    rows = [
        [
            str(seat),
            ", ".join(str(place + 1) for place in places[seat]),
            f"{predicted[seat]:.3f}",
            "{:.3f} ({:.3f} to {:.3f})".format(*measured[seat]),
        ]
        for seat in range(6)
    ]
    return sentence, Sheet(
        "Six random players: mean points a game",
        ["seat", "place in each round's first dispute", "predicted", "measured"],
        rows,
    )


def answer(evidence: Evidence) -> Section:
    tables = {option: by_seat(evidence, "random", SIX, option) for option in OPTIONS}
    rates = estimates(tables[OPTIONS[0]])
    best, worst = rates.index(max(rates)), rates.index(min(rates))
    favoured = favoured_seat(tables[OPTIONS[0]]) is not None
    findings = [
        f"{'Yes' if favoured else 'No effect is shown'}. Among six random players, seat {best} wins "
        f"{percent(rates[best])} and seat {worst} {percent(rates[worst])}, where the fair share is 16.7%."
    ]
    reason, working = why(evidence)
    findings.append(reason)
    sheets = [working]
    for strategy in ("random", "expert"):
        spreads = {
            option: {each: spread(by_seat(evidence, strategy, each, option)) for each in SETTINGS} for option in OPTIONS
        }
        uneven = [each for each in SETTINGS if favoured_seat(evidence.seats(strategy, each)) is not None]
        even = [each for each in SETTINGS if each not in uneven]
        parts = [f"the seats differ {where(uneven)}"] * bool(uneven) + [f"no effect is shown {where(even)}"] * bool(
            even
        )
        worst_cases = {option: max(each.values()) for option, each in spreads.items()}
        findings.append(
            f"When all play {strategy}, {'; '.join(parts)}. The widest gap between two seats is "
            f"{points(worst_cases[OPTIONS[0]])}. Judged by its widest gap in any setting, the fairest option is "
            f"{fairest(worst_cases)}."
        )
        sheets.append(
            grid(f"The best seat's win rate less the worst's, in points, when all play {strategy}", "option", spreads)
        )

    def draw(figure: Figure) -> float:
        ax = figure.subplots()
        ends = [level_line(ax, 1 / 6, "fair share")]
        for (option, table), colour in zip(tables.items(), PALETTE, strict=False):
            band(ax, range(6), estimates(table), colour)
            ends.append((table.win_rate.iloc[-1], option, colour))
        title = (
            f"Among six random players, the default rules favour seat {best}"
            if favoured
            else "No seat is clearly favoured"
        )
        dress(ax, title, "seat (0 leads first)", "win rate, with 95% interval")
        as_percent(ax.yaxis)
        return label_ends(ax, ends) + 1.4

    note = "The best and worst seats are picked after the games, so a gap whose interval reaches 0 shows no effect."
    return Section(TITLE, findings, [picture_of("seats.png", draw)], sheets, [note])
