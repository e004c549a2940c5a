"""The rules that each game of a file is read under."""

from collections.abc import Iterator, Mapping
from typing import Any

from impar_sim.engine.rules import Rules, as_rules, changed_rules, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, brief, located, notice
from impar_sim.game.typed.rule_lines import Mention, gives_rules, length_in, mentions_in, rules_in
from impar_sim.game.typed.splitting import Sheet, is_dispute
from impar_sim.game.typed.text_rows import Row

Options = dict[str, Any]


def with_setups(sheets: Iterator[Sheet], source: str, given: Mapping[str, Any]) -> Iterator[tuple[Sheet, Setup]]:
    """A game without rules of its own keeps those of the game before, unless it names its players afresh.

    Then it has the rules that stand at the top of the file, above any names. The `given` ones go over all others.
    """
    general: Options | None = None
    before: Options = {}
    for sheet in sheets:
        lines = [row for row in sheet.opening if gives_rules(row.text)]
        above = _options_of([row for row in lines if row.line < sheet.first_own_line], source)
        own = above | _options_of([row for row in lines if row.line >= sheet.first_own_line], source)
        options, place = own, f"{source}, line {(lines or sheet.body)[0].line}"
        if general is None:
            general = above
        elif not lines:
            options = general if sheet.own_names else before
            if sheet.own_names and (before or options):
                notice(f"{place}: this game has no line of rules, so it is read under {_in_words(options)}")
        elif dropped := [name for name in before | general if name not in own and name not in given]:
            notice(
                f"{place}: this game's own rules leave out {', '.join(dropped)}, so it is read under {_in_words(own)}"
            )
        with located(place):
            setup = Setup(len(sheet.names), as_rules(options | dict(given)))
        _check_other_lines(sheet, setup, own, given, source)
        before = options
        yield sheet, setup


def _in_words(options: Options) -> str:
    return ", ".join(changed_rules(overridden(Rules(), options))) or "the default rules"


def _options_of(rows: list[Row], source: str) -> Options:
    options: Options = {}
    for row in rows:
        with located(f"{source}, line {row.line}"):
            for name, value in (rules_in(row.text) or {}).items():
                if options.setdefault(name, value) != value:
                    raise InputError(f"the rule {name} is given two different values; keep one")
    return options


def _check_other_lines(sheet: Sheet, setup: Setup, own: Options, given: Mapping[str, Any], source: str) -> None:
    """Text that speaks of a rule may be passed over only if the game is read under that rule anyway."""

    def is_settled(mention: Mention) -> bool:
        if mention.option is None or mention.option in given:
            return mention.option is not None or bool(given)
        if mention.value is None:
            return mention.option in own
        return bool(mention.value == getattr(setup, mention.option, getattr(setup.rules, mention.option, None)))

    disputes = sum(map(is_dispute, sheet.body))
    length_is_open = "rounds" not in own and disputes % (setup.rules.rounds * setup.tiles_each) > 0
    for row in [*sheet.opening, *sheet.body]:
        with located(f"{source}, line {row.line}"):
            is_above = row.line < sheet.body[0].line
            if (options := rules_in(row.text)) is not None:
                if not is_above and not all(is_settled(Mention(*option)) for option in options.items()):
                    raise InputError(
                        "give the rules before the first dispute of their game; if another game starts here, "
                        'head it with a line such as "Game 2"'
                    )
                continue
            for text in [row.text + row.overflow, *sheet.in_unknown_columns(row)]:
                mentions = mentions_in(text, sheet.names)
                if is_above and length_is_open and (length := length_in(text)):
                    mentions.append(Mention("rounds", length))
                for mention in (each for each in mentions if not is_settled(each)):
                    raise InputError(
                        f"{brief(text)} looks like a rule, but cannot be read as one; give the rule above the game's "
                        f'first dispute, on a line such as "{mention.example}", or put a # before a remark'
                    )
