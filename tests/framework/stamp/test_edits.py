"""Edits to a copy of the tree: what each changes, and what it leaves unbuilt."""

import shutil
import tempfile
import unittest
from pathlib import Path

import harness

MATRIX = "block_scan.impl_c.alg_1.mode_0"
GROUPS = {
    group: [f"{suite}_types.impl_c.group_{group}.mode_exclusive" for suite in suites]
    for group, suites in (("complex", ("block_scan", "device_scan")), ("floats", ("device_scan",)))
}


def is_ignored(folder, names):
    return [n for n in names if n.startswith(".") or Path(folder, n, "meson-info").exists()]


class Edits(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(suffix=" with space")
        cls.addClassCleanup(folder.cleanup)
        cls.tree = Path(folder.name) / "tree"
        cls.build = cls.tree / "build"
        shutil.copytree(harness.ROOT, cls.tree, ignore=is_ignored)
        options = [f"-Dct_backend={harness.BACKEND}", "-Dbuildtype=plain"]
        result = harness.run("meson", "setup", *options, cls.build, cls.tree)
        assert result.returncode == 0, result.output

    def edit(self, path, old, new):
        original = (self.tree / path).read_text()
        self.assertIn(old, original)
        self.addCleanup((self.tree / path).write_text, original)
        (self.tree / path).write_text(original.replace(old, new, 1))

    def meson_test(self, *arguments, passes=True):
        result = harness.run("meson", "test", "-C", self.build, "-v", *arguments, timeout=600)
        self.assertEqual(result.returncode == 0, passes, result.output[-3000:])
        return result.output

    def compiled_kernels(self, target):
        """When the target's kernels were last compiled."""
        suites = self.build / "suites"
        (compiled,) = [
            *suites.glob(f"{target}.kernels.o"),
            *suites.glob(f"{target}.p/*kernels.c.o"),
        ]
        return compiled.stat().st_mtime_ns

    def test_a_new_type_is_one_edit_and_rebuilds_its_own_group_only(self):
        self.meson_test(*GROUPS["floats"])
        before = self.compiled_kernels(GROUPS["floats"][0])
        self.edit(
            "framework/include/cuterion/type_list.h",
            "#define CT_COMPLEX(X) ",
            "CT_STRUCT(ct_novel, int8_t tag; float3 at[2]; ct_half weight;);\n"
            "#define CT_COMPLEX(X) X(ct_novel)",
        )
        output = self.meson_test(*GROUPS["complex"], *GROUPS["floats"])
        for suite in ("block_scan", "device_scan"):
            self.assertRegex(output, rf"{suite}/every_type\S*T=novel\S* +OK")
        self.assertEqual(self.compiled_kernels(GROUPS["floats"][0]), before)

    def test_an_edit_to_a_body_neither_reconfigures_nor_compiles_a_kernel(self):
        self.meson_test(MATRIX)
        before = self.compiled_kernels(MATRIX), (self.build / "build.ninja").stat().st_mtime_ns
        self.edit(
            "tests/block_scan/matrix.c", "    check_plain(p);", '    cr_assert_fail("edited");'
        )
        self.assertIn("edited", self.meson_test(MATRIX, passes=False))
        after = self.compiled_kernels(MATRIX), (self.build / "build.ninja").stat().st_mtime_ns
        self.assertEqual(after, before)

    def test_an_edit_to_a_kernel_is_built_and_caught(self):
        target = "device_scan_mixed_types.impl_c"
        self.meson_test(target)
        self.edit("tests/device_scan/subject_c.inl", "if (first + i < count)", "if (first < count)")
        report = "out of bounds in " if harness.BACKEND == "sim" else "wrote past the end of `out`"
        self.assertIn(report, self.meson_test(target, passes=False))

    def test_a_typo_in_a_kernel_fits_one_screen(self):
        self.edit("tests/block_scan/kernel.inl", "items[i] = in[first + i]", "items[i] = in[frist]")
        output = self.meson_test(MATRIX, passes=False)
        self.assertRegex(output, r"kernel\.inl[:(]\d+")
        self.assertLess(len(output.partition("FAILED")[2].splitlines()), 40, output)

    def test_directives_and_tags_take_effect_at_the_next_run(self):
        source = "tests/framework/stamp/twin.c"
        self.meson_test("stamp_twin.twin_7")
        self.edit(source, "twin 7:8", "twin 7:9")
        self.assertIn("1 subtests passed", self.meson_test("stamp_twin.twin_9"))
        self.edit(source, '"[stamp]"', '"[stamp][brand_new]"')
        output = self.meson_test("--suite", "brand_new", "--test-args=--filter twin=7")
        self.assertRegex(output, r"twin_7 +OK")
        self.assertRegex(output, r"twin_9 +SKIP")
        self.edit(source, "twin 7:9", "twin 7:7")
        self.assertIn("twin.c:3:", self.meson_test("stamp_twin.twin_7", passes=False))
