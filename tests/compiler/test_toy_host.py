"""The compiler serves any host. This one is a shop, whose authors write what an order costs."""

import re

from impar_sim.compiler.host import Advice, Host, Role
from impar_sim.compiler.library.intrinsics import new_shared, sharing
from impar_sim.compiler.translation import translate
from impar_sim.native.memory import call
from impar_sim.native.value_classes import ValueClass, value_type
from tests.support.project import ROOT


@value_type
class Order(ValueClass):
    number: int
    count: int

    def weight(self):
        return 3 * self.count


def role_of(thing):
    return {__name__: Role.HOST, "tariff": Role.AUTHOR}.get(thing.__module__)


SHOP = Host(role_of, unique_classes=[Order], advice=Advice(on_randomness="a price must not be drawn by lot"))


def program_for(source):
    """The shop's program: the sum of an author's `price(order, parcel)` over an order's parcels."""
    namespace = {"__name__": "tariff"}
    exec(compile(source, "tariff.py", "exec"), namespace)
    price = namespace["price"]

    def total(number, count, parcels):
        order = Order(number, count)
        shared = new_shared()
        return sum([sharing(shared, 1, price, order, parcel) for parcel in range(parcels)])

    return total


TARIFF = """import functools
@functools.cache
def bands(order):
    return sorted({order.weight() % each for each in (2, 5, 7)})
def price(order, parcel):
    base = sum(bands(order)) + (bands(order) is bands(order))
    return base * parcel + 100 // order.count
"""


def test_a_program_gives_its_pythons_answer_or_a_status_that_names_the_line():
    total = program_for(TARIFF)
    program = translate(total, SHOP).linked(())
    assert program.load()
    orders = [(1, 4, 3), (2, 9, 0), (3, 11, 7)]
    assert [call(program.address, *each) for each in orders] == [total(*each) for each in orders]
    assert program.failures.explain(-call(program.address, 4, 0, 1)) == "tariff.py, line 7: it divides by zero"


def test_the_reach_has_what_is_used_of_a_watched_class():
    reach = translate(program_for(TARIFF), SHOP, watched=["Order"]).reach
    assert {(use.member, use.place.line) for use in reach.uses} == {("Order.weight", 4), ("Order.count", 7)}


def test_obstacles_give_the_hosts_advice_or_else_a_general_one():
    source = "import random\nSEEN = []\ndef price(order, parcel):\n    SEEN[:] = [1]\n    return random.randrange(9)"
    assert [(place.line, reason) for place, reason in translate(program_for(source), SHOP).obstacles] == [
        (4, "it changes something that outlasts the call; change a copy"),
        (5, "a price must not be drawn by lot"),
    ]


def test_the_compiler_has_no_word_of_the_game():
    words = re.compile(r"(?i)\b(engine|strateg(y|ies)|heuristics?|racks?|tiles|colours?|disputes?|games?|decisions?)\b")
    for file in (ROOT / "impar_sim" / "compiler").rglob("*.py"):
        assert words.findall(file.read_text("utf-8")) == [], file.name
