"""What only a real GPU can do to the runner."""

import json
import tempfile
import unittest
from pathlib import Path

import harness

TROUBLE = {
    1: "cudaErrorIllegalAddress",
    2: "cudaErrorLaunchFailure",
    3: "timed out",
    4: "SIGSEGV",
    5: "exit",
    6: "cudaErrorInvalid",
}


def cases_of(*flags, suite="gpu_trouble"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.json"
        harness.run(harness.fixture(suite), f"--json={path}", "-j1", *flags)
        return {case["name"]: case for case in json.loads(path.read_text())["cases"]}


def troubled(number):
    return f"gpu/mixed,a={number},b=0,c=0,d=0"


@unittest.skipUnless(harness.BACKEND == "cuda", "needs a GPU")
class Gpu(unittest.TestCase):
    def test_each_wreck_fails_its_own_case_only(self):
        cases = cases_of("--filter", "gpu/mixed")
        self.assertEqual(len(cases), 10_000)
        others = {name for name, case in cases.items() if case["verdict"] != "passed"}
        self.assertEqual(others, set(map(troubled, TROUBLE)))
        for number, cause in TROUBLE.items():
            self.assertEqual(cases[troubled(number)]["verdict"], "failed")
            self.assertIn(cause, cases[troubled(number)]["message"])

    def test_the_sandbox_and_one_process_agree(self):
        for mode in ("--isolate", "--no-fork"):
            cases = cases_of(mode, "--filter", troubled(0), "--filter", troubled(1))
            self.assertEqual(cases[troubled(0)]["verdict"], "passed", mode)
            self.assertIn(TROUBLE[1], cases[troubled(1)]["message"], mode)

    def test_a_graph_catches_work_on_the_wrong_stream(self):
        cases = cases_of("--filter", "gpu/stray_stream")
        failed = [name for name, case in cases.items() if case["verdict"] != "passed"]
        self.assertEqual((len(cases), failed), (3, ["gpu/stray_stream,route=graph"]))

    def test_memory_is_flat_over_100000_cases(self):
        cases = cases_of("--filter", "gpu/memory").values()
        self.assertEqual(sum(case["verdict"] == "passed" for case in cases), 100_000)
        notes = [list(map(int, case["notes"][0].split())) for case in cases if case["notes"]]
        (device_early, pages_early), (device_late, pages_late) = notes[1], notes[-1]
        # CUDA tells only what the whole GPU has free, so this needs the GPU to itself.
        self.assertLess(device_early - device_late, 1 << 20)
        # The executor pages in the table of cases as it goes: under 150 bytes for each.
        self.assertLess((pages_late - pages_early) * 4096, 80_000 * 150)


@unittest.skipUnless(harness.BACKEND == "cuda", "needs a GPU")
class Leftovers(unittest.TestCase):
    def messages(self, selection):
        """Those of the cases that did not pass, and how many cases there were."""
        cases = cases_of("--filter", selection, suite="gpu_leftovers").values()
        others = (case for case in cases if case["verdict"] != "passed")
        return {case["name"]: case["message"] for case in others}, len(cases)

    def test_no_case_fails_for_what_another_left(self):
        self.assertEqual(self.messages("sound/*"), ({}, 16))

    def test_no_case_passes_on_the_opt_in_of_another(self):
        messages, count = self.messages("greedy/*")
        self.assertEqual((count, [name[-6:] for name in messages]), (4, ["turn=1", "turn=1"]))
        for message in messages.values():
            self.assertIn("cudaErrorInvalid", message)

    def test_a_launcher_that_exits_keeps_the_diagnosis(self):
        messages, _ = self.messages("exits/*")
        self.assertIn("cudaErrorIllegalAddress", messages["exits/on_error,threads=1"])
        self.assertIn("cudaErrorInvalid", messages["exits/on_error,threads=2048"])


@unittest.skipUnless(harness.BACKEND == "cuda", "needs a GPU")
class DeviceRoute(unittest.TestCase):
    def test_kernels_and_functions_start_from_the_device(self):
        cases = cases_of("--filter", "sound/*", suite="gpu_device_route").values()
        self.assertEqual([case["verdict"] for case in cases], ["passed"] * 8, cases)

    def test_wrong_launches_say_why(self):
        cases = cases_of("--filter", "wrong/*", suite="gpu_device_route").values()
        causes = ["cudaErrorInvalid", "past the end of `out`", "no CT_HOST", "CT_FROM_DEVICE"]
        self.assertEqual(len(cases), len(causes))
        for case, cause in zip(cases, causes):
            self.assertIn(cause, case["message"])


@unittest.skipUnless(harness.BACKEND == "cuda", "needs a GPU")
class Timing(unittest.TestCase):
    def test_each_launch_is_timed_and_its_output_is_that_of_one_run(self):
        cases = cases_of("--bench", suite="gpu_timed")
        self.assertEqual([case["verdict"] for case in cases.values()], ["passed"] * 8, cases)
        for name, case in cases.items():
            (timing,) = case["timings"]
            self.assertGreaterEqual(timing["samples"], 5, name)
            self.assertGreater(timing["seconds"], 0, name)
        self.assertEqual(cases["timed/copy,megabytes=8"]["timings"][0]["bytes"], 16 << 20)
