"""The rules, compiled. It plays 64 games at a time, knows no strategy by name, and alone knows where a byte lives."""
