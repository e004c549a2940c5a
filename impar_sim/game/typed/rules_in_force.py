"""Settling the rules that each game of a file is read under."""

from collections.abc import Iterator, Mapping
from typing import Any

from impar_sim.engine.rules import Rules, as_rules, changed_rules, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, brief, located, notice
from impar_sim.game.typed.rule_lines import gives_rules, rules_in
from impar_sim.game.typed.rule_mentions import Mention, length_in, mentions_in
from impar_sim.game.typed.splitting import GameRows, is_dispute
from impar_sim.game.typed.text_rows import Row

Options = dict[str, Any]


def with_setups(games: Iterator[GameRows], source: str, given: Mapping[str, Any]) -> Iterator[tuple[GameRows, Setup]]:
    """Yields each game with its setup. The `given` rules go over all that the file gives.

    A game without rules of its own keeps those of the game before. If it names its players afresh, it has instead the
    rules that stand at the top of the file, above any names.
    """
    at_the_top: Options | None = None
    before: Options = {}
    for game in games:
        lines = [row for row in game.opening if gives_rules(row.text)]
        above = _options_of([row for row in lines if row.line < game.first_own_line], source)
        own = above | _options_of([row for row in lines if row.line >= game.first_own_line], source)
        place = f"{source}, line {(lines or game.body)[0].line}"
        options = own
        if at_the_top is None:
            at_the_top = above
        elif not lines:
            options = at_the_top if game.has_own_names else before
            if game.has_own_names and (before or options):
                notice(f"{place}: this game has no line of rules, so it is read under {_in_words(options)}")
        elif dropped := [name for name in before | at_the_top if name not in own and name not in given]:
            notice(
                f"{place}: this game's own rules leave out {', '.join(dropped)}, so it is read under {_in_words(own)}"
            )
        with located(place):
            setup = Setup(len(game.names), as_rules(options | dict(given)))
        _check_other_lines(game, setup, own, given, source)
        before = options
        yield game, setup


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


def _check_other_lines(game: GameRows, setup: Setup, own: Options, given: Mapping[str, Any], source: str) -> None:
    """Refuses text that speaks of a rule, unless the game is read under that rule anyway."""

    def is_settled(mention: Mention) -> bool:
        if mention.option is None:
            return bool(given)
        if mention.option in given:
            return True
        if mention.value is None:
            return mention.option in own
        in_force = getattr(setup, mention.option, getattr(setup.rules, mention.option, None))
        return bool(mention.value == in_force)

    disputes = [row for row in game.body if is_dispute(row)]
    has_whole_games = len(disputes) % (setup.rules.rounds * setup.tiles_each) == 0
    length_is_open = "rounds" not in own and not has_whole_games
    for row in [*game.opening, *game.body]:
        with located(f"{source}, line {row.line}"):
            is_above = game.is_above_the_disputes(row)
            if (options := rules_in(row.text)) is not None:
                if not is_above and not all(is_settled(Mention(*option)) for option in options.items()):
                    raise InputError(
                        "give the rules before the first dispute of their game; if another game starts here, "
                        'head it with a line such as "Game 2"'
                    )
                continue
            for text in [row.text + row.overflow, *game.in_unknown_columns(row)]:
                mentions = mentions_in(text, game.names)
                if is_above and length_is_open and (length := length_in(text)):
                    mentions.append(Mention("rounds", length))
                for mention in mentions:
                    if not is_settled(mention):
                        raise InputError(
                            f"{brief(text)} looks like a rule, but cannot be read as one; give the rule above the "
                            f'game\'s first dispute, on a line such as "{mention.example}", or put a # before a remark'
                        )
