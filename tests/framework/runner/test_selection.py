"""The command line: which cases it chooses, what it sets, and what it refuses."""

import json
import re
import unittest

import harness
import running
from running import run, run_json

SUMS = [f"choose/sum,T={t},block={b}" for t in ("int32_t", "int64_t", "float") for b in (3, 32)]
TWICE = ["choose/sum_twice,T=int32_t", "choose/sum_twice,T=float"]
SORT = ["choose/sort"]


def listed(*flags, **variables):
    result = run("--list", *flags, **variables)
    assert result.returncode == 0, result.output
    return result.stdout.splitlines()


class Refusals(unittest.TestCase):
    def refuses(self, flags, words, **options):
        result = run(*flags, **options)
        self.assertEqual(result.returncode, 2, flags)
        self.assertEqual(result.stdout, "")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(words, result.stderr)


class Choosing(Refusals):
    def test_filters(self):
        for filters, names in [
            (["choose/*"], SUMS + TWICE + SORT),
            (["choose/sum"], SUMS),
            (["choose/sum,T=int32_t,block=3"], SUMS[:1]),
            (["block=3"], SUMS[::2]),
            (["block=32,T=int*"], [SUMS[1], SUMS[3]]),
            (["T=float,choose/sum*"], SUMS[4:] + TWICE[1:]),
            (["*twice*=f*"], TWICE[1:]),
            (["choose/@(sort|sum_twice)"], TWICE + SORT),
            (["choose/sort", "block=3", "choose/sort"], SUMS[::2] + SORT),
        ]:
            self.assertEqual(listed(*(f"--filter={text}" for text in filters)), names, filters)

    def test_each_listed_name_chooses_that_case(self):
        names = listed()
        for name in names[:12]:
            self.assertEqual(listed("--filter", name), [name])
        self.assertEqual(listed(*(f"--filter={name}" for name in names[::2])), names[::2])

    def test_tags(self):
        for expression, names in [
            ("block", SUMS),
            ("[scan][device]", TWICE),
            ("large or block", SUMS + SORT),
            ("device and not (large or block)", TWICE),
        ]:
            self.assertEqual(listed("--tag", expression), names)
        self.assertEqual(listed("--tag=scan", "--tag=device", "--filter=T=float"), TWICE[1:])

    def test_choosing_nothing_is_an_error(self):
        self.refuses(["--filter", "choose/none"], "--filter 'choose/none' matches no case")
        self.refuses(["--filter=choose/sum", "--filter=T=int"], "'T=int' matches no case")
        self.refuses(["--tag", "scan or blok"], "unknown tag 'blok'; this executable has [scan]")
        self.refuses(["--tag", "block and large"], "no case meets")
        self.refuses(["--list", "--tag", "block and large"], "no case meets")

    def test_a_filter_that_matches_nothing_shows_how_names_are_spelt(self):
        self.refuses(["--filter=choose/sum,T=ct_float"], "the cases have T=int32_t, T=int64_t, T=f")
        self.refuses(["--filter=T=float,BLOCK=3"], "no case; the cases have block=3, block=32\n")
        for text in ("float", "colour=red", "choose/sort,T=float"):
            self.refuses(["--filter", text], f"--list shows their names, such as {listed()[0]}\n")

    def test_under_a_harness_it_is_a_skip(self):
        for flags in (["--filter", "choose/none"], ["--tag", "blok"], ["--tag", "[block][large]"]):
            result = run("--harness", *flags)
            self.assertEqual(result.returncode, 0)
            self.assertRegex(result.stdout, r"^TAP version 13\n1\.\.0 # SKIP no case ran: .+\n$")

    def test_under_a_harness_an_unknown_tag_is_one_that_no_case_has(self):
        self.assertEqual(listed("--harness", "--tag", "block and not slow"), SUMS)
        self.refuses(["--harness", "--tag", "block and"], "expected a tag at the end")

    def test_two_cases_of_one_name(self):
        result = run(program="runner_twins")
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r"named twins/same: at .*twins\.c:4 and at .*twins\.c:8")


class Shards(Refusals):
    def test_each_case_falls_to_one_shard(self):
        shards = [listed("--filter=choose/*", "--shard", f"{index}/4") for index in range(4)]
        self.assertEqual([len(shard) for shard in shards], [3, 2, 2, 2])
        self.assertCountEqual([name for shard in shards for name in shard], SUMS + TWICE + SORT)

    def test_an_empty_shard_writes_its_result(self):
        result = run_json("--filter=choose/sort", "--shard=1/2")
        self.assertEqual(result.returncode, 0)
        self.assertEqual(result.report["shard"], {"index": 1, "count": 2})
        self.assertEqual((result.report["selected"], result.report["complete"]), (1, True))
        self.assertEqual(result.cases, {})

    def test_slurm(self):
        def array(**values):
            return {f"SLURM_ARRAY_TASK_{name}": value for name, value in values.items()}

        tasks = {"SLURM_PROCID": 1, "SLURM_NTASKS": 2}
        for variables, shard in [
            (tasks, "1/2"),
            ({**tasks, "SLURM_PROCID": 0, "SLURM_STEP_ID": 0}, "0/2"),
            ({**tasks, "SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 2}, "0/2"),
            ({"SLURM_PROCID": 0, "SLURM_NTASKS": 1}, "0/1"),
            (array(ID=0, COUNT=3), "0/3"),
            (array(ID=9, COUNT=3, MIN=5, MAX=9, STEP=2), "2/3"),
            ({**array(ID=1, COUNT=3), **tasks}, "1/3"),
            ({**array(ID=1, COUNT=3), **tasks, "SLURM_STEP_NUM_TASKS": 2}, "3/6"),
        ]:
            self.assertEqual(listed("--shard=auto", **variables), listed("--shard", shard))
        self.refuses(["--shard=auto"], "outside Slurm")
        for step in ({}, {"SLURM_STEP_ID": 4294967290}):
            self.refuses(["--shard=auto"], "no srun", SLURM_PROCID=0, SLURM_NTASKS=4, **step)
        self.refuses(["--shard=auto"], "evenly spaced", **array(ID=1, COUNT=3, MIN=1, MAX=7))
        self.refuses(["--shard=auto"], "SLURM_PROCID", SLURM_PROCID=2, SLURM_NTASKS=2)


class Flags(Refusals):
    def settings(self, *flags):
        note = run_json("--filter=settings/show", *flags).cases["settings/show"]["notes"][0]
        return dict(pair.split("=") for pair in note.split())

    def test_settings_reach_the_case(self):
        flags = "--seed 18446744073709551615 --seeds=2 --repeat 3 --fence start --schedule reverse"
        flags += " --sanitizer initcheck --memory-limit 3G --dump arrays"
        expected = {"seed": str(2**64 - 1), "seeds": "2", "repeat": "3", "fence": "2"}
        expected |= {"schedule": "2", "buffers": "2", "limit": str(3 << 30), "dump": "arrays"}
        for mode in ("-j1", "--isolate", "--no-fork"):
            self.assertEqual(self.settings(mode, *flags.split()), expected)
        other = self.settings("--sanitizer=racecheck", "--fence=end", "--memory-limit=5k")
        self.assertEqual((other["buffers"], other["fence"], other["limit"]), ("1", "1", "5120"))

    def test_the_simulator_s_switches_reach_the_case_and_its_replay(self):
        flags = "--no-check races,sync --no-check bounds,races --check same-value"
        for mode in ("-j1", "--isolate"):
            cases = run_json("--filter=@(settings|loops)/*", *flags.split(), mode).cases
            note = cases["settings/show"]["notes"][1]
            self.assertEqual(note, "unchecked=races,sync,bounds same_value=1")
            self.assertIn(flags, cases["loops/fail"]["replay"])

    def test_the_seed_is_fixed_unless_random(self):
        self.assertEqual(self.settings()["seed"], "1")
        self.assertNotEqual(self.settings("--seed=random"), self.settings("--seed=random"))

    def test_bad_values(self):
        for flag, values in {
            "--seed": ["", "-1", "1x", str(2**64)],
            "--seeds": ["0", str(2**31)],
            "--repeat": ["0", "1.5"],
            "--jobs": ["-1", "257"],
            "--device": ["gpu"],
            "--timeout": ["-1", "nan", "3s"],
            "--shrink": ["", "inf"],
            "--fence": ["both"],
            "--schedule": ["random"],
            "--sanitizer": ["leak"],
            "--memory-limit": ["", "0", "G", "1T", "99999999999G"],
            "--dump": ["", "x" * 5000],
            "--at": ["", "n", "n=", "n=1,", "=1", "n=1x", "x" * 48 + "=1", ",".join(["n=1"] * 9)],
            "--shard": ["2/2", "0/0", "1", "-1/2", "a/b"],
            "--no-check": ["", "race", "races,", "races,,sync"],
            "--check": ["races"],
            "--filter": [""],
            "--json": [""],
            "--list": ["yes"],
        }.items():
            for value in values:
                self.refuses([f"{flag}={value}"], f"{flag} takes ")

    def test_bad_lines(self):
        self.refuses(["--isolat"], "unknown flag '--isolat'")
        self.refuses(["choose/sum"], "unknown flag 'choose/sum'")
        self.refuses(["--seed"], "--seed needs a value: N|random")
        self.refuses(["--tag", "scan block"], "expected 'and' or 'or' at 'block'")
        self.refuses(["--isolate", "--no-fork"], "exclude each other")
        self.refuses(["--no-fork", "-j", "2"], "one case at a time")
        self.refuses(["--tap", "--xml"], "a file of its own")
        self.refuses(["--harness", "--json"], "needs a file")

    def test_help_and_the_manual_have_every_flag(self):
        source = (harness.ROOT / "framework/runner/command_line/flags.c").read_text()
        flags = set(re.findall(r'\{"(--[a-z-]+)",', source))
        self.assertGreater(len(flags), 25)
        self.assertEqual(set(re.findall(r"--[a-z-]+", run("--help").stdout)), flags)
        manual = (harness.ROOT / "docs/running.md").read_text()
        self.assertLessEqual(flags, set(re.findall(r"--[a-z-]+", manual)))

    def test_help_keeps_a_flag_its_value_and_its_text_apart(self):
        text = run("--help").stdout
        self.assertRegex(text, r"\n  --mutation-report PATH\n {23}write ")
        self.assertRegex(text, r"\n  --json\[=FILE] {8}the result ")

    def test_version(self):
        self.assertRegex(run("--version").stdout, r"^Cuterion [\d.]+, Criterion [\d.]+, host")


class Rerunning(Refusals, running.WithFolder):
    SAMPLE = running.HERE / "result_version_1.json"

    def test_a_version_1_result_opens(self):
        result = run_json("--rerun-failed", self.SAMPLE)
        self.assertEqual(list(result.cases), ["fixture/tear_down,a=1", "loops/fail"])
        self.assertEqual(result.report["seed"], "18446744073709551557")
        self.assertEqual(run_json("--rerun-failed", self.SAMPLE, "--seed=4").report["seed"], "4")

    def test_its_replay_lines_run(self):
        cases = json.loads(self.SAMPLE.read_text())["cases"]
        failures = [case for case in cases if case["verdict"] == "failed"]
        self.assertEqual(len(failures), 2)
        for case in failures:
            result = run_json(*case["replay"].split()[1:])
            self.assertEqual(result.verdicts, ["failed"])
            self.assertEqual(list(result.cases), [case["name"]])

    def test_a_new_result_has_the_members_of_version_1(self):
        old, new = json.loads(self.SAMPLE.read_text()), run_json("--filter=loops/fail").report
        for before, now in ((old, new), (old["cases"][0], new["cases"][0])):
            for name, value in before.items():
                self.assertIs(type(now[name]), type(value), name)

    def test_a_result_may_replace_the_one_it_reruns(self):
        path = self.folder / "result.json"
        run("--filter=hostile/message", "--filter=choose/sort", "--json", path)
        self.assertEqual(run("--rerun-failed", path, "--json", path).returncode, 1)
        self.assertEqual(listed("--rerun-failed", path), ["hostile/message"])

    def test_a_result_as_an_editor_saves_it(self):
        text = json.dumps(json.loads(self.SAMPLE.read_text()), indent="\t", sort_keys=True)
        text = text.replace("\n", "\r\n").replace("/", "\\/").replace("loops", "\\u006coops")
        path = self.folder / "edited.json"
        path.write_bytes(text.encode("utf-8-sig"))
        self.assertEqual(listed("--rerun-failed", path), listed("--rerun-failed", self.SAMPLE))

    def test_bad_results(self):
        good, path = self.SAMPLE.read_text(), self.folder / "bad.json"
        self.refuses(["--rerun-failed", path], "cannot read")
        for text, words in [
            ("", "bad.json:1: expected an object"),
            ("\n".join(good.splitlines()[:3]), "bad.json:3: expected an object"),
            (good + "x", "expected the end of the file"),
            ('{"a": ' + "[" * 100000, "expected less nesting"),
            ('{"passed": 3}', "not a result written by --json"),
            (good.replace('"version": 1', '"version": 2'), "has version '2'"),
            (good.replace('"seed": "1', '"seed": "x'), "the seed is not a number"),
            (good.replace('"failed"', '"passed"'), "no case of this executable failed"),
        ]:
            path.write_text(text)
            self.refuses(["--rerun-failed", path], words)
