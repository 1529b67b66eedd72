"""Starts the command line."""

import gc
import sys


def main() -> None:
    # Imports make many objects and no garbage, and at the exit nothing needs collecting.
    gc.set_threshold(200_000)
    try:
        from vereda.cli import app
    except KeyboardInterrupt:  # Typer handles it only once it has loaded
        sys.exit(130)
    try:
        app.main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
