"""A mistake in a declaration gives one line: file, line and cause."""

import tempfile
import unittest
from pathlib import Path

import harness

HEAD = "#include <cuterion/cuterion.h>\n"
TEN = "#define TEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)\n"
KERNEL = 'CT_KERNEL(fill, "fill.inl", T *out);\n'
FILL = "static __global__ void CT(fill)(T *out) { *out = A + B + C + D + E; }\n"


def case(*options, name="b"):
    return f'CT_TEST(a, {name}, "", {", ".join(options)}) {{}}\n'


def tens(names):
    return [f"CT_AXIS({name}, TEN)" for name in names]


# The source after HEAD, the line at fault, and words of the cause.
MISTAKES = {
    "misspelt type": (
        "#define L(X) X(float) X(int32t)\n\n" + case("CT_AXIS(T, L)"),
        2,
        "int32t; did you mean int32_t?",
    ),
    "misspelt list": (case("CT_AXIS(T, CT_FLOTS)"), 2, "CT_FLOTS"),
    "misspelt inner list": (
        "#define L(X) X(int) CT_FLOTS(X)\n" + case("CT_AXIS(T, L)"),
        2,
        "unknown list CT_FLOTS",
    ),
    "list in itself": ("#define L(X) X(1) L(X)\n" + case("CT_AXIS(N, L)"), 2, "contains itself"),
    "repeated value": (case("CT_AXIS(N, 16, 1 << 4)"), 2, "twice"),
    "repeated type": (case("CT_AXIS(T, int, CT_SIGNED)"), 2, "int32_t twice"),
    "repeated axis": (case("CT_AXIS(N, 1)", "CT_AXIS(N, 2)"), 2, "two axes are named N"),
    "repeated test": (case("CT_AXIS(N, 1)") * 2, 3, "a/b is defined at"),
    "repeated struct": ("CT_STRUCT(key_value, int a;);\n", 2, "repeats ct_key_value"),
    "empty list": ("#define L(X)\n" + case("CT_AXIS(T, L)"), 3, "is empty"),
    "nothing left": (case("CT_AXIS(N, 1)", "CT_WHERE(N > 1)"), 2, "no combination"),
    "absurd product": (TEN + case(*tens("ABCDEFGHIJKL")), 3, "the limit is 250,000"),
    "too many kernels": (
        TEN + KERNEL + case("CT_RUNS(fill)", "CT_AXIS(T, int, char)", *tens("ABCD")),
        3,
        "over 10,000 instantiations",
    ),
    "short tuple": (case("CT_AXIS((A, B), (1, 2), (3))"), 2, "(3) has 1 values"),
    "mixed axis": (case("CT_AXIS(T, float, 3)"), 2, "mixes types with integers"),
    "axis is a macro": ("#define N 3\n" + case("CT_AXIS(N, 1)"), 3, "name of a macro"),
    "unknown axis": (case("CT_AXIS(BLOCK, 1)", "CT_WHERE(BLOK > 0)"), 2, "did you mean BLOCK?"),
    "type as number": (case("CT_AXIS(T, int)", "CT_WHERE(T > 4)"), 2, "is a type"),
    "division by zero": (case("CT_AXIS(N, 0)", "CT_WHERE(4 / N)"), 2, "cannot evaluate"),
    "unknown option": (case("CT_AXES(N, 1)"), 2, "unknown option CT_AXES"),
    "missing comma": (case("CT_AXIS(A, 1) CT_AXIS(B, 1)"), 2, "comma is missing"),
    "no tags": ("CT_TEST(a, b, CT_AXIS(N, 1)) {}\n", 2, "the third argument is the tags"),
    "bad tags": ('CT_TEST(a, b, "[two words]") {}\n', 2, "the third argument is the tags"),
    "no template": ('CT_KERNEL(fill, "gone.inl", int *out);\n', 2, "find gone.inl beside this"),
    "not in template": ('CT_KERNEL(sum, "fill.inl", int *out);\n', 2, "has no CT(sum)"),
    "unknown kernel": (KERNEL + case("CT_RUNS(fil)"), 3, "did you mean fill?"),
    "missing axis": (
        KERNEL + case("CT_AXIS(T, int)") + case("CT_RUNS(fill)", name="c"),
        4,
        "needs the type axis T",
    ),
    "pointer field": ("CT_STRUCT(node, int *next;);\n", 2, "cannot read the field"),
    "float bit-field": ("CT_STRUCT(s, float x : 4;);\n", 2, "x needs an integer type"),
    "wide bit-field": ("CT_STRUCT(s, int8_t x : 9;);\n", 2, "has 9 bits, and may have 1 to 8"),
    "array of bit-fields": ("CT_STRUCT(s, int x[2] : 4;);\n", 2, "cannot read the field"),
    "misspelt field": ("CT_STRUCT(point, flaot x;);\n", 2, "did you mean float?"),
    "vast struct": ("CT_STRUCT(vast, char bytes[1 << 30];);\n", 2, "the limits are 16384"),
    "unknown override": ("CT_OVERRIDE(ct_padded, mul, f);\n", 2, "'mul' is not one of"),
    "short override": ("CT_STRUCT(s, int a;);\nCT_OVERRIDE(t, add, f);\n", 3, "unknown type t"),
    "bad directive": ("// %PARAM% A label\n", 2, "%PARAM%"),
}


class Errors(unittest.TestCase):
    def stamp(self, data):
        folder = tempfile.TemporaryDirectory(suffix=" with space")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "fill.inl").write_text(FILL)
        (self.folder / "test.c").write_bytes(data)
        kernels = "kernels.c" if harness.BACKEND == "host" else "kernels.o"
        command = [harness.BUILD / "bin/cuterion", "stamp", "test.c", "tests.c", kernels, "d"]
        return harness.run(*command, cwd=self.folder)

    def test_each_mistake_gives_one_line(self):
        for name, (source, line, cause) in MISTAKES.items():
            with self.subTest(name):
                result = self.stamp((HEAD + source).encode())
                self.assertNotEqual(result.returncode, 0)
                self.assertEqual(len(result.output.splitlines()), 1, result.output)
                self.assertIn(f"test.c:{line}:", result.output)
                self.assertIn(cause, result.output)
                self.assertFalse((self.folder / "tests.c").exists())

    def test_a_file_as_windows_saves_it(self):
        source = HEAD + "/* gr\xfc\xdfe */\n" + case("\n\tCT_AXIS(N,\t1, 2)")
        result = self.stamp(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode("latin-1"))
        self.assertEqual(result.returncode, 0, result.output)
        self.assertIn(b'",n=2"', (self.folder / "tests.c").read_bytes())
