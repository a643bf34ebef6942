"""What a failure shows, how it is replayed, and how it shrinks."""

import re
import shutil
import unittest

import harness
import running
from running import run, run_json


class Showing(running.WithFolder):
    def test_success_is_quiet(self):
        result = run("--filter=choose/*", "--seed=7")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertRegex(
            result.stdout, r"^seed 7, host backend, .+, [\d.]+ s\n9 passed, 0 failed, 0 skipped\n$"
        )
        self.assertEqual(run("--filter=choose/*", "--quiet").output, "")
        self.assertIn("1 failed", run("--filter=loops/fail", "--quiet").stdout)

    def test_verbose_shows_cases_notes_and_output(self):
        text = run("--filter=choose/sort", "--filter=hostile/output,a=0", "--verbose").stdout
        self.assertRegex(text, r"passed choose/sort .*\n  note: pid \d+\n")
        self.assertIn("  | not ok 98 - forged\n", text)

    def test_a_failure_says_where_it_was(self):
        self.assertRegex(
            run("--filter=loops/fail").stdout,
            r"^FAILED loops/fail\n  .*cases\.c:\d+: first line\n  second line\n"
            r"  at seed=3, shift=-1\n  with tiles = 30\n"
            r"  replay: .*runner_cases'? --filter loops/fail --seed 1 --at seed=3,shift=-1\n",
        )

    def test_so_does_a_death(self):
        causes = ["crashed with SIGSEGV", "exited with status 0", "timed out after 0.2 s"]
        for mode in ("-j1", "--isolate"):
            cases = run_json("--filter=die/*", mode).report["cases"]
            self.assertEqual(len(cases), 3)
            for case, cause in zip(cases, causes):
                self.assertIn(cause, case["message"])
                self.assertIn("\nat round=5\nwith tiles = 9\noutput:\nlast words", case["message"])
                self.assertIn("--at round=5", case["replay"])

    def test_and_the_launch_that_was_under_way(self):
        text = run("--filter=kernel/hang").stdout
        self.assertRegex(text, r"timed out after 0.3 s in spin, launched at .*cases\.c:\d+")

    def test_a_replay_pastes_into_a_shell_and_runs_one_iteration(self):
        program = self.folder / "it's $HOME"
        shutil.copy(harness.fixture("runner_cases"), program)
        flags = "--seeds 4 --repeat 2 --fence end --schedule seeded --memory-limit 1G --timeout 9"
        first = harness.run(program, "--filter=loops/f*", "--seed=random", *flags.split())
        replay = re.search(r"replay: (.*)", first.stdout)[1]
        self.assertTrue(replay.endswith(flags), replay)
        again = harness.run("sh", "-c", f"{replay} --verbose")
        self.assertEqual(again.returncode, 1)
        self.assertEqual(re.findall(r"note: (.*)", again.stdout), ["ran 3 -1"])
        self.assertIn(re.search(r"\nseed \d+,", first.stdout)[0], again.stdout)

    def test_known_failures(self):
        for mode in ("-j1", "--isolate"):
            result = run_json("--filter=known/*", mode)
            self.assertEqual(result.verdicts, ["passed", *["known_failure"] * 2, "failed"])
            self.assertIn("passed, but is marked", result.cases["known/failure,a=3"]["message"])
            self.assertIn("known to fail 2: carries are lost\n", result.stdout)
        self.assertEqual(run("--filter=known/failure,a=1").returncode, 0)

    def test_tear_down_always_runs_and_can_fail(self):
        for mode in ("-j1", "--isolate", "--no-fork"):
            result = run_json("--filter=fixture/*", mode)
            self.assertEqual(result.verdicts, ["passed", "failed", "failed", "skipped"])
            self.assertEqual([case["notes"] for case in result.cases.values()], [["torn down"]] * 4)

    def test_many_failures_say_what_they_share(self):
        text = run("--filter=many/*").stdout
        self.assertEqual(text.count("FAILED "), 3)
        self.assertIn("1000 cases failed in many/fail; all 1000 have T=uint8_t\n", text)
        self.assertIn("skipped 100: reason 0\n", text)
        self.assertIn("skipped 400 for other reasons", text)
        self.assertTrue(text.endswith("\n0 passed, 1000 failed, 1000 skipped\n"))
        self.assertLess(len(text.splitlines()), 200)

    def test_the_worst_failures_stay_short(self):
        text = run("--filter=hostile/@(megabytes|thousands)", "--filter=many/*").stdout
        self.assertLess(len(text.splitlines()), 200)
        self.assertLess(len(text), 20000)
        self.assertIn("  | first words\n", text)
        self.assertIn("  | last words\n", text)
        self.assertRegex(text, r"and 4999 more failures in this case\n.*SIGABRT")
        self.assertIn("  1000 in many/fail; all 1000 have T=uint8_t\n", text)


class Shrinking(unittest.TestCase):
    def shrunk(self, test, *flags):
        text = run(f"--filter=shrink/{test}", "--shrink=100", *flags).stdout
        found = re.search(r"smallest failing size: (.*)", text)
        return found and found[1], text

    def test_a_threshold(self):
        found, text = self.shrunk("threshold")
        self.assertEqual(found, "n=257 (no smaller size fails)")
        self.assertIn("--at seed=2,n=100000\n", text)
        replay = re.search(r"replay the smallest: (.*)", text)[1]
        self.assertIn("\n  at seed=2, n=257\n", harness.run("sh", "-c", replay).stdout)

    def test_a_lone_size(self):
        self.assertEqual(self.shrunk("sparse")[0], "n=40 (no smaller size fails)")

    def test_a_crash(self):
        for mode in ("-j1", "-j3", "--isolate"):
            self.assertEqual(self.shrunk("crash", mode)[0], "n=33 (no smaller size fails)")

    def test_two_sizes(self):
        self.assertEqual(self.shrunk("two_sizes")[0], "rows=5, columns=9 (no smaller size fails)")

    def test_the_time_limit_holds_when_a_trial_hangs(self):
        found, text = self.shrunk("hanging", "--shrink=0.1", "--timeout=0")
        self.assertIn("n=1000 (the search was cut short", found)
        self.assertNotIn("cuterion:", text)

    def test_zero_turns_it_off(self):
        found, text = self.shrunk("threshold", "--shrink=0")
        self.assertIsNone(found)
        self.assertIn("1 failed", text)

    def test_only_sizes_shrink(self):
        self.assertNotIn("smallest", run("--filter=loops/fail").stdout)


class Dumps(running.WithFolder):
    def test_shrinking_leaves_the_failure_s_dump(self):
        path = self.folder / "sizes"
        self.assertIn("n=10 (", run("--filter=shrink/dump", "--shrink=100", "--dump", path).stdout)
        self.assertEqual(path.read_text(), "50\n")
