"""TAP, XML and JSON, read by real parsers, whatever the cases say."""

import json
import os
import pty
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import harness
import running
from running import run

HOSTILE = ["--filter=hostile/*", "--filter=known/failure,a=1"]
NOTHING_RAN = re.compile(r"(^|\n)(1\.\.0 )?# SKIP no case ran")
COUNT_TAP = """
    local $/;
    my $parser = TAP::Parser->new({tap => <STDIN>});
    my $unknown = 0;
    while (my $line = $parser->next) { $unknown++ if $line->is_unknown || $line->is_bailout }
    print join " ", $parser->tests_run, $unknown,
        map { scalar $parser->$_ } qw(failed skipped todo parse_errors);
"""


class Parsing(running.WithFolder):
    def report(self, kind):
        path = self.folder / f"report.{kind}"
        self.assertEqual(run(*HOSTILE, f"--{kind}={path}").returncode, 1)
        return path.read_bytes().decode("utf-8")

    def test_json(self):
        cases = {case["name"]: case for case in json.loads(self.report("json"))["cases"]}
        self.assertEqual(len(cases), 7)
        start = "\"quoted\" 'single' \\ <a> & ]]> \x01\x1b[2J\r café 😀 \\xff\\xc0\\x80\\xed\\xa0"
        self.assertIn(start, cases["hostile/message"]["message"])
        self.assertIn(start, cases["hostile/message"]["notes"][0])
        self.assertIn(start, cases["hostile/reason"]["message"])
        self.assertIn(start, cases["hostile/output,a=1"]["message"])
        self.assertIn("more bytes left out]", cases["hostile/megabytes"]["message"])
        self.assertIn("more notes left out]", cases["hostile/thousands"]["notes"][-1])

    def test_xml(self):
        suite = ElementTree.fromstring(self.report("xml").encode()).find("testsuite")
        counts = [suite.get(name) for name in ("tests", "failures", "errors", "skipped")]
        self.assertEqual(counts, ["7", "4", "0", "2"])
        self.assertEqual(len(suite.findall("testcase/failure")), 4)
        failure = suite.find("testcase[@name='hostile/message']/failure")
        start = "\"quoted\" 'single' \\ <a> & ]]> \\x01\\x1b[2J\\x0d café 😀 \\xff"
        self.assertIn(start, failure.text)
        self.assertIn(start, failure.get("message"))

    def test_xml_has_only_what_jenkins_s_schema_allows(self):
        """The attributes are those of junit-10.xsd in its xUnit plugin."""
        totals = {"name", "time", "tests", "failures", "errors"}
        allowed = {"testsuites": totals, "testsuite": totals | {"skipped"}}
        allowed |= {"testcase": {"name", "time", "classname"}, "property": {"name", "value"}}
        allowed |= {"failure": {"message"}, "skipped": {"message"}}
        allowed |= {"properties": set(), "system-out": set()}
        for element in ElementTree.fromstring(self.report("xml").encode()).iter():
            self.assertEqual(set(element.attrib), allowed[element.tag])
            if element.tag.startswith("testsuite"):
                self.assertRegex(element.get("time"), r"^\d+\.\d{3}$")

    def test_tap(self):
        if not shutil.which("perl") or harness.run("perl", "-MTAP::Parser", "-e1").returncode:
            self.skipTest("Perl's TAP::Parser is not installed")
        texts = [self.report("tap"), run(*HOSTILE, "--tap").stdout]
        texts += [run(*HOSTILE, "--harness", mode).stdout for mode in ("-j2", "--isolate")]
        for text in texts:
            counts = harness.run("perl", "-MTAP::Parser", "-e", COUNT_TAP, input=text)
            self.assertEqual(counts.output, "7 0 4 1 1 0")


class Harness(unittest.TestCase):
    def test_output_cannot_forge_a_line(self):
        for mode in ("-j1", "--isolate", "--no-fork"):
            result = run("--harness", "--filter=hostile/output", mode)
            lines = ["TAP version 13", "1..2"]
            lines += ["ok 1 - hostile/output,a=0", "not ok 2 - hostile/output,a=1"]
            self.assertEqual(result.stdout.splitlines(), lines)
            self.assertIn("FAILED hostile/output,a=1", result.stderr)
            self.assertEqual(result.returncode, 1)

    def test_ctest_can_tell_that_nothing_ran(self):
        self.assertRegex(run("--harness", "--filter=nothing").output, NOTHING_RAN)
        self.assertRegex(run("--harness", "--filter=hostile/reason").output, NOTHING_RAN)
        self.assertNotRegex(run("--harness", "--verbose", *HOSTILE).output, NOTHING_RAN)


class Writing(running.WithFolder):
    def test_the_result_describes_the_run(self):
        report = running.run_json("--tag=large", "--seed=0x10").report
        case = report.pop("cases")[0]
        self.assertEqual((report["format"], report["version"]), ("cuterion-results", 1))
        self.assertEqual((report["seed"], report["shard"], report["complete"]), ("16", None, True))
        self.assertEqual(report["executable"], str(harness.fixture("runner_cases")))
        self.assertEqual((case["name"], case["tags"]), ("choose/sort", ["device", "large"]))
        line = (running.HERE / "cases.c").read_text().splitlines()[case["line"] - 1]
        self.assertIn("CT_TEST(choose, sort", line)

    def test_a_report_that_cannot_be_opened_stops_the_run(self):
        for kind in ("tap", "xml", "json"):
            result = run("--tag=large", f"--{kind}={self.folder}/missing/report")
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertRegex(result.stderr, "cannot write .*missing/report: No such file")

    def test_a_full_disk_is_an_error_and_costs_no_other_report(self):
        path = self.folder / "result.json"
        result = run("--tag=large", "--xml=/dev/full", "--json", path)
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot write /dev/full: No space left", result.stderr)
        self.assertTrue(json.loads(path.read_text())["complete"])

    def test_closed_standard_files_do_not_spoil_a_report(self):
        path = self.folder / "result.json"
        script = '"$0" --filter="choose/*" --json="$1" <&- >&- 2>&-'
        result = harness.run("sh", "-c", script, harness.fixture("runner_cases"), path)
        self.assertEqual(result.returncode, 0)
        self.assertEqual(len(json.loads(path.read_text())["cases"]), 9)

    def test_a_closed_pipe_still_leaves_the_reports(self):
        path = self.folder / "result.json"
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        command = [
            harness.fixture("runner_cases"),
            "--filter=choose/*",
            "--verbose",
            "--json",
            path,
        ]
        for mode in ("-j1", "--no-fork"):
            subprocess.run([*command, mode], stdout=writer, stderr=writer, check=True)
            self.assertEqual(len(json.loads(path.read_text())["cases"]), 9)

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [harness.fixture("runner_cases"), "--filter=process/*", "-j1"]
        subprocess.run(command, stdout=theirs, env=running.environment(TERM="xterm"), check=True)
        os.close(theirs)
        text = b""
        while b"skipped" not in text:
            text += os.read(ours, 65536)
        self.assertRegex(text.decode(), r"(?s)\d+ of 10 cases, 0 failed\r\x1b\[Kseed 1.*10 passed")
