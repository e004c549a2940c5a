"""Running an author's code under watch and without a trace, for the audit and for `check`."""
