"""The speed of strategies that remember, call libraries, or imagine games."""

from measuring import HERE, Rows, c_program, in_c, ours

import impar_sim

SLOW_DRAFTS = ("modeller", "chatty", "hyper", "vector", "booked", "spiteful")
OTHERS = ["random"] * 3
GAMES_IMAGINED = 500


def low_price(view, move, weight):
    return 0.0 if view.naming else weight * view.odds(move).mean


@impar_sim.heuristic
def low_function(view, move, weight=1.0):
    return low_price(view, move, weight)


@impar_sim.heuristic
class low_class:
    def __init__(self, weight=1.0):
        self.weight = weight
        self.prices = 0

    def __call__(self, view, move):
        self.prices += 1
        return low_price(view, move, self.weight)


@impar_sim.strategy
def level_function(view):
    """Counts how high the opponents have played, from the start each time."""
    total = sum(play.value for play in view.plays if play.seat != view.seat)
    return view.moves[total % len(view.moves)]


@impar_sim.strategy
class level_class:
    """The same, from where it left off."""

    def __init__(self):
        self.seen = 0
        self.total = 0

    def __call__(self, view):
        plays = view.plays
        for index in range(self.seen, len(plays)):
            if plays[index].seat != view.seat:
                self.total += plays[index].value
        self.seen = len(plays)
        return view.moves[self.total % len(view.moves)]


@impar_sim.strategy
def dreamer(view):
    """Before the first play of a game, plays whole imagined games at random."""
    points = 0
    for _ in range(0 if view.plays else GAMES_IMAGINED):
        points += points_in_a_random_game(view)
    return view.moves[points % len(view.moves)]


def points_in_a_random_game(view):
    game = view.imagine()
    while not game.over:
        seen = game.view()
        game.play(seen.moves[seen.random_below(len(seen.moves))])
    return game.totals[0]


def slow_drafts() -> Rows:
    impar_sim.load_plugin(HERE / "slow_drafts.py")
    for name in SLOW_DRAFTS:
        counter = c_program("thinking", 5000, "counter")
        yield f"`{name}` among `random` : C `counter`", ours([name, *OTHERS], 40_000), counter, "games/s"


def classes() -> Rows:
    for logic, games in (("low", 600_000), ("level", 300_000)):
        both = [ours([f"{logic}_{form}", *OTHERS], games) for form in ("class", "function")]
        yield f"`{logic}` as a class : as a function", *both, "games/s"


def imagining() -> Rows:
    games = ours(["dreamer", *OTHERS], 400)
    yield "imagined games at random : C", lambda: games() * GAMES_IMAGINED, in_c(4, "random"), "games/s"
