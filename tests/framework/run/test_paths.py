"""Paths with the characters that C, Make, a shell or nvcc give a meaning to."""

import re
from pathlib import Path

import harness
from workplace import COMMAND, FILES, Workplace, needs_nvcc

from cuterion.planning import depfile

EXISTING = """#include <cuterion/cuterion.h>
CT_KERNEL(stray, CT_EXISTING("stray.cu", stray), int *out);
int seven(void), eight(void);
CT_TEST(stray, reads, "", CT_RUNS(stray))
{
    cr_assert_eq(seven() + eight(), 15);
    ct_launch(stray, ct_grid(1, 1), ct_alloc(CT_TYPE(int32_t), 1));
}
"""


class Paths(Workplace):
    prefix = 'a "b", c\\d\\ $e #f `g` it\'s '

    def check_run(self, backend):
        self.write(
            {"forced.h": "#define ZERO 0\n", "fill.inl": FILES["fill.inl"][:-4] + "+ZERO; }"}
        )
        self.expect(0, "2 passed", "-include", "forced.h", backend=backend)
        self.write({"second/seven.h": "#define SEVEN 8\n"})
        result = self.expect(1, "2 failed", "-include", "forced.h", backend=backend)
        replay = re.search("replay: (.*)", result.output)[1]
        again = harness.run("sh", "-c", replay, cwd=self.folder, env=self.environment)
        self.assertIn("0 passed, 1 failed", again.output)

    def test_run_on_the_host(self):
        self.check_run("host")

    @needs_nvcc
    def test_run_on_the_simulator(self):
        self.check_run("sim")

    @needs_nvcc
    def test_whole_files_of_cuda_and_a_findings_line(self):
        self.write(
            {
                "test.c": EXISTING,
                "stray.cu": "__global__ void stray(int *out)\n{ out[0] = out[9]; }\n",
                "seven.cu": '#include "seven.h"\nextern "C" int seven(void) { return SEVEN; }\n',
                "eight.cpp": 'extern "C" int eight(void) { return 8; }\n',
            }
        )
        found = r"(?s)out of bounds.*stray\.cu:2.*out\[0\] = out\[9\]"
        # For this architecture, nvcc has ptxas read the paths too.
        self.expect(1, found, "seven.cu", "eight.cpp", "--arch=90", backend="sim")

    def test_stamp_lists_what_it_has_read(self):
        for backend in {"host", "sim"} & set(harness.settled()["backends"].split()):
            with self.subTest(backend):
                kernels = "kernels.c" if backend == "host" else "kernels.o"
                paths = [self.folder / name for name in ("test.c", "tests.c", kernels, "d")]
                result = harness.run(
                    f"{COMMAND}-{backend}", "stamp", *paths, f"-I{self.folder}/second"
                )
                self.assertEqual(result.returncode, 0, result.output)
                read = set(map(Path, depfile.read(paths[-1])))
                self.assertLessEqual({self.folder / name for name in FILES}, read)
                self.assertEqual([path for path in read if not path.is_file()], [])

    def test_one_that_c_cannot_name_is_refused(self):
        self.write({"a>b/more.c": ""})
        self.expect(1, 'a>b/more.c: error: C cannot include .* both " and >', "a>b/more.c")
