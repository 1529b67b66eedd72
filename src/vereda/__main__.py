"""Starts the command line."""

import sys


def main() -> None:
    try:
        from vereda.cli import app
    except KeyboardInterrupt:  # Typer handles it only once it has loaded
        sys.exit(130)
    app.main()


if __name__ == "__main__":
    main()
