"""Make's dependency files, which tell Ninja what a step has read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from .. import c_text

# A backslash is itself, except before a # or a blank. Those before a blank are doubled.
_WORD = re.compile(r"(?:\\[ \t]|\S)+")
_ESCAPED = re.compile(r"((?:\\\\)*)\\([ \t])|\\#")


def read(path: Path) -> list[str]:
    text = c_text.read(path).replace("\\\n", " ").partition(": ")[2]
    return [_ESCAPED.sub(_unescape, word).replace("$$", "$") for word in _WORD.findall(text)]


def _unescape(match: re.Match[str]) -> str:
    return "#" if match[0] == "\\#" else match[1][::2] + match[2]


def write(path: Path, target: Path, inputs: Iterable[str | Path]) -> None:
    def escape(name: str | Path) -> str:
        return (
            re.sub(r"(\\*)([ \t])", r"\1\1\\\2", str(name)).replace("#", "\\#").replace("$", "$$")
        )

    names = " \\\n  ".join(dict.fromkeys(map(escape, inputs)))
    c_text.write_if_changed(path, f"{escape(target)}: {names}\n")
