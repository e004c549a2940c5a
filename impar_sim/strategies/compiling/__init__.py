"""Making a strategy or a house rule ready for the engine, as machine code or as plain Python."""
