"""Playing many deals: chunks, executors, progress and checkpoints."""
