"""usage: totals.py MESON_LOG_FOLDER MESON_EXIT_STATUS

Prints `N passed, N failed, N skipped` for a `meson test` run. Meson's own totals count targets;
these count the TAP cases inside them.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from pathlib import Path

_CASE = re.compile(r"^(ok|not ok)\b[^#\n]*(?:#\s*(?i:(skip|todo)))?", re.MULTILINE)
_PLAN = re.compile(r"^1\.\.(\d+)", re.MULTILINE)


def count_target(result: str, output: str) -> Counter[str]:
    """A case that is known to fail is not a pass, so it counts with the skips."""
    cases = Counter(
        "skipped" if directive else "passed" if status == "ok" else "failed"
        for status, directive in _CASE.findall(output)
    )
    if result == "OK":
        # Meson accepts failing cases only from a target that does not report in TAP.
        return cases if cases and not cases["failed"] else Counter(passed=1)
    if result in ("SKIP", "EXPECTEDFAIL", "IGNORED"):
        return Counter(skipped=max(1, cases["skipped"]))
    plan = _PLAN.search(output)
    never_reported = max(0, int(plan[1]) - sum(cases.values())) if plan else 0
    cases["failed"] = max(1, cases["failed"] + never_reported)
    return cases


def main(folder: str, meson_status: str) -> int:
    totals: Counter[str] = Counter()
    for log in Path(folder).glob("*.json"):
        for line in log.read_bytes().splitlines():
            target = json.loads(line)
            totals += count_target(target["result"], target["stdout"])
    if meson_status != "0" and not totals["failed"]:
        print("The build, or Meson itself, failed.")
        totals["failed"] = 1
    elif not totals["passed"] and not totals["failed"]:
        print("No test ran.")
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return 0 if totals["passed"] and not totals["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
