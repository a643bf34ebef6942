"""usage: cuterion stamp SOURCE TESTS.c KERNELS DEPFILE [--variant=N] [--flags=FILE] [FLAGS]

Expands one variant of a test source. Compile TESTS.c in place of SOURCE. KERNELS is a C file
on the host backend and an object, made by nvcc, on the others. FLAGS (-I, -D) and those
in FILE, one a line, go to the preprocessor and to nvcc.
"""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

import param_expand

from .. import c_text
from ..errors import BuildError
from ..planning import compile_flags, depfile
from ..reading.declarations import Declarations
from ..toolchain import Toolchain
from . import cases, nvcc
from .emit_kernels import KernelUnit
from .emit_tests import TestUnit


def main(argv: list[str], toolchain: Toolchain) -> int:
    if len(argv) < 4:
        raise BuildError("cuterion stamp", "it needs SOURCE, TESTS.c, KERNELS and DEPFILE")
    source, (tests_path, kernels_path, depfile_path) = Path(argv[0]), map(Path, argv[1:4])
    flags = [flag for flag in argv[4:] if not flag.startswith("--variant=")]
    variant = _choose_variant(source, [flag for flag in argv[4:] if flag not in flags])
    flags, flag_files = compile_flags.expand(flags)
    is_cuda = toolchain.backend != "host"
    macros = {**variant.defines, "CT_BACKEND_CUDA": str(int(is_cuda))}

    scan = [*toolchain.cc, *toolchain.include_flags, *flags, "-E", "-P", "-DCT_SCANNING_"]
    scan += [f"-D{name}={value}" for name, value in macros.items()]
    scan += ["-MD", "-MF", str(depfile_path), "-MT", "scan", str(source.resolve())]
    preprocessed = subprocess.run(scan, stdout=subprocess.PIPE, check=False)
    if preprocessed.returncode:
        return 1
    inputs = depfile.read(depfile_path)

    try:
        text = preprocessed.stdout.decode("utf-8", "surrogateescape")
        folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
        declarations = Declarations(text, folders)
        kernels = KernelUnit(declarations, f"{source.resolve()} {tests_path.resolve()}", is_cuda)
        scope = declarations.scope
        tests = TestUnit(
            kernels, {t: cases.expand(t, scope, variant.choices) for t in declarations.tests}
        )
        defines = [f"#define {name} {value}" for name, value in macros.items()]
        has_toolkit_vectors = any(path.endswith("/vector_types.h") for path in inputs)
        tests_text = tests.text(defines, source.resolve(), has_toolkit_vectors)
        kernels_text = kernels.text(defines, kernels_path)
    except BuildError as error:
        raise _at_culprit(error, inputs) from None

    c_text.write_if_changed(tests_path, tests_text)
    for template in (*kernels.templates.values(), *tests.typed_bodies.values()):
        inputs += map(str, template.texts)
    inputs += map(str, Path(__file__).parents[1].rglob("*.py"))
    if not is_cuda:
        c_text.write_if_changed(kernels_path, kernels_text)
    else:
        try:
            inputs += nvcc.build(toolchain, flags, kernels_text, kernels.names(), kernels_path)
        except nvcc.CompileError:
            return 1
    depfile.write(depfile_path, tests_path, [*inputs, *flag_files])
    return 0


def _choose_variant(source: Path, options: list[str]) -> param_expand.Variant:
    variants = param_expand.expand(source)
    if not options and len(variants) > 1:
        cause = f"its %PARAM% directives give {len(variants)} variants; pass --variant=N for each"
        raise BuildError(str(source), cause)
    number = options[-1].partition("=")[2] if options else "0"
    if not number.isdecimal() or int(number) >= len(variants):
        raise BuildError(str(source), f"it has no variant {number}, only 0 to {len(variants) - 1}")
    return variants[int(number)]


def _at_culprit(error: BuildError, inputs: list[str]) -> BuildError:
    """A misspelt word is in a list, which may be far from the test that uses it."""
    pattern = re.compile(rf"\b{re.escape(error.culprit)}\b")
    for path in inputs if error.culprit else ():
        if path.startswith("/usr/include/"):
            continue
        text = c_text.without_comments(c_text.read(Path(path)))
        if match := pattern.search(text):
            return BuildError(f"{path}:{text.count(chr(10), 0, match.start()) + 1}", error.cause)
    return error
