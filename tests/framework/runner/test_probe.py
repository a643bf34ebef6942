"""Configuring says what does not fit in a Criterion that works in another way."""

import shutil
from pathlib import Path

import harness
import running

PROJECT = """project('probe', 'c')
cc = meson.get_compiler('c')
criterion_dep = declare_dependency(
  include_directories: 'changed',
  dependencies: dependency('criterion').partial_dependency(link_args: true),
  version: '9.9',
)
subdir('runner/criterion/probe')
"""


class Probe(running.WithFolder):
    def configure(self, header, old, new):
        include = harness.run("pkg-config", "--variable=includedir", "criterion").stdout.strip()
        shutil.copytree(Path(include, "criterion"), self.folder / "changed/criterion")
        path = self.folder / "changed/criterion" / header
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))
        for part in ("runner/criterion/probe", "include/cuterion/internal/mended"):
            shutil.copytree(harness.ROOT / "framework" / part, self.folder / part)
        (self.folder / "meson.build").write_text(PROJECT)
        result = harness.run("meson", "setup", self.folder / "build", self.folder)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("Criterion 9.9 does not fit", result.output)
        return result.output

    def test_an_assertion_that_goes_another_way(self):
        output = self.configure("internal/assert.h", "criterion_send_assert(&", "(void)(&")
        self.assertIn("a failed cr_assert does not reach the runner", output)
        self.assertNotIn("cr_skip_test", output)

    def test_tests_that_are_kept_elsewhere(self):
        output = self.configure("internal/test.h", '"cr_tst"', '"cr_tests"')
        self.assertIn("do not fill the sections", output)
