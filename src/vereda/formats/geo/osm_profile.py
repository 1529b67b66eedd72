"""Profiles for roads, as TOML files."""

import os
import tomllib
from pathlib import Path

from vereda.core.errors import InputError
from vereda.formats.reading.files import MEGABYTE, read_text
from vereda.roads.build.profile import BUILTIN_PROFILES, Profile
from vereda.storage.atomic import FilePath


def read_profile(source: FilePath) -> Profile:
    """A built-in profile by name, or the one in a file."""
    if isinstance(source, str) and source.lower() in BUILTIN_PROFILES:
        return Profile.named(source.lower())
    if not isinstance(source, str | os.PathLike) or not Path(source).exists():
        raise InputError(
            "{profile:option} is unknown. Choose from {choices}, or name a profile's TOML file.",
            code="unknown_choice",
            profile=os.fspath(source) if isinstance(source, os.PathLike) else source,
            choices=", ".join(BUILTIN_PROFILES),
        )
    text = read_text(source, MEGABYTE)
    try:
        return Profile.from_settings(tomllib.loads(text))
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError(str(error)).at(source) from error
