"""Runs a fixture and reads its JSON result."""

import json
import tempfile
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
# The simulator's checks would speak before the guard zones and the poison that a test is about.
UNWATCHED = ["--no-check=all"] * (harness.BACKEND == "sim")


def run(program, *flags, **options):
    """As harness.run; `.cases` holds the result's cases by name."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result.json"
        command = (harness.fixture(program), "--shrink", "0", f"--json={path}", *flags)
        result = harness.run(*command, **options)
        assert result.returncode in (0, 1), result.output
        cases = json.loads(path.read_text(encoding="utf-8"))["cases"]
    result.cases = {case["name"]: case for case in cases}
    return result


def place_of(file, code):
    """`file:line` of the one line that holds `code`."""
    lines = (HERE / file).read_text(encoding="utf-8").splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if code in line]
    return f"{file}:{number}: "


class Verdicts(unittest.TestCase):
    def expect(self, result, start, verdict, *patterns):
        """Holds every case whose name begins with `start` to a verdict and to patterns."""
        cases = [case for name, case in result.cases.items() if name.startswith(start)]
        self.assertTrue(cases, f"no case begins with {start}")
        for case in cases:
            self.assertEqual(case["verdict"], verdict, f"{case['name']}: {case['message']}")
            for pattern in patterns:
                self.assertRegex(case["message"], pattern, case["name"])
