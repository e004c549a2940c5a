"""Job files, and running them into a folder."""
