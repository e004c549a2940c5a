"""The experiments, their results, and jobs that run many."""
