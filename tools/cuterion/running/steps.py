"""The steps of a build. Each runs in a process of its own, and ends by leaving its record."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import c_text
from ..errors import BuildError
from ..planning import depfile, nvcc_flags
from ..stamping import nvcc
from ..stamping.parts import Parts
from ..toolchain import Installation
from .batches import Batch
from .cache import Folder
from .request import Request
from .tasks import TaskError, call


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    try:
        yield
    except nvcc.CompileError:
        raise TaskError from None


class Steps:
    def __init__(
        self, asked: Request, installation: Installation, backend: str, folder: Folder
    ) -> None:
        self.asked, self.folder = asked, folder
        self.backend, self.archives = installation.backends[backend], installation.archives(backend)
        toolchain = installation.toolchain(backend)
        self.toolchain = toolchain._replace(nvcc=nvcc_flags.merged(toolchain, asked.nvcc_flags))
        self.flags = ["-O1", *asked.compile_flags]

    def place(self, step: str) -> Path:
        (self.folder.path / step).mkdir(exist_ok=True)
        return self.folder.path / step

    @compiling()
    def kernels(self, batch: Batch, plan: dict[str, Any], step: str) -> None:
        place, names = self.place(step), batch.digests.keys()
        parts = Parts(*plan["parts"][batch.unit])
        toolchain = self.toolchain._replace(nvcc=plan["nvcc"])
        unit, output = place / "unit.o", place / "kernels.o"
        read = nvcc.build(
            toolchain, self.flags, parts.text(names), parts.plain_kernels(names), unit
        )
        hidden = nvcc.seal(toolchain, unit, plan["shared"], output)
        for path in set(place.iterdir()) - {output, unit.with_suffix(".cu")}:
            path.unlink()
        result = {"variant": batch.variant, "digests": batch.digests, "hidden": hidden}
        self.folder.record(step, [*read, output], result)

    @compiling()
    def other(self, path: Path, step: str) -> None:
        if path.suffix not in (".cu", ".cpp", ".cc"):
            self.folder.record(step, [], {"objects": [str(path)]})
            return
        if not self.toolchain.nvcc:
            raise BuildError(str(path), "it is C++, which needs the cuda or sim backend")
        output = self.place(step) / "other.o"
        listing = output.with_suffix(".d")
        command = [*nvcc.command(self.toolchain, self.flags), "-MD", "-MF", str(listing)]
        nvcc.compile_whole(self.toolchain, command, path, output)
        self.folder.record(step, [*depfile.read(listing), output], {"objects": [str(output)]})

    def link(self, objects: list[str], program: Path) -> None:
        listing = self.place(program.parent.name) / f"{program.name}.d"
        # A library of the user's may need the runtime, which comes among Cuterion's own.
        libraries = [*self.asked.link_flags, *self.archives, *self.backend.link_flags]
        # A build ID is a hash of all the kernels, and a quarter of the linker's time.
        options = ["-Wl,--build-id=none", "-Xlinker", f"--dependency-file={listing}"]
        call(*self.toolchain.cc, *options, *objects, *libraries, "-o", program)
        # The linker ends with an empty rule for each file, and escapes nothing.
        read = [line[:-1] for line in c_text.read(listing).splitlines() if line.endswith(":")]
        linked = [*objects, *self.asked.link_flags]
        self.folder.record(program.parent.name, [*objects, *read, program], linked)
