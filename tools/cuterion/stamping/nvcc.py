"""Turns a kernel unit into an object, on the cuda and sim backends.

A third of nvcc's time goes to compiling a unit again for the host, where a unit of plain kernels
has nothing to run. Such a unit is compiled for the GPU alone, and a few lines of C embed the result
and name its kernels.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .. import c_text
from ..errors import BuildError
from ..planning import compile_flags, depfile, nvcc_flags
from ..reading import preprocessed
from ..reading.preprocessed import Preprocessed
from ..toolchain import Toolchain
from . import device_link
from .parts import Parts

# A section of machine code, or an entry of PTX.
_KERNEL_NAME = re.compile(rb"(?:\.text\.|\.entry )(_ZL?(\d+))?(\w+)")

# The variable of a unit that includes device_assert.h.
_ASSERTION_RECORD = "ct_failed_assertion_"

# The flags of a C compiler that also mean something to nvcc's own host compiler.
_FOR_HOST_COMPILER = re.compile(r"-(pthread|fopenmp|f(no-)?(un)?signed-char)")

# nvcc hands paths to a shell. It spoils one that has these, and a folder's that has a ' too.
_SPOILED = re.compile(r'["\\$`]')

# nvcc writes a quote in a path as \", which ptxas cannot read. This goes before ptxas's command,
# and spells it in octal.
_QUOTE_IN_PATH = re.compile(rb'\.file\s.*\\"')
_MEND_PATHS = r"""for word; do
    case $word in *.ptx) sed -i '/^\s*\.file/{s/\\\\/\\134/g; s/\\"/\\042/g}' "$word" ;; esac
done
exec "$@"
"""


class CompileError(Exception):
    """The compiler has said why."""


def command(toolchain: Toolchain, flags: list[str]) -> list[str]:
    """nvcc, with the include paths and macros among a C compiler's flags."""
    words, macros = list(toolchain.nvcc), {}
    options = list(compile_flags.options([*toolchain.include_flags, *flags]))
    # nvcc spoils a path with these. To keep their order, all paths then go past it.
    paths = "".join(value for option, value in options if option in ("-I", "-isystem"))
    is_odd = "'" in paths or _SPOILED.search(paths)
    for option, value in options:
        if option in ("-D", "-U"):
            # nvcc puts every -U before every -D, so only the last word on a macro is passed.
            macros[re.split("[=(]", value)[0]] = option + _listed(_for_shell(value))
        elif option in ("-iquote", "-idirafter") or (is_odd and option in ("-I", "-isystem")):
            words.append(f"-Xcompiler={option},{_listed(shlex.quote(value))}")
        elif option in ("-I", "-isystem"):
            words += [option, f'"{value}"']
        elif option in ("-include", "-imacros"):
            # -imacros is -include less the declarations, and nvcc has only the latter.
            words += ["-include", f'"{_forced_header(value)}"']
        elif match := _FOR_HOST_COMPILER.fullmatch(option.partition("=")[0]):
            words.append(f"-Xcompiler={match[0]}")
    return [*words, *macros.values()]


def _forced_header(path: str) -> str:
    """It cannot go past nvcc, or the host's last compile would read it a second time."""
    spoiled = re.compile("['\"`]")
    if spoiled.search(path):
        folder, name = os.path.split(path)
        path = os.path.relpath(os.path.join(os.path.realpath(folder), name))
    if spoiled.search(path):
        raise BuildError(
            path, "nvcc cannot -include a path that has a quote; give its folder by -I"
        )
    return path


def _for_shell(text: str) -> str:
    """nvcc hands values to a shell, between double quotes."""
    return re.sub(r"([\\$`])", r"\\\1", text)


def _listed(text: str) -> str:
    """nvcc reads a value as a list, and cuts it at each comma."""
    return re.sub(r'([\\,"])', r"\\\1", text)


def build_all(
    toolchain: Toolchain, flags: list[str], units: list[Parts], shared: list[str], output: Path
) -> list[str]:
    """Makes one object of a variant's units, and gives the headers that they read."""
    paths = [output.with_suffix(f".{index}.o") for index in range(len(units))]
    headers = []
    for unit, path in zip(units, paths if units[1:] else [output]):
        text, kernels = unit.text(unit.kernels), unit.plain_kernels(unit.kernels)
        headers += build(toolchain, flags, text, kernels, path)
    if units[1:]:
        sealed = [path.with_suffix(".sealed.o") for path in paths]
        for path, target in zip(paths, sealed):
            seal(toolchain, path, shared, target)
        _run([*toolchain.cc, "-r", "-nostdlib", *map(str, sealed), "-o", str(output)])
        # It no longer describes the output.
        output.with_suffix(".headers").unlink(missing_ok=True)
    return headers


def seal(toolchain: Toolchain, unit: Path, shared: list[str], output: Path) -> list[str]:
    """Hides all but the instances and the `shared` names, so that units which define the same
    things, perhaps differently, can be linked together. Host code that no instance uses is dropped,
    such as a file's `main`, and with it the need for the libraries that it calls. Gives the
    names of C that it has hidden."""
    defined = device_link.symbols(unit, "--extern-only", "--defined-only").split()[2::3]
    kept = [name for name in defined if name.startswith("ct_instance_")]
    kept += sorted(set(shared).intersection(defined))
    hidden = [name for name in set(defined) - set(kept) if not name.startswith("_Z")]
    if not kept:
        # The linker refuses to drop everything.
        _run([*toolchain.cc, "-xc", "-c", "-", "-o", str(output)], "typedef int nothing;")
        return hidden
    if set(kept) == set(defined):
        shutil.copyfile(unit, output)
        return hidden
    roots = [f"-Wl,-u,{name}" for name in kept]
    options = ["-r", "-nostdlib", "-Wl,--gc-sections,--force-group-allocation", *roots]
    _run([*toolchain.cc, *options, str(unit), "-o", str(output)])
    # objcopy hides a C++ unique symbol only once it is weak.
    listing = output.with_suffix(".symbols")
    for option, names in (("--weaken-symbols", defined), ("--keep-global-symbols", kept)):
        listing.write_text("".join(f"{name}\n" for name in names))
        _run(["objcopy", f"{option}={listing}", str(output)])
    return hidden


def build(
    toolchain: Toolchain, flags: list[str], unit: str, kernels: dict[str, str] | None, output: Path
) -> list[str]:
    """Compiles only if the unit, the command or a header has changed, and gives the headers."""
    unit_path, headers_path = output.with_suffix(".cu"), output.with_suffix(".headers")
    nvcc = write_unit(toolchain, flags, unit, unit_path)
    if not _is_fresh(output, headers_path):
        # The list is written last, so what a killed compile leaves is never fresh.
        for path in (headers_path, output):
            path.unlink(missing_ok=True)
        headers = compile_unit(toolchain, nvcc, unit_path, kernels, output).headers
        depfile.write(headers_path, output, [unit_path, *headers])
    return [path for path in depfile.read(headers_path) if Path(path).name != unit_path.name]


def write_unit(toolchain: Toolchain, flags: list[str], unit: str, path: Path) -> list[str]:
    """Gives the command for it."""
    nvcc = [*command(toolchain, flags), "-Xcompiler=-ffunction-sections,-fdata-sections"]
    # By these words the simulator leaves the unit's own lines out of reports and coverage.
    c_text.write_if_changed(path, f"// cuterion stamp: {nvcc!r}\n{unit}")
    return nvcc


def compile_unit(
    toolchain: Toolchain, nvcc: list[str], unit: Path, kernels: dict[str, str] | None, output: Path
) -> Preprocessed:
    """`kernels` maps each instance's symbol to its kernel's name; None if there is host code."""
    if kernels is None or (kernels and nvcc_flags.is_relocatable(nvcc)):
        return compile_whole(toolchain, nvcc, unit, output)
    image, read = output.with_suffix(".fatbin"), preprocessed.summary([])
    if kernels:
        read = _compile([*nvcc, "-fatbin", "--no-compress"], unit, image)
    else:
        image.write_bytes(b"")
    glue = _embedding(image, kernels)
    if glue is None:
        return compile_whole(toolchain, nvcc, unit, output)
    _run([*toolchain.cc, *toolchain.include_flags, "-xc", "-c", "-", "-o", str(output)], glue)
    return read


def compile_whole(
    toolchain: Toolchain, nvcc: list[str], source: Path, output: Path
) -> Preprocessed:
    """Compiles for the host and the device, to an object that needs no device link."""
    is_relocatable = nvcc_flags.is_relocatable(nvcc)
    compiled = output.with_suffix(".relocatable.o") if is_relocatable else output
    read = _compile([*nvcc, "-c"], source, compiled)
    if is_relocatable:
        device_link.complete(toolchain, compiled, output, _run)
    return read


def preprocess(nvcc: list[str], source: Path, has_many_passes: bool) -> Preprocessed | None:
    """What a compile would start from, or None if it fails. -E makes one pass, and -M all."""
    with tempfile.TemporaryDirectory() as scratch:
        mode = (
            ["-M", "-o", f"{scratch}/out"] if has_many_passes else ["-E", "-o", f"{scratch}/out.ii"]
        )
        words = [*nvcc, *mode, *_keeping(source, scratch)]
        done = subprocess.run(words, capture_output=True, check=False)
        return None if done.returncode else _kept(scratch)


def _compile(nvcc: list[str], source: Path, output: Path) -> Preprocessed:
    """nvcc keeps what its preprocessor gave, which spares a pass to learn what it read."""
    with tempfile.TemporaryDirectory() as scratch:
        if source.suffix != ".cu":
            # It hands plain C++ straight to the host's compiler.
            _run([*nvcc, "-E", "-o", f"{scratch}/out.ii", *_keeping(source, scratch)])
        _run_mending([*nvcc, "-o", f"{scratch}/out", *_keeping(source, scratch)], Path(scratch))
        shutil.copyfile(f"{scratch}/out", output)
        return _kept(scratch)


def _run_mending(nvcc: list[str], scratch: Path) -> None:
    done = subprocess.run(nvcc, stderr=subprocess.PIPE, check=False)
    kept = (path.read_bytes() for path in scratch.glob("*.ptx"))
    if done.returncode and any(map(_QUOTE_IN_PATH.search, kept)):
        (scratch / "mend").write_text(_MEND_PATHS)
        _run([*nvcc, f"--ptxas-prefix=sh {scratch}/mend"])
        return
    sys.stderr.buffer.write(done.stderr)
    sys.stderr.flush()
    if done.returncode:
        raise CompileError


def _keeping(source: Path, scratch: str) -> list[str]:
    """The end of a command. A source whose path nvcc would spoil is included by a stand-in."""
    if _SPOILED.search(f"{source} {source.resolve()}"):
        line = c_text.include_line(source.absolute())
        source = Path(scratch, f"source{source.suffix}")
        c_text.write_if_changed(source, f"{line}\n")
    return ["--keep", f"--keep-dir={scratch}", str(source)]


def _kept(scratch: str) -> Preprocessed:
    paths = sorted(path for path in Path(scratch).iterdir() if path.name.endswith(".ii"))
    return preprocessed.summary(p.read_bytes().replace(os.fsencode(scratch), b"") for p in paths)


def _is_fresh(output: Path, headers_path: Path) -> bool:
    try:
        built = output.stat().st_mtime_ns
        return all(os.stat(path).st_mtime_ns <= built for path in depfile.read(headers_path))
    except FileNotFoundError:
        return False


def _run(command: list[str], source: str = "") -> None:
    data = source.encode("utf-8", "surrogateescape")
    if subprocess.run(command, input=data, check=False).returncode:
        raise CompileError


def _embedding(image: Path, kernels: dict[str, str]) -> str | None:
    """None if the image does not show each kernel's mangled name, as for one in a namespace."""
    content = image.read_bytes()
    mangled = {
        rest[: int(length or len(rest))].decode(): (prefix + rest).decode()
        for prefix, length, rest in set(_KERNEL_NAME.findall(content))
    }
    if not set(kernels.values()) <= mangled.keys():
        return None
    # cuobjdump looks in this section.
    assembly = (
        '.pushsection .nv_fatbin, "a"\n.balign 8\n'
        f"ct_image_: .incbin {c_text.quote(str(image))}\n.popsection"
    )
    lines = [
        "#include <cuterion/internal/registry.h>",
        f"__asm__({c_text.quote(assembly)});",
        'extern __attribute__((visibility("hidden"))) const char ct_image_[];',
        "static ct_module_ module = {ct_image_};",
    ]
    common = ".module = &module"
    if _ASSERTION_RECORD.encode() in content:
        lines.append(f'static const char assertion[] = "{_ASSERTION_RECORD}";')
        common += ", .assertion = assertion"
    for symbol, name in kernels.items():
        lines.append(f'const ct_instance_ {symbol} = {{{common}, .name = "{mangled[name]}"}};')
    return "\n".join([*lines, ""])
