"""--trace, --traffic, ct_check_traffic and ct_assert."""

import json
import re
import shlex
import unittest

import harness

ON_SIM = harness.BACKEND == "sim"
INSPECTED = harness.fixture("inspected")
PROGRAMS = [INSPECTED] + ([harness.fixture("inspected_on_host")] if ON_SIM else [])

FAILED_ASSERTIONS = {
    "on_an_index,T=float,from=1000000000": r"ct_assert\(from\[index\] < count\) is false: "
    r"1000000000 < 8\n  in thread 5 of block 1, at .*asserting.inl:6",
    "on_an_index,T=float,from=-4": r"ct_assert\(from\[index\] >= 0\) is false\n.*asserting.inl:7",
    "on_a_value,T=float": r": -1.5 != -1.5\n",
    "on_a_value,T=int64_t": r": -1 != -1\n",
    "in_a_function,limit=0": r": 0 != 0\n.*calling.inl:5",
    "in_a_function,limit=1": r"ct_assert\(\+\+\*calls <= \*limit\) is false: 2 <= 1\n",
}


def cases_of(pattern, *flags, program=INSPECTED):
    result = harness.run(program, f"--filter={pattern}", "--json=-", *flags)
    return {case["name"].partition("/")[2]: case for case in json.loads(result.stdout)["cases"]}


def trace_of(name, choice, *flags):
    return cases_of(f"traced/{name}", "--trace", choice, *flags)[name]["trace"]


def steps_in(trace):
    return re.findall(r"^      (.*)", trace, re.MULTILINE)


class DeviceAssertions(unittest.TestCase):
    def test_each_fails_only_its_own_case(self):
        for program in PROGRAMS:
            # With no fork, a lost device would fail every later case.
            cases = cases_of("asserts/*", "--no-fork", program=program)
            self.assertEqual(len(cases), len(FAILED_ASSERTIONS) + 3)
            for name, case in cases.items():
                with self.subTest(program=program.name, case=name):
                    fails = name in FAILED_ASSERTIONS
                    self.assertEqual(case["verdict"], "failed" if fails else "passed")
                    self.assertRegex(case["message"], FAILED_ASSERTIONS.get(name, "^$"))


@harness.only_if(ON_SIM)
class Traces(unittest.TestCase):
    def test_every_step_of_a_short_run(self):
        trace = trace_of("sound", "block=1,thread=35", "--at=count=2")
        self.assertIn("thread (3, 1, 0) of block 1 of `sum`, launch 1\n", trace)
        self.assertIn("traced.inl:8: total += in[step];\n      load in[0] = 0.5\n", trace)
        expected = [
            "load in[0] = 0.5",
            "load in[1] = 0.5",
            "shuffle from lane 2 gave 0x420c0000 (35 as a float)",
            "store shared totals[35] = 36",
            "wait at barrier 0",
            "the barrier gave 32",
            "atomic on arrivals[99] found 7 and left 39",
            "load shared totals[34] = 37",
            "store out[99] = 2",
        ]
        self.assertEqual(steps_in(trace), expected)
        self.assertEqual(trace_of("sound", "thread=3:1,block=1:0:0", "--at=count=2"), trace)

    def test_a_loop_is_folded_and_can_be_opened(self):
        trace = trace_of("sound", "block=0,thread=0", "--at=count=1000")
        loads = [int(index) for index in re.findall(r"load in\[(\d+)", trace)]
        self.assertEqual(loads, [0, 1, 2, 3, 4, 5, 999])
        first_folded = re.search(r"steps (\d+) to \d+ folded", trace)[1]
        trace = trace_of("sound", f"block=0,thread=0,from={first_folded}", "--at=count=1000")
        self.assertEqual(steps_in(trace)[:2], ["load in[6] = 0.5", "load in[7] = 0.5"])

    def test_many_launches_are_bounded(self):
        trace = trace_of("often", "block=0,thread=0")
        left_out = int(re.search(r"and (\d+) more launches", trace)[1])
        self.assertEqual(trace.count("of `sum`") + left_out, 300)
        self.assertLess(len(trace), 100_000)
        trace = trace_of("often", "block=0,thread=0,launch=300")
        self.assertEqual(re.findall(r"launch (\d+)", trace), ["300"])

    def test_a_thread_that_is_not_there(self):
        for choice in ("block=2,thread=0", "block=0,thread=32:0", "block=0,thread=0,launch=9"):
            self.assertIn("nothing to trace", trace_of("sound", choice))

    def test_a_failure_prints_the_command_for_its_thread(self):
        for name, step in (
            ("traced/wrong_result", "store out[99] = 5\n"),
            ("traced/out_of_bounds", "forbidden load at element 2 of `in`"),
            ("asserts/on_an_index,from=-4", "the assertion fails\n"),
        ):
            with self.subTest(name):
                command = re.search(r"trace: (.*)", harness.run(INSPECTED, "--filter", name).output)
                output = harness.run(*shlex.split(command[1])).output
                self.assertIn(step, output)
                self.assertEqual(len(re.findall(r", launch \d+", output)), 1)
                self.assertNotIn("ct_failed_assertion_", output)

    def test_wrong_choices(self):
        for choice in ("", "block=1", "block=1,thread=", "block=-1,thread=0", "warp=1,block=1"):
            result = harness.run(INSPECTED, f"--trace={choice}")
            self.assertEqual(result.returncode, 2)
            self.assertIn("block=B,thread=T", result.output)


@harness.only_if(ON_SIM)
class Traffic(unittest.TestCase):
    def test_the_result_file_has_each_line_with_the_worst_first(self):
        (kernel,) = cases_of("traffic/sectors,stride=1", "--traffic")["sectors,stride=1"]["traffic"]
        self.assertEqual((kernel["kernel"], kernel["launches"]), ("strided", 2))
        self.assertGreater(kernel["registers"], 0)
        names = ("operation", "line", "requests", "lanes", "sectors", "most_sectors", "bytes")
        self.assertEqual(
            [[line[name] for name in names] for line in kernel["lines"]],
            [["load", 3, 2, 64, 12, 8, 256], ["store", 3, 2, 64, 8, 4, 256]],
        )

    def test_the_console_has_a_table_only_when_asked(self):
        command = (INSPECTED, "--filter=traffic/sectors,stride=1")
        self.assertNotIn("TRAFFIC", harness.run(*command).output)
        table = harness.run(*command, "--traffic").output
        self.assertRegex(table, r"global load +2 +32.0 +6.0 +67% +strided.inl:3\n")

    def test_assertions_name_the_line(self):
        cases = cases_of("traffic/*")
        self.assertEqual(cases["sectors,stride=1"]["verdict"], "passed")
        self.assertIn(
            "strided.inl:3: its global loads take up to 8 sectors a request, over the limit of 4",
            cases["sectors,stride=2"]["message"],
        )
        self.assertRegex(cases["spills"]["message"], r"strided.inl:7: with \d+ registers, ptxas sp")

    def test_conflicts_that_ptxas_may_remove_say_so(self):
        message = cases_of("traffic/conflicts")["conflicts"]["message"]
        self.assertIn("28: its shared stores have 2 bank conflicts in 2 requests\n", message)
        self.assertIn("loads have 2 bank conflicts in 2 requests\n    ptxas may merge", message)
        self.assertEqual(message.count("may merge"), 1)

    def test_an_assertion_that_cannot_fail_is_refused(self):
        cases = cases_of("misuse/*")
        self.assertIn("needs a limit", cases["no_limit"]["message"])
        self.assertIn("saw no kernel run", cases["no_launch"]["message"])


class WithoutTheSimulator(unittest.TestCase):
    def test_traffic_is_reported_as_not_checked(self):
        result = harness.run(PROGRAMS[-1], "--filter=traffic/*", "--json=-")
        self.assertEqual(result.returncode, 0)
        self.assertIn("traffic was not checked in 4 cases", result.stderr)
        self.assertTrue(all(c["traffic_unchecked"] for c in json.loads(result.stdout)["cases"]))

    def test_the_flags_are_refused(self):
        for flag in ("--traffic", "--trace=block=0,thread=0"):
            result = harness.run(PROGRAMS[-1], flag)
            self.assertEqual(result.returncode, 2)
            self.assertIn("need the sim backend", result.output)
