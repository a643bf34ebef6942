"""Any CUDA program runs with no GPU, under the installed command or with the package's flags."""

import os
import shlex
import unittest
from pathlib import Path

import harness
from adoption import SCRATCH, finding, prefix, succeed


@unittest.skipUnless("sim_nvcc" in harness.settled(), "the simulator needs nvcc")
class Package(unittest.TestCase):
    def test_each_linker_takes_its_libraries(self):
        def ask(question):
            return shlex.split(
                succeed("pkg-config", question, "cuterion-sim", env=finding(prefix()))
            )

        nvcc, flags = harness.settled()["sim_nvcc"].split("\t")[0], ask("--variable=nvcc_flags")
        succeed(nvcc, *flags, "-c", Path(__file__).with_name("squares.cu"), cwd=SCRATCH)
        for linker in (["cc"], ["g++"], [nvcc, *flags]):
            with self.subTest(linker[0]):
                succeed(*linker, "squares.o", *ask("--libs"), "-o", "squares", cwd=SCRATCH)
                self.assertEqual(succeed(SCRATCH / "squares"), "0 1 4 9\n")

    def test_the_command_works_from_any_folder(self):
        options = {"cwd": SCRATCH, "env": {**os.environ, "CUTERION_CACHE": str(SCRATCH / "cache")}}
        sim = [prefix() / "bin/cuterion", "sim"]
        succeed(*sim, "nvcc", "-arch=sm_80", Path(__file__).with_name("squares.cu"), **options)
        self.assertEqual(succeed(*sim, "./a.out", **options), "0 1 4 9\n")
