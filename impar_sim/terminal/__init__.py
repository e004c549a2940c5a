"""Empty: it goes with its line in the layers."""
