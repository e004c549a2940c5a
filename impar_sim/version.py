"""The three version numbers that results carry."""

VERSION = "0.1.0"
ENGINE = 1  # raise it when a seed no longer gives the same games
FORMAT = 1  # raise it, with a migration, when a stored file changes shape
