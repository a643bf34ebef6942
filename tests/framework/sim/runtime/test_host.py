"""The host's side of a program: a GPU's limits, and work that has not been waited for."""

import os
import re
import signal
import tempfile
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent
PROGRAMS = harness.BUILD / "tests/framework/sim"
SCHEDULES = ("forward", "reverse", "seeded")


def scenarios(file, kind):
    """Each one's name, the pattern in its comment, and the lines that it marks."""
    text = (HERE / file).read_text()
    found = list(re.finditer(rf"^{kind}\((\w+)\)(?: // (.*))?\n(?:.*\n)*?\}}", text, re.MULTILINE))
    assert found
    for match in found:
        lines = enumerate(match[0].splitlines(), text.count("\n", 0, match.start()) + 1)
        yield match[1], match[2], [number for number, line in lines if line.endswith("<here>")]


def run(file, name, version="right", **settings):
    environment = os.environ | {f"CT_SIM_{key.upper()}": value for key, value in settings.items()}
    if "child" in name:
        # LeakSanitizer looks for the parent's threads in a forked child, and complains.
        environment["LSAN_OPTIONS"] = "detect_leaks=0"
    return harness.run(PROGRAMS / f"sim-{Path(file).stem}", name, version, env=environment)


class Scenarios(unittest.TestCase):
    def assert_silent(self, result):
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)
        self.assertIn("ended", result.stdout)

    def check(self, file, schedules):
        for schedule in schedules:
            for name, _, _ in scenarios(file, "QUIET"):
                with self.subTest(name=name, schedule=schedule):
                    self.assert_silent(run(file, name, schedule=schedule))
            for name, pattern, lines in scenarios(file, "FAULTY"):
                with self.subTest(name=name, schedule=schedule):
                    self.assert_silent(run(file, name, schedule=schedule))
                    result = run(file, name, "faulty", schedule=schedule)
                    self.assertEqual(result.returncode, 1, result.output)
                    self.assertNotIn("does not hold", result.stdout)
                    self.assertRegex(result.stderr + result.stdout, pattern)
                    for line in lines:
                        self.assertRegex(result.stderr, rf"{file}:{line}\b")

    def test_asynchrony_under_every_schedule(self):
        self.check("asynchrony.cu", SCHEDULES)

    def test_limits(self):
        self.check("limits.cu", ["mixed"])

    def test_a_race_with_the_host_can_be_excused_or_left_unchecked(self):
        name, _, lines = next(scenarios("asynchrony.cu", "FAULTY"))
        for setting in ({"excuse": f"asynchrony.cu:{lines[-1]}"}, {"unchecked": "streams"}):
            result = run("asynchrony.cu", name, "faulty", **setting)
            self.assertEqual(result.returncode, 0, result.output)

    def test_a_single_launch_does_not_run_in_order(self):
        self.assertEqual(run("asynchrony.cu", "first_block", schedule="forward").stdout[0], "0")
        self.assertEqual(run("asynchrony.cu", "first_block").stdout[0], "1")

    def test_a_crash_beside_guarded_memory_is_still_a_crash(self):
        result = run("asynchrony.cu", "crash")
        self.assertTrue(result.returncode == -signal.SIGSEGV or "SEGV" in result.stderr, result)


class Assembler(unittest.TestCase):
    def test_what_it_refuses_fails_with_a_line_and_a_remedy(self):
        for fault, pattern in {
            "constants": r"too much global constant data[\s\S]*refused.cu:\d+[\s\S]*__device__",
            "shared": r"too much shared data[\s\S]*refused.cu:\d+[\s\S]*dynamic",
            "instruction": r"requires .target sm_90[\s\S]*refused.cu:16: asm[\s\S]*__CUDA_ARCH__",
        }.items():
            with self.subTest(fault):
                result = harness.run(PROGRAMS / f"sim-refused-{fault}")
                self.assertEqual(result.returncode, 1, result.output)
                self.assertRegex(result.stderr, pattern)

    def test_it_is_given_the_flags_of_the_build(self):
        self.assertEqual(run("limits-capped", "registers", "faulty").stderr, "")

    def test_its_answers_are_kept_and_a_spoiled_one_is_asked_again(self):
        with tempfile.TemporaryDirectory() as cache:

            def registers():
                command = (PROGRAMS / "sim-limits", "registers", "faulty")
                result = harness.run(*command, env=os.environ | {"CUTERION_CACHE": cache})
                return re.search(r"(\d+) registers", result.stderr)[1]

            true = registers()
            [entry] = [path for path in Path(cache).glob("*/*") if "Used" in path.read_text()]
            entry.write_text(entry.read_text().replace(f"Used {true} ", "Used 201 "))
            self.assertEqual(registers(), "201")
            entry.write_text(entry.read_text()[:-3])
            self.assertEqual(registers(), true)
