"""A finding fails the case of another framework that caused it, and no other."""

import re
import sys
import unittest

import harness
from simulating import PROJECT, has_header, need_header, sim, succeed

LINK = ["-L.", "-lkernels", "-Wl,-rpath,$ORIGIN"]


class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        sources = ["kernels.cu", "other.cu"]
        succeed("nvcc", "-rdc=true", "-shared", "-Xcompiler=-fPIC", *sources, "-o", "libkernels.so")
        succeed("nvcc", "main.cpp", "-L.", "-lkernels", "-Xlinker=-rpath,.", "-o", "main")

    def test_googletest(self):
        need_header("gtest/gtest.h")
        succeed("g++", "-c", "google.cpp")
        # Each leaves only one of the two tables of symbols that has the framework's functions.
        for flag in ("-s", "-Wl,--exclude-libs=ALL"):
            with self.subTest(flag):
                succeed("g++", flag, "google.o", *LINK, "-lgtest", "-lgtest_main", "-pthread")
                result = sim("./a.out")
                verdicts = re.findall(r"\[ +(OK|FAILED) +\] Reverse.(\w+) \(", result.stdout)
                self.assertEqual(
                    verdicts, [("FAILED", "racy"), ("OK", "sound"), ("FAILED", "racy_again")]
                )
                places = re.findall(r"([\w.]+):\d+: Failure\nrace in", result.stdout)
                self.assertEqual(places, ["kernels.cu"] * 2)

    def test_catch2(self):
        # Until version 3 it was one header.
        is_library = has_header("catch2/catch_session.hpp")
        need_header("catch2/catch_session.hpp" if is_library else "catch2/catch.hpp")
        succeed("g++", "catch.cpp", *LINK, *["-lCatch2"] * is_library, "-o", "catch")
        result = sim("./catch")
        self.assertRegex(result.stdout, r"\nracy\n(.|\n)*kernels.cu:\d+: FAILED:")
        self.assertIn("test cases: 2 | 1 passed | 1 failed", result.stdout)

    def test_pytest(self):
        if harness.run(sys.executable, "-c", "import pytest").returncode:
            self.skipTest("pytest is not installed")
        result = sim(sys.executable, "-m", "pytest", "-q", "cases.py")
        failed = re.findall(r"FAILED cases.py::(\w+) - race", result.stdout)
        self.assertEqual(failed, ["test_racy", "test_racy_again"])
        self.assertIn("2 failed, 1 passed", result.stdout)

    def test_a_script_cannot_hide_a_finding(self):
        script = ["sh", "-c", "./main racy 2>/dev/null; true"]
        result = sim(*script)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "race in .*\n  replay: cuterion sim ./main racy\n")
        self.assertEqual(sim("--no-check=races,undefined", *script).returncode, 0)

    def test_each_process_adds_to_the_coverage(self):
        (PROJECT / "counts.info").write_text("stale")
        succeed("--coverage", "counts.info", "sh", "-c", "./main && ./main")
        counts = (PROJECT / "counts.info").read_text()
        self.assertEqual(len(re.findall(r"(?m)^SF:.*kernels.cu\n(?:.*\n)*?DA:17,64$", counts)), 2)
        self.assertNotIn("stale", counts)
