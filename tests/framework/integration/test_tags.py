"""Meson and CTest choose cases by tag, and do not pass a run that chose none."""

import re
import shutil
import unittest
from pathlib import Path

import harness
from adoption import SCRATCH, finding, need, prefix, succeed

from cuterion.planning import tag_groups
from cuterion.reading import tags

TESTS = Path(__file__).parent / "project/tests"


class Harness:
    @classmethod
    def project(cls, *names):
        folder = shutil.copytree(TESTS, SCRATCH / f"{cls.__name__} {names}")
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

    def test_a_project_in_which_no_case_runs_fails(self):
        result = harness.run(*self.command, cwd=self.project("later"))
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("no case ran, and so the run fails", result.output)


class Meson(Harness, unittest.TestCase):
    command, by_tag = ("meson", "test", "--print-errorlogs"), "--suite"

    @staticmethod
    def build(folder, names, **options):
        suites = ", ".join(f"'{name}': {{'source': '{name}.c'}}" for name in names)
        script = "project('tags', 'c', meson_version: '>=1.4')\n"
        script += f"cuterion_suites = {{{suites}}}\nsubdir('cuterion')\n"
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


class CTest(Harness, unittest.TestCase):
    command, by_tag = ("ctest", "--verbose"), "-L"

    @staticmethod
    def build(folder, names, **options):
        need("cmake")
        lines = ["cmake_minimum_required(VERSION 3.20)", "project(tags C)", "enable_testing()"]
        lines += ["find_package(Cuterion)", *(f"cuterion_add_suite({n} {n}.c)" for n in names)]
        (folder / "CMakeLists.txt").write_text("\n".join(lines))
        succeed("cmake", "-Bbuild", "-GNinja", **options)
        succeed("ninja", "-Cbuild", **options)

    def output(self, *choice):
        return succeed(*self.command, *choice, cwd=self.both)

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
