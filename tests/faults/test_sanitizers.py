"""Each sanitizer fails a suite on a fault that leaves every result right, and passes without it."""

import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import table
from campaign import CORES
from planting import Build, run

FAULTS = table.read(table.HERE / "sanitizer_faults.txt")
# The value of -Db_sanitize.


class Planted(unittest.TestCase):
    @classmethod
    def plant(cls, tools):
        """Builds the tools' faults and their controls side by side."""
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        build = Build(harness.BUILD)
        faults = [fault for fault in FAULTS if fault.category in tools]
        wanted = {(fault.target, edit) for fault in faults for edit in (fault.edit, None)}
        pool = ThreadPoolExecutor(CORES)
        cls.addClassCleanup(pool.shutdown)
        cls.builds = {
            key: pool.submit(build.plant, *key, Path(folder.name, str(index)))
            for index, key in enumerate(wanted)
        }

    def run_suite(self, fault, edit, *wrapper):
        return run([*wrapper, self.builds[fault.target, edit].result()], fault.cases)

    def assert_reported(self, fault, report, *wrapper):
        control = self.run_suite(fault, None, *wrapper)
        self.assertTrue(control.is_clean, control.output)
        self.assertNotRegex(control.output, report)
        faulty = self.run_suite(fault, fault.edit, *wrapper)
        self.assertNotEqual(faulty.status, 0, faulty.output)
        self.assertRegex(faulty.output, report)


def faults_for(tool):
    return [fault for fault in FAULTS if fault.category == tool]


def wrapper(tool):
    """What `meson test --setup TOOL` puts before a suite."""
    return harness.BUILD / "bin/cuterion", "sanitize", tool


def why_not_compute_sanitizer():
    """The wrapper's own complaint, if it cannot start the tool."""
    output = harness.run(*wrapper("memcheck"), "true").stderr
    return output.strip() if output.startswith("cuterion sanitize") else ""


class ComputeSanitizer(Planted):
    @classmethod
    def setUpClass(cls):
        cls.obstacle = why_not_compute_sanitizer()
        if not cls.obstacle:
            cls.plant(("memcheck", "racecheck", "initcheck", "synccheck"))

    def check(self, tool, report):
        if self.obstacle:
            self.skipTest(self.obstacle)
        # What a GPU makes of undefined behaviour varies, so a tool may have a second fault.
        reasons = []
        for fault in faults_for(tool):
            plain = self.run_suite(fault, fault.edit)
            try:
                self.assertTrue(plain.is_clean, f"a plain run fails already:\n{plain.output}")
                self.assert_reported(fault, report, *wrapper(tool))
                return self.assert_meson_can_read(fault, report, tool)
            except AssertionError as error:
                reasons.append(f"{fault.name}: {error}")
        self.fail("\n".join(reasons))

    def assert_meson_can_read(self, fault, report, tool):
        flags = ["--harness", *(["--filter", fault.cases] if fault.cases else [])]
        result = harness.run(*wrapper(tool), self.builds[fault.target, fault.edit].result(), *flags)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"\ATAP version")
        self.assertRegex(result.stderr, report)

    def test_memcheck(self):
        self.check("memcheck", "Invalid __global__ read")

    def test_racecheck(self):
        self.check("racecheck", "Race reported between")

    def test_initcheck(self):
        self.check("initcheck", "Uninitialized __global__ memory read")

    def test_synccheck(self):
        self.check("synccheck", "Barrier error detected")


@harness.only_if(harness.BACKEND == "host" and harness.SANITIZERS)
class HostSanitizers(Planted):
    @classmethod
    def setUpClass(cls):
        cls.tools = harness.SANITIZERS
        cls.plant(cls.tools)

    def check(self, tool, report):
        if tool not in self.tools:
            self.skipTest(f"it needs a build with -Db_sanitize={tool}")
        (fault,) = faults_for(tool)
        self.assert_reported(fault, report)

    def test_address(self):
        self.check("address", "AddressSanitizer: heap-buffer-overflow")

    def test_undefined(self):
        self.check("undefined", "runtime error: .* misaligned address")
