"""Fails the pytest case during which the simulator found something, in any process."""

from __future__ import annotations

import importlib
import os
from collections.abc import Generator
from typing import Any

from . import ledger

# The tools do not depend on pytest, which has been imported by the time that it loads this.
_pytest = importlib.import_module("pytest")
_read_so_far = 0


def _findings_of(case: str) -> list[str]:
    global _read_so_far
    with open(os.environ.get(ledger.VARIABLE, os.devnull), "rb") as file:
        file.seek(_read_so_far)
        records = ledger.read(file)
        _read_so_far = file.tell()
    return list(dict.fromkeys(each.text for each in records if each.case == case))


def _make_report(item: Any, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    text = "\n".join(_findings_of(f"{item.nodeid} ({call.when})"))
    if text and report.failed:
        report.sections.append(("cuterion sim", text))
    elif text:
        report.outcome, report.longrepr = "failed", text
        vars(report).pop("wasxfail", None)


pytest_runtest_makereport = _pytest.hookimpl(hookwrapper=True, tryfirst=True)(_make_report)
