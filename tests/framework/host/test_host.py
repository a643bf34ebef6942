"""The host backend as a suite's author meets it: verdicts, compile errors and gdb."""

import os
import shlex
import shutil
import unittest
from pathlib import Path

import harness

PLANTED = harness.fixture("host_planted")
TEMPLATE = Path(__file__).parent / "kernels" / "planted.inl"


def copy(fault):
    return f"--filter=planted/copy,fault={fault.lower()}"


def start(threads, shared_bytes):
    return f"--filter=planted/start,threads={threads},shared={shared_bytes}"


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
        lines = TEMPLATE.read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "stray barrier" in text)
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

    def test_a_function_sees_and_cannot_hide_its_errors(self):
        self.assert_passes(start(1, 49152))
        self.assert_fails([start(1025, 49152), "--no-fork"], "errors: 9 9 0", "would refuse")
        self.assert_fails([start(1, 49153)], "the limit is 49152 in all")
        self.assert_fails([start(-1, 49152)], "returned cudaErrorInvalidValue")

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
            "threadIdx.x = 1": "read-only",
        }.items():
            with self.subTest(statement):
                result = self.compile(statement)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(cause, result.output)
