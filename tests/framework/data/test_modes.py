"""--repeat, --fence, --sanitizer and --dump."""

import ast
import struct
import tempfile
from pathlib import Path

import harness
import results


class Repeat(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        cls.result = results.run("data_faults", "--tag", "repeat", "--repeat", "2")

    def test_results_that_differ_fail(self):
        self.expect(self.result, "repeat/undeclared,T=float,fault=none", "passed")
        self.expect(
            self.result,
            "repeat/undeclared,T=float,fault=vary",
            "failed",
            "copy gave two results for one input, and the test is not CT_NONDETERMINISTIC",
            r"`out` in run 2, against run 1: 1 of \d+ float differs",
        )

    def test_the_replay_repeats_too(self):
        case = self.result.cases["repeat/undeclared,T=float,fault=vary,size=small"]
        self.assertIn("--repeat 2", case["replay"])

    def test_a_nondeterministic_test_is_held_to_its_bound(self):
        self.expect(self.result, "repeat/declared", "passed")
        self.expect(self.result, "repeat/out_of_bound", "failed", r"compared by value")

    def test_a_nondeterministic_body_runs_again_on_the_same_data(self):
        for size in ("small", "large"):
            first, second = self.result.cases[f"repeat/declared,T=float,fault=vary,size={size}"][
                "notes"
            ]
            self.assertEqual(first, second)

    def test_each_run_starts_from_the_same_state(self):
        self.expect(self.result, "repeat/in_place", "passed")

    def test_scratch_space_may_differ(self):
        self.expect(self.result, "repeat/scratch", "passed")


# On the simulator, the bounds check stands in for fences.
@harness.only_if(harness.BACKEND != "sim")
class Fence(results.Verdicts):
    def check_side(self, side, fenced, other, place, other_place):
        result = results.run("data_faults", "--tag", "fence", "--fence", side)
        blame = f"a fence lies at the {side} of: `in` `out`" if harness.BACKEND == "cuda" else None
        read, write = (
            f"planted/stray_{kind},T=int64_t,size=small,fault={kind}_" for kind in ("read", "write")
        )
        self.expect(result, "planted/control", "passed")
        self.expect(result, read + fenced, "failed", "illegal", blame or f"{place} of `in`")
        self.expect(result, write + fenced, "failed", "illegal", blame or f"{place} of `out`")
        self.expect(result, read + other, "passed")
        self.expect(result, write + other, "failed", f"wrote {other_place} of `out`")

    def test_end(self):
        self.check_side(
            "end", "past_end", "before_start", r"\[101\], past the end", "before the start"
        )

    def test_start(self):
        self.check_side(
            "start", "before_start", "past_end", r"\[-[13]\], before the start", "past the end"
        )


class Buffers(results.Verdicts):
    def test_they_behave_the_same_in_every_mode(self):
        for flags in (
            ("--fence", "end", "--repeat", "2"),
            ("--fence", "start", "--sanitizer", "memcheck"),
        ):
            with self.subTest(flags):
                result = results.run("data_buffers", "--seeds", "3", *flags, *results.UNWATCHED)
                self.assertEqual(result.returncode, 0, result.output)
                self.expect(result, "buffers/", "passed")

    def test_initcheck_skips_padded_outputs_and_nothing_else(self):
        flags = ["--filter", "buffers/*", "--sanitizer", "initcheck", *results.UNWATCHED]
        result = results.run("data_buffers", *flags)
        self.assertEqual(result.returncode, 0, result.output)
        skipped = [case for case in result.cases.values() if case["verdict"] == "skipped"]
        self.assertTrue(0 < len(skipped) < len(result.cases) / 2)
        for case in skipped:
            self.assertRegex(case["message"], "padding of (padded|over_aligned) ")


def read_npy(path):
    """The header and the data, checked against NumPy's description of format 2.0."""
    content = path.read_bytes()
    assert content[:8] == b"\x93NUMPY\x02\x00"
    end = 12 + struct.unpack_from("<I", content, 8)[0]
    assert end % 64 == 0 and content[end - 1 : end] == b"\n"
    assert end - 12 <= 10000, "numpy.load refuses a longer header"
    header = ast.literal_eval(content[12:end].decode("ascii"))
    assert sorted(header) == ["descr", "fortran_order", "shape"] and not header["fortran_order"]
    return header["descr"], header["shape"], content[end:]


class Dump(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="dump test ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name) / "not" / "yet there"
        cls.result = results.run("data_faults", "--tag", "dump", "--dump", cls.folder)

    def integers(self, path):
        kind, shape, data = read_npy(path)
        self.assertEqual(kind, "<i8")
        return list(struct.unpack(f"<{shape[0]}q", data))

    def test_input_expected_and_actual_of_a_launch_in_place(self):
        for size, count in (("small", 101), ("large", 16415)):
            name = f"launch,T=int64_t,fault=off_by_one,size={size}"
            folder = self.folder / f"dump.{name},modulus=99"
            self.assertIn(f"arrays saved in {folder}", self.result.cases[f"dump/{name}"]["message"])
            counting = [index % 99 for index in range(count)]
            self.assertEqual(
                {path.name: self.integers(path) for path in folder.iterdir()},
                {
                    "input.copy.in.npy": counting,
                    "expected.npy": counting,
                    "actual.npy": [*counting[:50], 51, *counting[51:]],
                },
            )

    def test_a_stray_write_saves_the_inputs(self):
        folder = self.folder / "dump.launch,T=int64_t,fault=write_past_end,size=small,modulus=99"
        self.assertEqual([path.name for path in folder.iterdir()], ["input.copy.in.npy"])

    def actual(self, name):
        return read_npy(self.folder / f"dump.type,T={name}" / "actual.npy")

    def test_scalars_and_vectors(self):
        for name, kind, shape, data in (
            ("bool", "<b1", (3,), b"\0\1\0"),
            ("int8_t", "<i1", (3,), b"\0\1\0"),
            ("uint128", "<V16", (3,), bytes(16) + b"\1" + bytes(31)),
            ("half", "<f2", (3,), struct.pack("<3e", 0, 1, 0)),
            ("bfloat16", "<u2", (3,), struct.pack("<3H", 0, 0x3F80, 0)),
            ("double", "<f8", (3,), struct.pack("<3d", 0, 1, 0)),
            ("float3", "<f4", (3, 3), struct.pack("<9f", 0, 0, 0, 1, 1, 1, 0, 0, 0)),
        ):
            self.assertEqual(self.actual(name), (kind, shape, data), name)

    def test_structs_keep_their_fields_and_padding(self):
        fields, shape, data = self.actual("padded")
        expected = [("tag", "<u1"), ("", "|V7"), ("weight", "<f8"), ("count", "<i2"), ("", "|V6")]
        self.assertEqual((fields, shape), (expected, (3,)))
        self.assertEqual(list(struct.iter_unpack("<B7xdh6x", data)), [(0,) * 3, (1,) * 3, (0,) * 3])
        for name in ("over_aligned", "cell"):
            fields, _, data = self.actual(name)
            self.assertEqual(3 * sum(int(kind[2:]) for _, kind in fields), len(data), name)
        self.assertIn(("members[1].flags[1][2]", "<u2"), fields)

    def test_structs_of_many_lanes_keep_their_arrays(self):
        fields, shape, data = self.actual("histogram")
        self.assertEqual(fields, [("tag", "<u1"), ("", "|V3"), ("bins", "<f4", (512,))])
        self.assertEqual((shape, len(data)), ((3,), 3 * 2052))

        position = ("position", [(axis, "<f4") for axis in "xyz"])
        particle = [position, ("", "|V4"), ("flags", "<u2", (2, 3)), ("alive", "<b1")]
        cell = [("members", [*particle, ("", "|V3")], (2,)), ("mass", "<f2"), ("", "|V14")]
        start = [("size", "<i2"), ("sizes", "<i2", (2,)), ("", "|V10"), ("cells", cell, (5, 6))]
        end = [("leader", particle), ("", "|V3"), ("flag", "<u1"), ("", "|V15")]
        self.assertEqual(self.actual("crowd")[0], start + end)

    def test_a_struct_too_long_to_describe_keeps_its_bytes(self):
        self.assertEqual(self.actual("long_names")[:2], ("<u1", (3, 500)))

    def test_a_folder_that_cannot_be_made_leaves_the_failure_whole(self):
        if harness.BACKEND == "cuda":
            self.skipTest("the backend changes nothing here")
        blocked = self.folder / "a file"
        blocked.touch()
        result = results.run("data_faults", "--filter", "dump/type,T=bool", "--dump", blocked)
        self.expect(result, "dump/", "failed", "1 of 3 bool", "cannot create .*: Not a directory")
