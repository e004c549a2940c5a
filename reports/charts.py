"""The study's charts. Each takes the evidence, a language's words and axes, and returns the height that it needs."""

from collections.abc import Mapping, Sequence

from evidence import CURES, ORDERS, QUIET_READINGS, SIZES, VARIANTS, Evidence
from matplotlib.axes import Axes
from words import PLAYERS, TIPS

from impar_sim.reporting.drawing import LineEnd, as_percent, band, dots, guide_style, label_axes, label_ends, level_line
from impar_sim.reporting.style import PALETTE, colour_of
from impar_sim.reporting.tables import DIFFERENCE
from impar_sim.stats.intervals import Estimate

Words = Mapping[str, str]


def table(evidence: Evidence, words: Words, ax: Axes) -> float:
    """Each player's win rate against three random ones, in both rack orders."""
    rows = [(name, order) for order in ORDERS for name in PLAYERS]
    label_axes(ax, words["among random"] + words["intervals"])
    labels = [f"{words[order]}: {words[name]}" for name, order in rows]
    rates = [evidence.strength(name, order) for name, order in rows]
    return dots(ax, labels, rates, [colour_of(name) for name, _ in rows], 0.25)


def _gains(ax: Axes, caption: str, gains: Mapping[str, Estimate], colours: Sequence[str]) -> float:
    label_axes(ax, caption)
    ax.axvline(0, **guide_style(ax))
    return dots(ax, list(gains), list(gains.values()), colours, None, unit=DIFFERENCE)


def tips(evidence: Evidence, words: Words, ax: Axes) -> float:
    """What each of the rulebook's tips adds."""
    gains = {f"{words[order]}: {words[tip]}": evidence.tip(tip, "random", order) for order in ORDERS for tip in TIPS}
    colours = [PALETTE[0]] * len(TIPS) + [PALETTE[2]] * len(TIPS)  # one for each rack order
    return _gains(ax, words["added"] + words["intervals"], gains, colours)


def family(evidence: Evidence, words: Words, ax: Axes) -> float:
    """How each rule changes how often the beginner is left behind, at the mixed table."""
    changes = {words[cure]: evidence.level_change(cure, "beginner", "left_behind") for cure in CURES}
    return _gains(ax, words["behind"] + words["intervals"], changes, [PALETTE[0]] * len(changes))


def variants(evidence: Evidence, words: Words, ax: Axes) -> float:
    """How each variant changes the reward for skill."""
    gains = {words[variant]: evidence.change(variant, "skill") for variant in VARIANTS}
    return _gains(ax, words["skill at four"] + words["intervals"], gains, [PALETTE[0]] * len(gains))


def _by_table_size(ax: Axes, words: Words, first: int, lines: Mapping[int, Sequence[Estimate]]) -> None:
    """Draw a line for each table size, over the whole numbers from `first` on."""
    for (players, line), colour in zip(lines.items(), PALETTE, strict=False):
        shift = 0.06 * (players - 4.5)  # so that the intervals do not hide one another
        band(ax, [first + index + shift for index in range(len(line))], line, colour)
        ax.lines[-1].set_label(f"{players} {words['players']}")
    ax.legend(loc="upper right", handlelength=1, borderaxespad=0)
    ax.set_xticks(range(first, first + max(map(len, lines.values()))))
    as_percent(ax.yaxis, "")


def seats(evidence: Evidence, words: Words, ax: Axes) -> float:
    """What each seat wins beyond its fair share."""
    level = level_line(ax, 0, words["fair share"])
    label_axes(ax, words["place"] + words["intervals"], words["beyond"])
    edges = {size: [rate.less(1 / size) for rate in evidence.seats(size, "shuffled")] for size in SIZES}
    _by_table_size(ax, words, 1, edges)
    ax.set_xlim(0.7, 6.6)
    return label_ends(ax, [level]) + 1.0


def luck(evidence: Evidence, words: Words, ax: Axes) -> float:
    """The win rate by the number of 10s that a player is dealt."""
    label_axes(ax, words["tens"] + words["intervals"], words["wins"])
    rates = {size: [evidence.dealt(tens, "win", size) for tens in range(4)] for size in SIZES}
    _by_table_size(ax, words, 0, rates)
    ax.set_ylim(bottom=0)
    return 3.6


def readings(evidence: Evidence, words: Words, ax: Axes) -> float:
    """How each other reading of the rulebook changes the reward for skill, by table size."""
    shown = ("rack_order=sorted", *QUIET_READINGS, "ten_names_colour=false")
    ax.axhline(0, **guide_style(ax))
    ends = []
    for variant, colour in zip(shown, PALETTE, strict=False):
        rewards = [evidence.change(variant, "skill", size) for size in SIZES]
        band(ax, SIZES, rewards, colour)
        ends.append(LineEnd(rewards[-1].value, words[variant], colour))
    label_axes(ax, words["players"] + words["intervals"], words["skill"])
    ax.set_xticks(SIZES)
    as_percent(ax.yaxis, "")
    return label_ends(ax, ends) + 1.4
