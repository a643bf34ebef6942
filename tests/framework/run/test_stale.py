"""Changes that touch no file that a build has read, or hide that they do. Each must be seen."""

import os
import shutil
import unittest

import harness
from workplace import FILES, Workplace, needs_nvcc

EIGHT = "#define SEVEN 8\n"
CALLS_ONE = (
    '#include <cuterion/cuterion.h>\nint one(void);\nCT_TEST(a, b, "") { cr_assert(one()); }'
)


class Changes(Workplace):
    def link(self, name, target):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)

    def script(self, name, text):
        self.write({name: f"#!/bin/sh\n{text}\n"})
        (self.folder / name).chmod(0o755)

    def wrap(self, compiler, text):
        """Puts a script behind its name. $REAL is the compiler itself."""
        self.script(f"../bin/{compiler}", f"REAL={shutil.which(compiler)}\n{text}")
        self.environment["PATH"] = f"{self.folder.parent}/bin:{os.environ['PATH']}"

    def shell(self, text):
        result = harness.run("sh", "-c", text, cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.output)


class Headers(Changes):
    def test_one_that_was_only_asked_for(self):
        outside = self.folder.parent / "outside"
        names = {
            "<local/eight.h>": "first/local/eight.h",
            "NAME(computed)": "first/computed.h",
            '"../../outside/above.h"': outside / "above.h",
            f'"{outside}/absolute.h"': outside / "absolute.h",
        }
        asked = " || ".join(f"__has_include({name})" for name in names)
        optional = f"#define NAME(stem) <stem.h>\n#if {asked}\n{EIGHT}#endif\n"
        self.write({"second/seven.h": optional + FILES["second/seven.h"], "first/local/other": ""})
        for name, path in names.items():
            with self.subTest(name):
                self.expect(0, "2 passed")
                self.write({path: ""})
                self.expect(1, "2 failed")
                (self.folder / path).unlink()

    def test_one_that_hides_another_in_a_system_folder(self):
        kernel = FILES["fill.inl"].replace('"seven.h"', "<deep/seven.h>")
        self.write({"fill.inl": kernel, "../usr/deep/seven.h": FILES["second/seven.h"]})
        self.write({"../local/deep/other.h": "", "../own/deep/seven.h": FILES["second/seven.h"]})
        self.environment["C_INCLUDE_PATH"] = "../local:../usr"
        self.expect(0, "2 passed")
        self.write({"../local/deep/seven.h": EIGHT})
        self.expect(1, "2 failed")
        self.environment["CPATH"] = "../own"
        self.expect(0, "2 passed")

    def test_a_link_that_points_elsewhere(self):
        kernel = FILES["fill.inl"]
        self.write({"../a/good.inl": kernel, "../a/bad.inl": kernel.replace("= SEVEN", "= 8")})
        self.link("../current.inl", "a/good.inl")
        self.link("fill.inl", "../current.inl")
        self.expect(0, "2 passed")
        self.link("../current.inl", "a/bad.inl")
        self.expect(1, "2 failed")

    def test_a_link_to_a_folder_that_points_elsewhere(self):
        self.write({"../a/seven.h": FILES["second/seven.h"], "../b/seven.h": EIGHT})
        self.link("first", "../a")
        self.expect(0, "2 passed")
        self.link("first", "../b")
        self.expect(1, "2 failed")

    def test_an_edit_that_keeps_the_size_and_the_time(self):
        header = self.folder / "second/seven.h"
        self.expect(0, "2 passed")
        before = header.stat()
        self.write({header: header.read_text().replace("7", "8")})
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.expect(1, "2 failed")

    def test_a_file_that_the_assembler_embeds(self):
        one = '__asm__(".pushsection .rodata; byte: .incbin \\"../byte\\"; .popsection");\n'
        one += "extern const char byte;\nint one(void) { return byte == '1'; }\n"
        self.write({"test.c": f"{CALLS_ONE}\n{one}", "../byte": "1"})
        self.expect(0, "1 passed")
        self.write({"../byte": "0"})
        self.expect(1, "1 failed")

    @unittest.skipUnless(shutil.which("ccache"), "it needs ccache")
    def test_ccache_is_bypassed(self):
        """It misses a header that hides another. A unit with a warning is one that it can keep."""
        self.wrap("cc", f'exec ccache {os.path.realpath(shutil.which("gcc"))} "$@"')
        self.environment["CCACHE_DIR"] = str(self.folder / "../ccache")
        self.environment.pop("CCACHE_DISABLE", None)
        self.write({"test.c": f"#warning\n{FILES['test.c']}"})
        self.expect(0, "2 passed")
        self.assertEqual(list(self.folder.parent.glob("ccache/?/?/*")), [])


@unittest.skipUnless("'cc']" in (harness.BUILD / "bin/cuterion").read_text(), "it replaces cc")
class Compilers(Changes):
    def test_another_behind_the_same_name(self):
        self.wrap("cc", 'exec $REAL $(cat ../flags) "$@"')
        self.write({"../flags": ""})
        self.expect(0, "2 passed")
        self.write({"../flags": "-DSEVEN=8"})
        self.expect(1, "2 failed")

    def test_a_response_file(self):
        self.write({"../flags": "-DSEVEN=7"})
        self.expect(0, "2 passed", "-Wp,@../flags")
        self.write({"../flags": "-DSEVEN=8"})
        self.expect(1, "2 failed", "-Wp,@../flags")

    def test_what_changes_during_the_build(self):
        after_the_kernels = 'case "$*" in *" -c "*kernels.o*) sh ../change;; esac'
        self.wrap("cc", f'$REAL "$@" || exit\n{after_the_kernels}')
        for number, name in enumerate(("first/seven.h", "second/seven.h")):
            with self.subTest(name):
                self.write({"first/other.h": "", "../change": f"echo '{EIGHT}' > {name}"})
                self.expect(0, "2 passed", f"-DBUILD={number}")
                self.write({"../change": ""})
                self.expect(1, "2 failed", f"-DBUILD={number}")
                (self.folder / name).unlink()


class Libraries(Changes):
    def library(self, path, value):
        self.write({"test.c": CALLS_ONE, "../one.c": f"int one(void) {{ return {value}; }}"})
        self.shell(f"cc -c ../one.c -o ../one.o && mkdir -p $(dirname {path})")
        self.shell(f"rm -f {path} && ar rc {path} ../one.o")

    def test_one_that_is_replaced_or_hidden(self):
        self.environment["LIBRARY_PATH"] = "../early:../late"
        for path, value in (("late", 1), ("late", 0), ("early", 1)):
            self.library(f"../{path}/libone.a", value)
            self.expect(1 - value, f"{value} passed", "-lone")
        self.environment["LIBRARY_PATH"] = "../late:../early"
        self.expect(1, "1 failed", "-lone")

    def test_a_response_file(self):
        for value in (1, 0):
            self.library(f"../{value}/libone.a", value)
        for value in (1, 0):
            self.write({"../flags": f"-L../{value} -lone"})
            self.expect(1 - value, f"{value} passed", "-Wl,@../flags")


@needs_nvcc
class Nvcc(Changes):
    def run_on_sim(self, passed, *words):
        self.expect(int(not passed), f"{passed} passed", *words, backend="sim")

    def test_a_header_that_hides_another_in_a_folder_of_its_own(self):
        self.write({"second/seven.h": "#include <value.h>\n", "../early/other.h": ""})
        self.write({"../late/value.h": "#define SEVEN 7\n", "helper.cu": "#include <value.h>\n"})
        words = ["--nvcc-arg=-I../early,../late", "helper.cu"]
        self.run_on_sim(2, *words)
        before = self.built()
        self.write({"../early/idle.h": ""})
        self.run_on_sim(2, *words)
        self.assertEqual(self.built(), before)
        self.write({"../early/value.h": EIGHT})
        self.run_on_sim(0, *words)
        self.assertEqual({path.name for path, _ in self.built() - before}, {"kernels.o", "other.o"})

    def test_a_header_that_only_its_pass_for_the_host_asks_for(self):
        one = '#if !defined(__CUDA_ARCH__) && __has_include("zero.h")\n#define ONE 0\n#else\n'
        one += '#define ONE 1\n#endif\nextern "C" int one(void) { return ONE; }\n'
        self.write({"test.c": CALLS_ONE, "one.cu": one})
        self.run_on_sim(1, "one.cu")
        self.write({"zero.h": ""})
        self.run_on_sim(0, "one.cu")

    def test_flags_from_elsewhere(self):
        """Each change is to the one build that passes."""
        words = ["--nvcc-arg=--options-file=../outer"]
        self.write({"../outer": "--options-file ../inner", "../inner": "-DIDLE", "../host": ""})
        self.write({"../eight/seven.h": EIGHT})
        self.wrap("gcc", 'exec $REAL $(cat ../host) "$@"')
        self.run_on_sim(2, *words)
        for name, text in (("../inner", "-Xcompiler=-iquote,../eight"), ("../host", "-DSEVEN=8")):
            with self.subTest(name):
                before = (self.folder / name).read_text()
                self.write({name: text})
                self.run_on_sim(0, *words)
                self.write({name: before})
        self.environment["NVCC_APPEND_FLAGS"] = "-DSEVEN=8"
        self.run_on_sim(0, *words)
