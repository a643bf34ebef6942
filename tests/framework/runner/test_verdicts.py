"""A run is green only if it did what it was asked to."""

import json
import os
import re
import shlex
import unittest

import harness
import running


def run(*flags, **variables):
    return running.run(*flags, program="runner_verdicts", **variables)


def run_json(*flags, **variables):
    return running.run_json(*flags, program="runner_verdicts", **variables)


class WhatDidNotRun(unittest.TestCase):
    def test_a_case_that_checked_nothing_fails(self):
        for mode in ("-j1", "--isolate", "--no-fork"):
            result = run_json("--filter=checks/*", mode)
            self.assertEqual(result.verdicts, ["failed"] * 4 + ["passed"] * 2)
            self.assertIn("checked nothing", result.cases["checks/none,a=0"]["message"])

    def test_only_a_skip_that_was_asked_for_is_one(self):
        chosen = ["--filter=skips/*", "--filter=checks/assertion"]
        result = run_json(*chosen, RUNNER_BYTES=1 << 60)
        self.assertEqual(result.verdicts, ["passed", "skipped", "failed", "failed", "failed"])
        for name in ("skips/unsupported", "skips/after_one_on_request"):
            self.assertRegex(result.cases[name]["message"], "no wgmma here\n.*--allow-skips")
        self.assertIn("do not fit in host memory", result.cases["skips/memory"]["message"])

        chosen.append("--allow-skips")
        result = run_json(*chosen, RUNNER_BYTES=1 << 60)
        self.assertEqual((result.returncode, result.verdicts), (0, ["passed", *["skipped"] * 4]))

    def test_a_limit_on_addresses_is_named_as_what_ran_out(self):
        script = 'ulimit -v 400000; exec "$0" --filter=skips/memory'
        program = harness.fixture("runner_verdicts")
        environment = os.environ | {"RUNNER_BYTES": "500000000"}
        result = harness.run("sh", "-c", script, program, env=environment)
        self.assertEqual(result.returncode, 1)
        self.assertIn("`ulimit -v` limits the address space to 409600000 bytes", result.stdout)

    def test_a_run_in_which_no_case_ran_fails(self):
        result = run("--filter=skips/on_request")
        self.assertEqual(result.returncode, 1)
        self.assertIn("no case ran", result.stdout)
        self.assertEqual(run("--filter=skips/unsupported", "--allow-skips").returncode, 1)
        self.assertEqual(run("--filter=checks/assertion", "--shard=1/2").returncode, 0)

    def test_so_does_a_test_of_a_harness_if_there_is_no_other(self):
        flags = ["--filter=skips/on_request", "--harness"]
        self.assertEqual(run(*flags, CUTERION_PROJECT_TESTS=2).returncode, 0)
        self.assertEqual(run(*flags, CUTERION_PROJECT_TESTS=1).returncode, 1)
        result = run("--filter=nothing", "--strict", "--harness")
        self.assertEqual(result.returncode, 1)
        self.assertNotIn("SKIP", result.stdout)

    def test_a_known_failure_excuses_a_wrong_result_and_the_fault_that_it_names(self):
        known, failed = "known_failure", "failed"
        for mode in ("-j1", "--isolate"):
            for test, verdicts in {
                "result": [known, failed, failed, failed],
                "stray_write": [known, known, failed, failed],
                "crash": [known, failed, known, failed],
            }.items():
                result = run_json(f"--filter=known/{test}", mode)
                self.assertEqual(result.verdicts, verdicts, result.output)
        self.assertIn("as a third argument", result.stdout)


class Counts(unittest.TestCase):
    def test_excused_races(self):
        result = run_json("--filter=races/*")
        self.assertIn("3 findings were excused\n", result.stdout)
        self.assertEqual(result.report["excused_races"], 3)
        self.assertEqual([case["excused_races"] for case in result.cases.values()], [1, 2])

    def test_each_check_keeps_the_largest_share_of_its_bound(self):
        result = run_json("--filter=bounds/shares", "--verbose")
        self.assertIn('a.c:1: "out" used 40% of its bound\n  a.c:2: sum used 100% ', result.stdout)
        self.assertEqual(
            result.cases["bounds/shares"]["bounds"],
            [
                {"file": "a.c", "subject": '"out"', "line": 1, "share": 0.4},
                {"file": "a.c", "subject": "sum", "line": 2, "share": 1},
            ],
        )


class Misuse(unittest.TestCase):
    def test_a_known_failure_does_not_excuse_it_and_it_names_the_call(self):
        source = (running.HERE / "verdicts.c").read_text().splitlines()
        result = run_json("--filter=misuse/known")
        self.assertEqual(result.verdicts, ["failed"] * 3)
        for number, case in enumerate(result.cases.values()):
            line = re.findall(r"verdicts\.c:(\d+): ", case["message"])[-1]
            self.assertIn(f"misuse {number}", source[int(line) - 1])

    def test_an_assertion_quotes_calls_as_they_were_written(self):
        self.assertIn("expression abs(abs(-1)) == 2 is false", run("--filter=misuse/quoted").stdout)

    def test_another_thread_can_fail_the_case(self):
        result = run_json("--filter=misuse/thread", "--filter=loops/names", "-j1")
        self.assertEqual(result.verdicts, ["failed", "passed"])
        self.assertIn("from another thread", result.cases["misuse/thread"]["message"])
        self.assertNotRegex(result.stdout, "crashed|exited")


class Assertions(unittest.TestCase):
    def test_criterion_s_comparisons_and_connectives_are_right(self):
        result = running.run_json(program="runner_assertions")
        self.assertEqual(len(result.cases), 44)
        wrong = [
            name for name, case in result.cases.items() if not name.startswith(case["verdict"])
        ]
        self.assertEqual(wrong, [])


class Command(unittest.TestCase):
    def test_a_tool_that_starts_the_program_names_itself_in_replays(self):
        command = "cuterion run 'my test.c' -Iinc"
        for mode in ("-j1", "--isolate"):
            text = run("--filter=shrink/two_lines", mode, CUTERION_COMMAND=command).stdout
            self.assertIn(f"replay: {command} --filter shrink/two_lines --seed 1 ", text)
            self.assertIn(f"replay the smallest: {command} --filter ", text)
        self.assertIn(f"usage: {command} [", run("--help", CUTERION_COMMAND=command).stdout)


class At(unittest.TestCase):
    def test_a_name_or_value_that_no_case_has_is_an_error(self):
        for pins, words in [
            ("shif=1", "named shif that takes the value 1"),
            ("shift=3", "named shift that takes the value 3"),
            ("shift=1,next=1", "no one chosen case has all"),
        ]:
            result = run("--filter=loops/*", "--quiet", "--at", pins)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stdout)

    def test_one_case_that_has_them_is_enough(self):
        result = run_json("--filter=loops/*", "--at=shift=2")
        self.assertEqual((result.returncode, result.verdicts), (0, ["skipped", "passed"]))


class Rerunning(running.WithFolder):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "result.json"
        self.again = ["--rerun-failed", self.path, "--json", self.path]
        run("--filter=rerun/*", "--fence=end", "--seeds=9", "--json", self.path)

    def verdicts(self):
        return [case["verdict"] for case in json.loads(self.path.read_text())["cases"]]

    def test_it_repeats_the_flags_time_after_time(self):
        for _ in range(2):
            self.assertEqual(run(*self.again).returncode, 1)
            self.assertEqual(self.verdicts(), ["failed"] * 2)
        self.assertEqual(run(*self.again, RUNNER_MENDED=1).returncode, 0)
        self.assertEqual(self.verdicts(), ["passed"] * 2)
        self.assertEqual(list(self.folder.iterdir()), [self.path])

    def test_it_repeats_at(self):
        run("--filter=rerun/*", "--fence=end", "--at=seed=77", "--json", self.path)
        self.assertIn("at seed=77\n", run(*self.again).stdout)

    def test_a_file_with_no_flags_has_them_in_its_replay_commands(self):
        result = json.loads(self.path.read_text())
        del result["flags"]
        for case in result["cases"]:
            case["replay"] = shlex.join(["it's --here", *shlex.split(case["replay"])[1:]]).replace(
                """'"'"'""", r"'\''"
            )
        self.path.write_text(json.dumps(result))
        self.assertEqual(run_json("--rerun-failed", self.path).verdicts, ["failed"] * 2)

    def test_failures_that_were_not_tried_again_are_kept(self):
        before = self.path.read_text()
        for flags, status in [
            (["--seeds=2"], 0),
            (["--filter=a=0"], 1),
            (["--fail-fast", "-j1"], 1),
        ]:
            result = run(*self.again, *flags)
            self.assertEqual((result.returncode, self.path.read_text()), (status, before))
            self.assertIn(f"the new result is {self.path}.rerun", result.stderr)
        self.assertEqual(run("--rerun-failed", self.path, "--xml", self.path).returncode, 2)
        self.assertEqual(self.path.read_text(), before)


class Shrinking(unittest.TestCase):
    def test_it_follows_one_failure_and_claims_only_what_it_saw(self):
        for test, found in {
            "two_lines": "n=97 (n=3 fails too, but in another way)",
            "crash_below": "n=20 (n=7 fails too, but in another way)",
            "skip_below": "n=20 (n=7 is smaller, but was skipped)",
            "dependent_draw": "n=100 (no smaller size fails)",
            "other_seed": "n=10 (no smaller size fails)",
            "in_turn": "rows=3, columns=5 (no smaller size fails)",
        }.items():
            text = run(f"--filter=shrink/{test}", "--shrink=100").stdout
            self.assertIn(f"smallest failing size: {found}\n", text)
            replay = run(*shlex.split(re.search(r"replay the smallest: (.*)", text)[1])[1:])
            self.assertEqual(replay.stdout.splitlines()[1], text.splitlines()[1])


class Schedules(unittest.TestCase):
    ALL = ("forward", "reverse", "seeded")

    def launches(self, test, *flags):
        text = run(f"--filter=schedules/{test}", "--verbose", *flags).stdout
        return re.findall(r"^  \| (\S*) (\w+)$", text, re.MULTILINE)

    def test_a_case_meets_all_three_and_at_gets_the_same_one(self):
        for test, count in {
            "sizes": 4,
            "range": 3,
            "draws": 3,
            "nested": 4,
            "in_sequence": 3,
        }.items():
            launches = self.launches(test)
            self.assertEqual(len(launches), count)
            self.assertCountEqual({schedule for _, schedule in launches}, self.ALL)
            for pins, schedule in launches:
                if pins:
                    self.assertIn((pins, schedule), self.launches(test, "--at", pins))

    def test_so_does_one_that_launches_in_every_third_iteration(self):
        for schedule in self.ALL:
            case = run_json("--filter=schedules/sparse", RUNNER_FAILING_SCHEDULE=schedule).cases[
                "schedules/sparse"
            ]
            self.assertEqual(case["verdict"], "failed")
            replay = run(*shlex.split(case["replay"])[1:], RUNNER_FAILING_SCHEDULE=schedule)
            self.assertEqual(replay.returncode, 1)

    def test_a_chosen_schedule_is_the_only_one(self):
        launches = self.launches("sparse", "--schedule=reverse")
        self.assertEqual([schedule for _, schedule in launches], ["reverse"] * 3)
