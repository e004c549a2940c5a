"""Playing many deals: chunks, executors, the progress bar and checkpoints.

Kernels release the GIL, and run in chunks under a `concurrent.futures` executor. Threads, Dask, the bar, Ctrl-C and
checkpoints therefore share one path, and `threads.py` is the only thread pool. An experiment only asks a `Runner` for
matchups, so resuming is running it again with the tallies remembered.

A matchup's *collectors* look at its games on the worker that played them, and each adds a subtally to its tally. So any
measurement gets clusters, resuming and the same digits on any number of workers. Whoever wants the games themselves,
rather than a tally, takes them in *parts*. A `Checkpoint` holds both tallies and parts.

Whatever plays a matchup first has it audited, through `Runner.play` or `chunks.prepare`. audit.py explains that.
"""
