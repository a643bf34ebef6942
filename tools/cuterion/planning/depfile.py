"""Make's dependency files, which tell Ninja what a step has read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from .. import c_text


def read(path: Path) -> list[str]:
    text = c_text.read(path).replace("\\\n", " ").partition(": ")[2]
    words = re.findall(r"(?:\\.|\S)+", text)
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def write(path: Path, target: Path, inputs: Iterable[str | Path]) -> None:
    def escape(name: str | Path) -> str:
        return re.sub(r"([ #])", r"\\\1", str(name)).replace("$", "$$")

    names = " \\\n  ".join(dict.fromkeys(map(escape, inputs)))
    c_text.write_if_changed(path, f"{escape(target)}: {names}\n")
