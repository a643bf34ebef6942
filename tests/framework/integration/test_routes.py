"""Each way to get Cuterion into a project."""

import json
import os
import re
import shlex
import shutil
import unittest
from pathlib import Path
from unittest import mock

import harness
from adoption import (
    SCRATCH,
    backend_options,
    configure_library,
    edit,
    finding,
    install,
    need,
    not_on_gpu,
    prefix,
    repository,
    succeed,
)

HERE = Path(__file__).parent
FIRST = harness.ROOT / "examples/first"


class Route:
    """What holds whatever builds the project. The test that edits it is named to run last."""

    @classmethod
    def copy_project(cls, folder):
        cls.project = shutil.copytree(HERE / "project", SCRATCH / cls.__name__)
        cls.build = cls.project / "build"
        shutil.copytree(HERE / folder, cls.project, dirs_exist_ok=True)

    def test_variants_pass_and_a_target_without_a_case_is_a_skip(self):
        expected = {"scale.factor_2": "pass", "scale.factor_3": "pass", "later": "skip"}
        self.assertEqual(self.verdicts(), expected)
        self.assertEqual(self.verdicts("later"), {"later": "skip"})

    def test_what_is_edited_takes_effect_at_the_next_build(self):
        self.verdicts()
        edit(self.project / "tests/scale.c", "2:3", "2:5")
        edit(self.project / "tests/tags.h", "[quick]", "[renamed]")
        expected = {"scale.factor_2": "pass", "scale.factor_5": "pass"}
        self.assertEqual(self.verdicts("renamed"), expected)

        edit(self.project / "tests/scale.c", "2:5", "2")
        edit(self.project / self.build_file, "LIBRARY_BIAS=7", "LIBRARY_BIAS=8")
        self.assertEqual(self.verdicts("renamed"), {"scale.factor_2": "pass"})
        self.assertIn("bias=8", succeed(self.executables / "scale.factor_2", "--list"))

        edit(self.project / "tests/scale.inl", "FACTOR)", "FACTOR + 1)")
        self.assertEqual(self.verdicts("renamed"), {"scale.factor_2": "fail"})

    def refuses(self, path, old, new, *command):
        edit(path, old, new)
        try:
            result = harness.run(*command, env=self.environment)
        finally:
            edit(path, new, old)
        self.assertNotEqual(result.returncode, 0)
        return " ".join(result.output.split())

    @not_on_gpu
    def test_a_bad_directive_stops_the_build(self):
        source = self.project / "tests/scale.c"
        output = self.refuses(source, "factor 2", "factor 9:9:2", *self.build_command)
        self.assertIn("scale.c:1:", output)


class MesonRoute(Route):
    build_file = "meson.build"

    @classmethod
    def configure(cls, *options):
        cls.build_command = ["ninja", "-C", cls.build]
        options = ["--fatal-meson-warnings", "-Dwarning_level=2", "-Dwerror=true", *options]
        succeed("meson", "setup", cls.project, cls.build, *options, env=cls.environment)

    def verdicts(self, tag=None):
        log = self.build / "meson-logs/testlog.json"
        log.unlink(missing_ok=True)
        choice = ["--suite", tag] if tag else []
        result = harness.run("meson", "test", "-C", self.build, *choice, env=self.environment)
        self.assertTrue(log.exists(), result.output)
        words = {"OK": "pass", "SKIP": "skip", "FAIL": "fail", "ERROR": "fail"}
        tests = map(json.loads, log.read_text().splitlines())
        return {re.split("[ :]", test["name"])[-1]: words[test["result"]] for test in tests}


class SubprojectFromGit(MesonRoute, unittest.TestCase):
    environment = None

    @classmethod
    def setUpClass(cls):
        wrap = f"[wrap-git]\nurl = {repository().as_uri()}\nrevision = HEAD\n"
        cls.copy_project("subproject")
        cls.executables = cls.build / "subprojects/cuterion/suites"
        (cls.project / "subprojects").mkdir()
        (cls.project / "subprojects/cuterion.wrap").write_text(wrap)
        cls.configure("-Dunity=on", *backend_options("cuterion:"))

    def introspect(self, what):
        return json.loads((self.build / f"meson-info/intro-{what}.json").read_bytes())

    def test_it_brings_no_suite_and_installs_nothing(self):
        ours = [target for target in self.introspect("targets") if target["subproject"]]
        parts = ("runtime", "cudart", "driver", "other-calls", "shared")
        simulator = ["cuterion-sim", "cuterion-cuda", "error-texts"]
        simulator += [f"cuterion-sim-{part}" for part in parts]
        self.assertEqual(
            {target["name"] for target in ours if target["type"] != "custom"},
            {"cuterion", "cuterion_main", *simulator * (harness.BACKEND == "sim")},
        )
        self.assertEqual(self.introspect("installed"), {})

    @not_on_gpu
    def test_a_misspelt_key_is_named(self):
        script = self.project / "meson.build"
        output = self.refuses(script, "'dependencies'", "'deps'", *self.build_command)
        self.assertIn('suite scale has the key "deps"', output)

    @not_on_gpu
    def test_two_sources_are_refused(self):
        script, both = self.project / "meson.build", "['tests/later.c', 'tests/scale.c']"
        output = self.refuses(script, "'tests/later.c'", both, *self.build_command)
        self.assertIn('suite later needs one "source"', output)


@not_on_gpu
class MesonWithAnInstalledCopy(MesonRoute, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.environment = finding(prefix())
        cls.copy_project("installed")
        cls.executables = cls.build / "cuterion-suites"
        cls.configure()


@not_on_gpu
class MesonThatRewordsItsManifest(MesonRoute, unittest.TestCase):
    # These do not depend on how Meson learns of an edit.
    test_a_bad_directive_stops_the_build = None
    test_variants_pass_and_a_target_without_a_case_is_a_skip = None

    @classmethod
    def setUpClass(cls):
        cls.environment = finding(prefix())
        cls.copy_project("installed")
        cls.executables = cls.build / "cuterion-suites"
        reword = "'sed', '-i', 's/: REGENERATE_BUILD/:  REGENERATE_BUILD/'"
        script = f"meson.add_postconf_script({reword}, meson.global_build_root() / 'build.ninja')"
        edit(cls.project / "meson.build", "subdir(", f"{script}\nsubdir(")
        cls.configure()

    def test_it_reconfigures_after_an_edit_and_only_then(self):
        succeed(*self.build_command, env=self.environment)
        self.assertIn("no work to do", succeed(*self.build_command, env=self.environment))
        (self.project / "tests/tags.h").touch()
        self.assertIn("Regenerating", succeed(*self.build_command, env=self.environment))


class CMakeRoute(Route):
    build_file = "CMakeLists.txt"

    @classmethod
    def setUpClass(cls):
        need("cmake", cls.tool)
        cls.environment = finding(prefix())
        cls.copy_project("cmake")
        cls.executables = cls.build
        cls.build_command = ["cmake", "--build", cls.build, "--parallel", "2"]
        succeed("cmake", "-S", cls.project, "-B", cls.build, "-G", cls.maker, env=cls.environment)

    def verdicts(self, tag=None):
        succeed(*self.build_command, env=self.environment)
        output = harness.run("ctest", *(["-L", f"^{tag}$"] if tag else []), cwd=self.build).output
        words = {"Passed": "pass", "Skipped": "skip", "Failed": "fail"}
        lines = re.findall(r"Test +#\d+: (\S+) \.+[ *]+(\w+)", output)
        return {name: words[word] for name, word in lines}

    @not_on_gpu
    def test_a_header_that_is_mended_after_a_failed_stamp_is_built(self):
        header = self.project / "include/library/scale.h"
        succeed(*self.build_command, env=self.environment)
        text = header.read_text()
        self.addCleanup(header.write_text, text)
        header.write_text(f"{text}#undef LIBRARY_BIAS\n")
        for _ in range(2):
            self.assertNotEqual(harness.run(*self.build_command).returncode, 0)
        header.write_text(f"{text}#undef LIBRARY_BIAS\n#define LIBRARY_BIAS 9\n")
        succeed(*self.build_command, env=self.environment)
        self.assertIn("bias=9", succeed(self.executables / "scale.factor_2", "--list"))

    @not_on_gpu
    def test_nothing_is_built_twice(self):
        for _ in range(2):
            succeed(*self.build_command, env=self.environment)
        self.assertNotRegex(
            succeed(*self.build_command, env=self.environment), "Generating|Linking"
        )


@not_on_gpu
class CMakeWithMake(CMakeRoute, unittest.TestCase):
    maker, tool = "Unix Makefiles", "make"


class CMakeWithNinja(CMakeRoute, unittest.TestCase):
    maker, tool = "Ninja", "ninja"


class WithoutABuildSystem(unittest.TestCase):
    def test_the_flags_of_pkg_config_suffice_and_the_report_tool_runs(self):
        def ask(*question):
            return succeed("pkg-config", *question, "cuterion", env=finding(prefix())).strip()

        folder = shutil.copytree(FIRST, SCRATCH / "by hand")
        command, units = ask("--variable=command"), ["t.c", "k." + ask("--variable=kernels_suffix")]
        succeed(command, "stamp", "reverse.c", *units, "t.d", cwd=folder)
        succeed("cc", *units, *shlex.split(ask("--cflags", "--libs")), "-o", "test", cwd=folder)
        self.assertIn("8 passed, 0 failed", succeed("./test", "--json=run.json", cwd=folder))
        succeed(command, "report", "run.json", "-o", "run.html", cwd=folder)
        self.assertIn("mirrors_its_input", (folder / "run.html").read_text())


class Tarball(unittest.TestCase):
    def test_it_builds_installs_and_runs_the_first_example(self):
        packing = SCRATCH / "packing"
        configure_library(repository(), packing)
        succeed("meson", "dist", "-C", packing, "--no-tests", "--formats=gztar")
        (tarball,) = packing.glob("meson-dist/*.tar.gz")
        succeed("tar", "-xf", tarball, "-C", SCRATCH)
        source = SCRATCH / tarball.name.removesuffix(".tar.gz")
        first = shutil.copytree(source / "examples/first", SCRATCH / "first")

        existing = shutil.copytree(source / "examples/existing", SCRATCH / "existing")

        # With no usable nvcc, auto falls back to the host.
        with mock.patch.dict(os.environ, CUDACXX="/none"):
            installed = install(source, SCRATCH / "from tarball", "-Dct_backend=auto")
        environment = finding(installed)
        succeed("meson", "setup", first, first / "build", "--fatal-meson-warnings", env=environment)
        self.assertIn("8 subtests passed", succeed("meson", "test", "-C", first / "build"))

        # Nobody asked for the host, so nobody asked to skip CUDA C++.
        command = [installed / "bin/cuterion", "run", first / "reverse.c", existing / "existing.c"]
        environment["CUTERION_CACHE"] = str(SCRATCH / "cache")
        result = harness.run(*command, env=environment)
        self.assertEqual(result.returncode, 1)
        self.assertIn("found no CUDA toolkit", result.stdout)
        succeed(*command, "--allow-skips", env=environment)
