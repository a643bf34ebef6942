"""Reads mutation reports in Stryker's schema, and joins those of several executables or shards."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .report_results import ResultError
from .report_sources import split_lines

# Of two reports of one mutant, the one that comes first here counts.
FATES = ("killed", "excused", "accepted", "masked", "same", "unreached")
_STATUSES = {
    "Killed": "killed",
    "Timeout": "killed",
    "Ignored": "excused",
    "Survived": "same",
    "NoCoverage": "unreached",
}


class Mutant(NamedTuple):
    line: int
    fate: str
    kind: str
    change: str
    reason: str
    replay: str


@dataclass
class Source:
    text: str
    # By id.
    mutants: dict[str, Mutant] = field(default_factory=dict)


def is_report(document: Any) -> bool:
    return isinstance(document, dict) and "schemaVersion" in document


def add_report(path: Path, document: Any, sources: dict[str, Source]) -> None:
    try:
        for name, file in document["files"].items():
            source = sources.setdefault(name, Source(_text(file["source"])))
            if source.text != file["source"]:
                raise ResultError(f"{path}: its {name} is not the one in an earlier report")
            for record in file["mutants"]:
                mutant = _mutant(record)
                known = source.mutants.get(_text(record["id"]), mutant)
                source.mutants[record["id"]] = min(known, mutant, key=_rank)
    except KeyError as error:
        raise ResultError(f"{path}: a mutation report needs {error}") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise ResultError(f"{path}: not a mutation report: {error}") from None


def _rank(mutant: Mutant) -> int:
    return FATES.index(mutant.fate)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.60} is no string")
    return value


def _mutant(record: Any) -> Mutant:
    if record["status"] not in _STATUSES:
        raise ValueError(f'"status" must be one of {", ".join(_STATUSES)}')
    line = record["location"]["start"]["line"]
    if type(line) is not int or line < 1:
        raise ValueError('"line" must be a number from 1')
    reason, _, replay = _text(record.get("statusReason", "")).partition("\nreplay: ")
    survival = record.get("survival") if record["status"] == "Survived" else None
    fate = survival if survival in FATES[2:] else _STATUSES[record["status"]]
    change = _text(record.get("description", ""))
    return Mutant(line, fate, _text(record["mutatorName"]), change, reason, replay)


def totals(sources: dict[str, Source]) -> str:
    fates = [mutant.fate for source in sources.values() for mutant in source.mutants.values()]
    return f"{fates.count('killed')} of {len(fates) - fates.count('excused')} mutants killed"


def page_data(sources: dict[str, Source]) -> list[dict[str, object]]:
    """What mutants.js reads."""
    return [
        {
            "path": path,
            "texts": split_lines(source.text),
            "totals": totals({path: source}),
            "mutants": [mutant._asdict() for mutant in sorted(source.mutants.values(), key=_rank)],
        }
        for path, source in sorted(sources.items())
    ]
