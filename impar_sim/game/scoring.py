"""Adding up scores, and whether typed scores could have come from the disputes so far."""

from collections.abc import Iterable, Sequence

from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Tile


def totals_of(scores: Iterable[Sequence[int]]) -> list[int]:
    """Returns each seat's total, from scores by round and then by seat."""
    return [sum(own) for own in zip(*scores, strict=True)]


def points_range(setup: Setup, tiles: Sequence[Tile], disputes: int) -> tuple[int, int]:
    """Returns the fewest and the most points that so many disputes can give, when played from these tiles."""
    players = setup.players
    values = sorted(tile.value for tile in tiles)
    lowest = values[: disputes * players]
    highest = values[::-1][: disputes * players]
    # One value scores in each dispute. The extreme ones either go one to a dispute, or fill whole disputes in turn.
    if setup.rules.points == "lowest":
        return sum(lowest[:disputes]), sum(highest[players - 1 :: players])
    if setup.rules.points == "highest":
        return sum(lowest[players - 1 :: players]), sum(highest[:disputes])
    if setup.rules.points == "sum":
        return sum(lowest), sum(highest)
    return disputes, disputes


def could_give(setup: Setup, tiles: Sequence[Tile], disputes: int, points: Sequence[int]) -> bool:
    """Whether so many disputes can be shared out so that each seat takes a number of them that fits its points."""
    ranges = [points_range(setup, tiles, count) for count in range(disputes + 1)]
    taken_so_far = {0}  # the numbers of disputes that the seats so far may have taken between them
    for own in points:
        fitting = [count for count, (low, high) in enumerate(ranges) if low <= own <= high]
        taken_so_far = {before + count for before in taken_so_far for count in fitting}
    low, high = ranges[disputes]
    return disputes in taken_so_far and low <= sum(points) <= high


def spread(totals: Sequence[int], rounds: int) -> list[list[int]]:
    """Returns scores by round that share out each seat's total as evenly as whole numbers allow."""
    return [[(total + round_) // rounds for total in totals] for round_ in range(rounds)]
