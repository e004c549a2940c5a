"""The engine for people: a game to step, positions, records and typed games, and one notation for tiles and plays."""
