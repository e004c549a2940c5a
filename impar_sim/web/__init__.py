"""The table in a browser. It needs the extra `web`.

`host.py` answers the page, and `messages.py` says all that it may be told of a game. The page holds no rules: even How
to play is worded in `lessons.py`. Its scripts in `page/` each have one job, and `play.html` joins them with no build
step. `flow.js` decides what is on show and what happens next. A drill is a message laid over the game's, so one board
draws both. Whatever a player can read has both languages, in `words.js`, `refusals.py` or `reporting/teaching.py`.
"""
