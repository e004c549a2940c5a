"""The version numbers that results carry."""

VERSION = "0.5.0"
ENGINE = 2  # raise it when a seed no longer gives the same games
FORMAT = 3  # of every file that is written: raise it, with a migration, when a stored file changes shape
