"""Where the stamp could read C otherwise than the compiler does, the build stops."""

import harness
from project import KERNELS, Project

FILL = """CT_KERNEL(fill, "fill.inl", int *out);
enum { MODE_FAST, MODE_SLOW };
CT_TEST(a, b, "", CT_RUNS(fill), CT_AXIS(T, int, float), CT_AXIS(MODE, MODE_FAST, MODE_SLOW)) {}
"""
KERNEL = "static __global__ void CT(fill)(int *out) { *out = MODE + sizeof(T); }\n"

# The files beside test.c, and the words of the error.
TEMPLATE_MISTAKES = {
    "type in #if": (
        {"fill.inl": "#if T == float\n#endif\n" + KERNEL},
        ["fill.inl:1:", "cannot test the type"],
    ),
    "misspelt enumerator": (
        {"fill.inl": "\n#if MODE == MODE_FSAT\n#endif\n" + KERNEL},
        ["fill.inl:2:", "did you mean MODE_FAST?"],
    ),
    "includes itself": ({"fill.inl": '#include "fill.inl"\n' + KERNEL}, ["includes itself"]),
    "axis in code that is compiled once": (
        {
            "fill.inl": '#include "once.h"\n' + KERNEL,
            "once.h": "#pragma once\nstatic __device__ int f(void) {\n#if MODE\n#endif\n}\n",
        },
        ["once.h:3:", "MODE differs between instantiations"],
    ),
}

# A source that means one thing with -DLATE and another without, and the compiler's error.
DISAGREEMENTS = {
    "unseen test": ('#ifdef LATE\nCT_TEST(a, b, "") {}\n#endif\n', "did not see this declaration"),
    "vanished test": ('#ifndef LATE\nCT_TEST(a, b, "", CT_AXIS(N, 1)) {}\n#endif\n', "a/b"),
    "enumerator": (
        "#ifdef LATE\nenum { SIZE = 2 };\n#else\nenum { SIZE = 1 };\n#endif\n"
        'CT_TEST(a, b, "", CT_AXIS(N, SIZE)) {}\n',
        "took SIZE for something else",
    ),
    "typedef": (
        "#ifdef LATE\ntypedef int real;\n#else\ntypedef float real;\n#endif\n"
        'CT_TEST(a, b, "", CT_AXIS(T, real)) {}\n',
        "took real for something else",
    ),
}


class Templates(Project):
    def test_each_mistake_names_its_line(self):
        for name, (files, words) in TEMPLATE_MISTAKES.items():
            with self.subTest(name):
                self.write({"test.c": FILL, **files})
                self.assert_refused(self.stamp(), *words)

    def test_an_axis_reaches_a_file_on_any_include_path(self):
        ways = {"-I": "<lib/k.inl>", "-isystem": "<lib/k.inl>", "-iquote": '"lib/k.inl"'}
        for option, name in ways.items():
            with self.subTest(option):
                self.write(
                    {"test.c": FILL, "fill.inl": f"#include {name}\n", "inc/lib/k.inl": KERNEL}
                )
                self.assert_passes(self.stamp(option, "inc"))
                if harness.BACKEND == "host":
                    text = self.compile(KERNELS, "-E", "-P", option, "inc").stdout
                else:
                    toolkit = f"-I{harness.settled()['cuda_include']}"
                    options = ["-E", "-P", "-xc++", "-D__CUDACC__", toolkit, option, "inc"]
                    text = self.compile("kernels.cu", *options).stdout
                for value in ("0 + sizeof(int32_t)", "1 + sizeof(float)"):
                    self.assertIn(value, text)


class Flags(Project):
    def test_a_macro_that_only_the_compiler_has_stops_the_build(self):
        for name, (source, words) in DISAGREEMENTS.items():
            with self.subTest(name):
                self.write({"test.c": source})
                self.assert_passes(self.stamp())
                self.assert_refused(self.compile("tests.c", "-fsyntax-only", "-DLATE"), words)

    def test_a_list_that_differs_stops_the_program(self):
        self.write(
            {
                "test.c": "#ifdef LATE\n#define L(X) X(1) X(2)\n#else\n#define L(X) X(1)\n#endif\n"
                'CT_TEST(a, b, "", CT_AXIS(N, L)) {}\n'
                "void ct_register_(ct_test_ *test) {}\nint main(void) {}\n"
            }
        )
        self.assert_passes(self.stamp())
        self.assert_passes(self.compile("tests.c", "-DLATE", "-lm"))
        self.assert_refused(harness.run(self.folder / "a.out"), "test.c:7:", "two readings")


class Variants(Project):
    def test_a_condition_may_empty_some_variants_but_not_all(self):
        test = '// %PARAM% V v 1:2\nCT_TEST(a, b, "", CT_AXIS(N, 1), CT_WHERE(V == {})) {{}}\n'
        self.write({"test.c": test.format(2)})
        self.assert_passes(self.stamp("--variant=0"))
        self.write({"test.c": test.format(3)})
        self.assert_refused(self.stamp("--variant=0"), "test.c:3:", "in any variant")

    def test_a_label_that_is_used_twice_keeps_names_apart(self):
        source = '// %PARAM% A mem 0:1\n// %PARAM% B mem 0:1\nCT_TEST(a, b, "") {}\n'
        self.write({"test.c": source})
        self.assert_passes(self.stamp("--variant=1"))
        self.assertIn('",mem=0,mem_2=1"', (self.folder / "tests.c").read_text())


class Failure(Project):
    def test_it_removes_the_output_and_keeps_the_depfile(self):
        test = '#include "list.h"\nCT_TEST(a, b, "", CT_AXIS(T, L)) {}\n'
        self.write({"test.c": test, "list.h": "#define L(X) X(int)\n"})
        self.assert_passes(self.stamp())
        before = (self.folder / "d").read_text()
        self.assertIn("list.h", before)
        (self.folder / "list.h").write_text("#define L(X) X(itn)\n")
        self.assert_refused(self.stamp(), "list.h:1:")
        self.assertEqual((self.folder / "d").read_text(), before)
        self.assertFalse((self.folder / "tests.c").exists())
