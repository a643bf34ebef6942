"""Reads a table of faults, in the format that README.md describes."""

from __future__ import annotations

import re
from enum import Enum
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent

_ENTRY = re.compile(
    r"(?P<name>[a-z0-9-]+): (?P<description>.+)\n"
    r"  suite (?P<target>\S+)(?: (?P<cases>\S+))?\n"
    r"(?:  needs (?P<needs>gpu|host|sim|large)\n)?"
    r"  in (?P<file>\S+)\n"
    r"(?P<old>(?:  - .+\n)+)"
    r"(?P<new>(?:  \+.*\n)+)"
)


class FaultError(Exception):
    """A fault could not be read, planted, built or run. That is never a catch."""


class Needs(Enum):
    """Where a fault shows for certain."""

    NOTHING = None
    # What the host's model of a GPU does not mind.
    GPU = "gpu"
    # A race, which a GPU may happen to run in the harmless order, or a sync that could hang one.
    HOST = "host"
    # A missing fence or scope, which changes no result under any schedule.
    SIM = "sim"
    # Over 2^31 items.
    LARGE = "large"


SHOWN_BY = {
    "host": {Needs.NOTHING, Needs.HOST},
    "cuda": {Needs.NOTHING, Needs.GPU, Needs.LARGE},
    "sim": {Needs.NOTHING, Needs.GPU, Needs.HOST, Needs.SIM},
}


class Edit(NamedTuple):
    """`old` must occur once in `file`, under tests/. Only the amount of white space may differ."""

    file: str
    old: str
    new: str

    def apply(self, text: str) -> str:
        pattern = r"\s+".join(map(re.escape, self.old.split()))
        edited, count = re.subn(pattern, lambda _: self.new, text)
        if count != 1:
            raise FaultError(f"tests/{self.file}: '{self.old}' occurs {count} times, not once")
        return edited


class Fault(NamedTuple):
    name: str
    description: str
    category: str
    # A Meson target of the scan suites, and a --filter if only some of its cases run.
    target: str
    cases: str
    needs: Needs
    edit: Edit


def read(path: Path) -> list[Fault]:
    faults = []
    category = ""
    text = path.read_text(encoding="utf-8-sig").rstrip() + "\n"
    for paragraph in re.finditer(r"(?:.+\n)+", text):
        if paragraph[0].startswith("== "):
            category = paragraph[0][3:].strip()
        elif entry := _ENTRY.fullmatch(paragraph[0]):
            faults.append(_fault(entry, category))
        elif not paragraph[0].startswith("#"):
            line = text.count("\n", 0, paragraph.start()) + 1
            expected = "'NAME: what', 'suite', perhaps 'needs', 'in', '-' and '+'"
            raise FaultError(f"{path}:{line}: a fault has the lines {expected}, in that order")
    return faults


def _fault(entry: re.Match[str], category: str) -> Fault:
    old, new = ("\n".join(line[4:] for line in entry[key].splitlines()) for key in ("old", "new"))
    return Fault(
        entry["name"],
        entry["description"],
        category,
        entry["target"],
        entry["cases"] or "",
        Needs(entry["needs"]),
        Edit(entry["file"], old, new),
    )
