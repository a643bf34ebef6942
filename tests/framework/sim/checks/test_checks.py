"""The simulator under a program that only links it: what runs, and what the checks say."""

import itertools
import os
import re
import tempfile
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent
PROGRAMS = harness.BUILD / "tests/framework/sim"
BUILDS = ("sim-kernels", "sim-kernels-debug")
SCHEDULES = ("forward", "reverse", "seeded")


def kernels(file):
    """Each kernel's name, its launch, and what its comment says after that."""
    pattern = r"^\w+\((\w+).*\) +// run: ([\w ]+)(?:, \w+: (.*))?$"
    found = re.findall(pattern, (HERE / file).read_text(), re.MULTILINE)
    assert found
    return [(name, launch.split(), rest) for name, launch, rest in found]


def run(name, version, launch, program="sim-kernels", **settings):
    environment = os.environ | {f"CT_SIM_{key.upper()}": value for key, value in settings.items()}
    return harness.run(PROGRAMS / program, name, version, *launch, env=environment)


class Checks(unittest.TestCase):
    def assert_silent(self, result):
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn("cudaSuccess", result.stdout)

    def test_each_race_is_named_by_both_lines_under_every_schedule(self):
        for name, launch, _ in kernels("races.cu"):
            # Under -G atomics are calls, which hide a rounded address and a spin.
            is_idiom = name in ("byte_atomic_beside_a_store", "relay_by_a_store")
            builds = BUILDS[:1] if is_idiom else BUILDS
            for program, schedule in itertools.product(builds, SCHEDULES):
                with self.subTest(name=name, program=program, schedule=schedule):
                    self.assert_silent(run(name, "right", launch, program, schedule=schedule))
                    result = run(name, "faulty", launch, program, schedule=schedule)
                    self.assertEqual(result.returncode, 1, result.output)
                    self.assertRegex(result.stderr, r"races.cu:\d+: .*<one>")
                    self.assertRegex(result.stderr, r"races.cu:\d+: .*<other>")

    def test_each_other_fault_is_named_by_its_line(self):
        lines = (HERE / "faults.cu").read_text().splitlines()
        marked = [number for number, line in enumerate(lines, 1) if line.endswith("<here>")]
        for (name, launch, cause), line in zip(kernels("faults.cu"), marked, strict=True):
            # Under -G nvcc stores a vector a word at a time, and each word is aligned.
            for program in BUILDS[:1] if name == "misaligned_vector" else BUILDS:
                with self.subTest(name=name, program=program):
                    self.assert_silent(run(name, "right", launch, program))
                    result = run(name, "faulty", launch, program)
                    self.assertEqual(result.returncode, 1, result.output)
                    self.assertRegex(result.stderr, cause)
                    self.assertIn(f"faults.cu:{line}", result.stderr)

    def test_a_race_is_reported_once_and_fits_a_screen(self):
        report = run("read_after_write", "faulty", ["4", "64"]).stderr
        self.assertEqual(len(re.findall(r"tile\[.*<one>", report)), 1)
        self.assertLess(len(report.splitlines()), 24)
        for part in (r"`tile`", r"thread", r"block", r"__syncthreads", r"CT_SIM_SEED=\d+"):
            self.assertRegex(report, part)

    def test_streams_need_an_order(self):
        for way in ("streams", "copy"):
            with self.subTest(way):
                self.assert_silent(run("move", "right", ["1", "32", way]))
                result = run("move", "faulty", ["1", "32", way])
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, r"(?s)stream.*<move>")

    def test_each_check_has_a_switch(self):
        for check, name, launch in (
            ("races", "lost_update", "2 32"),
            ("bounds", "into_the_next_shared_array", "1 32"),
            ("undefined", "unwritten_shared_in_a_sum", "1 32"),
            ("sync", "outside_its_mask", "1 32"),
            ("streams", "move", "1 32 streams"),
        ):
            with self.subTest(check):
                self.assert_silent(run(name, "faulty", launch.split(), unchecked=check))
        self.assertEqual(run("move", "right", ["1", "1"], unchecked="rates").returncode, 2)

    def test_writes_of_one_value_race_on_request(self):
        result = run("one_place_for_a_warp", "right", ["1", "32"], same_value="1")
        self.assertRegex(result.stderr, "<one>")

    def test_the_schedule_decides_whose_write_stays(self):
        for schedule, last in (("forward", 63), ("reverse", 0)):
            result = run(
                "one_place_for_a_warp", "faulty", ["1", "64"], schedule=schedule, unchecked="races"
            )
            self.assertEqual(result.stdout, f"cudaSuccess: {last} 0 0 0\n")

    def test_a_lock_hides_no_race_by_the_order_in_which_two_blocks_take_it(self):
        for version, kind_order in (("right", "reverse"), ("faulty", "forward")):
            with self.subTest(version):
                self.assert_silent(run("write_after_a_lock", version, "21", schedule=kind_order))
                self.assertIn("data[0] = 10", run("write_after_a_lock", version, "21").stderr)

    def test_a_rehearsal_leaves_no_trace(self):
        result = run("lock_within_a_warp", "right", ["2", "4"])
        self.assert_silent(result)
        self.assertIn(": 8 0 0 0", result.stdout)

    def test_an_excused_race_is_counted(self):
        lines = (HERE / "races.cu").read_text().splitlines()
        line = next(n for n, text in enumerate(lines, 1) if "data[threadIdx.x] += 1" in text)
        for place, status in ((f"races.cu:{line}", 0), ("lost_update", 0), ("races.cu:1", 1)):
            with self.subTest(place):
                result = run("lost_update", "faulty", ["2", "32"], excuse=place)
                self.assertEqual(result.returncode, status)
                self.assertEqual("1 finding excused" in result.stderr, status == 0)

    def test_a_finding_of_any_kind_can_be_excused(self):
        for name in ("into_the_next_shared_array", "unwritten_shared_in_a_sum", "outside_its_mask"):
            with self.subTest(name):
                result = run(name, "faulty", ["1", "32"], excuse=name)
                self.assertEqual(result.returncode, 0, result.output)
                self.assertRegex(result.stderr, r"\d findings? excused")

    def test_a_finding_says_how_to_trace_its_thread(self):
        name, launch, _ = kernels("races.cu")[0]
        choice = re.search(r"add --trace (\S+)", run(name, "faulty", launch).stderr)[1]
        output = run(name, "faulty", launch, trace=choice, traffic="1").stderr
        self.assertRegex(output, r"(?s)traffic\n`\w+`, 1 launch: \d+ registers.*trace\nthread ")
        self.assertRegex(output, r"races.cu:\d+: .*\n +(load|store) ")
        self.assertEqual(run(name, "faulty", launch, trace="thread=1").returncode, 2)

    def test_coverage_counts_threads(self):
        with tempfile.NamedTemporaryFile("r") as file:
            self.assert_silent(run("counted", "right", ["2", "32"], coverage=file.name))
            record = next(r for r in file.read().split("end_of_record") if "races.cu" in r)
        lines = (HERE / "races.cu").read_text().splitlines()
        counts = dict(re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE))
        for mark, count in (
            ("<every thread>", "64"),
            ("<every fourth>", "16"),
            ("<never>", "0"),
            ("<a second store>", "64"),
        ):
            line = next(n for n, text in enumerate(lines, 1) if mark in text)
            self.assertEqual(counts[str(line)], count, mark)

    def test_the_language_runs_however_it_was_compiled(self):
        for program in ("sim-kernels", "sim-kernels-debug", "sim-kernels-fast"):
            for name, launch, results in kernels("language.cu"):
                for schedule in SCHEDULES:
                    with self.subTest(program=program, name=name, schedule=schedule):
                        result = run(name, "right", launch, program, schedule=schedule)
                        self.assert_silent(result)
                        self.assertIn(f"cudaSuccess: {results}\n", result.stdout)

    def test_a_spin_through_a_call_gives_way_soon(self):
        with tempfile.NamedTemporaryFile("r") as file:
            launch = ["2", "32"]
            run("lock_within_a_warp", "right", launch, "sim-kernels-debug", coverage=file.name)
            record = next(r for r in file.read().split("end_of_record") if "language.cu" in r)
        most = max(map(int, re.findall(r"^DA:\d+,(\d+)", record, re.MULTILINE)))
        self.assertTrue(64 < most < 64 * 64 * 10, most)

    def test_printf(self):
        self.assertIn("text  1.50 -1099511627776 a %\n", run("prints", "right", "11").stdout)

    def test_a_copy_arrives_only_when_awaited(self):
        self.assertIn(": 5 0 ", run("late_copy", "right", "11", unchecked="all").stdout)

    def test_what_it_lacks_is_a_skip_once_a_thread_gets_there(self):
        self.assert_silent(run("reads_a_texture", "right", "11"))
        result = run("reads_a_texture", "faulty", "11")
        self.assertEqual(result.returncode, 77)
        self.assertRegex(result.stderr, r"(?s)skipped: .*tex\..*language.cu:\d+")
