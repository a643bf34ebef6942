"""Each kind of flag reaches the stamp and the kernels, from each build system."""

import shutil
import unittest
from pathlib import Path

import harness
from adoption import SCRATCH, edit, finding, need, not_on_gpu, prefix, succeed


class Flags(unittest.TestCase):
    def setUp(self):
        self.project = shutil.copytree(Path(__file__).with_name("flags"), SCRATCH / self.id())
        self.options = {"cwd": self.project, "env": finding(prefix())}

    def check(self, program, build_file, *build):
        succeed(*build, **self.options)
        self.assertIn("2 passed, 0 failed", succeed(program, **self.options))
        edit(self.project / build_file, "IMPORTED=6", "IMPORTED=7")
        succeed(*build, **self.options)
        self.assertIn("0 passed, 2 failed", harness.run(program, **self.options).output)

    def test_meson_in_a_unity_build(self):
        (self.project / "suites").symlink_to(prefix() / "share/cuterion/suites")
        succeed("meson", "setup", "build", **self.options)
        self.check("build/suites/seen", "meson.build", "ninja", "-Cbuild")

    def test_cmake_with_make(self):
        need("cmake", "make")
        succeed("cmake", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release", **self.options)
        self.check("build/seen", "CMakeLists.txt", "make", "-Cbuild")

    @not_on_gpu
    def test_cmake_with_several_configurations(self):
        need("cmake")
        succeed("cmake", "-Bbuild", "-GNinja Multi-Config", **self.options)
        self.check(
            "build/Release/seen", "CMakeLists.txt", "ninja", "-Cbuild", "-fbuild-Release.ninja"
        )
