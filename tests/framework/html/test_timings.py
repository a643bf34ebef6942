"""`cuterion report --baseline`."""

import json

from result_files import ReportTest, case, results, timing


class Comparing(ReportTest):
    def compare(self, before, after, **fields):
        paths = self.folder / "old.json", self.folder / "new.json"
        paths[0].write_text(json.dumps(results([case("a/b", timings=before)])))
        paths[1].write_text(json.dumps(results([case("a/b", timings=after)], **fields)))
        return self.command("-o", self.page, "--fail-on-slowdown", "--baseline", *paths)

    def test_a_slowdown_fails_and_is_named(self):
        status, output = self.compare([timing(100), timing(50)], [timing(105, line=9), timing(40)])
        self.assertEqual(status, 1)
        self.assertIn("slower  a/b, copy at n=1000: 100.00 us to 105.00 us, +5.0%\n", output)
        self.assertIn("1 slower, 1 faster, 0 same, 0 missing", output)

    def test_noise_is_no_change(self):
        before = [timing(100), timing(4), timing(100, spread=0.5, samples=5)]
        status, output = self.compare(before, [timing(102), timing(4.3), timing(120)])
        self.assertEqual(status, 0)
        self.assertIn("3 same", output)

    def test_what_was_not_compared_does_not_pass(self):
        self.assertEqual(self.compare([timing(1)], [timing(1, size=5)])[0], 1)
        for arguments, fields, cause in (
            (([], [timing(1)]), {}, "old.json: it has no timings"),
            (([timing(1)], [timing(1)]), {"device": "another"}, "and new.json on another"),
            (([timing(1)], [timing(0)]), {}, "new.json: case 1: a timing needs"),
        ):
            status, output = self.compare(*arguments, **fields)
            self.assertEqual(status, 2)
            self.assertIn(cause, output)
