"""What a build of Cuterion has settled on. The `cuterion` command carries it."""

from __future__ import annotations

from typing import NamedTuple


class Toolchain(NamedTuple):
    backend: str
    cc: list[str]
    # Cuterion's headers, Criterion's and the toolkit's.
    include_flags: list[str]
    # With its flags; empty on the host backend.
    nvcc: list[str]
