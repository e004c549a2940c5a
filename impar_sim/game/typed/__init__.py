"""Games written down at a real table. docs/review.md has the format.

`reader` takes a file through these steps, in order:

1. `text_rows` cuts the text into rows of cells.
2. `splitting` gathers the rows game by game, and `headers` finds each game's players and columns.
3. `rules_in_force` settles each game's rules, from its `rule_lines`.
4. `parsing` turns each row into statements, by the `grammar` and its `words`.
5. `checking_game` and `checking_round` hold the statements against the engine, which gives a record.

Every row is accounted for. One that has no known form is a remark, unless `rule_mentions` or `lookalikes` finds that it
looks like part of the game. Then it is refused with its line.
"""
