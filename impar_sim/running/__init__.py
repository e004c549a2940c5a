"""Playing many deals: chunks, executors, progress and checkpoints.

Kernels release the GIL, and run in chunks under a `concurrent.futures` executor. Threads, Dask, progress, Ctrl-C and
checkpoints therefore share one path, and `threads.py` is the only thread pool. An experiment only asks a `Runner` for
matchups, so resuming is running it again with the tallies remembered.

A matchup's *examiner* looks at each finished game on the worker that played it, which is how `review`, `--adjust-luck`
and `assess` get clusters and the same digits on any number of workers. A *reader* does the same for games as arrays.

Whatever plays a matchup first has it audited, through `Runner.play` or `chunks.prepare`. audit.py explains that.
"""
