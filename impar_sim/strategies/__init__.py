"""Defining, compiling and finding strategies, and the built-in ones."""
