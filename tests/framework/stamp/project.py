"""A small suite in a folder of its own, stamped and compiled by hand."""

import tempfile
import unittest
from pathlib import Path

import harness

HEAD = "#include <cuterion/cuterion.h>\n"
INCLUDE = harness.ROOT / "framework/include"
KERNELS = "kernels.c" if harness.BACKEND == "host" else "kernels.o"


class Project(unittest.TestCase):
    def write(self, files):
        folder = tempfile.TemporaryDirectory(suffix=" with space")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(HEAD * (name == "test.c") + text)

    def stamp(self, *flags):
        command = [harness.BUILD / "bin/cuterion", "stamp", "test.c", "tests.c", KERNELS, "d"]
        return harness.run(*command, *flags, cwd=self.folder)

    def compile(self, name, *flags):
        includes = [f"-I{INCLUDE}", f"-I{INCLUDE}/cuterion/internal/mended"]
        includes += harness.criterion_includes()
        return harness.run("cc", *includes, *flags, name, cwd=self.folder)

    def assert_passes(self, result):
        self.assertEqual(result.returncode, 0, result.output)

    def assert_refused(self, result, *words):
        self.assertNotEqual(result.returncode, 0)
        self.assertNotIn("Traceback", result.output)
        for word in words:
            self.assertIn(word, result.output)
