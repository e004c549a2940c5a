"""The questions that can be asked. Each kind of experiment is a folder, which `catalogue.py` describes.

The files beside them are what they share, and the questions whose answers are not a Result.

A result's *identity* is all that decides it (`Experiment.identity`), and no experiment adds to it by hand: strategies
come through its roster, files through `read_arrays`, and `own_code.py` covers this package. Whatever writes for long
first claims its output (`claims.py`) and keeps its progress beside it (`running/resuming.py`).
"""
