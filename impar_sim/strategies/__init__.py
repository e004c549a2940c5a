"""Defining, compiling, fingerprinting and finding strategies."""
