"""What an iteration is given, how it is replayed, and what a case leaves behind."""

import re
import shlex

import harness
import results

NESTED = "data/nested,copy=2"
WORD = (1 << 64) - 1


def notes(*flags, name=NESTED):
    return results.run("data_cases", "--tag", "data", *flags).cases[name]["notes"]


def mix(key, value):
    mixed = (key + (value + 1) * 0x9E3779B97F4A7C15) & WORD
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & WORD
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & WORD
    return mixed ^ mixed >> 31


def mix_text(key, text):
    for byte in text.encode():
        key = mix(key, byte)
    return key


def first_philox_word(seed):
    low, high, (x, y, z, w) = seed & 0xFFFFFFFF, seed >> 32, (0, 0, 0, 0)
    for _ in range(10):
        (carry_x, product_x), (carry_z, product_z) = (
            divmod(0xD2511F53 * x, 1 << 32),
            divmod(0xCD9E8D57 * z, 1 << 32),
        )
        x, y, z, w = carry_z ^ y ^ low, product_z, carry_x ^ w ^ high, product_x
        low, high = (low + 0x9E3779B9) & 0xFFFFFFFF, (high + 0xBB67AE85) & 0xFFFFFFFF
    return y << 32 | x


def documented_notes(run_seed):
    """data/nested, from the data format in gen/README.md."""
    case = mix_text(mix(0, run_seed), NESTED)
    for shift in (5, -1):
        outer = mix(mix(mix_text(case, "shift"), 0), shift)
        for seed in range(3):
            loop = mix(mix_text(mix(mix(mix_text(outer, "seed"), 0), seed), "lane"), 0)
            for index in range(2):
                lane = mix(loop ^ WORD, index) * 1000001 >> 64
                keys = (mix(case, 0), mix(mix(loop, lane), 0), mix(mix(loop, lane), 1))
                data = " ".join(str(first_philox_word(key)) for key in keys)
                yield f"shift={shift},seed={seed},lane={lane} {data}"


class Data(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        cls.notes = notes("-j1")

    def test_a_seed_gives_the_documented_data(self):
        for seed, found in ((1, self.notes), (WORD, notes("--seed", WORD))):
            without_poison = [note.rsplit(" ", 1)[0] for note in found]
            self.assertEqual(without_poison, list(documented_notes(seed)))

    def test_other_cases_change_nothing(self):
        self.assertEqual(notes("--filter", NESTED), self.notes)
        self.assertEqual(notes("--shard", "1/2"), self.notes)
        self.assertEqual(notes("--isolate"), self.notes)

    def test_no_two_draws_are_alike(self):
        both = self.notes + notes(name="data/nested,copy=1")
        drawn = [word for note in both for word in note.split()[2:4]] + notes(name="data/in_turn")
        self.assertEqual(len(set(drawn)), 2 * 24 + 5)

    def test_a_random_seed_is_printed_and_gives_its_data_again(self):
        result = results.run("data_cases", "--filter", NESTED, "--seed", "random")
        seed = re.search(r"seed (\d+)", result.output)[1]
        self.assertNotEqual(result.cases[NESTED]["notes"], self.notes)
        self.assertEqual(result.cases[NESTED]["notes"], notes("--seed", seed))

    def test_seeds_replaces_the_count_and_keeps_the_data(self):
        self.assertEqual(notes("--seeds", "1"), [n for n in self.notes if ",seed=0," in n])
        more = notes("--seeds", "5")
        self.assertEqual(len(more), 20)
        self.assertEqual([note for note in more if re.search(",seed=[012],", note)], self.notes)

    def test_at_runs_one_iteration_with_its_data_and_poison(self):
        for note in (self.notes[0], self.notes[7], self.notes[-1]):
            self.assertEqual(notes("--at", note.split()[0]), [note])

    def test_at_may_hold_one_loop_of_several(self):
        self.assertEqual(notes("--at", "seed=2"), [n for n in self.notes if ",seed=2," in n])

    def test_at_with_a_value_that_no_loop_takes_does_not_pass(self):
        result = results.run("data_cases", "--filter", NESTED, "--at", "shift=6")
        self.expect(result, NESTED, "skipped", "no loop named shift takes the value 6")
        self.assertEqual(result.returncode, 1)


class Failures(results.Verdicts):
    def test_the_replay_command_runs_the_failed_iteration_alone(self):
        result = results.run("data_cases", "--filter", "failing/late", "--seed", "random")
        case = result.cases["failing/late"]
        values = re.search(
            r"at shift=7, seed=3\nwith outer = kept, (data = \d+)\n", case["message"]
        )
        self.assertTrue(values, case["message"])
        self.assertEqual(case["message"].count("iteration"), 9)

        replay = harness.run(*shlex.split(case["replay"]))
        self.assertEqual(replay.returncode, 1)
        self.assertIn(values[1], replay.output)
        self.assertEqual(replay.output.count("iteration"), 1)

    def test_a_thousand_failures_stay_under_200_lines(self):
        result = results.run("data_cases", "--filter", "crowd/*")
        self.assertIn("1000 passed, 1000 failed", result.output)
        self.assertRegex(result.output, r"all 1000 .*T=uint8_t")
        self.assertLess(len(result.output.splitlines()), 200)
        self.assertLess(len(result.output), 8000)


class Memory(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        cls.result = results.run(
            "data_cases", "--filter", "memory/*", "--memory-limit", "1M", "-j1"
        )

    def test_the_tear_down_runs_wherever_a_case_fails_and_still_has_its_buffers(self):
        for place, output in ((0, "set-up\n"), (1, "set-up\nbody\n"), (2, "set-up\nbody\n")):
            name = f"memory/hooks,fails_in={place}"
            self.expect(self.result, name, "failed", f"output:\n{output}tear-down 9")

    def test_iterations_and_fatal_assertions_free_their_buffers(self):
        # Anything left from the three failures, or from an iteration, would pass the limit.
        self.expect(self.result, "memory/hooks,fails_in=3", "passed")

    def test_too_much_is_reported_with_the_bytes(self):
        reason = "^1228800 bytes of buffers are over the --memory-limit of 1048576$"
        self.expect(self.result, "memory/two_buffers", "skipped", reason)
        self.expect(self.result, "memory/overflow", "failed", f": {1 << 60} elements of 1024 bytes")

    def test_sanitizers_get_exact_blocks_and_initcheck_unwritten_ones(self):
        for tool in ("memcheck", "racecheck", "synccheck", "address", "initcheck"):
            result = results.run("data_cases", "--filter", "memory/placed", "--sanitizer", tool)
            for size in (1001, 200001):
                notes = result.cases[f"memory/placed,bytes={size}"]["notes"]
                self.assertEqual(notes, [f"{size} {0 if tool == 'initcheck' else size}"], tool)
