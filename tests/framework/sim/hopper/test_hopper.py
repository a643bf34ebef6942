"""What sm_90 added must give a GPU's bits, and each fault with it must be named."""

import itertools
import os
import re
import unittest
from pathlib import Path

import harness

HERE = harness.BUILD / "tests/framework/sim"
STOPS = 5
SCHEDULES = ("forward", "reverse", "seeded")


class Trials(unittest.TestCase):
    maxDiff = None

    def test_each_gives_the_recorded_answer_and_no_finding(self):
        whole = harness.run(HERE / "sim-hopper", timeout=600)
        stops = [harness.run(HERE / "sim-hopper", number).stdout for number in range(STOPS)]
        recorded = Path(__file__).with_name("answers.txt").read_text()
        self.assertEqual("".join([whole.stdout, *stops]).splitlines(), recorded.splitlines())
        self.assertNotRegex(whole.stderr, r"(?m)^  thread ")


def faults():
    """Each kernel's name, its launch, what its report must say, and the lines that it must name."""
    found = []
    for number, line in enumerate(Path(__file__).with_name("faults.cu").read_text().split("\n"), 1):
        if match := re.match(r"KERNEL\((\w+)\) +// (\w+): (.*)", line):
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
