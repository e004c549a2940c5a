"""The engine for people: a game to step, positions and records."""
