"""Writes the saved file that every later release must open: python -m tests.roads.make_fixture

Once version 1 of the format is released, never run this again.
"""

from pathlib import Path

import vereda

FIXTURE = Path(__file__).with_name("town-v1.vereda")

if __name__ == "__main__":
    vereda.read_roads("town").prepare().save(FIXTURE)
