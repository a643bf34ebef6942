"""A launch gives the same memory, output and findings on any number of threads."""

import os
import pty
import subprocess
import unittest

import harness

PROGRAM = harness.BUILD / "tests/framework/sim/sim-threads"
RIGHT = (
    "in_place",
    "scattered",
    "summed_in_order",
    "through_shared",
    "ordered_by_barriers",
    "reads_its_own_writes",
    "prints",
)
FAULTY = {
    "reads_a_neighbour": "race in",
    "writes_over_a_neighbour": "race in",
    "waits_with_plain_reads": "race in",
    "races_in_shared": "shared `tile`",
    "strays": "out of bounds",
    "reads_unwritten": "global memory where nothing had written",
    "reads_unwritten_output": "global memory where nothing had written",
    "stores_unwritten": "`tile` where nothing had written",
    "traps": "trapped",
    "overlaps_a_fill": "cudaMemsetAsync",
}


def run(name, **settings):
    environment = os.environ | {f"CT_SIM_{key.upper()}": value for key, value in settings.items()}
    return harness.run(PROGRAM, name, env=environment)


class Threads(unittest.TestCase):
    def outcome(self, name, **settings):
        outcomes = []
        for threads in ("1", "2", "5"):
            result = run(name, threads=threads, **settings)
            *output, speculated = result.stdout.splitlines()
            outcomes.append((result.returncode, output, result.stderr))
            self.assertEqual(outcomes[-1], outcomes[0])
            self.assertEqual(int(speculated) > 100, threads != "1")
        return outcomes[0]

    def test_right_kernels_give_the_same_memory_and_no_finding(self):
        for name in RIGHT:
            for schedule in ("forward", "reverse", "seeded"):
                with self.subTest(name=name, schedule=schedule):
                    status, _, findings = self.outcome(name, schedule=schedule)
                    self.assertEqual((status, findings), (0, ""))

    def test_a_fault_in_a_late_block_gives_the_same_finding(self):
        for name, words in FAULTY.items():
            for schedule in ("reverse", "seeded"):
                with self.subTest(name=name, schedule=schedule):
                    status, _, findings = self.outcome(name, schedule=schedule)
                    self.assertEqual(status, 1)
                    self.assertIn(words, findings)

    def test_an_unchecked_race_gives_the_same_memory(self):
        for name in ("reads_a_neighbour", "writes_over_a_neighbour", "races_in_shared"):
            with self.subTest(name=name):
                self.assertEqual(self.outcome(name, unchecked="all", schedule="forward")[0], 0)

    def test_the_seed_changes_the_order_of_a_sum(self):
        sums = {run("summed_in_order", schedule="seeded", seed=seed).stdout for seed in "123"}
        self.assertEqual(len({lines.split()[0] for lines in sums}), 3)

    def test_a_long_launch_shows_its_progress_on_a_terminal(self):
        reader, writer = pty.openpty()
        environment = os.environ | {"CT_SIM_SCHEDULE": "forward", "CT_SIM_THREADS": "1"}
        with subprocess.Popen([PROGRAM, "counts_for_ever"], stderr=writer, env=environment) as run:
            os.close(writer)
            try:
                shown = b""
                while not shown.endswith(b"\r"):
                    shown += os.read(reader, 1)
            finally:
                run.kill()
                os.close(reader)
        self.assertRegex(shown, rb"^counts_for_ever: \d+ of 2048 blocks simulated")

    def test_a_bad_count_is_refused(self):
        for count in ("0", "two", "1025"):
            result = run("in_place", threads=count)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(f"CT_SIM_THREADS={count}: use a whole number", result.stderr)
