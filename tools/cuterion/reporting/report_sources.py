"""Reads the kernels' sources, for the sections that mark their lines."""

from __future__ import annotations

from pathlib import Path


def split_lines(text: str) -> list[str]:
    lines = text.removeprefix("\ufeff").removesuffix("\n").split("\n")
    return [line.removesuffix("\r") for line in lines]


def read_source(path: str) -> tuple[list[str], str]:
    """Its lines, or why there are none."""
    try:
        text = Path(path).read_text(encoding="utf-8", errors="replace")
    except (OSError, ValueError) as error:
        return [], f"The source cannot be read: {getattr(error, 'strerror', error)}."
    return split_lines(text), ""
