"""Writes result files, and runs the report tool on them."""

import contextlib
import io
import json
import tempfile
import unittest
from pathlib import Path

from cuterion.reporting import report


def case(name, verdict="passed", **fields):
    blank = {"tags": [], "file": "test.c", "line": 7, "message": "", "replay": "", "notes": []}
    return {"name": name, "verdict": verdict, "seconds": 0.001, **blank, **fields}


def timing(microseconds, size=1000, **fields):
    usual = {"kernel": "copy", "line": 8, "series": "", "spread": 0.01, "samples": 50}
    return {**usual, "at": f"n={size}", "size": size, "seconds": microseconds / 1e6, **fields}


def results(cases, /, **fields):
    return {
        "format": "cuterion-results",
        "version": 1,
        "cuterion": "0.1.0",
        "executable": "build/tests",
        "backend": "host",
        "device": "a device",
        "seed": "18446744073709551615",
        "shard": None,
        "selected": len(cases),
        "complete": True,
        "seconds": 1.5,
        "cases": cases,
        **fields,
    }


def mutant(line, status, **fields):
    place = {"start": {"line": line, "column": 1}, "end": {"line": line, "column": 2}}
    usual = {"id": f"k.cu:{line}", "mutatorName": "edge", "description": "`<` becomes `<=`"}
    return {**usual, "status": status, "location": place, **fields}


def mutation_report(mutants, source="a\nb\nc\nd\n"):
    return {"schemaVersion": "2", "files": {"k.cu": {"source": source, "mutants": mutants}}}


def shards(cases, count):
    return [
        results(cases[index::count], shard={"index": index, "count": count}, selected=len(cases))
        for index in range(count)
    ]


class ReportTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my results ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.page = self.folder / "page.html"

    def command(self, *arguments):
        """The exit status, and the output with the folder's name taken out."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                status = report.main([str(word) for word in arguments])
            except SystemExit as stop:
                status = stop.code
        return status, output.getvalue().replace(f"{self.folder}/", "")

    def report(self, *documents):
        """Reports on 0.json, 1.json and so on; a document that is bytes is written as it is."""
        paths = [self.folder / f"{index}.json" for index in range(len(documents))]
        for path, content in zip(paths, documents):
            path.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        return self.command("-o", self.page, *paths)
