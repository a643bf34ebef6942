"""--mutate, on weak and strong tests of the kernels in kernels.cu."""

import functools
import json
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import harness

PROGRAM = harness.fixture("mutation_cases")
KERNELS = Path(__file__).resolve().with_name("kernels.cu")
LINES = KERNELS.read_text().splitlines()
TUTORIAL = """\
  add.inl:3: `+` becomes `-` [operator.plus]
    | const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
"""


def line_of(mark):
    return next(number for number, text in enumerate(LINES, 1) if text.endswith(f"// {mark}"))


def mutate(cases, *flags, **options):
    return harness.run(PROGRAM, f"--filter={cases}", *(flags or ["--mutate"]), **options)


@functools.cache
def report(cases, *flags):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mutants.json")
        result = mutate(cases, "--mutate", "--mutation-report", path, *flags)
        assert result.returncode == 0, result.output
        return json.loads(path.read_text())


def mutants(cases, *flags):
    """By "LINE:KIND"."""
    found = report(cases, *flags)["files"][str(KERNELS)]["mutants"]
    return {each["id"].removeprefix(f"{KERNELS}:"): each for each in found}


def fates(cases, mark):
    """Of the mutants on one line, by kind."""
    return {
        name.partition(":")[2]: each.get("survival", each["status"])
        for name, each in mutants(cases).items()
        if name.startswith(f"{line_of(mark)}:")
    }


def reason(cases, mark, kind):
    return mutants(cases)[f"{line_of(mark)}:{kind}"]["statusReason"]


class Faults(unittest.TestCase):
    def test_a_strong_test_kills_each_kind(self):
        for cases, mark, kinds in [
            ("scale/strong", "guard", "edge sense"),
            ("scale/strong", "scale", "store index.load index.store precision.float"),
            ("scale/strong", "scale", "operator.float-plus operator.float-times"),
            ("scale/strong", "scale", "constant.float-1.1F constant.float-1e-4F"),
            ("sum/strong", "unrolled", "loop"),
            ("sum/strong", "rolled", "loop"),
            ("sum/strong", "shuffle", "shuffle"),
            ("gather/strong", "wait", "wait"),
            ("gather/strong", "warp", "barrier.warp"),
            ("gather/strong", "block", "barrier"),
            ("gather/strong", "fence", "fence"),
            ("gather/strong", "ticket", "atomic constant.1 operator.minus"),
        ]:
            for kind in kinds.split():
                with self.subTest(mark=mark, kind=kind):
                    self.assertEqual(fates(cases, mark).get(kind), "Killed")

    def test_the_compilers_own_code_has_no_mutants(self):
        self.assertEqual(list(fates("sum/loose", "unrolled")), ["loop"])
        self.assertEqual(
            list(fates("sum/loose", "exponential")),
            ["index.load", "operator.float-plus", "precision.float"],
        )
        self.assertEqual(list(report("gather/strong")["files"]), [str(KERNELS)])

    def test_a_mutant_changes_only_what_it_says(self):
        """Were expf's own sums rounded too, the error would be far larger."""
        said = reason("sum/loose", "exponential", "precision.float")
        self.assertLess(float(re.search(r"used (\S+)% of its bound", said)[1]), 50)

    def test_statements_that_share_a_line_are_all_mutated(self):
        kinds = ["edge", "index.load", "index.store", "operator.minus", "sense", "store"]
        self.assertEqual(fates("crowded/strong", "crowded"), dict.fromkeys(kinds, "Killed"))

    def test_a_hang_is_a_kill_long_before_any_timeout(self):
        place = f"kernels.cu:{line_of('cycle')}:constant.3"
        result = mutate("cycle/strong", "--timeout=0", f"--mutate={place}")
        self.assertIn("`cycle` cannot end", result.stdout)
        self.assertTrue(result.stdout.endswith("\n1 of 1 mutants killed\n"))


class Survivors(unittest.TestCase):
    def test_each_has_its_kind(self):
        self.assertEqual(fates("clamp/weak", "large"), {"edge": "same", "sense": "accepted"})
        self.assertEqual(fates("clamp/weak", "raise")["constant.7"], "masked")
        self.assertEqual(fates("clamp/weak", "count"), {"atomic": "NoCoverage"})
        self.assertEqual(fates("gather/strong", "row"), {"width": "same"})

    def test_those_that_a_check_accepted_come_first_and_the_score_last(self):
        output = mutate("clamp/weak").stdout
        headings = re.findall(r"^\d+ mutants? (\w+ \w+ \w+|ran|never ran)", output, re.MULTILINE)
        self.assertEqual(headings, ["changed an output", "changed a value", "ran", "never ran"])
        self.assertIn(f"  kernels.cu:{line_of('large')}: `>` becomes `>=` [edge]\n", output)
        self.assertTrue(output.endswith("\n4 of 9 mutants killed\n"))

    def test_an_accepted_change_says_how_far_the_bound_was(self):
        said = reason("scale/weak", "scale", "precision.float")
        share = re.search(r"out at cases.c:\d+ used (\d+)% of its bound, and 0% with no mut", said)
        # Rounding to 11 bits is off by up to 2^-11, and the bound is 1e-3.
        self.assertIn(int(share[1]), range(25, 50))
        self.assertIn("did not show in any check", reason("clamp/weak", "large", "sense"))

    def test_a_size_or_a_pattern_that_would_kill_one_is_named(self):
        self.assertIn("\ncount=1 would kill it", reason("scale/weak", "guard", "edge"))
        said = reason("scale/weak", "scale", "constant.float-1e-4F")
        self.assertRegex(said, "\nCT_PATTERN_[A-Z]+ in place of random floats would kill it")
        self.assertNotIn("would kill", reason("clamp/weak", "large", "edge"))

    def test_the_replay_runs_that_mutant_alone(self):
        said = mutants("scale/weak", "--seed=7")[f"{line_of('guard')}:edge"]["statusReason"]
        output = harness.run("sh", "-c", said.partition("replay: ")[2]).stdout
        self.assertRegex(output, r"(?s)^seed 7, .*\n1 passed.*`<=`.*\n0 of 1 mutants killed\n$")

    def test_an_excuse_counts_for_its_own_kind_and_line(self):
        self.assertEqual(fates("excuses/good", "needless"), {"barrier": "Ignored"})
        self.assertIn("no thread reads what", reason("excuses/good", "needless", "barrier"))
        self.assertRegex(
            mutate("excuses/good").stdout, r"\n1 excused, .*\n2 of 3 mutants killed\n$"
        )

    def test_a_malformed_excuse_fails_the_run(self):
        result = mutate("excuses/bad")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"kernels.cu:\d+: in NOMUTATE, 'stores' is no kind")
        self.assertRegex(result.stdout, r"kernels.cu:\d+: NOMUTATE needs a kind and a reason")


class Runs(unittest.TestCase):
    @harness.only_if(harness.BACKEND == "sim")
    def test_the_tutorials_last_step(self):
        weak, strong = (
            harness.run(harness.fixture(f"tutorial_{step}"), "--mutate=100%")
            for step in ("1_kernel", "2_reference")
        )
        self.assertIn(TUTORIAL, weak.stdout)
        self.assertEqual((weak.returncode, strong.returncode), (1, 0))

    def test_a_threshold_fails_the_run(self):
        for value, status in [("44%", 0), ("45%", 1), ("store,100%", 0), ("edge,1%", 1)]:
            self.assertEqual(mutate("clamp/weak", f"--mutate={value}").returncode, status, value)
        result = mutate("clamp/weak", "--mutate=45%", "--harness")
        self.assertIn("Bail out! --mutate: 4 of 9 is under the threshold of 45%", result.stdout)

    def test_no_score_is_no_pass(self):
        for cases, value, cause in [
            ("scale/failing", "--mutate", "a case fails without one"),
            ("plain/*", "--mutate=1%", "there is no mutant"),
            ("scale/weak", "--mutate=other.cu", "no mutant at 'other.cu'"),
        ]:
            result = mutate(cases, value)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stdout)
            self.assertNotIn("mutants killed", result.stdout)

    def test_the_result_does_not_depend_on_the_executors(self):
        self.assertEqual(*(report("*/weak", "--filter=*/strong", f"-j{jobs}") for jobs in (1, 4)))

    def test_shards_divide_the_mutants(self):
        parts = [mutants("clamp/weak", f"--shard={index}/2") for index in range(2)]
        self.assertEqual([len(part) for part in parts], [5, 4])
        self.assertEqual({**parts[0], **parts[1]}, mutants("clamp/weak"))

    def test_a_folder_takes_a_report_from_each_shard_and_the_page_joins_them(self):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        for shard in ("0/2", "1/2"):
            mutate("clamp/weak", "--mutate", "--mutation-report", folder, "--shard", shard)
        command = [harness.BUILD / "bin/cuterion", "report", *folder.glob("*.mutants.json")]
        self.assertEqual(
            harness.run(*command, cwd=folder).output, "report.html: 4 of 9 mutants killed\n"
        )

    def test_the_report_has_what_strykers_schema_requires(self):
        document = report("clamp/weak")
        self.assertEqual(document["schemaVersion"], "2")
        self.assertEqual(set(document["thresholds"]), {"high", "low"})
        self.assertEqual(document["files"][str(KERNELS)]["source"], KERNELS.read_text())
        line = line_of("raise")
        self.assertEqual(
            mutants("clamp/weak")[f"{line}:constant.7"]["location"],
            {
                "start": {"line": line, "column": 5},
                "end": {"line": line, "column": LINES[line - 1].index(";") + 2},
            },
        )

    def test_misuse_is_refused_before_any_case(self):
        for flags, cause in [
            (["--mutate=95"], "a threshold from 0% to 100%"),
            (["--mutate=101%"], "a threshold from 0% to 100%"),
            (["--mutate", "--no-fork"], "no --no-fork"),
            (["--mutation-report=x"], "goes with --mutate"),
            (["--mutate", "--mutation-report=/dev/null/x"], "cannot write /dev/null/x"),
            (["--mutate", "--harness", "--mutation-report=x"], "a folder that exists"),
        ]:
            result = mutate("clamp/weak", *flags)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(cause, result.stderr)
