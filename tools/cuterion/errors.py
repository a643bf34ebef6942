"""The one error that the build tools report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Site(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class BuildError(Exception):
    """Something that the user can mend. `culprit` is a word whose own line tells more."""

    def __init__(self, where: Site | str, cause: str, culprit: str = "") -> None:
        super().__init__(f"{where}: error: {cause}")
        self.cause = cause
        self.culprit = culprit


def suggestion(word: str, known: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""
