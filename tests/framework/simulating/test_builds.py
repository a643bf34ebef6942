"""A project's own build files, unchanged, with separate compilation and a shared library."""

import shlex
import unittest

import harness
from simulating import ENVIRONMENT, PROJECT, need, sim, succeed

RESULT = r"in other.cu\nin kernels.cu\n100 on Cuterion simulator.* "


class Builds(unittest.TestCase):
    def test_make_gets_the_architecture_that_it_asks_for(self):
        need("make")
        self.assertRegex(succeed("make", "test").stdout, RESULT + "9.0\n")

    def test_cmake_and_ctest(self):
        need("cmake")
        succeed("cmake", "-B", "build")
        succeed("cmake", "--build", "build")
        result = sim("--seed", "7", "ctest", folder=PROJECT / "build")
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"sound \.+ +Passed(.|\n)*racy \.+\*+Failed")
        replay = shlex.split(result.stderr.partition("replay: cuterion sim ")[2])
        self.assertEqual(replay, ["--seed", "7", str(PROJECT / "build/main"), "racy"])
        self.assertRegex(sim(*replay).stderr, "kernels.cu:17: .* the write")
        # It stays on the simulator without the command.
        self.assertRegex(harness.run(PROJECT / "build/main").stdout, RESULT + "8.0\n")

    def test_meson(self):
        need("meson")
        configured = succeed("--arch", "86", "meson", "setup", "out")
        self.assertNotIn("Could not detect CUDA Toolkit version", configured.output)
        succeed("--arch", "86", "meson", "test", "-C", "out")
        self.assertRegex(succeed("out/main").stdout, RESULT + "8.6\n")

    def test_a_program_that_was_built_for_a_gpu_is_told_what_to_do(self):
        nvcc = harness.settled()["sim_nvcc"].split("\t")[0]
        (PROJECT / "plain.cu").write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }")

        def build(*flags):
            built = harness.run(nvcc, *flags, cwd=PROJECT, env=ENVIRONMENT)
            self.assertEqual(built.returncode, 0, built.output)

        build("-gencode=arch=compute_80,code=sm_80", "-c", "plain.cu")
        build("plain.o")
        result = sim("./a.out")
        self.assertEqual(result.returncode, 77)
        self.assertRegex(result.stderr, "a.out has NVIDIA's own CUDA runtime .* build it again")
        build("plain.o", "-cudart=shared")
        result = sim("./a.out")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "holds no PTX.* build it afresh under `cuterion sim`")
