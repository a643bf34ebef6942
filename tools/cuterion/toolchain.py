"""What a build of Cuterion has settled on. The `cuterion` command carries it."""

from __future__ import annotations

import os
from typing import NamedTuple


class Toolchain(NamedTuple):
    backend: str
    cc: list[str]
    # Cuterion's headers, Criterion's and the toolkit's.
    include_flags: list[str]
    # With its flags; empty on the host backend.
    nvcc: list[str]


class Backend(NamedTuple):
    """How a test program is built for one backend."""

    nvcc: list[str]
    # Criterion's headers and the toolkit's.
    include_flags: list[str]
    compile_flags: list[str]
    # Cuterion's, by their paths in a build's framework folder. An installation has them flat.
    archives: list[str]
    link_flags: list[str]


class Layout(NamedTuple):
    """The folders of an installation, or those of a build that stand for them."""

    tools: str
    include: str
    # It holds suites/ and examples/first/.
    data: str
    libraries: str

    def seen_from(self, folder: str) -> Layout:
        return Layout(*(os.path.normpath(os.path.join(folder, path)) for path in self))


class Installation(NamedTuple):
    cc: list[str]
    backends: dict[str, Backend]
    layout: Layout

    def toolchain(self, backend: str) -> Toolchain:
        include, chosen = self.layout.include, self.backends[backend]
        own = [f"-I{include}", f"-I{include}/cuterion/internal/mended"]
        return Toolchain(backend, self.cc, [*own, *chosen.include_flags], chosen.nvcc)

    def archives(self, backend: str) -> list[str]:
        folder = self.layout.libraries
        nested = (os.path.join(folder, name) for name in self.backends[backend].archives)
        return [
            path if os.path.exists(path) else os.path.join(folder, os.path.basename(path))
            for path in nested
        ]
