"""What experiments are built from. Nothing here knows of any one kind."""
