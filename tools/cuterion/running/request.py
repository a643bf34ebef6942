"""Sorts the arguments of `cuterion run` into what is built and what the tests are told."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import BuildError

_WHERE = "cuterion run"
_ARCHITECTURES = ("80", "86", "87", "89", "90", "90a")
_LINKED = re.compile(r".*\.(cu|cpp|cc|o|a|so(\.\d+)*)", re.DOTALL)
_WITH_VALUE = re.compile(
    r"(-I|-D|-U|-L|-isystem|-iquote|-include|--(?:backend|arch|nvcc-arg)(?==|$))=?(.*)", re.DOTALL
)
# Alone, -l and -f are the tests' --list and --fail-fast.
_FOR_LINKER = re.compile(r"-l.+|-Wl,.*", re.DOTALL)
_FOR_BOTH = re.compile(r"-std=.*|-O.*|-g.?|-f.+|-m.+|-W.+|-w|-pthread")


class Request(NamedTuple):
    sources: list[Path]
    # CUDA and C++ sources, objects and libraries.
    others: list[Path]
    backend: str
    compile_flags: list[str]
    link_flags: list[str]
    nvcc_flags: list[str]
    # All of the above but the backend, as it was typed.
    build_words: list[str]
    test_flags: list[str]
    architecture: str = ""
    # None for no debugger, and empty for the backend's usual one.
    debugger: str | None = None


def read(argv: list[str]) -> Request:
    asked = Request([], [], "", [], [], [], [], [])
    words, may_be_value = iter(argv), False
    for word in words:
        test_flag_count = len(asked.test_flags)
        is_file = not word.startswith("-") and (word.endswith(".c") or _LINKED.fullmatch(word))
        if is_file and (os.path.isfile(word) or not may_be_value):
            if not os.path.isfile(word):
                raise BuildError(word, "there is no such file")
            files = asked.sources if word.endswith(".c") else asked.others
            files += {Path(word).resolve()} - set(files)
            asked.build_words.append(word)
        elif word.partition("=")[0] == "--debugger":
            asked = asked._replace(debugger=word.partition("=")[2])
        elif match := _WITH_VALUE.fullmatch(word):
            option, value = match[1], match[2] or next(words, "")
            if not value:
                raise BuildError(_WHERE, f"{option} needs a value")
            if option == "--backend":
                asked = asked._replace(backend=value)
            elif option == "--arch":
                asked = asked._replace(architecture=_architecture(value))
            else:
                _add_option(asked, option, value)
                asked.build_words.extend([word] if match[2] else [word, value])
        elif _FOR_LINKER.fullmatch(word) or _FOR_BOTH.fullmatch(word):
            asked.link_flags.append(word)
            asked.compile_flags.extend([] if _FOR_LINKER.fullmatch(word) else [word])
            asked.build_words.append(word)
        else:
            asked.test_flags.append(word)
        may_be_value = len(asked.test_flags) > test_flag_count and word.startswith("--")
    if not asked.sources:
        raise BuildError(_WHERE, "it needs a .c file of tests; see `cuterion run --help`")
    return asked


def _architecture(value: str) -> str:
    if value not in _ARCHITECTURES:
        raise BuildError(_WHERE, f"--arch takes one of {', '.join(_ARCHITECTURES)}, not '{value}'")
    return value


def _add_option(asked: Request, option: str, value: str) -> None:
    """Paths become absolute, so that a build is the same from any folder."""
    if option == "--nvcc-arg":
        asked.nvcc_flags.append(value)
    elif option in ("-D", "-U"):
        asked.compile_flags.append(option + value)
    elif option == "-L":
        folder = os.path.abspath(value)
        asked.link_flags.extend([f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", folder])
    else:
        is_searched = option == "-include" and not os.path.isfile(value)
        asked.compile_flags.extend([option, value if is_searched else os.path.abspath(value)])
