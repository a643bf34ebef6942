"""`cuterion init`, a suite's own backend and nvcc flags, and a prefix that has been moved."""

import functools
import shutil
import unittest
from pathlib import Path

import harness
from adoption import SCRATCH, edit, finding, need, not_on_gpu, stage, succeed

from cuterion.errors import BuildError
from cuterion.planning import nvcc_flags
from cuterion.toolchain import Toolchain

OWN_FLAGS = Path(__file__).with_name("own_flags")


@functools.cache
def moved():
    return stage(SCRATCH / "a moved prefix")


@not_on_gpu
class Init(unittest.TestCase):
    def setUp(self):
        self.project = SCRATCH / self.id()
        self.project.mkdir()
        self.options = {"cwd": self.project, "env": finding(moved())}

    def init(self, *arguments):
        return succeed(moved() / "bin/cuterion", "init", *arguments, **self.options)

    def test_a_new_meson_project_passes_with_no_link(self):
        command = self.init().splitlines()[-1]
        self.assertIn("8 subtests passed", succeed("sh", "-c", command, **self.options))
        self.assertIn("--print-errorlogs", command, "without it Meson hides why a case failed")
        self.assertEqual([p for p in (self.project / "tests").rglob("*") if p.is_symlink()], [])

    def test_a_project_that_names_its_own_suites_is_told_to_add_nothing(self):
        (self.project / "meson.build").write_text("project('mine')\nsubdir('tests/cuterion')\n")
        output = self.init()
        self.assertIn("wrote tests/cuterion/meson.build", output)
        self.assertNotIn("add to it", output)
        self.assertIn("Run the suites that meson.build names with", output)

    def test_a_cmake_project_is_told_what_to_add_and_loses_nothing(self):
        need("cmake")
        own = "cmake_minimum_required(VERSION 3.20)\nproject(mine NONE)\nenable_testing()\n"
        (self.project / "CMakeLists.txt").write_text(own)
        output = self.init()
        self.assertIn("kept  CMakeLists.txt; add to it:\n    add_subdirectory(tests)\n\n", output)
        self.assertEqual((self.project / "CMakeLists.txt").read_text(), own)

        (self.project / "CMakeLists.txt").write_text(f"{own}add_subdirectory(tests)\n")
        edit(self.project / "tests/reverse.c", "32, 96", "32")
        self.assertNotRegex(self.init(), "wrote|add to it")
        succeed("sh", "-c", output.splitlines()[-1], **self.options)
        self.assertIn("4 passed, 0 failed", succeed("build/tests/reverse", **self.options))

    def test_the_tools_come_with_their_bytecode(self):
        sources = list((moved() / "share/cuterion").rglob("*.py"))
        self.assertIn("run.py", [path.name for path in sources])
        for path in sources:
            self.assertTrue(list(path.parent.glob(f"__pycache__/{path.stem}.*.pyc")), path)

    def test_an_unknown_flag_writes_nothing(self):
        result = harness.run(moved() / "bin/cuterion", "init", "--bazel", **self.options)
        self.assertEqual((result.returncode, list(self.project.iterdir())), (1, []))


@unittest.skipUnless((harness.BUILD / "bin/cuterion-sim").exists(), "sim is not on offer")
class OwnBackendAndFlags(unittest.TestCase):
    def setUp(self):
        self.project = shutil.copytree(OWN_FLAGS, SCRATCH / self.id())
        self.options = {"cwd": self.project, "env": finding(moved())}

    def check(self, program, build_file):
        succeed("ninja", "-Cbuild", **self.options)
        self.assertIn("sim backend", succeed(program, "--version", **self.options))
        self.assertIn("1 passed, 0 failed", succeed(program, **self.options))
        edit(self.project / build_file, *self.backends)
        result = harness.run("ninja", "-Cbuild", **self.options)
        self.assertIn('asks for the backend "opencl"', " ".join(result.output.split()))

    def test_meson(self):
        self.backends = "'sim'", "'opencl'"
        shutil.copytree(moved() / "share/cuterion/suites", self.project / "cuterion")
        succeed("meson", "setup", "build", **self.options)
        self.check("build/cuterion/modern", "meson.build")

    def test_cmake(self):
        need("cmake")
        self.backends = "BACKEND sim", "BACKEND opencl"
        succeed("cmake", "-Bbuild", "-GNinja", **self.options)
        self.check("build/modern", "CMakeLists.txt")

    def test_pkg_config_has_each_backend(self):
        def ask(name, package):
            return succeed("pkg-config", f"--variable={name}", package, **self.options).split()

        self.assertEqual(ask("backend", "cuterion"), [harness.BACKEND])
        self.assertEqual(sorted(ask("backends", "cuterion")), ["cuda", "host", "sim"])
        for name in ask("backends", "cuterion"):
            self.assertEqual(ask("backend", f"cuterion-backend-{name}"), [name])


class Merging(unittest.TestCase):
    TARGET = "-gencode=arch=compute_80,code=compute_80"

    def merged(self, backend, own):
        ours = ["nvcc", "-std=c++17", "-O3", "-lineinfo", self.TARGET]
        return " ".join(nvcc_flags.merged(Toolchain(backend, [], [], ours), own.split()))

    def test_a_suites_setting_replaces_ours(self):
        self.assertEqual(
            self.merged("cuda", "-std c++20 -G -arch sm_90 -Xptxas -O1"),
            "nvcc -O3 -std=c++20 -G -arch=sm_90 -Xptxas=-O1",
        )

    def test_sim_gets_ptx_whatever_the_target(self):
        self.assertTrue(self.merged("sim", "-arch=sm_70").endswith(f"-lineinfo {self.TARGET}"))
        self.assertTrue(
            self.merged("sim", "-arch=sm_90a").endswith(
                "o -gencode=arch=compute_90a,code=compute_90a"
            )
        )
        self.assertTrue(self.merged("sim", "-arch=native").endswith(self.TARGET))
        with self.assertRaisesRegex(BuildError, "up to 90"):
            self.merged("sim", "-arch=sm_100")
