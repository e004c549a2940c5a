"""Telling whether a strategy or a house rule has changed, by a digest of all that it refers to."""
