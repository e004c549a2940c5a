"""From tallies to estimates. docs/methods.md states each method and what it assumes."""
