"""The report page, as Chromium shows it."""

import itertools
import unittest

from browser import CHROMIUM, Browser
from result_files import ReportTest, case, mutant, mutation_report, results, shards, timing

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='ran'\">&lt; ]]> $data é\x01"

CASES = [
    case("scan/sum,T=int8_t,block=128", tags=["scan", "block"]),
    case("scan/sum,T=int8_t,block=17", "failed", message="3 differ", replay="./t --seed 1"),
    case("scan/sum,T=int16_t,block=17", "known_failure", message="overflows", tags=["scan"]),
    case("copy/all,IN=half,OUT=float", "skipped", message="needs sm_53", tags=["block"]),
    case("copy/all,IN=half,OUT=half", "skipped", message="needs sm_53"),
    case("plain/slow", seconds=2.5, notes=["350 steps down"]),
]


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class Page(ReportTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.browser.evaluate("0")  # Collects the events that are still on their way.
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])

    def show(self, *documents):
        self.assertLess(self.report(*documents)[0], 2)
        self.browser.open(self.page)

    def assert_texts(self, selector, expected):
        self.assertEqual(self.browser.each(selector), expected)

    def grid_rows(self, selector):
        cells = "[...node.cells].map((cell) => cell.className || cell.textContent)"
        return self.browser.each(f"{selector} tr", cells)

    def test_time_is_plotted_against_size(self):
        timings = [timing(100, 10_000, series=MARKUP), timing(10, 100, series=MARKUP)]
        self.show(results([case("a/b,T=float", timings=timings)]))
        self.assert_texts("#timings code", [f"T=float,{MARKUP}"])
        places = "[node.cx, node.cy].map((each) => Math.round(each.baseVal.value))"
        self.assertEqual(self.browser.each("#timings circle", places), [[80, 272], [427, 142]])

    def test_every_section_has_its_cases(self):
        self.show(results(CASES))
        self.assert_texts("#outcome", ["Failed"])
        self.assert_texts("#totals b", ["2", "1", "2", "1"])
        self.assert_texts("#facts dd", ["build/tests", "host", "a device", str(2**64 - 1)])
        self.assert_texts(
            "#failures code, #failures pre", [CASES[1]["name"], "3 differ", "./t --seed 1"]
        )
        self.assert_texts("#known pre", ["overflows"])
        self.assert_texts("#skips summary", ["2 × needs sm_53"])
        self.assert_texts("#notes pre", ["350 steps down"])
        self.assert_texts("#slowest tbody tr:first-child td", ["2.50 s", "plain/slow"])
        self.assertEqual(self.browser.each("#problems", "node.hidden"), [True])

    def test_coverage_shows_the_source_as_text_with_what_never_ran(self):
        source = self.folder / "<b>kernel.inl"
        source.write_bytes(f"\ufeff// a kernel\r\nif (a)\r\n\t{MARKUP}\r\nend\r\n".encode())
        shard = (
            f"TN:\nSF:{source}\nBRDA:2,0,0,0\nBRDA:2,0,1,4\nDA:2,4\nDA:3,0\nDA:4,4\nend_of_record\n"
        )
        gone = b"SF:/gone.inl\nDA:7,1\nend_of_record\n"
        for documents in ([], [results(CASES)]):
            self.show(*documents, shard.encode(), shard.encode(), gone)
            rows = self.browser.each(".source tr", "[...node.cells].map((c) => c.textContent)")
            self.assertEqual(
                rows,
                [
                    ["1", "", "", "// a kernel"],
                    ["2", "8", "1 of 2 branches", "if (a)"],
                    ["3", "0", "never ran", f"\t{MARKUP}"],
                    ["4", "8", "", "end"],
                ],
            )
            self.assert_texts("#coverage summary code", [str(source), "/gone.inl"])
            self.assert_texts("#coverage small", ["3 of 4 lines and 1 of 2 branches ran"])
            self.assertIn("cannot be read", self.browser.each("#coverage p")[0])

    def test_survivors_are_marked_on_the_source_unless_another_report_kills_them(self):
        accepted = {
            "survival": "accepted",
            "statusReason": f"{MARKUP}\nreplay: ./t --mutate k.cu:2",
        }
        one = [mutant(1, "Survived"), mutant(2, "NoCoverage"), mutant(3, "NoCoverage")]
        other = [mutant(1, "Killed"), mutant(2, "Survived", **accepted), mutant(4, "Ignored")]
        source = f"a\r\nb\r\nc\r\n{MARKUP}\r\n"
        self.show(mutation_report(one, source), mutation_report(other, source))
        marks = "[node.className, ...[...node.cells].slice(1).map((c) => c.firstChild?.data ?? '')]"
        self.assertEqual(
            self.browser.each("#mutants tr", marks),
            [
                ["", "1 killed", "", "a"],
                ["missed", "", "1 survived", "b"],
                ["partial", "", "1 survived", "c"],
                ["", "", "", MARKUP],
            ],
        )
        self.assert_texts("#mutants small", ["1 of 3 mutants killed"])
        self.assert_texts(".mutant[open] pre", [MARKUP])
        self.assert_texts(".mutant code", ["./t --mutate k.cu:2"])

    def test_traffic_is_summed_on_its_lines(self):
        source = self.folder / "k.cu"
        source.write_text(f"a\n{MARKUP}\n")
        place = {"file": str(source), "operation": "load", "requests": 2, "lanes": 64}
        lines = [
            {**place, "line": 2, "memory": "shared", "conflicts": 62, "excess": 62},
            {**place, "line": 9, "memory": "global", "sectors": 8, "bytes": 256},
        ]
        figures = {"registers": 30, "spill_store_bytes": 0, "occupancy": 0.5}
        kernel = {"kernel": "k", "file": str(source), "line": 1, "lines": lines, **figures}
        self.show(results([case(name, traffic=[kernel]) for name in ("a/b", "a/c")]))
        self.assert_texts(
            "#traffic .traffic",
            [
                "k: 30 registers, no spills, 50% occupancy",
                "shared load: 4 requests of 32.0 lanes, 124 bank conflicts",
                "global load: 4 requests of 32.0 lanes, 4.0 sectors each, 100% used",
            ],
        )
        self.assertEqual(self.browser.each("#traffic tr", "node.className"), ["", "partial", ""])
        status, output = self.report(results([case("a/b", traffic=[{}])]))
        self.assertEqual((status, output), (2, "0.json: case 1: \"traffic\" needs 'lines'\n"))

    def test_the_page_loads_nothing_else(self):
        self.show(results(CASES))
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"] for each in requests], [self.page.as_uri()])

    def test_types_are_rows_and_parameters_are_columns(self):
        self.show(*shards(CASES, 2))
        self.assertEqual(
            self.grid_rows(".grid"),
            [
                ["block", "17", "128"],
                ["int8_t", "failed", "passed"],
                ["int16_t", "known", ""],
                ["half, float", "skipped"],
                ["half, half", "skipped"],
                ["slow", "passed"],
            ],
        )
        colours = self.browser.each(".grid td", "getComputedStyle(node).backgroundColor")
        self.assertEqual(len(set(colours)), 5)

    def test_a_wide_grid_is_cut_into_panels_with_every_case_once(self):
        values = itertools.product("ab", ["int", "float"], range(5), range(4))
        names = [f"s/t,alg={alg},T={kind},x={x},y={y}" for alg, kind, x, y in values]
        names += [f"s/t,n={number}" for number in range(30)]
        self.show(results([case(name) for name in names]))
        self.assert_texts(".grid caption", ["alg=a", "alg=b"])
        titles = self.browser.each(".grid td", "node.title")
        self.assertCountEqual(titles, [f"{name}: passed" for name in names])

    def test_a_cell_has_the_worst_verdict_and_opens_every_run(self):
        name = "s/t,T=int"
        self.show(results([case(name, "failed", message="wrong")]), results([case(name)]))
        self.browser.click("td.failed")
        self.assert_texts("dialog[open] code, dialog[open] pre", [name, "wrong", name])

    def test_filters_combine(self):
        self.show(results(CASES))
        self.assert_texts("#tags button", ["block", "scan"])
        self.browser.click("#tags :first-child")
        self.assert_texts("#slowest code", [CASES[0]["name"], CASES[3]["name"]])
        self.browser.click("#tags :last-child")
        self.assert_texts("#slowest code", [CASES[0]["name"]])
        self.browser.click("#tags :first-child")
        self.browser.click("#tags :last-child")
        self.browser.type("#search", "t=INT8 sum")
        self.assert_texts("#shown", ["2 of 6 cases"])
        self.browser.click("#totals .failed")
        self.assert_texts("#slowest code", [CASES[1]["name"]])
        self.browser.type("#search", "differ")
        self.assert_texts("#shown", ["1 of 6 cases"])
        self.browser.type("#search", "absent")
        self.assert_texts("#shown, .grid", ["0 of 6 cases"])

    def test_only_a_whole_run_with_passes_reads_as_passed(self):
        first, second = shards([CASES[0], CASES[5]], 2)
        self.show(first, second)
        self.assert_texts("#outcome", ["Passed"])
        self.show(results(CASES[3:5]))
        self.assert_texts("#outcome", ["Nothing passed"])
        self.show(first)
        self.assert_texts("#outcome", ["Incomplete"])
        self.assert_texts("#problems:not([hidden]) div", ["tests: missing shard 1/2"])

    def test_markup_stays_text(self):
        texts = {"message": MARKUP, "replay": MARKUP, "file": MARKUP}
        cases = [
            case(f"{MARKUP},T={MARKUP},n={MARKUP}", verdict, tags=[MARKUP], notes=[MARKUP], **texts)
            for verdict in ("failed", "skipped")
        ]
        self.show(results(cases, device=MARKUP, executable=MARKUP))
        self.assert_texts("#failures pre, #failures .replay code, #tags button", [MARKUP] * 4)
        self.assert_texts("img, title", ["Failed · Cuterion results"])

    def test_a_long_message_is_folded_and_whole(self):
        message = "a line\n" * 10_000
        self.show(results([case("s/t", "failed", message=message)]))
        self.assertLess(len(self.browser.each("#failures pre")[0]), len(message) / 2)
        self.browser.click("#failures pre button")
        self.assert_texts("#failures pre", [message])

    def test_100000_cases_make_a_small_document_that_hides_no_failure(self):
        values = itertools.product(range(10), range(20), range(25), range(20))
        cases = [case(f"s/t{test},T=t{kind},x={x},y={y}") for test, kind, x, y in values]
        cases[-1]["verdict"] = "failed"
        self.show(results(cases))
        self.assert_texts("#totals b", ["99,999", "1", "0", "0"])
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 15_000)
        failed_cells = self.browser.each("td.failed", "node.title")
        self.assertEqual(failed_cells, ["s/t9,T=t19,x=24,y=19: failed"])
        before = len(self.browser.each(".test"))
        self.browser.click("#grids > div > .more")
        self.assertGreater(len(self.browser.each(".test")), before)
