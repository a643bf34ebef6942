"""Meson and CTest choose cases by tag, and do not pass a run that chose none."""

import re
import shutil
import unittest
from pathlib import Path

import harness
from adoption import SCRATCH, edit, finding, need, prefix, succeed

from cuterion.planning import tag_groups
from cuterion.reading import tags

TESTS = Path(__file__).parent / "project/tests"
NONE_RAN = "no case ran in any test of the project"


class Harness:
    @classmethod
    def project(cls, *names):
        folder = shutil.copytree(TESTS, SCRATCH / " ".join([cls.__name__, *names]))
        later = (folder / "later.c").read_text()
        (folder / "later_too.c").write_text(later.replace("[later]", "[too]"))
        cls.build(folder, names, cwd=folder, env=finding(prefix()))
        return folder / "build"

    @classmethod
    def setUpClass(cls):
        cls.both = cls.project("mixed", "later")

    def ran(self, *choice):
        return sorted(re.findall(r"\bok \d+ - mixed/(\w+)", self.output(*choice)))

    def test_every_case_runs_once(self):
        self.assertEqual(self.ran(), ["long_one", "short_one", "untagged"])

    def test_a_tag_runs_its_cases_and_no_others(self):
        self.assertEqual(self.ran(self.by_tag, "short"), ["short_one"])
        self.assertEqual(self.ran(self.by_tag, "nightly"), ["long_one"])

    def refusal(self, *choice, folder=None):
        result = harness.run(*self.command, *choice, cwd=folder or self.both)
        self.assertNotEqual(result.returncode, 0, result.output)
        return result.output

    def test_a_tag_that_no_test_has_is_refused(self):
        for good in ([], [self.by_tag, "short"]):
            output = self.refusal(*good, self.by_tag, "shrot")
            self.assertRegex(output, "shrot: .*this project has later, long, nightly, own, short\n")

    def test_the_project_s_other_tests_keep_their_suites(self):
        self.assertIn("not_a_case", self.output(self.by_tag, "own"))

    def test_a_project_in_which_no_case_runs_fails(self):
        build = self.project("later", "later_too")
        for _ in range(2):
            self.assertIn(NONE_RAN, self.refusal(folder=build))
        # Tests that were idle in other runs, or twice in this one, do not add up to the project.
        for tag in ("later", "too"):
            succeed(*self.command, self.by_tag, tag, *self.twice, cwd=build)


class Meson(Harness, unittest.TestCase):
    command, by_tag = ("meson", "test", "--print-errorlogs"), "--suite"
    twice = ("--repeat", "2")

    @staticmethod
    def build(folder, names, **options):
        suites = ", ".join(f"'{name}': {{'source': '{name}.c'}}" for name in names)
        script = "project('tags', 'c', meson_version: '>=1.4')\n"
        script += f"cuterion_suites = {{{suites}}}\nsubdir('cuterion')\n"
        script += "test('not_a_case', find_program('true'), suite: 'own')\n"
        (folder / "meson.build").write_text(script)
        shutil.copytree(prefix() / "share/cuterion/suites", folder / "cuterion")
        succeed("meson", "setup", "--fatal-meson-warnings", "build", **options)

    def output(self, *choice):
        succeed(*self.command, *choice, cwd=self.both)
        return (self.both / "meson-logs/testlog.txt").read_text()

    def test_a_tag_may_be_another_file_s_but_must_be_the_project_s(self):
        self.assertEqual(self.ran("--test-args=--tag 'short or later'"), ["short_one"])
        result = harness.run(*self.command, "--test-args=--tag shrot", cwd=self.both)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("'shrot'; this project has [long][nightly][short][later]", result.output)

    def test_a_filter_must_match_in_some_test(self):
        self.assertEqual(self.ran("--test-args=--filter mixed/long_one"), ["long_one"])
        for wrapper in ([], ["--wrapper=timeout 60"]):
            self.assertIn(NONE_RAN, self.refusal("--test-args=--filter mixed/lnog", *wrapper))

    def test_each_spelling_of_a_suite_is_checked(self):
        self.output(*(f"--suite={name}" for name in ("tags", ":short", "tags:short")))
        for choice in ("--suite=other:short", "--suite=:tags", "--sui=shrot"):
            self.assertIn("this project has", self.refusal(choice))

    def test_a_tag_counts_from_the_edit_that_adds_it_to_the_one_that_takes_it_away(self):
        source = self.both.parent / "mixed.c"
        edit(source, "[short]", "[brief]")
        try:
            self.assertIn("brief", succeed(*self.command, "--list", "--suite=brief", cwd=self.both))
        finally:
            edit(source, "[brief]", "[short]")
        self.assertIn("this project has", self.refusal("--suite=brief"))

    def test_the_check_leaves_ninja_nothing_to_do(self):
        self.output()
        for command in (["ninja"], ["ninja", "-n"]):
            self.assertIn("no work to do", succeed(*command, cwd=self.both))


class CTest(Harness, unittest.TestCase):
    command, by_tag = ("ctest", "--verbose"), "-L"
    twice = ("--repeat", "until-fail:2")

    @staticmethod
    def build(folder, names, **options):
        need("cmake")
        lines = ["cmake_minimum_required(VERSION 3.20)", "project(tags C)", "enable_testing()"]
        lines += ["find_package(Cuterion)", "add_subdirectory(inner)"]
        lines += ["add_test(not_a_case true)", "set_property(TEST not_a_case PROPERTY LABELS own)"]
        (folder / "CMakeLists.txt").write_text("\n".join(lines))
        (folder / "inner").mkdir()
        suites = "".join(f"cuterion_add_suite({name} ../{name}.c)\n" for name in names)
        (folder / "inner/CMakeLists.txt").write_text(suites)
        succeed("cmake", "-Bbuild", "-GNinja", **options)
        succeed("ninja", "-Cbuild", **options)

    def output(self, *choice):
        return succeed(*self.command, *choice, cwd=self.both)

    def test_a_label_is_a_regular_expression(self):
        self.assertEqual(self.ran("-L", "^(sh[o]rt|none)$"), ["short_one"])
        self.assertIn("this project has", self.refusal("--label-regex", "^hort"))

    def test_a_command_line_that_cmake_misreads_is_let_through(self):
        for regex in ("", "[[]|short"):
            self.assertIn("short_one", self.ran("-L", regex, "-j", "2"))

    def test_it_checks_from_any_folder(self):
        succeed("ctest", "--test-dir", self.both, "-L", "own", cwd=SCRATCH)
        self.assertIn("nightly, short", self.refusal("-L", "shrot", folder=self.both / "inner"))

    def test_each_test_is_told_of_the_project_s_tags(self):
        self.assertIn("CUTERION_PROJECT_TAGS=[long][nightly][short][later]", self.output())


class Reading(unittest.TestCase):
    def test_a_macro_with_two_definitions_may_give_either(self):
        text = '#if A\n#define T "[a]"\n#else\n#define T "[b]"\n#endif\nCT_TEST(s, n, T "[c]") {}'
        self.assertEqual(tags.sets_in_text(text), {frozenset("ac"), frozenset("bc")})

    def test_cases_whose_tags_cannot_be_read_join_those_with_none(self):
        found = tags.sets_in_text('CT_TEST(s, n, ELSEWHERE) {}\nCT_TEST(s, m, "[a]") {}')
        self.assertIn({tags.UNSEEN}, found)
        self.assertEqual(tag_groups.divide(found), [([], "not ([a])"), (["a"], "[a]")])
