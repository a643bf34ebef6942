"""usage: cuterion flags DATABASE TESTS.c FILE [CONFIGURATION]

Writes to FILE, for `cuterion stamp --flags`, the compiler of TESTS.c and those of its flags that
change what C means. They come from DATABASE, a compile_commands.json, which alone has them all.
CONFIGURATION chooses among CMake's, where a build has several.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from .. import c_text
from ..errors import BuildError
from ..toolchain import Toolchain
from . import nvcc_flags

_FOLDER_OPTIONS = ("-I", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot")
_FILE_OPTIONS = ("-include", "-imacros")
_OTHER_OPTIONS = ("-D", "-U", "-target", "-Xclang", "-Xpreprocessor")
_WITH_VALUE = re.compile(
    f"({'|'.join(_FOLDER_OPTIONS + _FILE_OPTIONS + _OTHER_OPTIONS)})=?(.*)", re.DOTALL
)
_PLAIN = re.compile(r"-(std=|ansi$|O|f(?!diagnostics)|m|pthread$|nostdinc$|trigraphs$|-target=)")
_COMPILER = "--compiler="
NVCC_ARGUMENT = "--nvcc-arg="


def main(argv: list[str]) -> int:
    if len(argv) not in (3, 4):
        raise BuildError("cuterion flags", "it needs DATABASE, TESTS.c and FILE")
    wanted = Path(argv[1]).resolve()
    found = [entry for entry in _entries(Path(argv[0])) if entry[0].resolve() == wanted]
    if len(found) > 1 and argv[3:]:
        found = [entry for entry in found if f'-DCMAKE_INTDIR="{argv[3]}"' in entry[2]]
    if not found:
        raise BuildError(argv[0], f"it has no command for {argv[1]}")
    _write(Path(argv[2]), *found[0][1:])
    return 0


def save(build: Path, folder: Path) -> None:
    """Writes NAME.tests.flags beside each NAME.tests.c in `folder`."""
    for unit, directory, command in _entries(build / "compile_commands.json"):
        if unit.parent.resolve() == folder.resolve():
            _write(unit.with_suffix(".flags"), directory, command)


def _entries(database: Path) -> Iterator[tuple[Path, Path, list[str]]]:
    """Each generated test unit, the folder that it is compiled in, and its command."""
    try:
        for entry in json.loads(c_text.read(database)):
            if entry["file"].endswith("tests.c"):
                # CMake leaves Make's doubled dollar signs in the database.
                words = entry.get("arguments") or _split(entry["command"].replace("\\$$", "\\$"))
                yield Path(entry["directory"], entry["file"]), Path(entry["directory"]), words
    except (ValueError, KeyError, TypeError) as error:
        raise BuildError(str(database), f"it is not a compilation database: {error}") from None


def _split(command: str) -> list[str]:
    """shlex keeps the backslash that a shell drops before $ and ` between double quotes."""
    pieces = r"""'[^']*'|\\.|"(?:[^"\\]|\\.)*\""""

    def mend(piece: re.Match[str]) -> str:
        return re.sub(r"\\([$`])|(\\.)", r"\1\2", piece[0]) if piece[0][0] == '"' else piece[0]

    return shlex.split(re.sub(pieces, mend, command))


def _write(path: Path, directory: Path, command: list[str]) -> None:
    """Unlike the database, this file changes only when its flags do."""
    compiler = list(itertools.takewhile(lambda word: word[:1] not in "-@", command))
    lines = [_COMPILER + word for word in compiler]
    for option, value in options(_with_response_files(command[len(compiler) :], directory)):
        if option in _FOLDER_OPTIONS or (option in _FILE_OPTIONS and (directory / value).is_file()):
            value = os.path.normpath(directory / value)
        if option in ("-I", "-D", "-U") or (not value and _PLAIN.match(option)):
            lines.append(option + value)
        elif value:
            lines += [option, value]
    c_text.write_if_changed(path, "".join(f"{line}\n" for line in lines))


def _with_response_files(words: list[str], directory: Path) -> Iterator[str]:
    for word in words:
        is_file = word.startswith("@") and (directory / word[1:]).is_file()
        yield from shlex.split(c_text.read(directory / word[1:])) if is_file else [word]


def options(flags: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, be that attached, the next word or behind -Wp. Others have ''."""
    words = iter(flags)
    for word in words:
        if word.startswith("-Wp,"):
            yield from options(word.split(",")[1:])
        elif match := _WITH_VALUE.fullmatch(word):
            yield match[1], match[2] or next(words, "")
        else:
            yield word, ""


def _expand(arguments: list[str]) -> tuple[list[str], list[Path]]:
    flags: list[str] = []
    files: list[Path] = []
    for argument in arguments:
        if argument.startswith("--flags="):
            files.append(Path(argument.partition("=")[2]))
            flags += filter(None, c_text.read(files[-1]).split("\n"))
        else:
            flags.append(argument)
    return flags, files


def expand(arguments: list[str]) -> tuple[list[str], list[Path]]:
    """Replaces each --flags=FILE with the flags in FILE. Also gives the files."""
    flags, files = _expand(arguments)
    return [flag for flag in flags if not flag.startswith((_COMPILER, NVCC_ARGUMENT))], files


def with_compiler(toolchain: Toolchain, arguments: list[str]) -> Toolchain:
    """A project's C compiler may be another than Cuterion's, and a suite has flags for nvcc."""
    flags = _expand(arguments)[0]
    compiler = [flag.removeprefix(_COMPILER) for flag in flags if flag.startswith(_COMPILER)]
    own = [flag.removeprefix(NVCC_ARGUMENT) for flag in flags if flag.startswith(NVCC_ARGUMENT)]
    return toolchain._replace(cc=compiler or toolchain.cc, nvcc=nvcc_flags.merged(toolchain, own))
