"""The tables still fit the kernels, and the campaign tells a catch from everything else."""

import contextlib
import io
import re
import sys
import tempfile
import unittest
from pathlib import Path

import harness
import planting
import run_faults
import table
from campaign import Campaign
from table import Edit, FaultError

FAULTS = table.read(table.HERE / "faults.txt")
EVERY_FAULT = FAULTS + table.read(table.HERE / "sanitizer_faults.txt")
BY_NAME = {fault.name: fault for fault in FAULTS}
SUBJECTS = {
    "block_scan/block_scan.inl",
    "block_scan/kernel.inl",
    "block_scan/subject_c.inl",
    "device_scan/subject_c.inl",
}


def source(file):
    return (table.HERE.parent / file).read_text(encoding="utf-8")


class Tables(unittest.TestCase):
    def test_every_edit_fits_a_subject_once(self):
        for edit in [fault.edit for fault in EVERY_FAULT] + [planting.SPIN_BOUND]:
            with self.subTest(edit):
                self.assertIn(edit.file, SUBJECTS)
                self.assertNotEqual(edit.apply(source(edit.file)), source(edit.file))

    def test_every_suite_exists(self):
        build = planting.Build(harness.BUILD)
        self.assertEqual({f.target for f in EVERY_FAULT if not build.has_suite(f.target)}, set())

    def test_faults_are_many_and_distinct(self):
        kernels = {fault.edit.apply(source(fault.edit.file)) for fault in FAULTS}
        self.assertGreaterEqual(len(FAULTS), 44)
        self.assertEqual((len(kernels), len(BY_NAME)), (len(FAULTS), len(FAULTS)))

    def test_every_barrier_of_the_scans_is_removed_by_a_race(self):
        barrier = re.compile(r"__sync(?:threads|warp)\(")
        for file in ("block_scan/block_scan.inl", "device_scan/subject_c.inl"):
            removals = [
                fault
                for fault in FAULTS
                if fault.edit.file == file
                and fault.needs is table.Needs.HOST
                and barrier.search(fault.edit.old)
                and not barrier.search(fault.edit.new)
            ]
            self.assertEqual(len(removals), len(barrier.findall(source(file))), file)

    def test_the_docs_count_the_faults(self):
        page = (harness.ROOT / "docs/faults.md").read_text(encoding="utf-8")
        self.assertIn(f"There are {len(FAULTS)} faults", page)
        for backend, shown in table.SHOWN_BY.items():
            self.assertIn(f"| `{backend}` | {sum(f.needs in shown for f in FAULTS)} |", page)

    def test_an_edit_must_match_exactly_once(self):
        self.assertEqual(Edit("f", "a + b", r"\1").apply("(a +\n    b)"), r"(\1)")
        for text, count in (("a - b", 0), ("a + b, a + b", 2)):
            with self.assertRaisesRegex(FaultError, f"occurs {count} times"):
                Edit("f", "a + b", "c").apply(text)

    def test_a_malformed_fault_names_its_line(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.txt")
            path.write_bytes(b"\xef\xbb\xbf== Kind\r\n\r\nname: what\r\n  suite s\r\n")
            with self.assertRaisesRegex(FaultError, "table.txt:3: a fault has the lines"):
                table.read(path)

    def test_an_unknown_name_is_an_error(self):
        command = [sys.executable, run_faults.__file__, "--build", harness.BUILD]
        result = harness.run(*command, "no-barrier-*", "misspelt")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no fault is named 'misspelt'", result.stderr)


class BrokenControls(planting.Build):
    def plant(self, target, edit, folder):
        return super().plant(target, edit or BY_NAME["shuffle-down-for-up"].edit, folder)


@unittest.skipIf(harness.BACKEND == "cuda", "on a GPU, ./dev faults runs every fault")
class Sample(unittest.TestCase):
    def conduct(self, faults, build=planting.Build):
        output = io.StringIO()
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(output):
            status = run_faults.conduct(Campaign(build(harness.BUILD), Path(folder)), faults)
        return status, output.getvalue()

    def test_each_kind_of_catch(self):
        caught_by = {
            "last-item-not-stored": "plain +never written",
            "write-before-the-start": "plain +guard zone",
            "read-past-the-end": "--fence end +illegal address",
            "no-syncwarp-after-read": "plain, 20 of 20 seeds +wrong values",
        }
        if harness.BACKEND == "sim":
            caught_by = {
                "read-past-the-end": "plain, 20 of 20 seeds +out of bounds",
                "no-syncwarp-after-read": "plain, 20 of 20 seeds +race",
                "fence-for-the-block": "plain, 20 of 20 seeds +race",
                "scratch-not-aligned": "plain, 20 of 20 seeds +misaligned",
            }
        short = (
            {"device_scan_mixed_types.impl_c": "device_scan/known_*"}
            if harness.BACKEND == "host"
            else {}
        )
        faults = [BY_NAME[name] for name in [*caught_by, "offset-in-int"]]
        status, output = self.conduct(
            [f._replace(cases=short.get(f.target, f.cases)) for f in faults]
        )
        for name, pattern in caught_by.items():
            self.assertRegex(output, f"{name} +{pattern}")
        self.assertRegex(output, r"they need another backend:\n +offset-in-int")
        self.assertEqual((status, output.splitlines()[-1]), (0, "4 planted, 4 caught"))

    def test_a_survivor_and_a_compile_error_are_not_caught(self):
        fault = BY_NAME["last-warp-taken-as-full"]
        harmless = fault._replace(edit=fault.edit._replace(new="if (lane + 1 == lanes)"))
        broken = fault._replace(name="broken", edit=fault.edit._replace(new="if (misspelt)"))
        status, output = self.conduct([harmless, broken])
        self.assertRegex(output, f"{fault.name}, in .*: it survives")
        self.assertRegex(output, "(?s)broken +ERROR.*misspelt")
        self.assertEqual((status, output.splitlines()[-1]), (1, "2 planted, 0 caught"))

    def test_a_failure_proves_nothing_if_the_control_fails_too(self):
        status, output = self.conduct([BY_NAME["last-warp-taken-as-full"]], BrokenControls)
        self.assertIn("the control fails", output)
        self.assertEqual((status, output.splitlines()[-1]), (1, "1 planted, 0 caught"))
