"""Numbers of players with rules, for the tests to play under."""

from hypothesis import assume
from hypothesis import strategies as st

from tests.support import naive

READINGS = {
    "rack_order": ("shuffled", "sorted"),
    "off_colour": ("changes", "keeps"),
    "next_leader": ("winner", "left"),
    "next_round": ("left", "last_winner"),
    "ten_names_colour": (True, False),
}
VARIANTS = {
    "colours": ("auto", *range(2, 7)),
    "top_value": range(4, 13),
    "tiles_each": ("auto", *range(2, 16)),
    "points": tuple(naive.POINTS),
    "ties": ("last", "first"),
    "contest": ("all", "led_colour"),
    "target": (0, 1, 5, 20, 130, 1000),
}
EXTREMES = [
    (2, {"colours": 2, "top_value": 4, "tiles_each": 2}),
    (4, {"colours": 2, "top_value": 4, "ties": "first"}),
    (6, {"colours": 6, "top_value": 12, "points": "sum", "rounds": 30}),
    (4, {"colours": 6, "top_value": 12, "tiles_each": 15, "points": "sum", "rack_order": "sorted", "target": 1000}),
    (2, {"colours": 3, "top_value": 12, "tiles_each": 15, "contest": "led_colour", "points": "highest"}),
    (3, {"target": 1, "points": "one", "next_round": "last_winner"}),
    (5, {"target": 12, "rounds": 4, "rack_order": "sorted", "off_colour": "keeps"}),
]


@st.composite
def any_table(draw, most_rounds=30):
    options = {name: st.sampled_from(values) for name, values in (READINGS | VARIANTS).items()}
    rounds = {"rounds": st.integers(1, most_rounds)}
    given = (
        st.fixed_dictionaries(rounds, optional=options)
        if most_rounds < 30
        else st.fixed_dictionaries({}, optional=options | rounds)
    )
    players, rules = draw(st.integers(2, 6)), draw(given)
    settled = naive.settled(players, rules)
    assume(players * max(settled["tiles_each"], 2) <= len(naive.bag(settled)))
    return players, rules
