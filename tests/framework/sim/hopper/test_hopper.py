"""What sm_90 added must give a GPU's bits, and each fault with it must be named."""

import itertools
import os
import re
import unittest
from pathlib import Path

import harness

HERE = harness.BUILD / "tests/framework/sim"
STOPS = 10
SCHEDULES = ("forward", "reverse", "seeded")
# How dependent launches are made, and the cases that each way has.
WAYS = {"stream": 9, "captured": 9, "built": 13}


class Trials(unittest.TestCase):
    maxDiff = None

    def test_each_gives_the_recorded_answer_and_no_finding(self):
        whole = harness.run(HERE / "sim-hopper", timeout=600)
        stops = [harness.run(HERE / "sim-hopper", number).stdout for number in range(STOPS)]
        recorded = Path(__file__).with_name("answers.txt").read_text()
        self.assertEqual("".join([whole.stdout, *stops]).splitlines(), recorded.splitlines())
        self.assertNotRegex(whole.stderr, r"(?m)^  thread ")

    def test_clusters_have_the_occupancy_that_an_h200_gave(self):
        self.assertEqual(
            harness.run(HERE / "sim-hopper", "occupancy").output.splitlines(),
            [
                "up to 8: 264 132 79 62 39 30 error 912",
                "up to 8: 1056 528 327 248 163 124 error 912",
            ],
        )


def faults():
    """Each kernel's name, its launch, what its report must say, and the lines that it must name."""
    found = []
    for number, line in enumerate(Path(__file__).with_name("faults.cu").read_text().split("\n"), 1):
        if match := re.search(r"KERNEL\((\w+)\) +// (\w+): (.*)", line):
            found.append((*match.groups(), []))
        elif line.endswith("<here>"):
            found[-1][-1].append(number)
    graphs = [(name, "graph", *rest) for name, launch, *rest in found if launch == "chain"]
    return found + graphs


class Faults(unittest.TestCase):
    def test_each_is_named_under_every_schedule_and_its_twin_is_silent(self):
        self.assertGreater(len(faults()), 20)
        for (name, launch, words, lines), schedule in itertools.product(faults(), SCHEDULES):
            with self.subTest(name=name, launch=launch, schedule=schedule):
                command = [HERE / "sim-hopper-faults", name, launch]
                environment = os.environ | {"CT_SIM_SCHEDULE": schedule}
                right = harness.run(*command, "right", env=environment)
                self.assertEqual((right.returncode, right.output), (0, "cudaSuccess\n"))
                faulty = harness.run(*command, "faulty", env=environment)
                self.assertEqual(faulty.returncode, 1, faulty.output)
                self.assertIn(words, faulty.stderr)
                self.assertTrue(lines)
                for line in lines:
                    self.assertIn(f"faults.cu:{line}:", faulty.stderr)


class Dependents(unittest.TestCase):
    RESULTS = 6400
    # Its ordinary edges keep it right whatever its kernels do.
    SAFE = "ordinary path too"

    def stale_counts(self, way, form, schedule, **settings):
        environment = os.environ | {"CT_SIM_SCHEDULE": schedule} | settings
        result = harness.run(HERE / "sim-hopper-dependents", way, form, env=environment)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        counts = dict(line.split(": ") for line in result.stdout.splitlines())
        self.assertEqual(len(counts), WAYS[way])
        return {name: int(count) for name, count in counts.items()}

    def test_one_that_waits_sees_all_and_raises_no_alarm(self):
        for way, schedule in itertools.product(WAYS, SCHEDULES):
            with self.subTest(way=way, schedule=schedule):
                counts = self.stale_counts(way, "right", schedule)
                self.assertEqual(counts, dict.fromkeys(counts, 0))

    def test_one_that_does_not_wait_sees_stale_data_in_every_block(self):
        for way, schedule in itertools.product(WAYS, SCHEDULES):
            with self.subTest(way=way, schedule=schedule):
                counts = self.stale_counts(way, "faulty", schedule, CT_SIM_UNCHECKED="all")
                self.assertEqual(counts.pop(self.SAFE, 0), 0)
                self.assertEqual(counts, dict.fromkeys(counts, self.RESULTS))

    def test_an_excuse_for_either_end_keeps_the_data_fresh(self):
        for kernel in ("store", "load"):
            environment = os.environ | {"CT_SIM_EXCUSE": kernel}
            command = [HERE / "sim-hopper-dependents", "stream", "faulty", "load"]
            result = harness.run(*command, env=environment)
            self.assertEqual((result.returncode, result.stdout), (0, "load: 0\n"))

    def test_each_stale_use_is_reported(self):
        for name in self.stale_counts("built", "right", "forward"):
            with self.subTest(name=name):
                result = harness.run(HERE / "sim-hopper-dependents", "built", "faulty", name)
                self.assertEqual("may start early" in result.stderr, name != self.SAFE)
