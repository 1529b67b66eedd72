"""How much one request may ask for."""

from vereda.formats.reading.files import MEGABYTE

MAX_SIDE = 2048
MAX_UPLOAD_BYTES = 16 * MEGABYTE
MAX_UPLOAD_FILES = 200
MAX_MESSAGE_BYTES = 8 * MAX_SIDE**2 + MEGABYTE  # the largest map, as float64

MAX_EXPANSIONS = 500_000
MAX_PUZZLE_EXPANSIONS = 50_000_000
MAX_SECONDS = 120.0
