"""The version numbers that results carry."""

VERSION = "0.5.0"
ENGINE = 1  # raise it when a seed no longer gives the same games
FORMAT = 3  # the latest that can be read: raise it, with a migration, when a stored file changes shape
PLAIN_FORMAT = 1  # what is written wherever that is enough, so that earlier versions can read it
PACKED_FORMAT, HOUSE_FORMAT = 2, 3  # what a packed table needs, and what a house rule does
