"""`cuterion report`: joining shards, and refusing bad files."""

import json
import random

from result_files import ReportTest, case, results, shards

CASES = [case(f"suite/test,n={number}") for number in range(9)]


class Merging(ReportTest):
    def assert_flagged(self, documents, problem):
        status, output = self.report(*documents)
        self.assertEqual((status, output.splitlines()[:-1]), (1, [problem]))
        self.assertIn("INCOMPLETE", output)
        self.assertTrue(self.page.exists())

    def test_totals_cover_every_file(self):
        others = [case("a/b", "failed"), case("a/c", "skipped"), case("a/d", "known_failure")]
        self.assertEqual(
            self.report(*shards(CASES, 3), results(others, seed="2")),
            (0, "page.html: 9 passed, 1 failed, 1 skipped, 1 known to fail\n"),
        )

    def test_the_totals_tell_of_unchecked_cases_and_excused_races(self):
        cases = [case("a/b", checked_nothing=True), case("a/c", excused_races=2)]
        _, output = self.report(results(cases))
        self.assertIn("0 skipped; 1 case checked nothing; 2 findings were excused\n", output)

    def test_coverage_files_are_summed(self):
        one = b"TN:\r\nSF:k.inl\r\nDA:1,0\r\nDA:2,0\r\nBRDA:1,0,0,-\r\nend_of_record\r\n"
        other = b"SF:k.inl\nFN:1,k\nDA:1,3\nBRDA:1,0,0,3\nLF:1\nend_of_record\n"
        self.assertEqual(
            self.report(one, other), (0, "page.html: 1 of 2 lines and 1 of 1 branches ran\n")
        )

    def test_a_bad_coverage_file_is_refused(self):
        for text, words in [
            (b"SF:k.inl\nDA:1,x\nend_of_record\n", "0.json:2: not a record"),
            (b"TN:\nDA:1,1\n", "0.json:2: not a record"),
            (b"SF:k.inl\nDA:1,1\n", "0.json: it is cut off"),
        ]:
            status, output = self.report(text)
            self.assertEqual(status, 2)
            self.assertIn(words, output)

    def test_shards_are_whole_only_if_each_comes_once(self):
        draw = random.Random(1)
        for _ in range(100):
            count = draw.randint(2, 12)
            documents = draw.sample(shards(CASES, count), count)
            self.assertEqual(self.report(*documents)[0], 0)
            name = f"shard {documents[0]['shard']['index']}/{count}"
            self.assert_flagged(documents[1:], f"tests: missing {name}")
            repeat = f"tests: {name} is repeated: 0.json, 1.json"
            self.assert_flagged([documents[0], *documents], repeat)

    def test_each_executable_has_its_own_shards(self):
        other = [{**document, "executable": "other"} for document in shards(CASES, 2)]
        self.assertEqual(self.report(*shards(CASES, 3), *other)[0], 0)
        self.assert_flagged([*shards(CASES, 3), other[0]], "other: missing shard 1/2")

    def test_shards_may_differ_in_device_and_mount_point(self):
        first, second = shards(CASES, 2)
        second.update(device="another", executable="/mnt/build/tests")
        self.assertEqual(self.report(first, second)[0], 0)

    def test_mismatched_shards(self):
        first, second = shards(CASES, 2)
        for change, difference in [
            ({"seed": "3"}, f"the seed: {first['seed']} in 0.json, 3"),
            ({"selected": 8}, "the number of selected cases: 9 in 0.json, 8"),
            ({"backend": "cuda"}, "the backend: host in 0.json, cuda"),
            ({"cuterion": "0.2.0"}, "Cuterion's version: 0.1.0 in 0.json, 0.2.0"),
            ({"shard": {"index": 1, "count": 3}}, "the number of shards: 2 in 0.json, 3"),
        ]:
            with self.subTest(change):
                problem = f"tests: shards disagree on {difference} in 1.json"
                self.assert_flagged([first, {**second, **change}], problem)

    def test_cases_lost_or_run_twice(self):
        first, second = shards(CASES, 2)
        short = {**second, "cases": second["cases"][1:]}
        self.assert_flagged([first, short], "tests: the shards hold 8 of 9 selected cases")
        long = {**second, "cases": [CASES[0], *second["cases"]]}
        twice = "tests: 1 case(s) ran in more than one shard, such as suite/test,n=0"
        self.assert_flagged([first, long], twice)
        self.assert_flagged([results(CASES, selected=10)], "0.json: holds 9 of 10 selected cases")

    def test_a_run_that_stopped_early(self):
        first, second = shards(CASES, 2)
        second.update(complete=False, cases=second["cases"][:2])
        self.assert_flagged([first, second], "1.json: the run stopped early, after 2 case(s)")

    def test_many_missing_shards_take_one_line(self):
        lone = results(CASES, shard={"index": 1, "count": 10**12})
        status, output = self.report(lone)
        self.assertEqual(status, 1)
        self.assertRegex(output, r"missing shards 0/\d+, 2/.* and 999999999991 more\n")

    def test_a_file_given_twice(self):
        self.report(results(CASES))
        status, output = self.command("-o", self.page, *[self.folder / "0.json"] * 2)
        self.assertEqual(status, 1)
        self.assertIn("0.json is given 2 times", output)


class BadInput(ReportTest):
    def test_bad_files_are_named_and_leave_the_old_page(self):
        self.page.write_text("old")
        for document, message in [
            (b"", "1.json:1: not valid JSON"),
            (b'{\n"cases": [', "1.json:2: not valid JSON"),
            ([], "1.json: not a Cuterion result file"),
            ({"test_suites": []}, "1.json: not a Cuterion result file"),
            (results([], version=2), "1.json: the result format is version 2; this tool reads 1"),
            (results([], seed=1), '1.json: "seed" must be a string'),
            (results([], complete="no"), '1.json: "complete" must be true or false'),
            (results([], shard={"index": 2, "count": 2}), "1.json: there is no shard 2/2"),
            (results([CASES[0], case("a/b", "fine")]), '1.json: case 2: "verdict" must be one of'),
            (results([case("a/b", seconds=float("nan"))]), '1.json: case 1: "seconds" must be'),
        ]:
            with self.subTest(message):
                status, output = self.report(results(CASES), document)
                self.assertEqual((status, output[: len(message)]), (2, message))
                self.assertEqual(self.page.read_text(), "old")

    def test_no_field_takes_the_wrong_kind_of_value(self):
        good = shards(CASES, 1)[0]
        wrong = [{"a": 1}]
        documents = [{**good, key: wrong} for key in good]
        documents += [{**good, "cases": [{**CASES[0], key: wrong}]} for key in CASES[0]]
        self.assertEqual([self.report(each)[0] for each in documents], [2] * len(documents))

    def test_bom_and_crlf(self):
        text = json.dumps(results(CASES), indent=1).replace("\n", "\r\n")
        self.assertEqual(self.report(text.encode("utf-8-sig"))[0], 0)

    def test_files_that_cannot_be_opened(self):
        status, output = self.command("-o", self.page, self.folder / "absent.json")
        self.assertEqual(status, 2)
        self.assertEqual(output, "absent.json: cannot read it: No such file or directory\n")
        self.page = self.folder / "absent" / "page.html"
        self.assertEqual(
            self.report(results(CASES)), (2, "absent/page.html: No such file or directory\n")
        )

    def test_results_are_never_overwritten(self):
        self.report(*shards(CASES, 2))
        first = self.folder / "0.json"
        before = first.read_bytes()
        self.assertEqual(self.command("-o", first, self.folder / "1.json")[0], 2)
        self.assertEqual(first.read_bytes(), before)
