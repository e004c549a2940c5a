"""Numba's pages of complaint, cut down to the author's own line, the reason and the fix."""

import dis
import linecache
import re
from pathlib import Path

from impar_sim.authoring.definition import Strategy
from impar_sim.authoring.sources import Sources, globals_in

# Common slips: what Numba says, what we say, and the instruction or name to look for if Numba gives no line.
_KNOWN = [
    (
        r"lowering \w+\.\w+ =|setattr|setitem\((View|Tiles|Moves)",
        "the view and all that it offers are read-only",
        "STORE_ATTR",
    ),
    (
        r"(iter|sum|list|max|min|contains)\(Odds|parameters \(Odds\)",
        "odds cannot be looped over; loop over odds.tiles",
        "odds",
    ),
    (
        r"attribute '_address'|type of <class '.*Strategy'>",
        "a strategy that rolls out can only play, or be another's parameter",
        "roll_out",
    ),
    ("length_of_iterator", "to make an array this way, loop over list(...) of the view's collection", "GET_ITER"),
    ("Move'>': missing", "write Move(colour, position), with 0 for a position that does not matter", "Move"),
    ("yield in a closure", "write a list in place of the generator, as in sum([... for ...])", "GET_ITER"),
    ("function that may escape", "a lambda cannot be passed on; write a loop, or a heuristic", "MAKE_FUNCTION"),
    (r"whole[^\n]*\(float|slice<", "the view's collections take one whole number as an index", "BINARY_SUBSCR"),
]


def explain(strategy: Strategy, sources: Sources, error: Exception) -> str:
    text, code = re.sub(r"\x1b\[[\d;]*m", "", str(error)), strategy._function.__code__
    files = {Path(file).name: file for file in sources.files}
    places = re.findall(r'File "([^"]+)", line (\d+)', text) + re.findall(r" at (\S+) \((\d+)\)", text)
    own = [(files[Path(file).name], int(line)) for file, line in places if Path(file).name in files]
    lines = [each.strip() for each in text.splitlines() if each.strip() and not each.startswith("Failed in")]
    reason = lines[0] if lines else type(error).__name__
    if reason.startswith("No implementation") and (calls := re.findall(r">>> (.*)", text)):
        reason = f"compiled code cannot do {calls[0]}"
    reason = next(iter(re.findall(r"\w[\w-]* is a (?:heuristic|strategy), so .*", text)), reason)
    called = globals_in(strategy._function).items()
    rolling_out = [name for name, each in called if isinstance(each, Strategy) and each._policies()]
    for pattern, plain, instruction in _KNOWN:
        if re.search(pattern, text):
            wanted = {instruction, *rolling_out} if instruction == "roll_out" else {instruction}
            found = [each.positions for each in dis.get_instructions(code) if {each.opname, str(each.argval)} & wanted]
            own = [place for place in own if place != (code.co_filename, code.co_firstlineno)]
            own += [(code.co_filename, each.lineno) for each in found if each and each.lineno]
            reason = plain
            break
    file, line = own[0] if own else (code.co_filename, code.co_firstlineno)
    source = linecache.getline(file, line).strip()
    return (
        f"cannot compile strategy {strategy.name!r} at {file}, line {line}: {reason[:300]}\n"
        + (f"    {source}\n" if source else "")
        + "Keep to numbers, tuples, NumPy arrays and the view, or run it as plain Python with --interpreted."
    )
