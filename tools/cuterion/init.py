"""usage: cuterion init [--meson | --cmake] [FOLDER]

Writes a first test, and the lines that build it, into tests/ under FOLDER or the current folder.
It is for CMake if that folder has a CMakeLists.txt and no meson.build, and otherwise for Meson.
A file that is already there stays as it is.
"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import NamedTuple

from .errors import BuildError
from .toolchain import Installation


class _BuildSystem(NamedTuple):
    file: str
    # The top file of a new project, and what any project's must have after that.
    project: str
    entry: str
    tests: str
    command: str


_SYSTEMS = {
    "--meson": _BuildSystem(
        "meson.build",
        "project(\n  'tests',\n  'c',\n  meson_version: '>=1.4',\n"
        "  default_options: ['buildtype=debugoptimized'],\n)\n",
        "subdir('tests')\n",
        "add_languages('c', native: false)\n"
        "cuterion_suites = {'reverse': {'source': files('reverse.c')}}\n"
        "subdir('cuterion')\n",
        "meson setup build && meson test -C build --print-errorlogs",
    ),
    "--cmake": _BuildSystem(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(tests C)\n",
        "enable_testing()\nadd_subdirectory(tests)\n",
        "enable_language(C)\n"
        "find_package(Cuterion REQUIRED)\n"
        "cuterion_add_suite(reverse reverse.c)\n",
        "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure",
    ),
}


def main(argv: list[str], installation: Installation) -> int:
    chosen = [word for word in argv if word in _SYSTEMS]
    rest = [word for word in argv if word not in _SYSTEMS]
    if len(chosen) > 1 or len(rest) > 1 or any(word.startswith("-") for word in rest):
        raise BuildError("cuterion init", "it takes --meson or --cmake, and one folder")
    root, data = Path(*rest), Path(installation.layout.data)
    is_cmake = (root / "CMakeLists.txt").exists() and not (root / "meson.build").exists()
    system = _SYSTEMS[chosen[0] if chosen else "--cmake" if is_cmake else "--meson"]

    for name in ("reverse.c", "reverse.inl"):
        _create(root / "tests" / name, (data / "examples/first" / name).read_text())
    if system.file == "meson.build":
        # Meson enters only folders of the source tree.
        _create(root / "tests/cuterion/meson.build", (data / "suites/meson.build").read_text())
    top = root / system.file
    # A project may name its suites itself, and Meson enters a folder only once.
    has_own_suites = top.is_file() and "subdir('tests/cuterion')" in top.read_text(errors="replace")
    if not has_own_suites:
        _create(root / "tests" / system.file, system.tests, needed=system.tests)
        _create(top, system.project + system.entry, needed=system.entry)

    print(f"\nRun it with\n    cuterion run {shlex.quote(str(root / 'tests/reverse.c'))}")
    if has_own_suites:
        print(f"Run the suites that {top} names with\n    {system.command}")
    else:
        print(f"or{f', in {root},' if rest else ''} with\n    {system.command}")
    return 0


def _create(path: Path, text: str, needed: str = "") -> None:
    """Of a file that is there, it tells which lines of `needed` it lacks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x") as file:
            file.write(text)
    except FileExistsError:
        present = {line.strip() for line in path.read_text(errors="replace").splitlines()}
        missing = [f"\n    {line}" for line in needed.splitlines() if line not in present]
        print(f"kept  {path}{'; add to it:' if missing else ''}{''.join(missing)}")
    else:
        print(f"wrote {path}")
