"""The house rules of examples/house.py, and a way to write another."""

import impar_sim
from tests.support.project import ROOT

HOUSE = (ROOT / "examples" / "house.py").read_text("utf-8")
FIVE = {"points": "poison", "taker": "trumps", "round_scores": "moon", "next_round": "loser", "winners": "teams"}
LINEUP = ["counter", "random", "random", "random"]


def load_rule(write, body, argument="dispute"):
    """Load mine.py, with a rule called mine whose body is on line 4."""
    impar_sim.load_plugin(write("mine.py", f"import impar_sim\n@impar_sim.rule\ndef mine({argument}):\n    {body}\n"))
