"""The library's messages, in the terms of the command that was typed."""

import re
from collections.abc import Iterable, Mapping

_QUOTED = r"""(?<!\w)(?:'(?:[^'\\\n]|\\.)*'|"[^"\n]*")"""
_BOTH_SPELLINGS = r"\b[a-z_]+=\S* \((?P<flag>--[^)]+)\)"
_KEYWORD = r"(?<![^\s(])(?P<keyword>[a-z_]+)=(?=(?P<value>[^\s.,;]?))"


def in_command_terms(message: str, flags: Mapping[str, str], typed: Iterable[str]) -> str:
    """Spell `max_nodes=5` as `--max-nodes 5`. Quoted text and what the user typed stay as is.

    Args:
        flags: the command's flag for each keyword.
    """

    def respell(match: re.Match[str]) -> str:
        if match["keyword"] in flags:
            return flags[match["keyword"]] + " " * bool(match["value"])
        return match["flag"] or match[0]

    own = [re.escape(text) for text in sorted(typed, key=len, reverse=True) if "=" in text]
    return re.sub("|".join([*own, _QUOTED, _BOTH_SPELLINGS, _KEYWORD]), respell, message)
