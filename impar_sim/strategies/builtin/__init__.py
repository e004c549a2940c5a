"""The built-in strategies, written with the same public names as anyone's."""
