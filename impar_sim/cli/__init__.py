"""The command line: reading arguments and printing. Heavy modules are imported inside each command."""
