"""Whatever a strategy's play depends on is in its fingerprint, and after an edit the new code runs."""

import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import impar_sim
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining import registry
from tests.support import edit_pairs
from tests.support.priced import price

IMPORTS = "import dataclasses, enum, functools, importlib, types, collections\nimport impar_sim, numba, numpy as np\n"
# Each gives the number @ through the expression beside it.
COMPILED = [
    ("W = np.full(200_000, @)", "W[199_999]"),
    ("W = np.full((9, 3), @)[:, 0]", "W[4]"),
    ("W = np.array([(1, 2)], [(name, 'i8') for name in ('ab' if @ == 1 else 'ba')])", "W[0]['a']"),
    ("W = [0, (0, @)][1]", "W[1]"),
    ("def f(x=@):\n    return x", "f()"),
    ("f = (lambda n: lambda: n)(@)", "f()"),
    ("@numba.njit\ndef f():\n    return @", "f()"),
    ("@numba.vectorize\ndef f(x):\n    return x + @", "f(0)"),
    ("class E(enum.IntEnum):\n    A = @", "E.A.value"),
    ("W = collections.namedtuple('W', 'a')(@)", "W.a"),
    ("import beside", "beside.f()"),
    ("from beside import N", "N"),
    ("W = set([9, 1] if @ == 1 else [1, 9])", "1 + (next(iter(W)) == 1)"),
    ("W = {'a': [types.SimpleNamespace(b=@)]}", "W['a'][0].b"),
    ("@dataclasses.dataclass\nclass D:\n    b: int = @", "D().b"),
    ("def f():\n    from beside import N\n    return N", "f()"),
    (
        "@numba.experimental.jitclass\nclass J:\n    def __init__(self): pass\n    def f(self): return @",
        "J().f()",
    ),
]
INTERPRETED = [
    ("class C:\n    _W = @", "C._W"),
    ("def f():\n    import beside\n    return beside.N", "f()"),
    ("@dataclasses.dataclass(slots=True)\nclass C:\n    def f(self):\n        return @\nc = C()", "c.f()"),
    ("class C:\n    @property\n    def p(self):\n        return @", "C().p"),
    ("@functools.cache\ndef f():\n    return @", "f()"),
    ("f = functools.partial(max, 0, @)", "f()"),
    ("W = {'a': types.SimpleNamespace(b={@})}", "min(W['a'].b)"),
    ("N = @", "globals()['N']"),
    ("", "importlib.import_module('bes' + 'ide').N"),
    ("import pathlib\nN = int(pathlib.Path(__file__).with_name('n.txt').read_text())", "N"),
]


def plugin(write, setup, expression, number, interpreted):
    write("beside.py", f"N = {number}\ndef f():\n    return N\n")
    write("n.txt", str(number))
    setup = re.sub(r"@(?!\w)", str(number), setup)
    heuristic = f"@impar_sim.heuristic(interpreted={interpreted})\ndef mine(view, move):\n    return {expression}\n"
    return write("mine.py", f"{IMPORTS}{setup}\n{heuristic}")


@pytest.mark.parametrize(
    ("setup", "expression", "interpreted"),
    [(*each, False) for each in COMPILED] + [(*each, True) for each in INTERPRETED],
)
def test_an_edit_is_seen_and_nothing_else_is(setup, expression, interpreted, write):
    prints = []
    for number in (1, 2, 1):
        (mine,) = impar_sim.load_plugin(plugin(write, setup, expression, number, interpreted))
        prints.append(Player(mine).fingerprint)
        assert price(mine) == number and Player(mine).fingerprint == prints[-1]
        assert not Player(mine).obstacles or "jitclass" in setup
    assert prints[0] == prints[2] != prints[1]


@pytest.mark.parametrize("make", [lambda: np.arange(1.0, 200_000), lambda: np.arange(1.0, 31).reshape(10, 3)[:, 0]])
def test_an_array_that_changes_and_is_made_afresh_is_never_stale(make):
    notebook = {"__name__": "__main__", "W": make()}
    exec("import impar_sim\n@impar_sim.heuristic\ndef cell(view, move):\n    return W[0]", notebook)
    assert price("cell") == 1
    notebook["W"] *= -1
    assert price("cell") == -1
    old, notebook["W"] = notebook["W"], make()
    assert price("cell") == 1 == -old[0]


def test_an_installed_module_is_known_by_its_content(write, monkeypatch, tmp_path):
    write("site/installed-1.0.dist-info/RECORD", "installed.py,,\n")  # as `pip install --target` leaves it
    monkeypatch.syspath_prepend(tmp_path / "site")
    for constant, helper in ((1, 10), (2, 10), (2, 200)):
        source = f"import numba\nN = {constant}\n@numba.njit\ndef f():\n    return {helper}\n"
        write("site/installed.py", source)
        module = __import__("installed")
        exec(compile(source, module.__file__, "exec"), vars(module))  # as a new process would find it
        heuristic = "@impar_sim.heuristic\ndef mine(view, move):\n    return installed.N + installed.f()\n"
        (mine,) = impar_sim.load_plugin(write("own/mine.py", f"import impar_sim, installed\n{heuristic}"))
        assert price(mine) == constant + helper


@pytest.mark.parametrize("setting", [{"NUMBA_BOUNDSCHECK": "0"}, {"NUMBA_DISABLE_JIT": "1"}])
@pytest.mark.slow
def test_numbas_settings_leave_a_strategy_compiled_and_checked(setting, write, cli):
    heuristic = "@impar_sim.heuristic\ndef far(view, move):\n    return W[view.tiles_left]"
    write("far.py", IMPORTS + "W = np.zeros(3)\n" + heuristic)
    for environment in (os.environ | setting, None):
        assert "IndexError" in cli("match", "far", "far", "far", "--plugin", "far.py", status=1, env=environment).stderr


def test_an_attribute_that_an_enum_gives_its_member_is_compiled_anew(write):
    setup = """
class Mood(enum.Enum):
    def __new__(cls, number, sign):
        member = object.__new__(cls)
        member._value_ = number
        member.sign = sign
        return member
    BOLD = 0, @
"""
    for number in (1, -1):
        (mine,) = impar_sim.load_plugin(plugin(write, setup, "Mood.BOLD.sign", number, False))
        assert price(mine) == number


@pytest.mark.parametrize("arguments", ["w=W", "*, w=W"])
def test_a_default_array_that_is_changed_in_place_is_seen(arguments):
    notebook = {"__name__": "__main__", "W": np.ones(3), "impar_sim": impar_sim}
    exec(f"@impar_sim.heuristic\ndef cell(view, move, {arguments}):\n    return w[0]", notebook)
    exec("@impar_sim.heuristic\ndef caller(view, move):\n    return cell(view, move)", notebook)
    cell, caller = notebook["cell"], notebook["caller"]
    before, fingerprint = cell.with_params(w=notebook["W"]), Player(cell).fingerprint
    assert price(cell) == price(caller) == cell(None, 0) == 1 and str(before) == "cell"
    notebook["W"] *= -1
    assert price(cell) == price(caller) == cell(None, 0) == cell.params["w"][0] == -1
    assert Player(cell).fingerprint != fingerprint
    assert price(before) == 1 and str(before).startswith("cell:w=")


def test_every_piece_of_the_hunt_shows_an_edit_and_hides_a_comment(tmp_path):
    plain = edit_pairs.VALUE_EDITS[0]
    pairs = [edit_pairs.pair_with(each) for each in edit_pairs.VALUE_EDITS + edit_pairs.CODE_EDITS]
    pairs += [edit_pairs.pair_with(plain, holders=[each]) for each in edit_pairs.HOLDERS]
    pairs += [edit_pairs.pair_with(plain, readers=[each]) for each in edit_pairs.READERS]
    assert {pair[0]: fault for pair in pairs if (fault := edit_pairs.fault_in(pair, tmp_path))} == {}


def test_a_slice_of_the_hunt_finds_nothing(tmp_path):
    for seed in range(60):
        assert edit_pairs.fault_in(edit_pairs.pair_of(seed), tmp_path, seed) is None, f"seed {seed}"


def test_a_setting_of_an_installed_package_is_seen_through_its_helpers(write, monkeypatch, tmp_path):
    write("site/tunable-1.0.dist-info/RECORD", "tunable.py,,\n")
    write(
        "site/tunable.py", "WEIGHTS = {0: 1}\ndef inner():\n    return WEIGHTS[0]\ndef outer():\n    return inner()\n"
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    for number in (1, 2):
        setup = "import tunable\ntunable.WEIGHTS[0] = @"
        assert price(*impar_sim.load_plugin(plugin(write, setup, "tunable.outer()", number, False))) == number


@pytest.mark.parametrize(
    "expression",
    [
        "int(open('n.txt').read())",
        "int(pathlib.Path(__file__).with_name('n.txt').read_text())",
        "int(np.loadtxt(FOLDER / f'n{\"\" * view.turn}.txt'))",
        "int(os.environ['MY_NUMBER'])",
    ],
)
def test_what_is_read_during_play_is_seen(expression, write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    setup, prints = "import os, pathlib\nFOLDER = pathlib.Path(__file__).parent", []
    for number in (1, 2, 1):
        monkeypatch.setenv("MY_NUMBER", str(number))
        (mine,) = impar_sim.load_plugin(plugin(write, setup, expression, number, True))
        prints.append(Player(mine).fingerprint)
        assert price(mine) == number
    assert prints[0] == prints[2] != prints[1]


def test_a_file_that_a_strategy_writes_is_not_part_of_it(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    setup = "def log():\n    with open('log.txt', 'a') as file:\n        return file.write('asked')"
    (mine,) = impar_sim.load_plugin(plugin(write, setup, "log()", 1, True))
    fingerprint = Player(mine).fingerprint
    assert price(mine) == 5 and (tmp_path / "log.txt").exists() and Player(mine).fingerprint == fingerprint


@pytest.mark.skipif(sys.version_info < (3, 14), reason="earlier Pythons work an annotation out at once")
def test_an_annotation_may_name_what_only_a_type_checker_imports(write):
    source = """
        import dataclasses, typing
        import impar_sim
        if typing.TYPE_CHECKING:
            from impar_sim import Move, View

        @dataclasses.dataclass
        class Priced:
            move: Move
            price: float

        @impar_sim.heuristic
        def mine(view: View, move: Move, weight: float = 2) -> float:
            return Priced(move, weight).price
    """
    (mine,) = impar_sim.load_plugin(write("mine.py", source))
    (commented,) = impar_sim.load_plugin(write("mine.py", "        # A comment.\n" + source))
    assert price(mine.with_params(weight=0.5)) == 0.5 and not Player(mine).obstacles
    assert Player(mine).fingerprint == Player(commented).fingerprint
    assert price(pickle.loads(pickle.dumps(mine))) == 2


def test_a_plugin_may_be_moved(write):
    source = IMPORTS + "@dataclasses.dataclass\nclass D:\n    b: int = 1\n"
    source += "@impar_sim.heuristic\ndef mine(view, move):\n    return D().b\n"
    prints = set()
    for folder in ("here", "there"):
        with registry.scope():
            prints.add(Player(*impar_sim.load_plugin(write(f"{folder}/mine.py", source))).fingerprint)
    assert len(prints) == 1


PRINTS_FINGERPRINTS = """
import sys, impar_sim
from impar_sim.strategies.compiling.player import Player
for file in sys.argv[1:]:
    print(Player(*impar_sim.load_plugin(file)).fingerprint)
"""


def test_a_fingerprint_is_the_same_in_every_process(write):
    cases = [COMPILED[index] for index in (0, 6, 12, 16)] + [INTERPRETED[index] for index in (2, 6)]
    files = []
    for number, (setup, expression) in enumerate(cases):
        source = plugin(write, setup, expression, 1, True).read_text()
        files.append(write(f"mine{number}.py", source.replace("def mine", f"def mine{number}")))
    command = [sys.executable, "-c", PRINTS_FINGERPRINTS, *files]
    one, other = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert one == other and len(set(one.split())) == len(cases)
