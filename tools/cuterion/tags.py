"""Tags, as in "[scan][block]"."""

from __future__ import annotations

import re

from . import c_text

TAGS = re.compile(r"(?:\[[A-Za-z0-9_][A-Za-z0-9_.-]*\])+")


def in_text(text: str) -> set[str]:
    """The tags of every string literal that holds nothing else, whatever #if says of it."""
    literals = (literal[1:-1] for literal in re.findall(c_text.STRING, text))
    return {tag for tags in filter(TAGS.fullmatch, literals) for tag in tags[1:-1].split("][")}
