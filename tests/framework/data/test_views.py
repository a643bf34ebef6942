"""What goes wrong with slices, strides, pointers, bounds and golden files is said plainly."""

import ast
import io
import os
import struct
import tempfile
import unittest
from pathlib import Path

import harness
import results

try:
    import numpy as np
except ImportError:
    np = None

WATCHES = harness.BACKEND == "sim"


class WrongViews(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        cls.result = results.run("data_views")

    def fails(self, name, *patterns):
        self.expect(self.result, f"views/{name}", "failed", *patterns)

    def test_a_write_past_a_slice(self):
        self.fails(
            "past_a_slice", "element 10 of `out`" if WATCHES else "outside its slice of `out`"
        )

    def test_a_write_in_a_gap(self):
        self.fails("in_a_gap", r"between the elements of `out` \(3 x 4 x float\).*after \[1, 3\]")

    def test_a_read_from_a_gap(self):
        self.fails("from_a_gap", "2 of 4 float " + ("undefined" if WATCHES else "differ"))

    def test_each_pointee_is_audited(self):
        self.fails("past_a_pointee", r"`rows\[1\]`")
        self.fails("floats_for_pointers", "make it with ct_pointers")

    def test_a_slice_keeps_what_was_never_written(self):
        self.fails("touched", r"2 of 5 float written, first \[0\]")
        self.fails("unwritten_slice", "1 of 4 float differs.*1 never written")

    def test_any_order_lists_the_difference(self):
        listed = r"missing: 500  at \[500\]", r"extra: +3  at \[514\]"
        self.fails("one_wrong_in_any_order", "1 missing and 1 extra among 518", *listed)

    def test_one_value_is_compared_exactly(self):
        self.fails("wrong_value", r"off by \+1")

    def test_the_worst_element_comes_first(self):
        worst = r"1 NaN, 1 infinite\nworst: \[50\] is 1000, not 1: 9.99e\+06 times its bound"
        self.fails("worst_among_slight", worst)

    def test_a_matrix_gets_coordinates_and_a_map(self):
        self.fails("last_column", r"> \[2, 7\]", r"( +\d  \.{7}#\n?){3}")

    def test_the_bound_of_a_sum_sees_one_term(self):
        self.fails("dropped_term", "within each element's bound")

    def test_loops_name_their_values(self):
        output = results.run("data_views", "--filter", "views/named_loops").output
        self.assertIn("at layout=padded, pattern=large_mean", output)

    def test_strides_may_not_overlap(self):
        self.fails("overlapping_strides", r"views.c:\d+: the strides \(3, 1\) make .* overlap")


def saved(array, version=None, **options):
    data = io.BytesIO()
    np.lib.format.write_array(data, array, version, **options)
    return data.getvalue()


def with_header(description, shape, items):
    header = f"{{'descr':{description}, 'fortran_order' :False,\n'shape': {shape}}}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + bytes(items)


@unittest.skipUnless(np, "NumPy is not installed")
class Golden(results.Verdicts):
    def read(self, name, data):
        """Gives the run, and the array as the framework understood it."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a file.npy")
            path.write_bytes(data)
            flags = ("--filter", f"golden/reads,T={name}", "--dump", folder)
            result = results.run("data_views", *flags, env={**os.environ, "GOLDEN": str(path)})
            dumps = [np.load(dump) for dump in Path(folder).glob("*/actual.npy")]
        return result, dumps[0] if dumps else None

    def test_arrays_as_people_save_them(self):
        numbers = np.arange(24).reshape(2, 3, 4)
        kinds = {"int16_t": "i2", "uint64_t": "u8", "half": "f2", "float": "f4", "bfloat16": "u2"}
        for (name, kind), version in zip(kinds.items(), [(1, 0), (2, 0), (3, 0)] * 2):
            for byte_order, layout in (("<", "F"), (">", "C")):
                with self.subTest(name=name, byte_order=byte_order):
                    array = numbers.astype(byte_order + kind, order=layout)
                    np.testing.assert_array_equal(
                        self.read(name, saved(array, version))[1], numbers
                    )
        np.testing.assert_array_equal(
            self.read("bool", saved(numbers % 2 == 0))[1], numbers % 2 == 0
        )
        self.assertEqual(self.read("float", saved(np.array(7, "f4")))[1].tolist(), [7])

    def test_lanes_and_our_own_dumps(self):
        pairs = np.arange(6, dtype="f4").reshape(3, 2)
        for array in (pairs, np.asfortranarray(pairs), pairs.view("c8").ravel()):
            np.testing.assert_array_equal(self.read("float2", saved(array))[1], pairs)
        padded = np.zeros(
            2, np.dtype([("tag", "u1"), ("weight", "f8"), ("count", "i2")], align=True)
        )
        padded["weight"] = 3, 4
        self.assertEqual(self.read("padded", saved(padded))[1]["weight"].tolist(), [3, 4])

    def test_headers_that_numpy_accepts(self):
        numbers = np.arange(6).reshape(2, 3)
        headers = [
            *(("float", f"'{kind}'") for kind in ("f4", "=f4", "|f4", "f", ">f", "float32")),
            *(("int16_t", f'"{kind}"') for kind in ("i2", "h", "short")),
            ("uint64_t", "u'uint64'"),
            ("half", "\t'e'\n"),
        ]
        for name, kind in headers:
            with self.subTest(kind=kind):
                data = with_header(
                    kind, "(\t2L,\n3 )", numbers.astype(ast.literal_eval(kind.strip()))
                )
                np.testing.assert_array_equal(np.load(io.BytesIO(data)), numbers)
                np.testing.assert_array_equal(self.read(name, data)[1], numbers)
        for order in ("", ">"):
            fields = [("tag", "B"), ("", "V7"), ("weight", order + "d"), ("count", order + "i2")]
            record = struct.pack(order + "B7xdh6x", 1, 2.5, -3)
            data = with_header(repr([*fields, ("", "V6")]), "(1,)", record)
            self.assertEqual(np.load(io.BytesIO(data))["weight"], 2.5)
            self.assertEqual(self.read("padded", data)[1].tolist(), [(1, 2.5, -3)])

    def test_bit_fields_are_stored_whole(self):
        pairs = np.array([[-8, 7], [3, -1]], "i1")
        np.testing.assert_array_equal(self.read("int4_pair", saved(pairs))[1], pairs)
        refused = self.read("int4_pair", saved(pairs + 1))[0]
        self.expect(refused, "golden", "failed", r"\[0\] has 8, which int4_pair.high cannot hold")
        names = ["version", "flag", "offset", "tail", "wide"]
        names += [f"pairs[{index}].{half}" for index in (0, 1) for half in ("low", "high")]
        kinds = ["u4", "?", "i2", "u1", "i8", *["i1"] * 4, "f4"]
        values = [(5, True, -300, 200, -(2**39), 1, -2, -8, 7, 0.5)]
        headers = np.array(values, list(zip([*names, "scale"], kinds)))
        self.assertEqual(self.read("header", saved(headers))[1].tolist(), values)

    def test_bad_files_are_refused(self):
        good = saved(np.zeros(10, "f4"))
        bad = {
            "needs 40 bytes, and it has 39": good[:-1],
            "header is cut off": good[:30],
            "no .npy file": b"PK\x03\x04" + good,
            "format version is 9": good[:6] + b"\x09" + good[7:],
            "shape is damaged": good.replace(b"(10,)", b"(1x,)"),
            "pickled": saved(np.array([{}]), allow_pickle=True),
            "over the limit": good.replace(b"(10,), }" + b" " * 8, b"(2000000000,), }"),
            "holds '<f8', not float": saved(np.zeros(10)),
            "5 dimensions": saved(np.zeros((1, 1, 1, 1, 2), "f4")),
        }
        for cause, data in bad.items():
            with self.subTest(cause=cause):
                pattern = rf"views.c:\d+: cannot read .*a file.npy: .*{cause}"
                self.expect(self.read("float", data)[0], "golden", "failed", pattern)

    def test_a_path_starts_beside_the_source(self):
        result = results.run("data_views", "--filter", "golden/*")
        self.expect(result, "golden", "failed", "data/absent.npy: No such file")
