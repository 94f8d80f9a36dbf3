"""`python -m slatersolve`."""

from slatersolve.cli.app import main

if __name__ == "__main__":
    main()
