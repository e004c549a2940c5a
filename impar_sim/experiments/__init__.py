"""The questions that can be asked, one to a file."""
