"""What a project sees of the library: its symbols and its headers."""

import re
import unittest

import harness
from adoption import SCRATCH, need, succeed

INCLUDE = harness.ROOT / "framework/include"
COMPILERS = {"gcc": "c11", "clang": "c11", "g++": "c++17", "clang++": "c++17"}


def exported(archive):
    lines = succeed("nm", "--extern-only", "--defined-only", archive).splitlines()
    return [tuple(line.split()[1:]) for line in lines if re.match(r"[0-9a-f]+ \w ", line)]


def foreign(archive):
    """nvcc exports an unnamed namespace, under a name of its file's own. NVTX, which is all
    headers, and C++'s unwinder leave weak symbols that merge with a project's."""
    return {
        name
        for kind, name in exported(archive)
        if not name.startswith("ct_")
        and "_GLOBAL__N_" not in name
        and not (kind in "WV" and re.search("[Nn]vtx|gxx_personality", name))
    }


def compile_alone(compiler, headers):
    language = "c++" if "++" in compiler else "c"
    flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-std={COMPILERS[compiler]}"]
    flags += harness.criterion_includes()
    units = [SCRATCH / f"{header.stem}.unit" for header in headers]
    for unit, header in zip(units, headers):
        unit.write_text(f'#include "{header}"\n' * 2 + "typedef int not_empty;\n")
    return harness.run(compiler, *flags, "-I", INCLUDE, "-fsyntax-only", "-x", language, *units)


class Symbols(unittest.TestCase):
    def test_the_library_exports_only_its_prefix(self):
        library = harness.BUILD / "framework/libcuterion.a"
        self.assertIn(("T", "ct_alloc"), exported(library))
        wrappers = {name for name in foreign(library) if re.match("__wrap_(__)?cuda", name)}
        self.assertEqual(foreign(library), wrappers if harness.BACKEND == "cuda" else set())

    def test_the_second_archive_has_only_main_and_wrappers(self):
        names = foreign(harness.BUILD / "framework/libcuterion_main.a")
        self.assertEqual({name for name in names if not name.startswith("__wrap_")}, {"main"})

    def test_no_library_uses_the_registers_that_long_double_needs(self):
        libraries = sorted((harness.BUILD / "framework").glob("**/libcuterion*.a"))
        code = succeed("objdump", "--disassemble", "--no-show-raw-insn", *libraries)
        self.assertIn("<ct_alloc>:", code)
        self.assertEqual(re.findall(r".*%mm[0-7].*", code), [])


class Headers(unittest.TestCase):
    def check(self, compiler):
        need(compiler)
        headers = sorted(INCLUDE.glob("cuterion/*.h"))
        self.assertIn(INCLUDE / "cuterion/cuterion.h", headers)
        result = compile_alone(compiler, headers)
        self.assertEqual((result.returncode, result.output), (0, ""))

    def test_each_compiles_alone_under_gcc(self):
        self.check("gcc")

    def test_each_compiles_alone_under_clang(self):
        self.check("clang")

    def test_each_compiles_alone_under_gcc_as_cpp(self):
        self.check("g++")

    def test_each_compiles_alone_under_clang_as_cpp(self):
        self.check("clang++")

    def test_a_header_that_needs_another_is_caught(self):
        header = SCRATCH / "incomplete.h"
        header.write_text("ct_buffer *make(void);\n")
        self.assertIn("ct_buffer", compile_alone("gcc", [header]).stderr)
