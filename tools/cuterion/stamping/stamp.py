"""usage: cuterion stamp SOURCE TESTS.c KERNELS DEPFILE [--variant=N] [--flags=FILE] [FLAGS]

Expands one variant of a test source. Compile TESTS.c in place of SOURCE. KERNELS is a C file
on the host backend and an object, made by nvcc, on the others. FLAGS, and those in FILE, one a
line, are the C compiler's: give all that can change a macro or a type, such as -I, -D and -std.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

import param_expand

from .. import c_text
from ..errors import BuildError
from ..planning import compile_flags, depfile
from ..reading.compiler import Compiler
from ..reading.declarations import Declarations, Test
from ..reading.sources import Sources
from ..toolchain import Toolchain
from . import cases, device_route, nvcc, repetition
from .emit_kernels import KernelUnit
from .emit_tests import TestUnit
from .instances import Instances


class _ScanError(Exception):
    """Holds what the preprocessor has said."""


def main(argv: list[str], toolchain: Toolchain) -> int:
    if len(argv) < 4:
        raise BuildError("cuterion stamp", "it needs SOURCE, TESTS.c, KERNELS and DEPFILE")
    source, tests_path, kernels_path, depfile_path = map(Path, argv[:4])
    if source.resolve() in (path.resolve() for path in (tests_path, kernels_path, depfile_path)):
        raise BuildError(str(source), "it is given as an output too")
    is_done = False
    try:
        stamp = _Stamp(source, tests_path, argv[4:], toolchain)
        try:
            tests_text = stamp.run(kernels_path)
        except BuildError as error:
            raise _at_culprit(error, stamp.inputs) from None
        depfile.write(depfile_path, tests_path, stamp.inputs)
        c_text.write_if_changed(tests_path, tests_text)
        is_done = True
    except _ScanError as error:
        print(error, end="", file=sys.stderr)
    except nvcc.CompileError:
        pass
    except RecursionError:
        raise BuildError(str(source), "its includes or its types nest too deeply") from None
    finally:
        # With its output gone and its last depfile whole, any build system runs the step again.
        if not is_done and tests_path.is_file():
            tests_path.unlink()
    return int(not is_done)


class _Stamp:
    def __init__(
        self, source: Path, tests_path: Path, options: list[str], toolchain: Toolchain
    ) -> None:
        self.source, self.tests_path, self.toolchain = source, tests_path, toolchain
        self.variants = param_expand.expand(source)
        self.number = _variant_number(source, len(self.variants), options)
        flags = [flag for flag in options if not flag.startswith("--variant=")]
        self.flags, flag_files = compile_flags.expand(flags)
        self.inputs = [str(path) for path in flag_files]
        self.is_cuda = toolchain.backend != "host"
        c_flags = [*toolchain.include_flags, *self.flags]
        self.c_compiler = Compiler(toolchain.cc, c_flags, tests_path, is_nvcc=False)

    def run(self, kernels_path: Path) -> str:
        """Makes the kernels, and gives the text of the tests."""
        variant, defines = self.variants[self.number], self._defines(self.number)
        declarations = self._scan(self.number)
        has_toolkit_vectors = any(path.endswith("/vector_types.h") for path in self.inputs)
        expanded = cases.expand(declarations.tests, declarations.scope, variant.choices)
        self._require_cases([test for test in expanded if not expanded[test]])

        compiler = self.c_compiler
        if self.is_cuda:
            program = nvcc.command(self.toolchain, self.flags)
            compiler = Compiler(program, [], self.tests_path, is_nvcc=True)
        prefix = "i" + repetition.digest(f"{self.source.resolve()} {self.tests_path.resolve()}")
        while True:
            instances = Instances(declarations, expanded, prefix, has_cpp=self.is_cuda)
            kernels = KernelUnit(declarations, instances, compiler)
            kernels_text = kernels.text(defines, kernels_path)
            if kernels.is_settled(kernels_text, defines):
                break
        tests = TestUnit(declarations, expanded, instances)
        tests_text = tests.text(
            defines, self.source.resolve(), self.tests_path, has_toolkit_vectors
        )

        self.inputs += map(str, declarations.sources.read)
        self.inputs += map(str, Path(__file__).parents[1].rglob("*.py"))
        if self.is_cuda:
            names = kernels.names()
            self.inputs += nvcc.build(self.toolchain, self.flags, kernels_text, names, kernels_path)
        else:
            c_text.write_if_changed(kernels_path, kernels_text)
        return tests_text

    def _defines(self, number: int) -> dict[str, str]:
        return {**self.variants[number].defines, "CT_BACKEND_CUDA": str(int(self.is_cuda))}

    def _scan(self, number: int) -> Declarations:
        defines = [f"-D{name}={value}" for name, value in self._defines(number).items()]
        read = Path(f"{self.tests_path}.scanned")
        try:
            options = ["-P", "-DCT_SCANNING_", *defines, "-MD", "-MF", str(read), "-MT", "scan"]
            output = self.c_compiler.preprocess(self.source.resolve(), *options)
            if not output.is_ok:
                raise _ScanError(output.messages.encode(errors="replace").decode())
            self.inputs += depfile.read(read)
        finally:
            read.unlink(missing_ok=True)
        if number == self.number and device_route.is_used(self.toolchain, output.text):
            self.toolchain = device_route.with_flags(self.toolchain)
        sources = Sources([*self.toolchain.nvcc, *self.c_compiler.flags, *defines])
        return Declarations(output.text, self.c_compiler, sources)

    def _require_cases(self, empty: list[Test]) -> None:
        """A condition may leave nothing for some variants, but not for all. Only the first variant
        that has the test looks through the others, which keeps the whole build linear."""
        doubtful = {(test.suite, test.name): test for test in empty}
        for number in (*reversed(range(self.number)), *range(self.number + 1, len(self.variants))):
            if not doubtful:
                break
            try:
                other = self._scan(number)
                tests = [test for test in other.tests if (test.suite, test.name) in doubtful]
                allowed = cases.allowed(tests, other.scope)
            except (BuildError, _ScanError):
                return  # That variant's own stamp stops the build.
            for test in tests:
                if allowed[test] or number < self.number:
                    del doubtful[test.suite, test.name]
        for test in doubtful.values():
            where = " in any variant" * (len(self.variants) > 1)
            raise BuildError(test.site, f"CT_WHERE leaves no combination{where}")


def _variant_number(source: Path, count: int, options: list[str]) -> int:
    numbers = [flag.partition("=")[2] for flag in options if flag.startswith("--variant=")]
    if not numbers and count > 1:
        cause = f"its %PARAM% directives give {count} variants; pass --variant=N for each"
        raise BuildError(str(source), cause)
    number = numbers[-1] if numbers else "0"
    if not re.fullmatch("[0-9]{1,9}", number) or int(number) >= count:
        raise BuildError(str(source), f"it has no variant {number}, only 0 to {count - 1}")
    return int(number)


def _at_culprit(error: BuildError, inputs: list[str]) -> BuildError:
    """A misspelt word is in a list, which may be far from the test that uses it."""
    pattern = re.compile(rf"\b{re.escape(error.culprit)}\b")
    for path in inputs if error.culprit else ():
        if path.startswith("/usr/") or not Path(path).is_file():
            continue
        text = c_text.without_comments(c_text.read(Path(path)))
        if match := pattern.search(text):
            return BuildError(f"{path}:{text.count(chr(10), 0, match.start()) + 1}", error.cause)
    return error
