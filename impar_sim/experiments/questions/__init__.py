"""The functions that are not experiments: their answers are not a Result, and no job can ask for them."""
