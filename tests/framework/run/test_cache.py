"""The cache of `cuterion run` is never stale, and builds no more than it must."""

import os
import signal
import subprocess
import time

from workplace import FILES, TEST, Workplace, needs_nvcc

BREAKING_EDITS = {
    "test.c": TEST.replace("7", "8"),
    "list.h": FILES["list.h"] + "#undef ct_number\n#define ct_number(T, n) ct_number(T, 9)\n",
    "fill.inl": FILES["fill.inl"].replace("= SEVEN", "=-SEVEN"),
    "second/seven.h": FILES["second/seven.h"].replace("7", "8"),
    # Each of these hides that one.
    "first/seven.h": "#define SEVEN 8\n",
    "seven.h": "#define SEVEN 8\n",
}


class Cache(Workplace):
    def check_each_edit(self, backend):
        self.expect(0, "2 passed", backend=backend)
        for name, text in BREAKING_EDITS.items():
            with self.subTest(name):
                self.write({name: text})
                # As a checkout or a copy may, it gives the file an old time.
                os.utime(self.folder / name, (1, 1))
                self.expect(1, "2 failed", backend=backend)
                (self.folder / name).unlink()
                self.write({name: FILES[name]} if name in FILES else {})
                self.expect(0, "2 passed", backend=backend)
        self.expect(1, "2 failed", "-DSEVEN=8", backend=backend)

    def test_each_edit_is_seen_on_the_host(self):
        self.check_each_edit("host")

    @needs_nvcc
    def test_each_edit_is_seen_on_the_simulator(self):
        self.check_each_edit("sim")

    def test_the_same_contents_build_nothing(self):
        self.expect(0, "2 passed")
        before = self.built()
        self.write(FILES | {"notes.txt": ""})
        self.expect(0, "2 passed")
        self.assertEqual((self.built(), len(before)), (before, 2))

    @needs_nvcc
    def test_a_new_type_compiles_alone(self):
        self.expect(0, "2 passed", backend="sim")
        before = self.built("kernels.o")
        self.write({"list.h": "#define TYPES(X) X(int32_t) X(ct_half) X(float)\n"})
        self.expect(0, "3 passed", backend="sim")
        ((added, _),) = self.built("kernels.o") - before
        self.assertEqual(added.read_bytes().count(b".entry "), 1)

    @needs_nvcc
    def test_an_edited_kernel_compiles_once_whatever_becomes_of_its_unit(self):
        self.expect(0, "2 passed", backend="sim")
        kernel = FILES["fill.inl"]
        edits = [
            (kernel.replace("= SEVEN", "= 8"), 1, "1 failed"),
            # These change the unit. The last does not compile in the one before it.
            ("#include <limits.h>\n" + kernel, 0, "1 passed"),
            (kernel.replace("= SEVEN", "= sizeof(short2) + 3"), 0, "1 passed"),
            (kernel.replace("= SEVEN", "= sizeof(ct_key_value) - 9"), 0, "1 passed"),
        ]
        for text, status, verdict in edits:
            with self.subTest(text):
                self.write({"fill.inl": text})
                self.expect(status, verdict, "--filter=T=float", backend="sim")
                ((batch, _),) = self.built("kernels.o")
                self.assertEqual(batch.read_bytes().count(b".entry "), 1)
        self.write({"fill.inl": edits[-1][0].replace("- 9", "- nine")})
        result = self.expect(1, r"fill\.inl\(2\).*nine", "--filter=T=float", backend="sim")
        self.assertEqual(result.output.count("is undefined"), 1)

    @needs_nvcc
    def test_a_function_that_the_test_comes_to_declare(self):
        self.write({"seven.h": '#define SEVEN 7\nextern "C" int three(void) { return 3; }\n'})
        launcher = "cudaError_t CT(idle)(cudaStream_t stream) { return cudaSuccess; }\n"
        test = '#include <cuterion/cuterion.h>\nCT_FUNCTION(idle, "idle.inl");\n'
        test += 'CT_TEST(a, b, "", CT_RUNS(idle)) { '
        test += "ct_launch(idle, ct_via(CT_ROUTE_DEFAULT_STREAM)); cr_assert(1); }\n"
        self.write({"idle.inl": '#include "seven.h"\n' + launcher, "test.c": test})
        self.expect(0, "1 passed", backend="sim")
        self.write({"test.c": "int three(void);\n" + test.replace("(1)", "(three() == 3)")})
        self.expect(0, "1 passed", backend="sim")

    def test_other_libraries_compile_nothing(self):
        self.expect(0, "2 passed")
        before = self.built()
        self.expect(1, "-labsent", "-labsent")
        self.expect(0, "2 passed", "-lm")
        self.assertEqual(self.built(), before)

    def test_a_failed_build_stays_failed_until_it_is_mended(self):
        self.expect(0, "2 passed")
        self.write({"second/seven.h": "#error broken\n"})
        self.expect(1, "broken")
        self.expect(1, "broken")
        self.write({"second/seven.h": "#define SEVEN 8\n"})
        self.expect(1, "2 failed")

    def start(self, *words):
        return subprocess.Popen(
            self.command(*words),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def test_a_killed_build_spoils_nothing(self):
        self.expect(0, "2 passed")
        for value, delay in enumerate((0.1, 0.2, 0.3, 0.45), 8):
            self.write({"second/seven.h": f"#define SEVEN {value}\n"})
            with self.start() as process:
                time.sleep(delay)
                os.killpg(process.pid, signal.SIGKILL)
            self.expect(1, rf"7 +{value}\b")

    def test_runs_at_once(self):
        runs = [self.start(*words) for words in ([], ["--isolate"], ["-DSEVEN=8"], [])]
        endings = [run.communicate()[0].splitlines()[-1][:18] for run in runs]
        self.assertEqual(endings, [*["2 passed, 0 failed"] * 2, "0 passed, 2 failed", endings[0]])

    def test_its_size_is_bounded(self):
        self.expect(0, "2 passed")
        self.expect(0, "2 passed", "-DOTHER")
        self.assertEqual(len(self.built("lock")), 2)
        self.environment["CUTERION_CACHE_MB"] = "1"
        self.expect(0, "2 passed", "-DTHIRD")
        self.assertEqual(len(self.built("lock")), 1)
