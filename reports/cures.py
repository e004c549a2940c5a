"""The house rules that the study tries, for the third seat and for the player left behind."""

import impar_sim


@impar_sim.rule
def loser_opens(round):
    """The highest total opens the next round."""
    return max(range(round.players), key=lambda seat: round.totals[seat] + round.points[seat])


@impar_sim.rule
def openers_lose_ties(round):
    """A tie goes first to those who opened no round."""
    ranks = [
        (round.totals[seat] + round.points[seat], seat < round.rounds, round.points[seat])
        for seat in range(round.players)
    ]
    return [seat for seat in range(round.players) if ranks[seat] == min(ranks)]


@impar_sim.rule
def capped(round, most=6):
    """Nobody scores more than so much in a round."""
    return [min(points, most) for points in round.points]


@impar_sim.rule
def doubled(round):
    """The last round counts double."""
    times = 2 if round.number == round.rounds - 1 else 1
    return [times * points for points in round.points]


@impar_sim.rule
def catch_up(round):
    """Whoever begins a round with the highest total scores half in it, rounded down. Nobody does if all are level."""
    highest = max(round.totals)
    scores = list(round.points)
    for seat in range(round.players):
        if round.totals[seat] == highest and highest > min(round.totals):
            scores[seat] //= 2
    return scores
