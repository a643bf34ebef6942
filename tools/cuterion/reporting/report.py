"""`cuterion report`: turns result files into one self-contained HTML page."""

from __future__ import annotations

import argparse
import base64
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path
from string import Template

from .report_results import VERDICTS, ResultError, Results, find_problems, read

_ASSETS = Path(__file__).with_name("report_assets")
_SCRIPTS = ("elements.js", "grid.js", "page.js")


def main(argv: list[str]) -> int:
    options = _parse_arguments(argv)
    try:
        files = [read(path) for path in options.results]
        problems = find_problems(files)
        options.output.write_text(_page(files, problems), encoding="utf-8")
    except ResultError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error.filename or options.output}: {error.strerror}", file=sys.stderr)
        return 2
    for problem in problems:
        print(problem, file=sys.stderr)
    print(f"{options.output}: {_totals(files)}{'; INCOMPLETE' if problems else ''}")
    return 1 if problems else 0


def _parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="cuterion report",
        description="Turn result files, or the shards of a run, into one HTML page.",
        epilog="Exit status: 0 if the results are whole, whatever their verdicts; 1 if a shard is "
        "missing, repeated or mismatched or a run stopped early (the page is still written); "
        "2 if a file cannot be read or written.",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="FILE", help="a result file")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("report.html"),
        metavar="PAGE",
        help="the page to write (default: %(default)s)",
    )
    options = parser.parse_args(argv)
    # `-o *.json` is an easy slip, and would destroy the first shard.
    inputs = {path.resolve() for path in options.results}
    if options.output.suffix == ".json" or options.output.resolve() in inputs:
        parser.error(f"{options.output} names a result file; -o takes the page to write")
    return options


def _totals(files: list[Results]) -> str:
    counts = Counter(case.verdict for results in files for case in results.cases)
    totals = f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
    known = counts["known_failure"]
    return f"{totals}, {known} known to fail" if known else totals


def _page(files: list[Results], problems: list[str]) -> str:
    script = "".join(_asset(name) for name in _SCRIPTS)
    data = json.dumps(_page_data(files, problems), separators=(",", ":"))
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
