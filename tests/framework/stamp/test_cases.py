"""The cases that declarations give, with two files and four variants in one executable."""

import itertools
import json
import random
import tempfile
import unittest
from pathlib import Path

import harness

from cuterion.errors import Site
from cuterion.reading.compiler import Compiler
from cuterion.reading.conditions import Condition
from cuterion.reading.scope import Scope
from cuterion.stamping import cases

LINKED = harness.BUILD / "stamp-linked"


def listed(test):
    result = harness.run(LINKED, "--list", "--filter", f"stamp/{test},pair=low")
    return [name.partition("pair=low")[2] for name in result.stdout.splitlines()]


class Names(unittest.TestCase):
    def test_no_axes_give_one_case(self):
        self.assertEqual(listed("no_axes"), [""])

    def test_a_condition_on_nine_axes(self):
        names = listed("nine_axes")
        self.assertEqual(len(set(names)), 8 * 2)
        self.assertEqual(names[0], ",a=0,b=1,c=1,d=1,e=1,f=1,g=1,h=1,i=-1")

    def test_tuples_move_together(self):
        expected = [",IN=int8_t,OUT=int32_t,ratio=4", ",IN=float,OUT=double,ratio=2"]
        self.assertEqual(listed("tuples"), expected)

    def test_traits(self):
        self.assertEqual(listed("traits"), [",T=double2", ",T=complex_float", ",T=complex_double"])

    def test_enumerators_show_by_name(self):
        self.assertIn(",T=int32_t,colour=green", listed("own_kernel"))

    def test_pairwise_is_far_less_than_the_product(self):
        self.assertIn(len(listed("pairs")), range(9, 15))

    def test_each_variant_and_file_runs_its_own_body(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "results.json"
            result = harness.run(LINKED, "--filter", "stamp/own_kernel", f"--json={path}")
            self.assertEqual(result.returncode, 0, result.output)
            ran = {
                (case["name"].split(",")[1], *case["notes"])
                for case in json.loads(path.read_text())["cases"]
            }
        expected = {("pair=low", "axes.c 1"), ("pair=high", "axes.c 30")}
        self.assertEqual(ran, expected | {("twin=7", "twin.c 7"), ("twin=8", "twin.c 8")})


def pairs_in(combinations):
    return {pair for row in combinations for pair in itertools.combinations(enumerate(row), 2)}


class Properties(unittest.TestCase):
    def test_pairwise_keeps_every_pair_that_is_allowed(self):
        rng = random.Random(1)
        for _ in range(50):
            sizes = [rng.randint(1, 4) for _ in range(rng.randint(1, 5))]
            allowed = [row for row in itertools.product(*map(range, sizes)) if rng.random() < 0.8]
            chosen = cases.pairwise(allowed)
            self.assertLessEqual(set(chosen), set(allowed))
            self.assertEqual(pairs_in(chosen), pairs_in(allowed))

    def test_conditions_mean_what_they_do_in_c(self):
        rng = random.Random(2)
        symbols = ["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "&", "|", "^", "&&", "||"]

        def expression(depth):
            if depth == 0:
                return rng.choice(["3", "010", "0x1f", "-7", "!2", "~5", "ct_lane_count(int16_t)"])
            left, right = expression(depth - 1), expression(depth - 1)
            forms = [f"{left} {rng.choice(symbols)} {right}"] * 4
            forms += [
                f"({left}) / 3",
                f"({left}) % 4",
                f"({left} ? {right} : 2)",
                f"(({left}) >> 1)",
            ]
            return rng.choice(forms)

        # These are all plain, so no compiler takes part.
        scope = Scope("", [], Compiler(["false"], [], Path("unused"), is_nvcc=False))
        lines = ["#define ct_lane_count(T) 1"]
        for source in (expression(2) for _ in range(300)):
            for text in (f"({source}) > 2", f"({source}) & 1", source):
                holds = bool(Condition(text, Site("generated", 1), [], scope).select([()]))
                lines.append(f'_Static_assert(!!({text}) == {int(holds)}, "{text}");')
        result = harness.run("cc", "-w", "-fsyntax-only", "-xc", "-", input="\n".join(lines))
        self.assertEqual(result.returncode, 0, result.output)
