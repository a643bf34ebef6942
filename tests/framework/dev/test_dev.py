"""./dev, run in a small project of its own, with a package manager that only takes notes."""

import json
import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import harness

PROJECT = r"""
project('sample')
sh = find_program('sh')
custom_target(input: 'program', output: 'scan-tests', command: ['cp', '@INPUT@', '@OUTPUT@'],
              build_by_default: true)
custom_target(input: 'program', output: 'scan-sample', command: ['cp', '@INPUT@', '@OUTPUT@'])
foreach name, script : {
  'good': 'printf "1..3\nok 1\nok 2 - a/b # SKIP why\nnot ok 3 # TODO known\n"',
  'none': 'echo "1..0 # SKIP nothing selected"',
  'bad': 'printf "1..3\nok 1\nnot ok 2\n# ok 9\nnot ok 3\n"; exit 1',
  'dies': 'printf "1..3\nok 1\n"; kill -9 $$',
  'late': 'printf "1..1\nok 1\n"; exit 1',
  'hangs': 'echo "ok 1"; exec sleep 60',
}
  test(name, sh, args: ['-c', script], protocol: 'tap', timeout: name == 'hangs' ? 1 : 60)
endforeach
test('plain', sh, args: ['-c', 'true'])
"""


class Dev(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my project ")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        shutil.copy(harness.ROOT / "dev", self.root)
        shutil.copytree(harness.ROOT / "tools" / "dev", self.root / "tools" / "dev")
        (self.root / "meson.build").write_text(PROJECT)
        (self.root / "meson_options.txt").write_text("option('ct_backend', type: 'string')")
        self.script("program", 'printf "[%s]" "$@"; exit 3')
        self.script("bin/id", "echo 0")
        self.script("bin/apt-get", 'echo "$@" >>apt.log; exit 100')

    def script(self, name, body):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def dev(self, *arguments, **variables):
        environment = {key: value for key, value in os.environ.items() if key[:3] != "CT_"}
        environment.update(variables, PATH=f"{self.root}/bin:{os.environ['PATH']}")
        return harness.run("./dev", *arguments, cwd=self.root, env=environment)

    def totals(self, *arguments):
        result = self.dev("test", *arguments)
        return result.returncode, result.stdout.splitlines()[-1]

    def test_run_passes_on_flags_and_status_and_installs_nothing(self):
        result = self.dev("run", "--tag", "a and b", CT_BUILD_DIR="other build")
        self.assertEqual((result.returncode, result.stdout), (3, "[--tag][a and b]"), result.output)
        self.assertTrue((self.root / "other build" / "scan-tests").exists())
        self.assertFalse((self.root / "apt.log").exists())

    def test_the_backend_is_reconfigured_only_when_it_changes(self):
        self.assertIn("ct_backend: host", self.dev("run", CT_BACKEND="host").stderr)
        changed = self.dev("run", "-Dbackend=cuda", "--list", CT_BACKEND="host")
        self.assertIn("ct_backend: cuda", changed.stderr)
        self.assertEqual(changed.stdout, "[--list]")
        self.assertNotIn("ct_backend", self.dev("run", CT_BACKEND="cuda").stderr)
        self.assertRegex(self.dev("run", "-Dwerror=true").stderr, "werror *: true")

    def test_totals_count_cases_and_targets_that_die(self):
        self.assertEqual(self.totals(), (1, "6 passed, 6 failed, 3 skipped"))
        self.assertEqual(self.totals("good", "plain"), (0, "2 passed, 0 failed, 2 skipped"))
        self.assertEqual(self.totals("none"), (1, "0 passed, 0 failed, 1 skipped"))
        (self.root / "program").unlink()
        self.assertEqual(self.totals(), (1, "0 passed, 1 failed, 0 skipped"))

    def settle(self, text):
        self.dev("run", CT_BACKEND="auto")
        (self.root / "build/settled").write_text(text)

    def test_on_the_simulator_run_takes_a_sample_and_says_so(self):
        self.settle("backend=sim\n")
        result = self.dev("run")
        self.assertEqual(result.returncode, 3)
        self.assertIn("It left out", result.stderr)
        self.assertTrue((self.root / "build/scan-sample").exists())
        self.assertNotIn("It left out", self.dev("run", "--tag=scan").stderr)

    def test_with_no_toolkit_it_asks_for_the_host_and_says_so(self):
        self.settle("backend=host\nreason=no nvcc\n")
        self.assertIn("no nvcc, so the cases of CUB", self.dev("run").stderr)
        self.assertNotIn("ct_backend", self.dev("run", CT_BACKEND="host").stderr)

    def test_skips_that_no_pattern_names_are_refused(self):
        def check(*patterns):
            (self.root / "allowed").write_text("\n".join(patterns))
            command = [sys.executable, "tools/dev/skips.py", "build/meson-logs", "allowed"]
            return harness.run(*command, cwd=self.root)

        self.dev("test", "good", "none")
        result = check("a/c")
        self.assertEqual(result.returncode, 1)
        self.assertIn("a/b was skipped: why\n", result.stdout)
        self.assertIn("none was skipped: it ran no case\n", result.stdout)
        self.assertEqual(check("a/*", "*none").returncode, 0)

    def test_packages_that_cannot_be_installed_are_named(self):
        self.script("bin/pkg-config", "exit 1")
        result = self.dev("run", CC="false")
        self.assertEqual(result.returncode, 1)
        self.assertIn("run again: gcc libc6-dev libcriterion-dev\n", result.stderr)
        self.assertIn("gcc libc6-dev libcriterion-dev\n", (self.root / "apt.log").read_text())

    def test_an_old_meson_is_never_used(self):
        self.script("bin/meson", "echo 1.3.2")
        self.script(".venv/bin/pip", "exit 1")
        self.script(".venv/bin/python", "exit 1")
        result = self.dev("run")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "run again: (meson>=1.4|python3-venv)\n")

    def test_an_unknown_task_is_refused(self):
        result = self.dev("rnu")
        self.assertEqual(result.returncode, 2)
        self.assertIn("there is no task 'rnu'", result.stderr)


class Tidy(unittest.TestCase):
    """What tidy.py would generate in the build under test."""

    def generated_for(self, *files):
        script = "import json, sys, tidy; build, *files = map(tidy.Path, sys.argv[1:]);"
        script += "print(json.dumps([unit.path.name for unit in tidy.needed(build, set(files))]))"
        paths = [harness.BUILD.resolve(), *(harness.ROOT / file for file in files)]
        result = harness.run(sys.executable, "-c", script, *paths, cwd=harness.ROOT / "tools/dev")
        self.assertEqual(result.returncode, 0, result.output)
        return {name for name in json.loads(result.stdout) if name.endswith(".tests.c")}

    def test_a_file_of_the_framework_needs_no_suite(self):
        self.assertEqual(self.generated_for("framework/support/text.c"), set())

    def test_a_test_source_or_a_template_needs_its_own_suite(self):
        for file in ("examples/softmax/softmax.c", "examples/softmax/softmax.inl"):
            self.assertEqual(self.generated_for(file), {"example_softmax.tests.c"})
