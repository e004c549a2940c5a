"""Going over finished games with the evaluator: what each move cost, why, and how much was luck."""
