"""What the processes under `cuterion sim` have found. fronts/shared/process.c writes it."""

from __future__ import annotations

import os
from typing import BinaryIO, NamedTuple

VARIABLE = "CT_SIM_LEDGER"


class Record(NamedTuple):
    # Else the process reached something that the simulator lacks, and ended.
    is_finding: bool
    text: str
    # PYTEST_CURRENT_TEST, or empty.
    case: str
    folder: str
    command: list[str]


def read(file: BinaryIO) -> list[Record]:
    """Each record is its length on a line, and then fields that end with a zero."""
    records = []
    while line := file.readline():
        fields = file.read(int(line)) if line.endswith(b"\n") else None
        if fields is None or len(fields) < int(line):
            # Another process is still writing it.
            file.seek(-len(line) - len(fields or b""), os.SEEK_CUR)
            break
        kind, text, case, folder, *command = map(os.fsdecode, fields.split(b"\0")[:-1])
        records.append(Record(kind == "finding", text, case, folder, command))
    return records
