"""CUDA's vector types need no include and take no project's names, and layouts are checked."""

import harness
from project import Project

USES = {
    "an axis": 'CT_TEST(a, b, "", CT_AXIS(T, uint3, double4_32a), CT_WHERE(sizeof(T) > 4)) {}\n',
    "a field": "CT_STRUCT(ray, float1 length; short3 steps[sizeof(char3)];);\n",
    "a body": "int f(void) { return ct_zero(int4).w + (int)CT_TYPE(uchar2)->size; }\n",
    "a template alone": 'CT_KERNEL(k, "k.inl", int *out);\nCT_TEST(a, b, "", CT_RUNS(k)) {}\n',
    "a typed body alone": 'CT_TYPED_TEST(a, b, "", "body.inl", CT_AXIS(T, int));\n',
    "the project's own struct": "CT_STRUCT(int4, int8_t x : 4;);\nint f(int4 v) { return v.x; }\n",
    "the project's own typedef": "typedef int uint3[3];\nuint3 sizes = {1, 2, 3};\n",
    "the project's own variable": "float float1 = 1;\n",
}
TEMPLATES = {
    "k.inl": "__global__ void CT(k)(int *out) { *out = ct_highest(ushort2).y; }\n",
    "body.inl": "static void CT(body)(const ct_axes *p) { (void)p; cr_assert(sizeof(long3)); }\n",
}


class Vectors(Project):
    def test_each_use_compiles(self):
        for name, text in USES.items():
            with self.subTest(name):
                self.write({"test.c": text, **TEMPLATES})
                self.assert_passes(self.stamp())
                self.assert_passes(self.compile("tests.c", "-fsyntax-only"))

    def test_those_that_are_not_named_cost_nothing(self):
        self.write({"test.c": USES["an axis"]})
        self.assert_passes(self.stamp())
        written = (self.folder / "tests.c").read_text()
        self.assertIn("ct_add_uint3_", written)
        self.assertNotIn("ct_add_uint2_", written)


class BitFields(Project):
    def test_another_layout_stops_the_program(self):
        text = (
            "#pragma scalar_storage_order big-endian\n"
            "CT_STRUCT(pair, int8_t low : 4, high : 4;);\n"
            "#pragma scalar_storage_order default\n"
            "int main(void) { return 0; }\n"
        )
        self.write({"test.c": text})
        self.assert_passes(self.stamp())
        if "clang" in self.compile("--version").output:
            self.skipTest("only gcc can turn a struct's bits around")
        self.assert_passes(self.compile("tests.c", "-O1", "-w", "-o", "program"))
        self.assert_refused(harness.run(self.folder / "program"), "pair.low is not laid out")
