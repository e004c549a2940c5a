"""A toolkit for words, tables, charts and pages. It knows no experiment: each result says what it has to show.

    phrases, findings, glossary     numbers, names and claims as sentences give them
    tables, printing                tables whose cells are text, and how a terminal or a notebook shows them
    drawing, style, lettering       the marks, colours and text of a chart
    panels, fitting, chart_files    the room that a chart has, fitting its title to that, and saving it
    pages, replay, cheat_sheet      filling the templates, and the pages that show a game or a set of rules
    languages, teaching             other languages, and the rules as a player is taught them

Only the modules for charts import matplotlib, and only `pages` imports Jinja.
"""
