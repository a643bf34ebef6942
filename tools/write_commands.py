#!/usr/bin/env python3
"""Meson's helper: writes the `cuterion` command, to use in the build folder and to install.

Each backend also gets a command that stamps for it, which its package names.
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from cuterion.c_text import write_if_changed
from cuterion.toolchain import Backend, Layout

ROOT = Path(__file__).resolve().parents[1]

COMMAND = """#!{python}
\"\"\"Cuterion's tools, with the toolchains that the libraries were built for.\"\"\"

import os
import sys

HERE = os.path.dirname(os.path.realpath(__file__))
sys.path.insert(0, os.path.normpath(os.path.join(HERE, {layout.tools!r})))

from cuterion.cli import main
from cuterion.toolchain import Backend, Installation, Layout

installation = Installation({cc!r}, {backends!r}, {layout!r}.seen_from(HERE))
sys.exit(main(sys.argv[1:], installation.toolchain(backend={backend!r}), installation))
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    for name in ("bindir", "datadir", "includedir", "libdir"):
        parser.add_argument(f"--{name}", required=True, help="where to install; absolute")
    parser.add_argument("--cc", required=True, help="its words, between tabs")
    parser.add_argument(
        "--list",
        action="append",
        required=True,
        help="BACKEND, a field of it and that field's words, between tabs; the default one first",
    )
    return parser.parse_args()


def read_backends(lists: list[str]) -> dict[str, Backend]:
    fields: dict[str, dict[str, list[str]]] = {}
    for name, field, *words in (text.split("\t") for text in lists):
        fields.setdefault(name, {})[field] = list(filter(None, words))
    return {name: Backend(**values) for name, values in fields.items()}


def write(path: Path, **values: object) -> None:
    # An installed command outlives the virtual environment that Meson ran in.
    python = os.path.realpath(sys.executable)
    # The tools need no site packages, which can take longer to set up than a command to run.
    python = "/usr/bin/env python3" if " " in python else f"{python} -S"
    path.parent.mkdir(parents=True, exist_ok=True)
    if write_if_changed(path, COMMAND.format(python=python, **values)):
        path.chmod(0o755)


def main() -> None:
    options = parse_arguments()
    backends = read_backends(options.list)
    shared = {"cc": options.cc.split("\t"), "backends": backends}
    folders = (ROOT / "tools", ROOT / "framework/include", ROOT, options.build / "framework")
    built = Layout(*map(str, folders))
    data = f"{options.datadir}/cuterion"
    installed = (data, options.includedir, data, options.libdir)

    commands = [("cuterion", next(iter(backends)), options.bindir)]
    commands += [(f"cuterion-{name}", name, f"{data}/bin") for name in backends]
    for command, name, folder in commands:
        write(options.build / "bin" / command, backend=name, layout=built, **shared)
        # Relative paths let a prefix be moved.
        relative = Layout(*(os.path.relpath(path, folder) for path in installed))
        write(options.build / "install" / command, backend=name, layout=relative, **shared)


if __name__ == "__main__":
    main()
