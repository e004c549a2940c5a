"""A house rule made ready for the engine, as the value of one option."""

import functools
import sys
from typing import Any

from impar_sim.engine.house_rules import DISPUTE_OPTIONS, ROUND_OPTIONS, Dispute
from impar_sim.engine.information import house_answers as ruling
from impar_sim.errors import RuleError, brief, notice_once
from impar_sim.strategies.compiling.compilation import Compilation, Runnable, kinds_of, positional
from impar_sim.strategies.compiling.error_messages import raised_at, with_source
from impar_sim.strategies.defining.parameterised import Parameterised
from impar_sim.strategies.fingerprints.references import References


class Ruler(Runnable):
    def __init__(self, rule: Parameterised, option: str, interpreted: bool) -> None:
        super().__init__(rule._function)
        self.title = f"the rule {rule.name}"
        self.label, self._name, self.option = f"{option}={rule}", rule.name, option
        self._function, self._values = positional(rule._function), tuple(rule._settings.values())
        self.references = References(rule._function)
        entry = functools.partial(ruling.in_compiled_code, option, self._function, kinds_of(rule))
        self.compilation = Compilation(rule, self.references, option, entry, ("Dispute", "Round"))
        obstacles = [] if interpreted else self.compilation.obstacles()
        self.in_python = interpreted or bool(obstacles)
        self.slow_lines = {f"{place}: {reason}" for place, reason in obstacles}  # more show as it plays
        if obstacles:
            lines = "".join(f"\n  {line}" for line in sorted(self.slow_lines))
            notice_once(f"the rule {rule.name} runs as plain Python, which is slow. To compile it, change:{lines}")

    def may_read(self, member: str) -> bool:
        """Such as "Round.totals". Of plain Python nothing is known."""
        if self.in_python and not self.is_distrusted:
            return True
        uses, is_whole = self.compilation.reach()
        return not is_whole or any(use.member == member for use in uses)

    def address(self, sizes: ruling.Sizes) -> int:
        """The first use compiles the rule, or loads it."""
        with self._lock:
            if sizes not in self._records:
                python = ruling.in_python(self.option, functools.partial(self._answer, sizes))
                code = python.address if self.in_python else self.program(()).address
                self._records[sizes] = ruling.rule_record(code, python.address, sizes, self._values), python
            return int(self._records[sizes][0].ctypes.data)

    def _answer(self, sizes: ruling.Sizes, about: Any, moment: int, status: int) -> int:
        given, checked = ruling.QUESTIONS[self.option]
        try:
            answer = checked(returned := self._function(given(about, moment, sizes), *self._values), about, sizes)
        except ruling.BadAnswer as error:
            file, line = self._last_line(given(about, moment, sizes))
            told = with_source(f"it returned {brief(returned)} at {file}, line {line}, but {error}", file, line)
            raise self._failure(told, given(about, moment, sizes)) from None
        except Exception as error:
            code = self._function.__code__
            otherwise = f"what it returned is of no use: {error} ({code.co_filename}, line {code.co_firstlineno})"
            told = raised_at(error, self.references.files) or otherwise
            raise self._failure(told + self._hint_for(error), given(about, moment, sizes)) from error
        if status and not self.in_python:
            reason = self.program(()).failures.explain(-status)
            self.slow_lines.add(f"{reason}, so some answers are worked out in plain Python")
            notice_once(f"the rule {self._name} gives some answers in plain Python, which is right but slow: {reason}")
        return answer

    def _last_line(self, given: Any) -> tuple[str, int]:
        """Where it returns. Python keeps no trace of that, so it is asked again and watched."""
        code, earlier = self._function.__code__, sys.getprofile()
        lines = [code.co_firstlineno]
        sys.setprofile(lambda frame, *_: lines.append(frame.f_lineno) if frame.f_code is code else None)
        try:
            self._function(given, *self._values)
        finally:
            sys.setprofile(earlier)
        return code.co_filename, lines[-1]

    def _hint_for(self, error: Exception) -> str:
        given = type(getattr(error, "obj", None)).__name__
        if not isinstance(error, AttributeError) or given not in ("Dispute", "Round"):
            return ""
        options = f"{' and '.join(DISPUTE_OPTIONS)} are given a Dispute, and {', '.join(ROUND_OPTIONS)} a Round"
        return f"\nA {given} has {', '.join(vars(error.obj))}. Rules for {options}."

    def _failure(self, told: str, given: Any) -> RuleError:
        if isinstance(given, Dispute):
            about = f"the tiles {' '.join(map(str, given.tiles))}, in dispute {given.number} of round {given.round}"
        else:
            about = f"round {given.number}, with points {given.points}, taken {given.taken} and totals {given.totals}"
        return RuleError(f"the rule {self.label} failed: {told}\nIt was given {about}.")
