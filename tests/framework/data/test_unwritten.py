"""Poison passes no check, and a right result that equals poison fails none."""

import results


class Unwritten(results.Verdicts):
    @classmethod
    def setUpClass(cls):
        cls.result = results.run("data_unwritten", *results.UNWATCHED)

    def fails(self, start, *patterns):
        self.expect(self.result, f"poison/{start}", "failed", *patterns)

    def test_poison_never_passes(self):
        self.fails("", "never written")

    def test_the_check_and_the_element_are_named(self):
        place = results.place_of("unwritten.c", "p->GAP), 1e300)")
        for gap, found in (
            ("everything", r"101 of 101 int32_t never written, first \[0\]"),
            ("last", r"1 of 101 int32_t never written, first \[100\]"),
            ("middle", r"1 of 101 int32_t never written, first \[50\]"),
        ):
            self.fails(f"sorted,T=int32_t,size=small,gap={gap}", f"{place}.*: {found}")
        self.fails("steps", results.place_of("unwritten.c", "ct_steps_of(copy_but("))
        self.fails("step_down", r"\n  \[0\]  \d+  never written\n> \[1\]")
        self.fails("equals_its_copy,T=padded", r"expected padded never written, first \[\d+\]\.tag")

    def test_an_unwritten_reference_or_scale_is_no_known_failure(self):
        self.fails("reference", r"the expected buffer \(\d+ x int32_t\) was never written")
        self.fails("scale", r"\.scale was never written for 1 of \d+ half, first \[50\]")

    def test_results_that_look_like_poison_pass(self):
        self.expect(self.result, "lookalike/", "passed")

    def test_the_verdicts_hold_in_other_modes(self):
        for flags in (("--repeat", "2"), ("--isolate",)):
            chosen = ["--filter", "*/*,T=int32_t,size=small*", *results.UNWATCHED]
            result = results.run("data_unwritten", *chosen, *flags)
            self.expect(result, "poison/", "failed", "never written")
            self.expect(result, "lookalike/", "passed")
