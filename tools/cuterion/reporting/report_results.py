"""Reads result files, joins the shards of each run, and says what is missing from them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from . import report_traffic

FORMAT = "cuterion-results"
VERSION = 1
VERDICTS = ("passed", "skipped", "known_failure", "failed")  # From best to worst.

_NAMED_AT_MOST = 8


class ResultError(Exception):
    """A file that cannot be read as results or coverage; the text names the file and the cause."""


class Timing(NamedTuple):
    kernel: str
    line: int
    # The loops' values, and those of them that are not sizes.
    at: str
    series: str
    size: float
    seconds: float
    spread: float
    samples: int


class Case(NamedTuple):
    name: str
    verdict: str
    seconds: float
    tags: list[str]
    file: str
    line: int
    message: str
    replay: str
    notes: list[str]
    checked_nothing: bool
    excused_races: int
    timings: list[Timing]
    traffic: list[report_traffic.Mark]


class Shard(NamedTuple):
    number: int
    total: int


class Results(NamedTuple):
    """One result file."""

    path: Path
    cuterion: str
    executable: str
    backend: str
    device: str
    seed: str
    shard: Shard | None
    selected: int
    complete: bool
    seconds: float
    cases: list[Case]


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise ResultError(f"{path}: cannot read it: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise ResultError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ResultError(f"{path}: not a Cuterion result file") from None


def results_in(path: Path, document: Any) -> Results:
    try:
        return _results(path, document)
    except ValueError as error:
        raise ResultError(f"{path}: {error}") from None


def _results(path: Path, document: Any) -> Results:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'not a Cuterion result file: "format" is not "{FORMAT}"')
    if (version := _whole(document, "version")) != VERSION:
        raise ValueError(f"the result format is version {version}; this tool reads {VERSION}")
    records = document.get("cases")
    if not isinstance(records, list):
        raise ValueError('"cases" must be a list')
    if not isinstance(document.get("complete"), bool):
        raise ValueError('"complete" must be true or false')
    return Results(
        path=path,
        cuterion=_text(document, "cuterion"),
        executable=_text(document, "executable"),
        backend=_text(document, "backend"),
        device=_text(document, "device"),
        seed=_text(document, "seed"),
        shard=_shard(document.get("shard")),
        selected=_whole(document, "selected"),
        complete=document["complete"],
        seconds=_seconds(document),
        cases=[_case(number, record) for number, record in enumerate(records, 1)],
    )


def _shard(record: Any) -> Shard | None:
    if record is None:
        return None
    if not isinstance(record, dict):
        raise ValueError('"shard" must be null or an object')
    shard = Shard(_whole(record, "index"), _whole(record, "count"))
    if shard.number >= shard.total:
        raise ValueError(f"there is no shard {shard.number}/{shard.total}; they count from 0")
    return shard


def _case(number: int, record: Any) -> Case:
    try:
        if not isinstance(record, dict) or not _text(record, "name"):
            raise ValueError('it must be an object with a "name"')
        if record.get("verdict") not in VERDICTS:
            raise ValueError(f'"verdict" must be one of {", ".join(VERDICTS)}')
        return Case(
            name=record["name"],
            verdict=record["verdict"],
            seconds=_seconds(record),
            tags=_texts(record, "tags"),
            file=_text(record, "file"),
            line=_whole(record, "line"),
            message=_text(record, "message"),
            replay=_text(record, "replay"),
            notes=_texts(record, "notes"),
            checked_nothing=record.get("checked_nothing") is True,
            excused_races=_whole({"excused_races": 0, **record}, "excused_races"),
            timings=_timings(record.get("timings", [])),
            traffic=report_traffic.marks_in(record.get("traffic", [])),
        )
    except ValueError as error:
        raise ValueError(f"case {number}: {error}") from None


def _timings(records: Any) -> list[Timing]:
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise ValueError('"timings" must be a list of objects')
    timings = [
        Timing(
            kernel=_text(record, "kernel"),
            line=_whole(record, "line"),
            at=_text(record, "at"),
            series=_text(record, "series"),
            size=_amount(record, "size"),
            seconds=_seconds(record),
            spread=_amount(record, "spread"),
            samples=_whole(record, "samples"),
        )
        for record in records
    ]
    if not all(timing.seconds and timing.samples for timing in timings):
        raise ValueError('a timing needs "seconds" and "samples" above 0')
    return timings


def _amount(record: dict[str, Any], key: str) -> float:
    value = record.get(key)
    if not isinstance(value, (int, float)) or not 0 <= value < 1e300:
        raise ValueError(f'"{key}" must be a number that is not negative')
    return value


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f'"{key}" must be a string')
    return value or ""


def _texts(record: dict[str, Any], key: str) -> list[str]:
    values = record.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(f'"{key}" must be a list of strings')
    return values


def _whole(record: dict[str, Any], key: str) -> int:
    value = record.get(key)
    if type(value) is not int or value < 0:
        raise ValueError(f'"{key}" must be a whole number')
    return value


def _seconds(record: dict[str, Any]) -> float:
    value = record.get("seconds")
    if not isinstance(value, (int, float)) or not 0 <= value < 1e12:
        raise ValueError('"seconds" must be a duration')
    return value


def find_problems(files: list[Results]) -> list[str]:
    """Every reason why these files are not the whole of the runs that they come from."""
    times_given = Counter(results.path.resolve() for results in files)
    problems = [
        f"{path} is given {times} times" for path, times in times_given.items() if times > 1
    ]
    sharded_runs: dict[str, list[tuple[Shard, Results]]] = {}
    for results in files:
        held = len(results.cases)
        if not results.complete:
            problems.append(f"{results.path}: the run stopped early, after {held} case(s)")
        elif not results.shard and held != results.selected:
            problems.append(f"{results.path}: holds {held} of {results.selected} selected cases")
        if results.shard:
            # Nodes may mount one executable at different paths.
            name = Path(results.executable).name
            sharded_runs.setdefault(name, []).append((results.shard, results))
    for name, shards in sharded_runs.items():
        # Shards that disagree have no common numbering to check, and a gap explains a low count.
        found = list(_mismatches(shards)) or list(_gaps(shards)) or list(_miscounts(shards))
        problems += [f"{name}: {problem}" for problem in found]
    return problems


def _mismatches(shards: list[tuple[Shard, Results]]) -> Iterator[str]:
    first_holders: dict[str, dict[object, Path]] = {}
    for shard, results in shards:
        for what, value in [
            ("the number of shards", shard.total),
            ("the seed", results.seed),
            ("the number of selected cases", results.selected),
            ("the backend", results.backend),
            ("Cuterion's version", results.cuterion),
        ]:
            first_holders.setdefault(what, {}).setdefault(value, results.path)
    for what, holders in first_holders.items():
        if len(holders) > 1:
            values = _some((f"{value} in {path}" for value, path in holders.items()), len(holders))
            yield f"shards disagree on {what}: {values}"


def _gaps(shards: list[tuple[Shard, Results]]) -> Iterator[str]:
    total = shards[0][0].total
    holders: dict[int, list[str]] = {}
    for shard, results in shards:
        holders.setdefault(shard.number, []).append(str(results.path))
    if absent := total - len(holders):
        names = (f"{number}/{total}" for number in count() if number not in holders)
        yield f"missing shard{'s' if absent > 1 else ''} {_some(names, absent)}"
    for number, paths in sorted(holders.items()):
        if len(paths) > 1:
            yield f"shard {number}/{total} is repeated: {_some(paths, len(paths))}"


def _miscounts(shards: list[tuple[Shard, Results]]) -> Iterator[str]:
    files = [results for _, results in shards]
    runs = Counter(case.name for results in files for case in results.cases)
    if repeated := [name for name, times in runs.items() if times > 1]:
        yield f"{len(repeated)} case(s) ran in more than one shard, such as {repeated[0]}"
    if all(results.complete for results in files) and len(runs) != files[0].selected:
        yield f"the shards hold {len(runs)} of {files[0].selected} selected cases"


def _some(names: Iterable[str], total: int) -> str:
    shown = min(total, _NAMED_AT_MOST)
    return ", ".join(islice(names, shown)) + (f" and {total - shown} more" if total > shown else "")
