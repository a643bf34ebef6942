"""All that released.txt lists is still there, with its type. Each check meets a planted break."""

import json
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

import harness
import promises
from promises import ROWS

from dev import reference

sys.path.insert(0, str(Path(__file__).parents[1] / "integration"))
from adoption import SCRATCH, edit, finding, need, option, prefix, stage, succeed

INCLUDE = harness.ROOT / "framework/include"


def new_folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


def introspect(build, what):
    return json.loads((build / f"meson-info/intro-{what}.json").read_bytes())


def compile_errors(lines, include=INCLUDE):
    flags = ["-std=gnu11", "-D_GNU_SOURCE", "-w", "-fsyntax-only", f"-I{include}"]
    flags += harness.criterion_includes()
    result = harness.run("cc", *flags, "-xc", "-", input="\n".join(lines))
    return "\n".join(re.findall(r".*error.*", result.stderr)) or result.returncode or ""


class Headers(unittest.TestCase):
    maxDiff = None

    def test_what_a_test_file_sees(self):
        self.assertEqual(compile_errors(promises.test_file_lines()), "")

    def test_what_a_template_sees(self):
        self.assertEqual(compile_errors(promises.template_lines()), "")

    def test_the_library_defines_each_function(self):
        symbols = succeed("nm", "--defined-only", harness.BUILD / "framework/libcuterion.a")
        defined = set(re.findall(r" T (\w+)", symbols))
        self.assertEqual({name for name, *_ in ROWS["function"]} - defined, set())

    def test_no_public_name_is_left_out(self):
        listed = set(re.findall(r"\w+", str(ROWS)))
        names = (
            name for path in reference.HEADERS for name in reference.declared(path.read_text())
        )
        self.assertEqual([name for name in names if name not in listed], [])

    def test_planted_breaks_are_named(self):
        include = shutil.copytree(INCLUDE, new_folder() / "include")
        breaks = {
            "ct_scratch": ("buffer.h", "*ct_scratch(size_t", "*ct_scratch(int"),
            "ct_on_gpu": ("launch.h", "bool ct_on_gpu(", "bool ct_on_device("),
            "CT_PAIRWISE": ("test.h", "#define CT_PAIRWISE", "#define CT_PAIRS"),
            "CT_TIMEOUT": ("test.h", "#define CT_TIMEOUT(", "#define CT_TIMEOUT(unit, "),
            "CT_SUM": ("types.h", "{ CT_SUM, CT_MIN,", "{ CT_MIN, CT_SUM,"),
            "ct_config.shared_bytes": ("launch.h", "size_t shared_bytes;", "long shared_bytes;"),
            "ct_dim3.y": ("launch.h", "unsigned x, y, z;", "unsigned x, z, y;"),
            "CT_STRUCTS": ("type_list.h", " X(ct_huge)", ""),
            "ct_shfl_up": ("kernel.h", "#define ct_shfl_up(", "#define ct_shuffle_up("),
        }
        for header, old, new in breaks.values():
            edit(include / "cuterion" / header, old, new)
        errors = compile_errors(promises.test_file_lines(), include)
        errors += compile_errors(promises.template_lines(), include)
        self.assertEqual([name for name in breaks if name not in errors], [])

    def test_the_version_macros_are_the_projects(self):
        version = introspect(harness.BUILD, "projectinfo")["version"]
        lines = ["#include <cuterion/version.h>"]
        lines.append(promises.holds("CT_VERSION", f'!__builtin_strcmp(CT_VERSION, "{version}")'))
        for part, number in zip(("MAJOR", "MINOR", "PATCH"), version.split(".")):
            lines.append(f"#if CT_VERSION_{part} != {number}\n#error {part}\n#endif")
        self.assertEqual(compile_errors(lines), "")


class Programs(unittest.TestCase):
    def refused_flags(self, uses):
        program, folder = harness.fixture("example_first").resolve(), new_folder()
        failed = {"name": succeed(program, "--list").split()[0], "verdict": "failed"}
        result = {"format": "cuterion-results", "version": 1, "seed": "1", "cases": [failed]}
        refused = []
        for use in uses:
            (folder / "file").write_text(json.dumps(result))
            if harness.run(program, *use.split(), "--list", cwd=folder).returncode:
                refused.append(use)
        return refused

    def test_flags(self):
        planted = ["--gone", "--fence middle", "--seed"]
        uses = [use for (use,) in ROWS["flag"] + ROWS.get(f"{harness.BACKEND}_flag", [])]
        self.assertEqual(self.refused_flags(uses + planted), planted)

    def test_commands(self):
        missing = []
        for name, offers in [*ROWS["command"], ["gone", ""], ["plan", "--gone"]]:
            result = harness.run(harness.BUILD / "bin/cuterion", name, "--help")
            words = re.findall(r"[\w-]+", result.stdout)
            missing += [name] if result.returncode else sorted(set(offers.split()) - set(words))
        self.assertEqual(missing, ["gone", "--gone"])


class BuildFiles(unittest.TestCase):
    def test_meson_options(self):
        options = {option["name"]: option for option in introspect(harness.BUILD, "buildoptions")}
        for name, kind, choices in ROWS["meson_option"]:
            self.assertEqual(options[name]["type"], kind)
            self.assertLessEqual(set(choices.split()), set(options[name].get("choices", [])))

    def configure_meson(self, installed):
        project = shutil.copytree(harness.ROOT / "examples/first", new_folder() / "project")
        (project / "more.c").touch()
        (project / "suites").symlink_to(installed / "share/cuterion/suites")
        (project / "meson.build").write_text("\n".join(promises.meson_lines()))
        return project, harness.run("meson", "setup", "build", cwd=project, env=finding(installed))

    def test_meson_keys_variables_and_setups(self):
        project, result = self.configure_meson(prefix())
        self.assertEqual(result.returncode, 0, result.output)
        arguments = ["-C", project / "build", "--no-rebuild", "--list", "--setup"]
        for (name,) in [*ROWS["meson_setup"], ["gone"]]:
            result = harness.run("meson", "test", *arguments, name)
            self.assertEqual(result.returncode == 0, name != "gone", result.output)

    def configure_cmake(self, installed):
        need("cmake")
        project = new_folder()
        (project / "CMakeLists.txt").write_text("\n".join(promises.cmake_lines()))
        return harness.run("cmake", "-B", "build", "-GNinja", cwd=project, env=finding(installed))

    def test_cmake(self):
        result = self.configure_cmake(prefix())
        self.assertEqual(result.returncode, 0, result.output)

    def missing_variables(self, installed):
        def value(package, name):
            return succeed("pkg-config", f"--variable={name}", package, env=finding(installed))

        return [name for package, name in ROWS["pkg_config"] if not value(package, name).strip()]

    def test_pkg_config(self):
        self.assertEqual(self.missing_variables(prefix()), [])

    def test_planted_breaks_are_named(self):
        broken = stage(new_folder() / "prefix")
        libraries = broken / option("libdir")
        edit(broken / "share/cuterion/suites/meson.build", "'args', 'depends',", "'args',")
        self.assertIn('has the key "depends"', self.configure_meson(broken)[1].output)
        edit(libraries / "pkgconfig/cuterion.pc", "\nsuites=", "\nfolder=")
        self.assertEqual(self.missing_variables(broken), ["suites"])
        backend_file = libraries / f"cmake/Cuterion/CuterionBackend-{harness.BACKEND}.cmake"
        edit(backend_file, "CUTERION_BACKEND", "BACKEND")
        self.assertIn("CUTERION_BACKEND has changed", self.configure_cmake(broken).output)
