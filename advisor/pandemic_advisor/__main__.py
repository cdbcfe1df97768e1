"""Lets `python -m pandemic_advisor` stand in for the command."""

from pandemic_advisor.cli.main import main

if __name__ == "__main__":
    main()
