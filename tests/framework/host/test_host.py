"""The host backend as a suite's author meets it: verdicts, compile errors and gdb."""

import json
import os
import random
import resource
import shlex
import shutil
import unittest
from pathlib import Path

import harness

from cuterion.stamping import host_dialect

PLANTED = harness.fixture("host_planted")
TEMPLATE = Path(__file__).parent / "kernels" / "planted.inl"


def copy(fault):
    return f"--filter=planted/copy,fault={fault.lower()}"


def start(threads, index, ending):
    return f"--filter=planted/start,threads={threads},index={index},ending={ending}"


def line_of(path, words):
    lines = path.read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if words in text)


class Verdicts(unittest.TestCase):
    def assert_passes(self, *flags):
        result = harness.run(PLANTED, *flags)
        self.assertEqual(result.returncode, 0, result.output)

    def assert_fails(self, flags, *expected):
        result = harness.run(PLANTED, *flags)
        self.assertEqual(result.returncode, 1, result.output)
        for words in expected:
            self.assertIn(words, result.output)

    def test_a_missing_sync_fails_under_every_seed(self):
        for seed in range(20):
            self.assert_passes(copy("NO_FAULT"), f"--seed={seed}")
            for fault in ("NO_SYNCTHREADS", "NO_SYNCWARP"):
                self.assert_fails([copy(fault), f"--seed={seed}"], "differ")

    def test_the_flag_picks_the_schedule(self):
        self.assert_passes(copy("NO_SYNCWARP"), "--schedule=reverse")
        self.assert_fails([copy("NO_SYNCWARP"), "--schedule=forward"], "differ")

    def test_a_divergent_barrier_names_the_line_of_the_template(self):
        line = line_of(TEMPLATE, "stray barrier")
        self.assert_fails(
            [copy("DIVERGENT_BARRIER")], "divergent barrier", "(40,0,0)", f"planted.inl:{line}"
        )

    def test_a_read_past_a_fence_names_the_thread(self):
        self.assert_fails(
            [copy("READ_PAST_END"), "--fence=end"], "thread (32,0,0): illegal address"
        )

    def test_static_shared_memory_ends_at_48_kb(self):
        self.assert_passes(copy("LARGEST_TILE"))
        self.assert_fails([copy("TOO_LARGE_TILE")], "49156 bytes of static shared memory")

    def test_a_failed_comparison_names_its_schedule(self):
        self.assert_fails([copy("NO_SYNCWARP")], "differ", "planted ran under --schedule ")
        self.assert_fails(
            [copy("DIVERGENT_BARRIER"), "--schedule=seeded"], "under --schedule seeded"
        )

    def test_a_function_cannot_ignore_a_refusal_or_clear_a_fault(self):
        self.assert_passes(start(1, 0, "ignores"))
        self.assert_fails([start(1025, 0, "ignores")], "would refuse", "cudaErrorInvalidValue")
        self.assert_fails([start(1, 1, "clears"), "--fence=end"], "past the end of `out`")
        self.assert_fails([start(-1, 0, "ignores")], "returned cudaErrorInvalidValue")

    def test_a_function_that_ends_the_process_keeps_the_diagnosis(self):
        for ending in ("exits", "aborts"):
            self.assert_fails([start(1, 1, ending), "--fence=end"], "past the end of `out`")
            self.assert_fails([start(1025, 0, ending)], "the block is 1025 x 1 x 1")
        for mode in ("--no-fork", "--isolate"):
            self.assert_fails([start(1, 1, "exits"), "--fence=end", mode], "past the end of `out`")

    def test_an_overrun_fails_its_own_case_only(self):
        result = harness.run(PLANTED, "--filter=planted/overrun", "-j1", "--json=-")
        cases = json.loads(result.stdout)["cases"]
        self.assertEqual(len(cases), 10)
        for case in cases:
            if case["name"].endswith("strays=0"):
                self.assertEqual(case["verdict"], "passed", case)
            else:
                self.assertRegex(case["message"], "(past the end|before the start) of `out`")

    def test_each_case_finds_device_variables_as_the_source_gives_them(self):
        self.assert_passes("--filter=planted/variables", "-j1")

    def test_a_kernel_ignores_the_rounding_mode_of_its_test(self):
        self.assert_passes("--filter=planted/rounding")

    def test_a_wrong_launch_is_misuse_at_its_line(self):
        for how in range(3):
            line = line_of(Path(__file__).parent / "planted.c", f"misuse {how}")
            self.assert_fails([f"--filter=planted/misuse,how={how}"], f"planted.c:{line}:")

    def test_the_most_resident_threads_fit_in_4_gb_of_address_space(self):
        if b"__asan_report_load" in PLANTED.read_bytes():
            self.skipTest("AddressSanitizer reserves terabytes")
        limit = 4_000_000 * 1024
        result = harness.run(
            *(PLANTED, "--filter=planted/crowd"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
        )
        self.assertEqual(result.returncode, 0, result.output)

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_gdb_stops_in_the_kernel(self):
        commands = ["run", "backtrace", "print ct_host_place_.thread_"]
        result = harness.run(
            *("gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands)),
            *("--args", PLANTED, copy("READ_PAST_END"), "--fence=end", "--no-fork"),
        )
        if "ptrace" in result.output:
            self.skipTest("this machine does not let gdb trace a process")
        self.assertRegex(result.output, r"#0 .*planted\.inl:\d+")
        self.assertIn("x = 32", result.output)
        self.assertNotIn("corrupt", result.output)


class Subset(unittest.TestCase):
    def compile(self, statement):
        source = f"""
            #define CT_KERNEL_UNIT_ 1
            #include <cuterion/kernel.h>
            __global__ void kernel(int *words, int64_t *longs, short *shorts) {{ {statement}; }}
        """
        return harness.run(
            *shlex.split(os.environ.get("CC", "cc")),
            *("-std=c11", "-fsyntax-only", "-xc", "-"),
            f"-I{harness.ROOT / 'framework' / 'include'}",
            input=source,
        )

    def test_the_subset_compiles(self):
        result = self.compile("atomicAdd(words, __shfl_sync(1, ct_load_acquire(longs), 0))")
        self.assertEqual(result.returncode, 0, result.output)

    def test_anything_else_does_not(self):
        for statement, cause in {
            "__match_any_sync(1, 1)": "__match_any_sync",
            "atomicAdd(longs, 1)": "no such atomic",
            "atomicInc(words, 1)": "no such atomic",
            "ct_load_acquire(shorts)": "32- or 64-bit",
            "__shfl_sync(1, (__int128)1, 0)": "needs ct_shfl",
            "*words = abs((__int128)1)": "compatible with any",
            "threadIdx.x = 1": "read-only",
        }.items():
            with self.subTest(statement):
                result = self.compile(statement)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(cause, result.output)


class Rewriting(unittest.TestCase):
    SPELLINGS = (TEMPLATE.parent / "spellings.inl").read_text()

    def test_strings_comments_and_other_directives_stay(self):
        text = r"""
            #error k<<<1, 1>>>(); static __shared__ int a;
            char quote = '"', *text = "k<<<1, 1>>>() \" dim3 d = {1};"; // dim3 d = {1};
            /* static __shared__ int b; */ int large = 1'000; /* k<<<1, 1>>>() */
        """
        self.assertFalse(host_dialect.is_needed(text))

    def test_any_text_keeps_its_lines_and_raises_nothing(self):
        chooser = random.Random(1)
        for _ in range(150):
            start = chooser.randrange(len(self.SPELLINGS))
            end = start + chooser.choice([0, 1, 5, 40, 4000])
            text = self.SPELLINGS[chooser.choice([0, start // 2]) : start] + self.SPELLINGS[end:]
            self.assertEqual(host_dialect.rewrite(text).count("\n"), text.count("\n"), text)
