"""Sums the cases' memory traffic by source line."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from .report_sources import read_source

_COUNTS = ("requests", "lanes", "sectors", "bytes", "conflicts", "excess")


class Mark(NamedTuple):
    """A kernel's resources, or one kind of access on a line."""

    file: str
    line: int
    title: str
    counts: dict[str, int]


def marks_in(kernels: Any) -> list[Mark]:
    """From a case's "traffic"."""
    try:
        marks = [_resources(kernel) for kernel in kernels if "registers" in kernel]
        for line in (line for kernel in kernels for line in kernel["lines"]):
            counts = {name: _whole(line.get(name, 0)) for name in _COUNTS}
            marks.append(_mark(line, f"{line['memory']} {line['operation']}", counts))
    except KeyError as error:
        raise ValueError(f'"traffic" needs {error}') from None
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f'"traffic" is malformed: {error}') from None
    return marks


def _whole(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"{value!r:.60} is no count")
    return value


def _mark(record: Any, title: str, counts: dict[str, int]) -> Mark:
    if not isinstance(record["file"], str):
        raise ValueError('"file" must be a string')
    return Mark(record["file"], _whole(record["line"]), title, counts)


def _resources(kernel: Any) -> Mark:
    spilled = _whole(kernel["spill_store_bytes"])
    spills = f"{spilled} bytes spilled" if spilled else "no spills"
    figures = f"{kernel['registers']} registers, {spills}, {kernel['occupancy']:.0%} occupancy"
    return _mark(kernel, f"{kernel['kernel']}: {figures}", {"excess": spilled})


def _describe(title: str, counts: Counter[str]) -> str:
    requests, sectors = counts["requests"], counts["sectors"]
    if not requests:
        return title
    cost = f"{counts['conflicts']:,} bank conflicts"
    if sectors:
        cost = f"{sectors / requests:.1f} sectors each, {counts['bytes'] / sectors / 32:.0%} used"
    return f"{title}: {requests:,} requests of {counts['lanes'] / requests:.1f} lanes, {cost}"


def page_data(marks: list[Mark]) -> list[dict[str, object]]:
    """What traffic.js reads."""
    sums: dict[str, dict[tuple[int, str], Counter[str]]] = {}
    for mark in marks:
        lines = sums.setdefault(mark.file, {})
        lines.setdefault((mark.line, mark.title), Counter()).update(mark.counts)
    sources: list[dict[str, object]] = []
    for path, lines in sorted(sums.items()):
        texts, remark = read_source(path)
        notes = [
            {"line": line, "text": _describe(title, counts), "excess": counts["excess"]}
            for (line, title), counts in sorted(lines.items())
        ]
        sources.append({"path": path, "remark": remark, "texts": texts, "notes": notes})
    return sources
