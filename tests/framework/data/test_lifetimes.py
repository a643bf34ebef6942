"""Freed buffers and values fail at the line that uses them, and living ones keep working."""

import re
import resource
import unittest

import harness
import results

FREED = "was freed when the iteration or case that made it ended"
SOURCE = (results.HERE / "lifetimes.c").read_text(encoding="utf-8")
PROGRAM = harness.fixture("data_lifetimes")


def has_address_sanitizer():
    return b"__asan_report_load" in PROGRAM.read_bytes()


class Lifetimes(results.Verdicts):
    def run_cases(self, pattern, **options):
        return results.run("data_lifetimes", "--jobs", "1", "--filter", pattern, **options)

    def test_every_call_refuses_what_is_freed(self):
        result = self.run_cases("stale_*/*")
        names = re.findall(r"^STALE\((\w+),", SOURCE, re.MULTILINE)
        self.assertEqual(len(names), len(result.cases))
        for name, case in result.cases.items():
            call = re.search(r"/(\w+)", name)[1]
            place = results.place_of("lifetimes.c", f"STALE({call},")
            self.assertEqual(case["verdict"], "failed", name)
            self.assertRegex(case["message"], rf"{place}this (buffer|int32_t) {FREED}")

    def test_no_later_buffer_or_value_takes_its_place(self):
        result = self.run_cases("stale/*")
        self.expect(result, "stale/buffer", "failed", f"this buffer {FREED}")
        self.expect(result, "stale/cached,turn=1", "passed")
        self.expect(result, "stale/cached,turn=2", "failed", f"this buffer {FREED}")
        self.expect(result, "stale/value,T=int32_t,source=number", "failed", FREED)
        # The sanitizer reports a freed element in its own words.
        self.expect(result, "stale/value", "failed", "." if has_address_sanitizer() else FREED)

    def test_what_lives_is_not_refused(self):
        self.expect(self.run_cases("living/*"), "living/", "passed")

    def test_memory_stays_flat(self):
        if has_address_sanitizer():
            raise unittest.SkipTest("AddressSanitizer holds on to freed memory")
        self.expect(self.run_cases("long_loop/*"), "long_loop/", "passed")

    @harness.only_if(harness.BACKEND == "host")
    def test_a_small_address_space_is_used_again(self):
        if has_address_sanitizer():
            raise unittest.SkipTest("AddressSanitizer needs more addresses than this")

        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        self.expect(self.run_cases("long_loop/*", preexec_fn=limit), "long_loop/", "passed")

    def test_threads_share_buffers(self):
        self.expect(self.run_cases("threads/*"), "threads/", "passed")

    def test_a_wrong_call_names_its_line_and_is_no_known_failure(self):
        result = self.run_cases("wrong/*")
        for name, code, cause in (
            ("outer_call", "ct_store(four, 4", r"there is no element \[4\]"),
            ("empty_value", "ct_constant((ct_value)", "a value is needed here"),
            ("negative_items", "(size_t)-5", "ct_segment_offsets cannot cut up -5 items"),
            ("wide_bound", ".relative = 1)", "out: the bound .* is so wide"),
        ):
            place = results.place_of("lifetimes.c", code)
            self.expect(result, f"wrong/{name}", "failed", place + cause)

    def test_every_public_function_notes_its_line(self):
        declared = re.compile(r"^(?!typedef)\w[\w ]*[ *](ct_\w*[a-z])\(", re.MULTILINE)
        for header in ("buffer", "value", "gen", "check"):
            text = (harness.ROOT / f"framework/include/cuterion/{header}.h").read_text()
            noted = re.findall(r"#define (\w+)\(\.\.\.\) CT_CALL_\(\1\(", text)
            self.assertEqual(noted, declared.findall(text))
            self.assertTrue(noted)
