"""`cuterion report`: turns results, coverage and mutants into one self-contained HTML page."""

from __future__ import annotations

import argparse
import base64
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path
from string import Template
from typing import NamedTuple

from . import report_coverage, report_mutants, report_timings, report_traffic
from .report_coverage import Counts
from .report_mutants import Source
from .report_results import VERDICTS, ResultError, Results, find_problems, read_json, results_in

_ASSETS = Path(__file__).with_name("report_assets")
_CHANGES = ("slower", "faster", "same", "missing")
_SCRIPTS = (
    "elements.js",
    "grid.js",
    "sources.js",
    "coverage.js",
    "mutants.js",
    "timings.js",
    "traffic.js",
    "page.js",
)


class Inputs(NamedTuple):
    files: list[Results]
    # Each is by source, and None if no file is of its kind.
    coverage: dict[str, Counts] | None
    mutants: dict[str, Source] | None


def main(argv: list[str]) -> int:
    options = _parse_arguments(argv)
    try:
        files, coverage, mutants = inputs = _read_all(options.results)
        problems = find_problems(files)
        baseline = _read_baseline(options.baseline, files) if options.baseline else None
        page = _page(inputs, problems, baseline)
        options.output.write_text(page, encoding="utf-8")
    except ResultError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.filename or options.output}: {error.strerror}", file=sys.stderr)
        return 2
    for problem in problems:
        print(problem, file=sys.stderr)
    summary = [_totals(files), *_remarks(files)] if files else []
    summary += [] if coverage is None else [report_coverage.totals(coverage)]
    summary += [] if mutants is None else [report_mutants.totals(mutants)]
    changes = report_timings.compare(baseline, files) if baseline else []
    counts = Counter(change.verdict for change in changes)
    for change in changes:
        if change.verdict != "same":
            print(str(change).encode(errors="replace").decode())
    summary += [", ".join(f"{counts[verdict]} {verdict}" for verdict in _CHANGES)] * bool(changes)
    summary += ["INCOMPLETE"] if problems else []
    print(f"{options.output}: {'; '.join(summary)}")
    is_slower = options.fail_on_slowdown and counts["slower"] + counts["missing"]
    return 1 if problems or is_slower else 0


def _read_baseline(path: Path, files: list[Results]) -> Results:
    baseline = results_in(path, read_json(path))
    if not any(case.timings for case in baseline.cases):
        raise ResultError(f"{path}: it has no timings; run the tests with --bench")
    for results in files:
        if results.device != baseline.device:
            cause = f"it was timed on {baseline.device}, and {results.path} on {results.device}"
            raise ResultError(f"{path}: {cause}")
    return baseline


def _read_all(paths: list[Path]) -> Inputs:
    """A coverage file that is given twice counts once."""
    files = []
    mutants: dict[str, Source] | None = None
    coverage: dict[str, Counts] = {}
    summed = set()
    for path in paths:
        if report_coverage.is_coverage(path):
            if path.resolve() not in summed:
                report_coverage.add_file(path, coverage)
            summed.add(path.resolve())
        elif report_mutants.is_report(document := read_json(path)):
            mutants = mutants or {}
            report_mutants.add_report(path, document, mutants)
        else:
            files.append(results_in(path, document))
    return Inputs(files, coverage if summed else None, mutants)


def _parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="cuterion report",
        description="Turn results, coverage and mutation reports into one HTML page.",
        epilog="Exit status: 0 if the results are whole, whatever their verdicts; 1 if a shard is "
        "missing, repeated or mismatched or a run stopped early (the page is still written); "
        "2 if a file cannot be read or written.",
    )
    parser.add_argument(
        "results", nargs="+", type=Path, metavar="FILE", help="a result, coverage or mutation file"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="PAGE",
        help="the page to write (default: %(default)s)",
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="an earlier result, to compare timings with"
    )
    parser.add_argument(
        "--fail-on-slowdown",
        action="store_true",
        help="exit with 1 if a launch of the baseline is slower now, or was not timed",
    )
    options = parser.parse_args(argv)
    if options.fail_on_slowdown and not options.baseline:
        parser.error("--fail-on-slowdown needs --baseline")
    # `-o *.json` is an easy slip, and would destroy the first shard.
    inputs = {path.resolve() for path in (*options.results, options.baseline) if path}
    if options.output.suffix in (".json", ".info") or options.output.resolve() in inputs:
        parser.error(f"{options.output} names a result file; -o takes the page to write")
    return options


def _totals(files: list[Results]) -> str:
    counts = Counter(case.verdict for results in files for case in results.cases)
    totals = f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
    known = counts["known_failure"]
    return f"{totals}, {known} known to fail" if known else totals


def _remarks(files: list[Results]) -> list[str]:
    cases = [case for results in files for case in results.cases]
    remarks = []
    if unchecked := sum(case.checked_nothing for case in cases):
        remarks.append(f"{unchecked} case{'s' if unchecked > 1 else ''} checked nothing")
    if races := sum(case.excused_races for case in cases):
        remarks.append(f"{races} {'findings were' if races > 1 else 'finding was'} excused")
    return remarks


def _page(inputs: Inputs, problems: list[str], baseline: Results | None) -> str:
    files, coverage, mutants = inputs.files, inputs.coverage or {}, inputs.mutants or {}
    script = "".join(_asset(name) for name in _SCRIPTS)
    content = {
        **_page_data(files, problems),
        "remarks": _remarks(files),
        "coverage": report_coverage.page_data(coverage),
        "timings": report_timings.page_data(files, baseline),
        "coverageTotals": report_coverage.totals(coverage),
        "traffic": report_traffic.page_data(
            [mark for results in files for case in results.cases for mark in case.traffic]
        ),
        "mutants": report_mutants.page_data(mutants),
        "mutantTotals": report_mutants.totals(mutants),
    }
    data = json.dumps(content, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Without `<`, nothing in a message can end the element that holds the data.
        data=data.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _page_data(files: list[Results], problems: list[str]) -> dict[str, object]:
    """What page.js reads. Cases are rows, and share their origins, to keep large pages small."""
    origins: dict[tuple[int, str, tuple[str, ...]], int] = {}
    rows = []
    for run, results in enumerate(files):
        for case in results.cases:
            key = (run, f"{case.file}:{case.line}", tuple(case.tags))
            origin = origins.setdefault(key, len(origins))
            row: list[object] = [case.name, VERDICTS.index(case.verdict), case.seconds, origin]
            if case.message or case.replay or case.notes:
                row += [case.message, case.replay, case.notes]
            rows.append(row)
    runs = [
        {**results._asdict(), "path": str(results.path), "cases": len(results.cases)}
        for results in files
    ]
    return {"problems": problems, "runs": runs, "origins": list(origins), "cases": rows}
