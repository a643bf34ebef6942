"""What `cuterion run` takes, and what it says."""

import re
import shlex
import shutil
import unittest

import harness
from workplace import COMMAND, FILES, TEST, Workplace, needs_nvcc


class Run(Workplace):
    def test_it_says_which_backend_it_took(self):
        usual = "sim" if "sim_nvcc" in harness.settled() else "host"
        result = self.expect(0, "2 passed", backend=None)
        taken = re.match(r"cuterion: running on (\w+)\n", result.stderr)[1]
        self.assertIn(taken, ["cuda"] if harness.BACKEND == "cuda" else ["cuda", usual])
        self.assertIn(f"{taken} backend", result.stdout)

    def test_a_build_without_its_libraries_says_how_to_make_them(self):
        build = self.folder / "new build"
        options = ["-Dct_backend=host", "-Dother_backends=disabled", "-Dtests=disabled"]
        harness.run("meson", "setup", *options, build, harness.ROOT)
        result = harness.run(build / "bin/cuterion", "run", "test.c", cwd=self.folder)
        self.assertEqual(result.returncode, 1)
        command = result.stderr.partition("to build them: ")[2]
        planned = harness.run("sh", "-c", f"{command.strip()} -n")
        self.assertIn("Linking static target framework/libcuterion.a", planned.output)

    def test_every_variant_of_several_files_and_a_library(self):
        self.write(
            {
                "test.c": f"// %PARAM% SEVEN seven 7:8\n{TEST}",
                "more tests.c": "#include <cuterion/cuterion.h>\nint two(void), one(void);\n"
                'CT_TEST(more, links, "") { cr_assert_eq(two() + one(), SUM); }\n',
                "helper.c": "int two(void) { return 2; }\n",
                "lib/one.c": "int one(void) { return 1; }\n",
            }
        )
        harness.run("cc", "-shared", "lib/one.c", "-o", "lib/libone.so", cwd=self.folder)
        words = ["more tests.c", "helper.c", "-Llib", "-lone", "-D", "SUM=3"]
        self.expect(1, r"(?s)all 2 have seven=8.*3 passed, 2 failed", *words)
        self.assertEqual(len(list(self.folder.iterdir())), len(FILES) + 3)

    def test_a_replay_is_a_run_command(self):
        result = self.expect(1, "2 failed", '-DSEVEN=sizeof("it\'s $x")', "--seed", "5")
        replay = re.search("replay: (.*)", result.output)[1]
        self.assertRegex(replay, r"cuterion'? run test.c .*--backend host .*--seed 5")
        again = harness.run("sh", "-c", replay, cwd=self.folder, env=self.environment)
        self.assertIn("0 passed, 1 failed", again.output)

    def test_short_flags_and_values_that_look_like_files(self):
        self.expect(0, "^fill/gives_seven,T=int32_t\n", "-l")
        self.expect(2, "'other.c' matches no case", "-f", "--filter", "other.c")

    def test_bad_requests(self):
        self.expect(1, "absent.c: error: there is no such file", "absent.c")
        self.expect(1, "no backend 'gpu', only", backend="gpu")
        self.expect(1, "--arch takes one of 80, .*90a, not '75'", "--arch", "75")
        self.expect(1, "--arch is for the sim backend, not for host", "--arch", "90")
        self.expect(1, "-I needs a value", "-I")
        self.write({"fill.inl": "__global__ void CT(fill)(T *out) { *out = misspelt; }\n"})
        self.expect(1, r"fill.inl:1:\d+: error.*misspelt")

    def test_a_misspelt_command(self):
        result = harness.run(COMMAND, "rnu", "test.c")
        self.assertEqual(result.returncode, 2)
        self.assertIn("there is no command 'rnu'; did you mean run?", result.stderr)

    def test_a_warning_is_shown_once_and_with_its_macro(self):
        self.write({"test.c": f"{TEST}#define BAD(x) (x / 0)\nint f(int x) {{ return BAD(x); }}\n"})
        result = self.expect(0, r"(?s)division by zero.*macro .BAD")
        self.assertEqual(result.output.count("warning:"), 1)

    def test_a_debugger_gets_the_program_and_keeps_it(self):
        again = shlex.join(map(str, self.command("-q")))
        self.write({"debug": f'#!/bin/sh\nshift\n{again} && echo "then $2" && exec "$@"\n'})
        (self.folder / "debug").chmod(0o755)
        self.expect(0, "(?s)then --no-fork.*1 passed", "--debugger=./debug -x", "--filter=T=float")
        self.expect(1, "there is no debugger 'absent'", "--debugger=absent")

    @unittest.skipUnless(shutil.which("gdb"), "it needs gdb")
    def test_gdb_stops_in_a_kernel(self):
        debugger = "--debugger=gdb -batch -nx -ex 'break fill.inl:2' -ex run"
        self.expect(0, r"Breakpoint 1[.\d]*, .*fill.* at .*fill\.inl:2", debugger, "-O0")

    @needs_nvcc
    def test_the_architecture_is_the_kernels_and_the_simulators(self):
        seven = "#if __CUDA_ARCH__ == 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL)\n#define SEVEN 7\n"
        self.write({"second/seven.h": f"{seven}#else\n#define SEVEN 8\n#endif\n"})
        self.expect(0, "(?s)sm_90a.*2 passed", "--arch=90a", "--nvcc-arg=-arch=sm_80", backend=None)
        result = self.expect(1, r"(?s)sm_90\b.*2 failed", "--arch", "90", backend="sim")
        self.assertEqual(re.search("replay: .*", result.output)[0].count("--arch 90"), 1)

    @needs_nvcc
    def test_only_the_chosen_kernels_are_compiled(self):
        self.write({"fill.inl": FILES["fill.inl"] + 'static_assert(T(0.5) != 0, "whole");\n'})
        self.expect(0, "1 passed", "--filter", "T=float", backend="sim")
        self.expect(0, "T=int32_t", "--list", backend="sim")
        self.expect(2, "unknown tag", "--tag", "slow", backend="sim")
        self.expect(1, "static assertion failed", "--tag", "quick", backend="sim")

    @needs_nvcc
    def test_an_enumerator_that_nvcc_reads_otherwise(self):
        test = '#include "modes.h"\n' + TEST.replace("CT_AXIS(T,", "CT_AXIS(M, ON), CT_AXIS(T,")
        kernel = '#include "modes.h"\n' + FILES["fill.inl"].replace("SEVEN;", "M == ON ? 7 : 0;")
        self.write({"test.c": test, "fill.inl": kernel})
        for for_nvcc, status, verdict in (
            ("enum { OFF, ON };", 0, "2 passed"),
            ("", 0, "2 passed"),
            ("enum { ON, OFF };", 1, "ON is not 1 in every unit"),
            ("namespace { enum { OFF, ON }; }", 0, "2 passed"),
            ("namespace { enum { ON, OFF }; }", 1, "ON is not 1 in every unit"),
        ):
            with self.subTest(for_nvcc):
                modes = f"#ifdef __CUDACC__\n{for_nvcc}\n#else\nenum {{ OFF, ON }};\n#endif\n"
                self.write({"modes.h": f"#pragma once\n{modes}"})
                self.expect(status, verdict, backend="sim")

    @needs_nvcc
    def test_coverage_has_only_the_users_lines(self):
        self.write({"list.h": "#define TYPES(X) X(int2)\n"})
        self.write(
            {
                "fill.inl": "__global__ void CT(fill)(T *out)\n"
                "{ *out = ct_add(T, (T{6, 6}), (T{(int)blockDim.x, 1})); }\n"
            }
        )
        self.expect(0, "1 passed", "--coverage", "out.info", backend="sim")
        files = re.findall("SF:.*/(.*)", (self.folder / "out.info").read_text())
        self.assertEqual(files, ["fill.inl"])

    @needs_nvcc
    def test_variants_do_not_share_what_they_define(self):
        shared = "template <class U> __global__ void put(U *out) { *out = SEVEN; }\n"
        launcher = "static cudaError_t CT(fill)(T *out, cudaStream_t stream)\n"
        launcher += "{ put<<<1, 1, 0, stream>>>(out); return cudaSuccess; }\n"
        test = TEST.replace("CT_KERNEL", "CT_FUNCTION").replace("fill.inl", "fill.cu")
        self.write(
            {
                "test.c": f"// %PARAM% SEVEN seven 7:8\n{test}",
                "put.cuh": f"{shared}int calls;\n",
                "fill.cu": f'#include "put.cuh"\n{launcher}',
            }
        )
        self.expect(1, r"(?s)all 2 have seven=8.*2 passed, 2 failed", backend="sim")
