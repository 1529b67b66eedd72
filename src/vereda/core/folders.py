"""Where Vereda keeps what it can rebuild."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(chosen: str | None = None) -> Path:
    return Path(chosen or os.environ.get("VEREDA_CACHE_DIR") or user_cache_path("vereda"))
