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
from ..reading import search_path
from ..reading.compiler import Compiler
from ..reading.declarations import Declarations, Test
from ..reading.sources import Sources
from ..toolchain import Toolchain
from . import cases, device_route, nvcc, repetition
from .cases import Case
from .emit_kernels import KernelUnit
from .emit_tests import TestUnit
from .instances import Instance, Instances
from .parts import Parts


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
        stamp = Stamp(source, tests_path, argv[4:], toolchain)
        tests_text = stamp.expand(kernels_path)
        stamp.make_kernels(kernels_path)
        tools = Path(__file__).parents[1].rglob("*.py")
        depfile.write(depfile_path, tests_path, [*stamp.inputs, *tools])
        c_text.write_if_changed(tests_path, tests_text)
        is_done = True
    except nvcc.CompileError:
        pass
    finally:
        # With its output gone and its last depfile whole, any build system runs the step again.
        if not is_done and tests_path.is_file():
            tests_path.unlink()
    return int(not is_done)


class Stamp:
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
        command = nvcc.command(toolchain, self.flags) if self.is_cuda else [*toolchain.cc, *c_flags]
        self.searched = search_path.of_project(tuple(command), self.is_cuda)
        # The templates' unit, and then one for each existing file.
        self.units: list[Parts] = []
        # The instances that each case launches, by its name.
        self.needs: dict[str, list[str]] = {}
        # Those that the test's C declares, and so may take from a kernel unit.
        self.shared_names: list[str] = []
        # As Sources has them; None if what a compiler found in the kernels' headers counts too.
        self.lookups: dict[str, str] | None = None

    def expand(self, kernels_path: Path, is_partial: bool = False) -> str:
        """Gives the text of the tests. A partial program may be linked without some kernels."""
        try:
            return self._expand(kernels_path, is_partial)
        except BuildError as error:
            raise _at_culprit(error, self.inputs) from None
        except _ScanError as error:
            print(error, end="", file=sys.stderr)
            raise nvcc.CompileError from None
        except RecursionError:
            raise BuildError(
                str(self.source), "its includes or its types nest too deeply"
            ) from None

    def make_kernels(self, kernels_path: Path) -> None:
        if self.is_cuda:
            self.inputs += nvcc.build_all(
                self.toolchain, self.flags, self.units, self.shared_names, kernels_path
            )
        else:
            c_text.write_if_changed(kernels_path, self.units[0].text(self.units[0].kernels))

    def _expand(self, kernels_path: Path, is_partial: bool) -> str:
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
        is_settled = False
        while not is_settled:
            instances = Instances(declarations, expanded, prefix, has_cpp=self.is_cuda)
            groups, refused = self._group(instances, expanded)
            units, is_settled = [], True
            for index, chosen in enumerate([*groups, *([each] for each in refused)]):
                unit = KernelUnit(declarations, instances, chosen, compiler)
                path = kernels_path.with_suffix(f".{index}.unit") if index else kernels_path
                units.append(unit.parts(defines, path))
                is_settled &= unit.is_settled(units[-1].text(units[-1].kernels), defines)
        self.units = units[: len(groups)]
        errors = {
            instance.name: compiler.first_error(unit.text(unit.kernels), self.inputs)
            for instance, unit in zip(refused, units[len(groups) :])
        }
        tests = TestUnit(declarations, expanded, instances, errors, is_partial)
        text = tests.text(defines, self.source.resolve(), self.tests_path, has_toolkit_vectors)

        self.lookups = None if compiler.has_read_kernels else declarations.sources.lookups
        self.shared_names = declarations.scope.file.words
        written = {entry.template for entry in declarations.entries.values() if entry.existing}
        self.inputs += (str(path) for path in declarations.sources.read if path not in written)
        return text

    def _group(
        self, instances: Instances, expanded: dict[Test, list[Case]]
    ) -> tuple[list[list[Instance]], list[Instance]]:
        """The instances of each unit, and those that must not compile."""
        refused: dict[str, Instance] = {}
        for test, its_cases in expanded.items():
            for case in its_cases:
                found = {each.name: each for each in instances.of_case(test, case)}
                refused.update(found if case.compile_error else {})
                name = f"{test.suite}/{test.name}{case.suffix}"
                self.needs[name] = [] if case.compile_error else list(found)
        launched = {name for names in self.needs.values() for name in names}
        groups: dict[Path | None, list[Instance]] = {None: []}
        for instance in instances.all:
            if instance.name in launched:
                groups.setdefault(instance.existing, []).append(instance)
        return list(groups.values()), list(refused.values())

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
        flags = [*self.toolchain.nvcc, *self.c_compiler.flags, *defines]
        sources = Sources(flags, self.searched)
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
