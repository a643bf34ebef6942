"""usage: skips.py MESON_LOG_FOLDER PATTERN_FILE

Fails if a `meson test` run skipped a case that no pattern of the file names.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

_SKIP = re.compile(r"^ok\b(?: \d+)?(?: -)? *(.*?) *# *SKIP *(.*)", re.MULTILINE | re.IGNORECASE)


def skips(folder: Path) -> Iterator[tuple[str, str]]:
    """The name and reason of each skipped case, or of a skipped target that names no case."""
    for log in folder.glob("*.json"):
        for target in map(json.loads, log.read_bytes().splitlines()):
            cases = _SKIP.findall(target["stdout"])
            yield from cases
            if target["result"] == "SKIP" and not cases:
                yield target["name"], "it ran no case"


def main(folder: str, pattern_file: str) -> int:
    lines = Path(pattern_file).read_text().splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]
    unplanned = [
        f"{name} was skipped: {reason}"
        for name, reason in skips(Path(folder))
        if not any(fnmatchcase(name, pattern) for pattern in patterns)
    ]
    if unplanned:
        print(*unplanned[:50], f"{len(unplanned)} skips are not in {pattern_file}", sep="\n")
    return int(bool(unplanned))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
