"""Reads coverage files in lcov's format, sums them, and joins the counts to their sources."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .report_results import ResultError
from .report_sources import read_source

_RECORD = re.compile(r"[A-Z]+:|#|end_of_record$|$")
_LINE = re.compile(r"DA:([0-9]{1,9}),([0-9]{1,20})(,.*)?")
_BRANCH = re.compile(r"BRDA:([0-9]{1,9}),(.+,.+),([0-9]{1,20}|-)")


@dataclass
class Counts:
    """One source file's."""

    lines: Counter[int] = field(default_factory=Counter)
    # By line, and then lcov's "block,branch".
    branches: Counter[tuple[int, str]] = field(default_factory=Counter)


def is_coverage(path: Path) -> bool:
    # A pipe can be read only once, and is taken for results.
    if not path.is_file():
        return False
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(3) in ("TN:", "SF:")
    except OSError as error:
        raise ResultError(f"{path}: cannot read it: {error.strerror}") from None


def add_file(path: Path, sources: dict[str, Counts]) -> None:
    counts = None
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    for number, record in enumerate(text.split("\n"), 1):
        if record.startswith("SF:"):
            counts = sources.setdefault(record[len("SF:") :], Counts())
        elif record == "end_of_record":
            counts = None
        elif counts and (found := _LINE.fullmatch(record)):
            counts.lines[int(found[1])] += int(found[2])
        elif counts and (found := _BRANCH.fullmatch(record)):
            counts.branches[int(found[1]), found[2]] += 0 if found[3] == "-" else int(found[3])
        elif record.startswith(("DA:", "BRDA:")) or not _RECORD.match(record):
            raise ResultError(f"{path}:{number}: not a record of lcov's format: {record[:60]!r}")
    if counts:
        raise ResultError(f"{path}: it is cut off before its last end_of_record")


def totals(sources: dict[str, Counts]) -> str:
    lines = [count for counts in sources.values() for count in counts.lines.values()]
    branches = [count for counts in sources.values() for count in counts.branches.values()]
    return (
        f"{sum(map(bool, lines))} of {len(lines)} lines and "
        f"{sum(map(bool, branches))} of {len(branches)} branches ran"
    )


def page_data(sources: dict[str, Counts]) -> list[dict[str, object]]:
    """What coverage.js reads."""
    return [_source_data(path, sources[path]) for path in sorted(sources)]


def _source_data(path: str, counts: Counts) -> dict[str, object]:
    branches: dict[int, list[int]] = {}
    for (line, _), count in counts.branches.items():
        branches.setdefault(line, []).append(count)
    counted = counts.lines.keys() | branches.keys()
    texts, remark = read_source(path)
    if not remark and max(counted, default=0) > len(texts):
        remark = "The source is shorter than its counts, so it has changed since the run."
    rows = [
        [
            line,
            texts[line - 1] if 0 < line <= len(texts) else "",
            counts.lines.get(line),
            sum(map(bool, branches.get(line, []))),
            len(branches.get(line, [])),
        ]
        for line in sorted({*range(1, len(texts) + 1), *counted})
    ]
    return {"path": path, "remark": remark, "rows": rows}
