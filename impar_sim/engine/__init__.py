"""The rules of the game, compiled. The engine knows no strategy by name, and only it knows where a byte lives.

The modules here are plain Python, and name the game's parts. Each subpackage builds on the one before:

- `simulator` moves 64 games at once by the rules.
- `information` works out what one player knows.
- `driver` lets Python play deals, step one game, or roll a position out.
- `external` plays games that wait for moves from outside.
"""
