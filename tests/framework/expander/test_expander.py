"""tools/param_expand.py: what it expands, what it passes over and what it refuses."""

import json
import math
import random
import sys
import tempfile
import unittest
from pathlib import Path

import harness

from param_expand import ParamError, expand

TOOL = harness.ROOT / "tools" / "param_expand.py"
TWO_DIRECTIVES = "// %PARAM% ALGO_TYPE alg 0:1:2\n// %PARAM% TEST_MODE mode 0:1\n"

SPELLINGS = {
    "indented": b"    // %PARAM% A a 0:1\n",
    "tabs": b"\t//\t%PARAM%\tA\ta\t0:1\t\n",
    "trailing spaces": b"// %PARAM% A a 0:1   \n",
    "no-break spaces": "//\u00a0%PARAM%\u00a0A\u00a0a\u00a00:1\n".encode(),
    "spaces round the colon": b"// %PARAM% A a 0 : 1\n",
    "no space, no newline": b"//%PARAM% A a 0:1",
    "CRLF": b"int x;\r\n// %PARAM% A a 0:1\r\nint y;\r\n",
    "CR": b"int x;\r// %PARAM% A a 0:1\rint y;\r",
    "BOM": b"\xef\xbb\xbf// %PARAM% A a 0:1\n",
    "Latin-1 comment": b"// caf\xe9 \x85\n// %PARAM% A a 0:1\n",
    "block comment": b"/* %PARAM% A a 0:1 */\n",
    "tight block comment": b"/**%PARAM% A a 0:1**/\n",
    "inside a long comment": b"/*\n * Variants:\n * %PARAM% A a 0:1\n */\n",
    "after code": b"int x; // %PARAM% A a 0:1\n",
    "with a remark": b"// %PARAM% A a 0:1 // 0 is raking\n",
    "after a quote character": b"char c = '\"'; // %PARAM% A a 0:1 // \"\n",
    "after a glob in a string": b'char *s = "dir/*";\n// %PARAM% A a 0:1\n',
    "after a lone apostrophe": b"#error can't\n// %PARAM% A a 0:1\n",
}

NO_DIRECTIVES = [
    "",
    "// Use %PARAM% A a 0:1 to split a file.\n",
    "// %PARAM% comments split this file.\n",
    "/* This is split by\n * %PARAM%. Each variant is a target. */\n",
    "// // %PARAM% A a 0:1\n",
    "/* // %PARAM% A a 0:1 */\n",
    "#error This file needs %PARAM% A a 0:1\n",
    'const char *s = "// %PARAM% A a 0:1";\n',
    'const char *s = "\\" /* %PARAM% A a 0:1 */";\n',
    'const char *s = "one \\\n// %PARAM% A a 0:1";\n',
    'const char *s = R"x(\n)"\n// %PARAM% A a 0:1\n)x";\n',
]

# Each follows a good directive for FIRST, on line 3.
MISTAKES = {
    "": "expected `%PARAM% DEFINE label",
    "A a": "expected `%PARAM% DEFINE label",
    "A 0:1": "expected `%PARAM% DEFINE label",
    "A a 0 1": "unexpected '1'",
    "lower case 0 1": "unexpected '1'",
    "lower case a:b extra": "unexpected 'extra'",
    "1A a 0:1": "define '1A' is not an identifier",
    "A a/b 0:1": "label 'a/b' is not an identifier",
    "A a 0::1": "a value is empty",
    "A a 0:1:": "a value is empty",
    "A a x=": "a value is empty",
    "A a x=0:=1": "'' cannot be part of a variant's name",
    "A a 0,1": "has 2 value(s) for 1 define(s)",
    "A,B a x=1,2:y=3": "'y=3' has 1 value(s) for 2 define(s)",
    "A,B a 1,2:3,4": "write `name=1,2`",
    "A a 1<<4": "write `name=1<<4`",
    "A a ../x=1": "cannot be part of a variant's name",
    "A a x=y=1": "must be ASCII, without =",
    "A a 0:1:0": "value '0' is repeated",
    "A a x=0:x=1": "value 'x' is repeated",
    "A a x=0:y=0": "value '0' is repeated: x and y",
    "A,A a x=1,2": "define A is repeated",
    "FIRST a 0:1": "define FIRST is repeated (first on line 1)",
    "VAR_IDX a 0:1": "VAR_IDX is reserved",
}


def counting(index, count):
    return f"// %PARAM% D{index} l{index} {':'.join(map(str, range(count)))}\n"


class SourceTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "my test.c"

    def expand(self, source):
        self.path.write_bytes(source if isinstance(source, bytes) else source.encode())
        return expand(self.path)

    def labels(self, source):
        return [variant.label for variant in self.expand(source)]

    def assert_refused(self, source, line, cause):
        with self.assertRaises(ParamError) as caught:
            self.expand(source)
        self.assertTrue(str(caught.exception).startswith(f"{self.path}:{line}: "), caught.exception)
        self.assertIn(cause, str(caught.exception))


class Expansion(SourceTest):
    def test_the_last_directive_varies_fastest(self):
        expected = [f"alg_{alg}.mode_{mode}" for alg in range(3) for mode in range(2)]
        self.assertEqual(self.labels(TWO_DIRECTIVES), expected)

    def test_tuples_and_named_values(self):
        variants = self.expand("// %PARAM% A,B l x=1,2:y=3,4\n// %PARAM% C impl cub=1<<2:c=0\n")
        self.assertEqual(variants[2].label, "l_y.impl_cub")
        self.assertEqual(variants[2].defines, {"A": "3", "B": "4", "C": "1<<2", "VAR_IDX": "2"})
        self.assertEqual(variants[2].choices, [("l", "y"), ("impl", "cub")])

    def test_negative_fractional_and_lower_case(self):
        self.assertEqual(self.labels("// %PARAM% S s -1:0.5:int"), ["s_-1", "s_0.5", "s_int"])
        self.assertEqual(self.labels("// %PARAM% type t int:char"), ["t_int", "t_char"])

    def test_every_spelling_gives_the_same_variants(self):
        for name, source in SPELLINGS.items():
            with self.subTest(name):
                self.assertEqual(self.labels(source), ["a_0", "a_1"])

    def test_prose_and_strings_are_no_directives(self):
        for source in NO_DIRECTIVES:
            with self.subTest(source):
                self.assertEqual(self.expand(source), [("", {"VAR_IDX": "0"}, [])])

    def test_mistakes_name_their_line_and_cause(self):
        for text, cause in MISTAKES.items():
            with self.subTest(text):
                source = f"// %PARAM% FIRST first 0:1\r\n/* remark\r\n   %PARAM% {text} */\r\n"
                self.assert_refused(source, 3, cause)

    def test_utf16_is_refused(self):
        self.assert_refused(TWO_DIRECTIVES.encode("utf-16"), 1, "save it as UTF-8")

    def test_the_limit_is_4096_variants(self):
        self.assertEqual(len(self.expand(counting(0, 64) + counting(1, 64))), 4096)
        self.assert_refused(counting(0, 17) + counting(1, 241), 2, "4097 variants")
        self.assert_refused("".join(counting(index, 10) for index in range(50)), 4, "limit is 4096")


class Properties(SourceTest):
    def test_variant_numbers_count_in_mixed_radix(self):
        draw = random.Random(1)
        forms = ["// %PARAM% {}", "\t/* %PARAM% {} */", "int x; //%PARAM%\t{}  "]
        for _ in range(200):
            axes = [draw.sample(range(99), draw.randint(1, 4)) for _ in range(draw.randint(1, 4))]
            lines = []
            for axis, values in enumerate(axes):
                items = ":".join(f"v{value}={value},{-value}" for value in values)
                lines.append(draw.choice(NO_DIRECTIVES))
                lines.append(draw.choice(forms).format(f"P{axis},N{axis} l{axis} {items}"))
            variants = self.expand(draw.choice(["\n", "\r\n"]).join(lines))
            self.assertEqual(len({each.label for each in variants}), math.prod(map(len, axes)))
            for number, variant in enumerate(variants):
                expected = {"VAR_IDX": str(number)}
                for axis, values in reversed(list(enumerate(axes))):
                    number, digit = divmod(number, len(values))
                    expected |= {f"P{axis}": str(values[digit]), f"N{axis}": str(-values[digit])}
                self.assertEqual(variant.defines, expected)

    def test_damaged_sources_give_safe_labels_or_a_located_error(self):
        draw = random.Random(2)
        refusals = 0
        for _ in range(1500):
            source = bytearray(TWO_DIRECTIVES.encode() + b"/* %PARAM% A,B l x=1,2:y=3,4 */\n")
            for _ in range(draw.randint(1, 4)):
                at = draw.randrange(len(source))
                source[at : at + draw.randint(0, 2)] = draw.sample(b" \n\r:,=./*\"'\\$0a\xff\0", 1)
            try:
                labels = self.labels(bytes(source))
            except ParamError as error:
                self.assertRegex(str(error), r"my test\.c:[1-9]: [^\n]+$")
                refusals += 1
            else:
                self.assertEqual(len(labels), len(set(labels)))
                self.assertRegex("".join(labels), r"\A[A-Za-z0-9_.-]*\Z")
        self.assertTrue(100 < refusals < 1400, f"{refusals} refusals: one branch is hardly tried")


class Command(SourceTest):
    def test_prints_json(self):
        self.path.write_text(TWO_DIRECTIVES)
        result = harness.run(TOOL, self.path)
        defines = {"ALGO_TYPE": "0", "TEST_MODE": "1", "VAR_IDX": "1"}
        self.assertEqual(result.returncode, 0)
        self.assertEqual(
            json.loads(result.stdout)[1], {"label": "alg_0.mode_1", "defines": defines}
        )

    def test_an_error_is_one_line(self):
        self.path.write_text("\n// %PARAM% A a 0:0\n")
        for path, message in [
            (self.path, ":2: value '0' is repeated"),
            (self.path.with_name("absent.c"), ": cannot read it: No such file or directory"),
        ]:
            result = harness.run(sys.executable, TOOL, path)
            self.assertEqual(
                (result.returncode, result.stdout, result.stderr), (1, "", f"{path}{message}\n")
            )
