"""The include paths and macros of a test source, which `stamp` must share with the compiler.

A meson.build cannot read those of a dependency, so they come from the compilation database.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from .. import c_text

_FLAG = re.compile(r"(-I|-isystem|-include|-D|-U)(.*)", re.DOTALL)


def save(build: Path, folder: Path) -> None:
    """Writes NAME.tests.flags beside each NAME.tests.c in `folder`. Unlike the database, such a
    file changes only when its flags do."""
    for entry in json.loads(c_text.read(build / "compile_commands.json")):
        unit = build / entry["file"]
        if unit.name.endswith(".tests.c") and unit.parent.resolve() == folder.resolve():
            flags = _for_preprocessor(shlex.split(entry["command"]), build)
            c_text.write_if_changed(unit.with_suffix(".flags"), "".join(f"{f}\n" for f in flags))


def _for_preprocessor(command: list[str], build: Path) -> Iterator[str]:
    """Each in a spelling that nvcc takes too."""
    words = iter(command)
    for match in filter(None, map(_FLAG.fullmatch, words)):
        option, value = match[1], match[2] or next(words)
        if option == "-I":
            yield option + os.path.normpath(build / value)
        else:
            yield from [option + value] if option in ("-D", "-U") else [option, value]


def expand(arguments: list[str]) -> tuple[list[str], list[Path]]:
    """Replaces each --flags=FILE with the lines of FILE. Also gives the files."""
    flags, files = [], []
    for argument in arguments:
        if argument.startswith("--flags="):
            files.append(Path(argument.partition("=")[2]))
            flags += c_text.read(files[-1]).splitlines()
        else:
            flags.append(argument)
    return flags, files
