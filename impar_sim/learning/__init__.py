"""Training the evaluator: games, their targets, and fitting."""
