"""Telling the user when rotating the seats only repeats a game, as it does among copies of a deterministic strategy."""

from collections.abc import Sequence

from impar_sim.errors import notice


class RepeatWatch:
    """Warns, once, when some games of a deal are the same."""

    def __init__(self) -> None:
        self.has_told = False

    def see(self, games: Sequence[object]) -> None:
        """Look at the games of one deal, in any form that is equal only for the same plays by the same strategies."""
        has_repeat = any(game in games[:index] for index, game in enumerate(games))
        if has_repeat and not self.has_told:
            self.has_told = True
            notice(
                "rotating the seats repeats games here, since copies of a strategy play alike; "
                "use --fixed-seats (fixed_seats=True) for a new deal in every game"
            )
