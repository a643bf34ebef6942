"""Plants faults in a copy of the scan kernels, and runs the unchanged suites against each."""

from __future__ import annotations

import argparse
import fnmatch
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import table
from campaign import SEEDS, Campaign, Outcome
from planting import Build
from table import Fault, FaultError

# What a failure's message says, and the check that says it. The first that matches counts.
_REPORTS = {
    r"failed: race ": "race",
    r"out of bounds": "out of bounds",
    r"undefined": "undefined value",
    r"wrote (past the end|before the start) of `": "guard zone",
    r"changed its input": "input changed",
    r"divergent barrier": "divergent barrier",
    r"wrong mask": "wrong mask",
    r"deadlock": "deadlock",
    r"illegal (address|memory access)": "illegal address",
    r"misaligned address": "misaligned address",
    r": (\d+) of .*, \1 never written": "never written",
    r" differs? \(": "wrong values",
}


def report_kind(message: str) -> str:
    kinds = (kind for pattern, kind in _REPORTS.items() if re.search(pattern, message))
    return next(kinds, message.partition("\n")[0].split(": ", 1)[-1])


def verdict(outcome: Outcome) -> tuple[str, str, str]:
    """The mode, the kind of report and the case."""
    if outcome.error or not outcome.case:
        return "", "ERROR" if outcome.error else "SURVIVED", ""
    mode = " ".join(outcome.mode) or "plain"
    if outcome.seeds is not None:
        mode += f", {outcome.seeds} of {len(SEEDS)} seeds"
    return mode, report_kind(outcome.message), outcome.case.replace(",impl=c", "")


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def print_outcomes(outcomes: Sequence[Outcome], markdown: bool) -> None:
    if not markdown:
        print_columns([(outcome.fault.name, *verdict(outcome)) for outcome in outcomes])
        return
    category = ""
    print("| fault | what is wrong | mode | report | first case to fail |\n" + "| --- " * 5 + "|")
    for outcome in outcomes:
        fault, (mode, kind, case) = outcome.fault, verdict(outcome)
        if fault.category != category:
            category = fault.category
            print(f"| **{category}** | | | | |")
        case = case and f"`{case.replace(',', ' ')}`"
        print(f"| `{fault.name}` | {fault.description} | {mode} | {kind} | {case} |")


def print_not_run(faults: Sequence[Fault], markdown: bool) -> None:
    print("\nNot planted, as they need another backend:")
    if markdown:
        print("", *(f"- `{fault.name}`: {fault.description}" for fault in faults), sep="\n")
    else:
        print_columns([(fault.name, fault.description) for fault in faults])


def conduct(campaign: Campaign, faults: Sequence[Fault], markdown: bool = False) -> int:
    outcomes = campaign.conduct(faults)
    print_outcomes(outcomes, markdown)
    if not_run := [fault for fault in faults if not campaign.can_run(fault)]:
        print_not_run(not_run, markdown)
    missed = [outcome for outcome in outcomes if not outcome.is_caught]
    for outcome in missed:
        name = outcome.fault.name
        print(f"\n{name}, in {campaign.folder / name}: {outcome.error or 'it survives'}")
    print(f"\n{len(outcomes)} planted, {len(outcomes) - len(missed)} caught")
    return 1 if missed or not outcomes else 0


def choose(faults: Sequence[Fault], patterns: Sequence[str]) -> list[Fault]:
    names = [fault.name for fault in faults]
    chosen = set()
    for pattern in patterns or ["*"]:
        if not (matches := fnmatch.filter(names, pattern)):
            raise FaultError(f"no fault is named '{pattern}'; --list shows the names")
        chosen.update(matches)
    return [fault for fault in faults if fault.name in chosen]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a fault, or a glob; default: all")
    parser.add_argument("--build", type=Path, required=True, help="the Meson build folder")
    parser.add_argument("--list", action="store_true", help="name the faults, and plant none")
    parser.add_argument("--markdown", action="store_true", help="print a table in Markdown")
    options = parser.parse_args()
    try:
        faults = choose(table.read(table.HERE / "faults.txt"), options.names)
        if options.list:
            print_columns([(fault.name, fault.description) for fault in faults])
            return 0
        Build(options.build).make_libraries()
        # Ninja may have reconfigured, so the folder is read again.
        build = Build(options.build)
        campaign = Campaign(build, build.folder / "faults")
        print(f"Planting {sum(map(campaign.can_run, faults))} faults...", file=sys.stderr)
        return conduct(campaign, faults, options.markdown)
    except FaultError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
