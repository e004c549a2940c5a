"""From results to words, tables, charts and pages.

An experiment's `wording.py` decides each *verdict* once, and its sentence, its chart's title and its marks all come
from that. It also declares the *unit* of each column that a table shows (`sheets.py`); no other column is printed.
Charts take their colours and sizes from their axes (`style.py`), so that a user's style wins.
"""
