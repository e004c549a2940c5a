"""Games written down at a real table. docs/review.md has the format.

Text becomes `rows`, which the `grammar` turns into statements. `sheets` gathers those game by game, `game_rules` finds
each one's rules, `playing` takes a sheet through the engine, and `games` settles how its columns are meant.

Every row is accounted for. One that has no known form is a remark, unless `rule_lines` or `strays` finds that it looks
like part of the game. Then it is refused with its line.
"""
