"""Sections, lists of sizes, real loops, sizes that shrink together, and ct_expect."""

import re
import shlex
import unittest

import running


def run(name, *flags, **variables):
    """`.case` is the one case's result, and `.printed` what it printed."""
    result = running.run_json(
        f"--filter={name}", "--verbose", *flags, program="runner_parts", **variables
    )
    result.case = result.cases[name]
    printed = re.search(r"^  \| (.*?) ?$", result.stdout, re.MULTILINE)
    result.printed = printed[1] if printed else ""
    return result


def replay(command, **variables):
    words = shlex.split(command)
    return run(words[2], *words[3:], **variables)


class Sections(unittest.TestCase):
    def test_each_runs_once_with_its_own_set_up(self):
        for mode in ("-j1", "--isolate"):
            result = run("sections/nested", mode)
            self.assertEqual(result.printed, "up A Z up B C Z up B D Z up E Z")
            paths = ["first", "second.left", "second.right", "last"]
            self.assertEqual(result.case["notes"], [f"section {path} passed" for path in paths])
            self.assertEqual(result.returncode, 0)

    def test_a_failure_stops_no_other_and_each_has_a_replay(self):
        paths = {"A": "first", "C": "second.left", "D": "second.right", "E": "last"}
        for failing in ("A", "C", "D", "E", "AD", "CD", "ACDE"):
            case = run("sections/nested", FAIL=failing).case
            found = re.findall(r"(\w) is wrong\nin section (\S+)", case["message"])
            self.assertEqual(found, [(step, paths[step]) for step in failing])
            self.assertNotIn("no section ran", case["message"])
            self.assertEqual(len(case["notes"]), 4)
            commands = [case["replay"], *re.findall(r"failed too: (.*)", case["message"])]
            self.assertEqual(len(commands), len(failing))
            for step, command in zip(failing, commands):
                notes = replay(command, FAIL=failing).case["notes"]
                self.assertEqual(notes, [f"section {paths[step]} failed"])

    def test_shared_code_fails_in_the_section_that_it_ran_for(self):
        self.assertEqual(run("sections/nested", FAIL="up").printed, "up")
        for step, paths in {"B": "second", "Z": "first second.left second.right last"}.items():
            message = run("sections/nested", FAIL=step).case["message"]
            self.assertEqual(re.findall(r"in section (\S+)", message), paths.split())

    def test_a_skipped_section_is_no_pass_and_hides_no_failure(self):
        for step in "ACDE":
            case = run("sections/nested", SKIP=step).case
            self.assertEqual((case["verdict"], len(case["notes"])), ("skipped", 4))
        self.assertEqual(run("sections/nested", SKIP="A", FAIL="E").case["verdict"], "failed")

    def test_a_crash_names_its_section(self):
        self.assertIn("--section second.right", run("sections/nested", CRASH="D").case["replay"])

    def test_the_flag_chooses_a_section_and_those_inside_it(self):
        self.assertEqual(run("sections/nested", "--section=second").printed, "up B C Z up B D Z")
        self.assertEqual(run("sections/returning", "--section=second").printed, "B")
        result = run("sections/with_loops", "--section=loop")
        self.assertEqual((result.returncode, result.case["verdict"]), (1, "skipped"))
        self.assertIn("no chosen case reached a section loop\n", result.stdout)

    def test_at_may_name_the_loop_of_one_section(self):
        result = run("sections/with_loops", "--at=shift=2")
        self.assertEqual((result.printed, result.case["verdict"]), ("A C", "passed"))

    def test_a_replay_has_the_same_data_and_shrinking_keeps_to_the_section(self):
        message = run("sections/in_a_loop", "--shrink=100").case["message"]
        self.assertIn("smallest failing size: n=3 (no smaller size fails)", message)
        again = replay(
            re.search(r"writes failed too: (.*)", message)[1],
        ).case["message"]
        self.assertIn(re.match(r".*\nin section writes\nat n=40", again)[0], message)

    def test_a_return_hides_no_later_section(self):
        self.assertEqual(run("sections/returning").printed, "A B")

    def test_one_that_can_never_run_is_an_error(self):
        self.assertIn("second is reached only after", run("sections/unreachable").case["message"])

    def test_each_gets_its_second_run_with_other_poison(self):
        notes = run("sections/unwritten").case["notes"]
        self.assertEqual(notes, ["section first failed", "section second failed"])


class Lists(unittest.TestCase):
    def test_around_a_tile(self):
        for tile, sizes in {
            1: "1 2 3 4",
            2: "1 2 3 4 5 6 7",
            32: "31 32 33 63 64 65 95 96 97",
        }.items():
            self.assertEqual(run(f"lists/around,tile={tile}").printed, f"0 {sizes} 151")

    def test_draws_follow_the_seed_and_shrink_within_their_range(self):
        first, other = (run("lists/drawn", f"--seed={seed}").printed.split() for seed in (1, 2))
        self.assertEqual(len({*first, *other}), 8)
        self.assertEqual(first[0::3], ["700", "800"])
        self.assertEqual(run("lists/drawn", f"--at=n={first[4]}").printed, first[4])
        self.assertIn("size: n=500 (no", run("lists/drawn", "--shrink=100", FAIL=1).stdout)

    def test_past_limits(self):
        for bits, sizes, verdict in [
            (17, "1025 12289 65537 1", "passed"),
            (31, "1025 12289 65537 16777217 1", "passed"),
            (40, "1025 12289 65537 16777217 1", "skipped"),
        ]:
            result = run(f"lists/limits,bits={bits}")
            self.assertEqual(
                (result.printed, result.case["verdict"]), (f"{sizes} {sizes}", verdict)
            )
        self.assertIn("2147483649 of CT_PAST_LIMITS needs a GPU", result.case["message"])
        result = run("lists/limits,bits=40", "--at=seed=0,n=4294967297")
        self.assertEqual((result.printed, result.case["verdict"]), ("4294967297", "passed"))

    def test_every_64_bit_integer_is_exact(self):
        values = [-(2**63), 2**63 - 1, -1, 10**6, 2**53 + 1]
        self.assertEqual(run("lists/extremes").printed.split(), [str(each) for each in values])

    def test_wrong_lists(self):
        causes = ["0.001, which is not whole; CT_FOR_REALS", "no 64-bit integer", "a tile of 1"]
        causes += ["draws, not -1", "no value lies in [5, 4]", "no size up to 1024"]
        for number, cause in enumerate(causes):
            case = run(f"lists/wrong,a={number}").case
            self.assertEqual(case["verdict"], "failed")
            self.assertIn(cause, case["message"])


class Reals(unittest.TestCase):
    def test_each_is_shown_briefly_and_replays_exactly(self):
        result = run("reals/listed", FAIL=1)
        words = re.findall(r"^at rate=(.*)", result.case["message"], re.MULTILINE)
        expected = "0.001 0.30000000000000004 -0.0 0.0 2.0 1e+20 -inf nan"
        self.assertEqual(words, expected.split())
        for word, printed in [*zip(words, result.printed.split()), ("2", "2"), ("1e-3", "0.001")]:
            self.assertEqual(run("reals/listed", f"--at=rate={word}").printed, printed)

    def test_another_value_is_an_error(self):
        for name, pin in [
            ("reals/listed", "rate=0.3"),
            ("reals/listed", "rate=x"),
            ("lists/drawn", "n=7e2"),
        ]:
            result = run(name, f"--at={pin}")
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"takes the value {pin.partition('=')[2]}\n", result.stdout)


class Shrinking(unittest.TestCase):
    def test_sizes_that_fail_only_together_shrink_together(self):
        for test, found in {"square": "rows=11, columns=11", "ratio": "rows=2, columns=4"}.items():
            self.assertIn(f"size: {found} (", run(f"shrink/{test}", "--shrink=100").stdout)


class Expect(unittest.TestCase):
    def test_a_mismatch_fails_the_case_and_does_not_end_it(self):
        result = run("expect/goes_on")
        self.assertEqual((result.printed, result.case["verdict"]), ("001", "failed"))
        subjects = re.findall(r"parts\.c:\d+: (\w+):", result.case["message"])
        self.assertEqual(subjects, ["first", "first", "second"])

    def test_it_counts_as_a_check(self):
        self.assertEqual(run("expect/holds").returncode, 0)

    def test_a_wrong_call_ends_the_case(self):
        result = run("expect/misused")
        self.assertEqual((result.printed, result.case["verdict"]), ("", "failed"))
