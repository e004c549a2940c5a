"""What the decorators make: a strategy, its parameters, and the registry that finds it by name."""
