"""The table of 64 games, and the rules that move them all at once.

A row of a *table* holds a byte for each game, and `native/lanes.py` has a vector type for it. So the rules are
stated once, with no branch that depends on one game. The functions of `rulebook.py` also take plain numbers, which is
how the view and its lookahead ask them. Racks stand in turn order, so the player to move has the same rows in every
game.

An *entry* is one of the distinct strategies of a line-up, and its *policy* is that strategy, ready to be called. A
*deal* is played once for each *rotation* of the players round the table.

At each turn the engine makes the forced moves itself, and calls each strategy once with the games in which it has a
choice. A strategy is an address that is passed as data, so a new line-up compiles nothing. No exception can cross that
call: compiled code returns a status, and the strategy's Python then makes that decision or gives the error. A *decision
hook* sees each turn's choices, and a *game hook* each finished game.

A house rule is an address too (`house_questions.py`). The built-in `points`, `ties` and `contest` are not house rules,
because they run on 64 games at once and have a forecast in closed form, where a house rule's is by enumeration. An
option that changes the points also reaches `information/closed_form.py`, and the bounds in `setups.py`.
"""
