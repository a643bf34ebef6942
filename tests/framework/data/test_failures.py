"""Each planted fault fails, in small buffers and in large ones, and says what went wrong."""

import re

import harness
import results


class Failures(results.Verdicts):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.result = results.run("data_faults", "--tag", "plain", *results.UNWATCHED)

    def fails(self, start, *patterns):
        self.expect(self.result, f"planted/{start}", "failed", *patterns)

    def test_the_controls_pass(self):
        self.expect(self.result, "planted/control", "passed")

    def test_int64_off_by_one(self):
        self.fails(
            "wrong,T=int64_t,fault=off_by_one",
            results.place_of("faults.c", "ct_check(out, in);") + r"out: 1 of \d+ int64_t differs",
            r"\n  \[49\] +(-?\d+) +\1\n> \[50\] .* off by [-+]1\n  \[51\] +(-?\d+) +\2\n",
            "at seed=0",
        )

    def test_int64_without_its_low_word(self):
        self.fails("wrong,T=int64_t,fault=drop_low_words", r"(\d+) of \1 int64_t differ \(100%")

    def test_the_first_and_last_few_are_shown(self):
        for size, count in (("small", 101), ("large", 16415)):
            case = self.result.cases[f"planted/wrong,T=int64_t,fault=drop_low_words,size={size}"]
            shown = [int(index) for index in re.findall(r"> \[(\d+)\]", case["message"])]
            self.assertEqual(shown, [0, 1, 2, count - 2, count - 1])

    def test_a_wrong_lane_is_named(self):
        self.fails("wrong,T=short2", r"> \[\d+\]\.y .* off by [-+]256")
        self.fails("wrong,T=huge,fault=wrong_last_byte", r"> \[\d+\]\.words\[255\] ")

    def test_half_7_and_bfloat16_15_percent_off(self):
        # C2H's preset, on the line before, accepts both.
        place = results.place_of("faults.c", "ct_sum_error(p->T, 10)")
        self.fails("percent_off,T=half", place, r"100 +107  112 ULP, error 7, bound 0\.491")
        self.fails("percent_off,T=bfloat16", place, r"100 +115  30 ULP, error 15, bound 4\.07")

    def test_negative_zero_is_not_bitwise_zero(self):
        self.assertEqual(
            self.result.cases["planted/negative_zero"]["message"].split(": ", 1)[1],
            "out: 1 of 2 float differs (50%; compared bitwise)\n"
            "       expected  actual\n"
            "  [0]         1       1\n"
            "> [1]         0      -0  bits 0x80000000, not 0",
        )

    def test_the_error_of_a_float_is_in_ulp(self):
        self.fails("wrong,T=float,fault=off_by_one", r"> \[50\] .*  1 ULP, error ")

    def test_poison_reads_as_never_written(self):
        for name in ("float", "padded"):
            self.fails(
                f"wrong,T={name},fault=skip_tail",
                r"3 of \d+ \w+ differ .*, 3 never written",
                r"(\n> .*  never written.*){3}",
            )
        self.fails("short_reference", r"> \[3\] .* 3  the expected value was never written")

    def test_a_type_prints_and_compares_in_its_own_way(self):
        self.fails("own_type", "1 of 3 residue", r"> \[2\]\.value +3 o'clock +4 o'clock")
        self.fails("inner_type", r"> \[0\]\.total +3 +4  off by \+1$")

    def test_a_write_past_the_end(self):
        launch = results.place_of("faults.c", "in, out, (int)in->count, fault);")
        for name in ("int64_t", "uchar3", "huge"):
            self.fails(
                f"stray,T={name},fault=write_past_end",
                launch + rf"copy wrote past the end of `out` \((\d+) x {name}\).* at \[\1\]\n",
                r"\[ the buffer \]X\.+ ",
            )

    def test_a_write_before_the_start(self):
        self.fails(
            "stray,T=int64_t,fault=write_before_start",
            r"before the start of `out` .*16 bytes .* at \[-3\] to \[-1\]",
            r"\.X\.X\[ the buffer \]",
        )

    def test_one_guard_zone_copied_to_another(self):
        self.fails("stray,T=int64_t,fault=copy_past_end", "past the end of `out`")

    def test_a_changed_input(self):
        self.fails("input,", "copy changed its input `in`")
        self.fails("input,T=uchar3,fault=change_first", r"1 element, first \[0\]\.x, from 0 to 255")
        self.fails("input,T=uchar3,fault=change_last", r"1 element, first \[(100|43720)\]\.x")
        self.fails("input,T=int64_t,fault=swap", r"2 elements, first \[16\], from 16 to 32")
        self.fails("through_const", "copy changed its input `in`")

    def test_in_place_needs_ct_in_out(self):
        for size in ("small", "large"):
            start = f"in_place,T=int64_t,fault=off_by_one,size={size},grant="
            self.fails(f"{start}no_grant", "changed its input", "ct_in_out")
            self.expect(self.result, f"planted/{start}in_out", "passed")

    def test_a_step_down(self):
        self.fails(
            "step_down",
            r"sums: 1 step down by over 0\.25 .* from -0\.5 to 2\.5",
            r"  \[49\]  49\n> \[50\]  48\.5\n  \[51\]  51",
        )

    def test_wrong_launches(self):
        self.fails("wrong_type", "`in` of copy is int64_t in this case, and was given int32_t")
        self.fails("no_runs", r"needs CT_RUNS\(copy\)")

    def test_a_buffer_that_does_not_fit_fails(self):
        where = "device" if harness.BACKEND == "cuda" else "host"
        reason = rf"{1 << 50} bytes do not fit in {where} memory, of which \d+ are free"
        self.expect(self.result, "planted/petabyte", "failed", reason)

    def test_stray_reads_and_varying_results_need_their_flags(self):
        self.expect(self.result, "planted/stray_read", "passed")
        self.expect(self.result, "repeat/undeclared", "passed")

    def test_every_failure_fits_one_screen(self):
        for name, case in self.result.cases.items():
            text = case["message"].replace(str(results.HERE), "")
            self.assertLessEqual(len(text.splitlines()), 16, name)
            self.assertLessEqual(len(text), 1000, name)
        self.assertLess(len(self.result.output.splitlines()), 200)
