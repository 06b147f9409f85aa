"""`python -m cardref_server` is the `cardref` command."""

from cardref_server.cli import main

if __name__ == "__main__":
    main()
