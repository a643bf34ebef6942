"""Asks a compiler in which folders it looks for headers."""

from __future__ import annotations

import functools
import os
import re
import subprocess
from typing import NamedTuple

_LISTS = re.compile(
    r'^#include "\.\.\." search starts here:\n(.*?)'
    r"^(?:#include <\.\.\.> search starts here:\n(.*?))?^End of search list",
    re.MULTILINE | re.DOTALL,
)


class SearchPath(NamedTuple):
    # For `#include "name"` alone, before the others.
    quote: list[str]
    angle: list[str]


def in_messages(text: str) -> SearchPath:
    """From what -v prints. A compiler that refuses its flags lists none, and says why later."""
    lists = _LISTS.search(text)
    quote, angle = lists.groups("") if lists else ("", "")
    return SearchPath(*([line[1:] for line in each.split("\n") if line] for each in (quote, angle)))


@functools.cache
def of_project(command: tuple[str, ...], is_nvcc: bool) -> SearchPath:
    """What flags, files of options and the environment add to the platform's own folders."""
    asking = ["-Xcompiler=-v,-nostdinc", "-x", "c++"] if is_nvcc else ["-v", "-nostdinc", "-xc"]
    done = subprocess.run(
        [*command, *asking, "-E", os.devnull],
        capture_output=True,
        env={**os.environ, "LC_ALL": "C"},
        check=False,
    )
    return in_messages(os.fsdecode(done.stderr))
