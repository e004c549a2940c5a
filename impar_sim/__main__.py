"""`python -m impar_sim` is the `impar-sim` command."""

from impar_sim.cli.main import main

if __name__ == "__main__":
    main()
