"""The rules, compiled. It plays 64 games at a time and knows no strategy by name."""
