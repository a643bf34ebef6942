"""The steps of a build. Each runs in a process of its own, and ends by leaving its record."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import BuildError
from ..planning import nvcc_flags
from ..reading import search_path
from ..stamping import nvcc
from ..stamping.parts import Parts
from ..toolchain import Installation
from . import compilers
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
    def __init__(self, asked: Request, installation: Installation, backend: str) -> None:
        """Waits for any other run of the same build."""
        self.asked = asked
        self.backend, self.archives = installation.backends[backend], installation.archives(backend)
        self.toolchain = installation.toolchain(backend)
        target = [f"-arch=sm_{asked.architecture}"] if asked.architecture else []
        for flags in (asked.nvcc_flags, target):
            self.toolchain = self.toolchain._replace(nvcc=nvcc_flags.merged(self.toolchain, flags))
        self.flags = ["-O1", *asked.compile_flags]
        self.c_flags = [*self.toolchain.include_flags, *self.backend.compile_flags, *self.flags]
        self._nvcc = nvcc.command(self.toolchain, self.flags) if self.toolchain.nvcc else []
        identity = [asked.sources, asked.others, self.c_flags, self._nvcc, backend, installation]
        self.folder = Folder(identity, compilers.ask([*installation.cc, *self.c_flags], self._nvcc))

    def prepare_to_stamp(self) -> None:
        """Every stamp asks this, and those that are forked from here have the answer."""
        c_command = [*self.toolchain.cc, *self.toolchain.include_flags, *self.flags]
        search_path.of_project(tuple(self._nvcc or c_command), bool(self._nvcc))

    def place(self, step: str) -> Path:
        (self.folder.path / step).mkdir(exist_ok=True)
        return self.folder.path / step

    @compiling()
    def kernels(self, batch: Batch, plan: dict[str, Any], step: str) -> None:
        place, names = self.place(step), batch.digests.keys()
        parts = Parts(*plan["parts"][batch.unit])
        toolchain = self.toolchain._replace(nvcc=plan["nvcc"])
        unit, output = place / "unit.o", place / "kernels.o"
        source = unit.with_suffix(".cu")
        command = nvcc.write_unit(toolchain, self.flags, parts.text(names), source)
        read = nvcc.compile_unit(toolchain, command, source, parts.plain_kernels(names), unit)
        hidden = nvcc.seal(toolchain, unit, plan["shared"], output)
        for path in set(place.iterdir()) - {output, source}:
            path.unlink()
        result: dict[str, object] = {
            "variant": batch.variant,
            "digests": batch.digests,
            "hidden": hidden,
        }
        result |= {"command": command, "source": str(source)}
        self.folder.record(step, result, [source, output], read)

    @compiling()
    def other(self, path: Path, step: str) -> None:
        if path.suffix not in (".cu", ".cpp", ".cc"):
            self.folder.record(step, {"objects": [str(path)]})
            return
        if not self.toolchain.nvcc:
            raise BuildError(str(path), "it is C++, which needs the cuda or sim backend")
        output = self.place(step) / "other.o"
        read = nvcc.compile_whole(self.toolchain, self._nvcc, path, output)
        result = {"objects": [str(output)], "command": self._nvcc, "source": str(path)}
        self.folder.record(
            step, result, [output], read._replace(headers=[str(path), *read.headers])
        )

    def ask_again(self, step: str) -> None:
        """Has nvcc's preprocessor say whether a step that is in doubt still stands."""
        result, pass_count = self.folder.result(step), len(self.folder.passes(step))
        answer = nvcc.preprocess(result["command"], Path(result["source"]), pass_count > 1)
        self.folder.settle(step, answer)

    def link(self, objects: list[str], program: Path) -> None:
        # A library of the user's may need the runtime, which comes among Cuterion's own.
        libraries = [*self.asked.link_flags, *self.archives, *self.backend.link_flags]
        # A build ID is a hash of all the kernels, and a quarter of the linker's time.
        call(*self.toolchain.cc, "-Wl,--build-id=none", *objects, *libraries, "-o", program)
