"""The steps of a build. Each runs in a process of its own, and ends by leaving its record."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import c_text
from ..errors import BuildError
from ..planning import depfile, nvcc_flags
from ..stamping import nvcc
from ..stamping.parts import Parts
from ..stamping.stamp import Stamp
from ..toolchain import Installation
from .batches import Batch
from .cache import Folder, digest
from .request import Request
from .tasks import TaskError, call


@contextlib.contextmanager
def _compiling() -> Iterator[None]:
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

    def _place(self, step: str) -> Path:
        (self.folder.path / step).mkdir(exist_ok=True)
        return self.folder.path / step

    @_compiling()
    def expand(self, source: Path, number: int, step: str) -> None:
        """Stamps a variant and compiles its C, which on the host includes its kernels."""
        # No record may outlive the plan that it describes.
        self.folder.distrust(step)
        place = self._place(step)
        units = [place / "tests.c", place / "kernels.c"]
        stamp = Stamp(source, units[0], [f"--variant={number}", *self.flags], self.toolchain)
        c_text.write_if_changed(units[0], stamp.expand(units[1], is_partial=True))
        if stamp.is_cuda:
            units.pop()
        else:
            stamp.make_kernels(units[1])
        read = [path for unit in units for path in self._compile(unit, f"{step}.{unit.stem}")]
        parts = stamp.units if stamp.is_cuda else []
        plan = {"parts": parts, "shared": stamp.shared_names, "nvcc": stamp.toolchain.nvcc}
        (place / "plan").write_text(json.dumps(plan))
        result = {
            "objects": [str(unit.with_suffix(".o")) for unit in units],
            "needs": stamp.needs if stamp.is_cuda else {},
            "units": [list(unit.kernels) for unit in parts],
            "digests": {
                name: digest([text, stamp.toolchain.nvcc])
                for unit in parts
                for name, text in unit.digests().items()
            },
        }
        self.folder.record(step, [source, *stamp.inputs, *read, *place.iterdir()], result)

    def _compile(self, unit: Path, step: str) -> list[str]:
        if read := self.folder.current(step):
            return list(read)
        output, listing = unit.with_suffix(".o"), unit.with_suffix(".d")
        flags = [*self.toolchain.include_flags, *self.backend.compile_flags, "-g", *self.flags]
        call(*self.toolchain.cc, *flags, "-MD", "-MF", listing, "-c", unit, "-o", output)
        read = [*depfile.read(listing), str(output)]
        self.folder.record(step, read, read)
        return list(read)

    @_compiling()
    def kernels(self, batch: Batch, plan: dict[str, Any], step: str) -> None:
        place, names = self._place(step), batch.digests.keys()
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

    @_compiling()
    def other(self, path: Path, step: str) -> None:
        if path.suffix not in (".cu", ".cpp", ".cc"):
            self.folder.record(step, [], {"objects": [str(path)]})
            return
        if not self.toolchain.nvcc:
            raise BuildError(str(path), "it is C++, which needs the cuda or sim backend")
        output = self._place(step) / "other.o"
        listing = output.with_suffix(".d")
        command = [*nvcc.command(self.toolchain, self.flags), "-MD", "-MF", str(listing)]
        nvcc.compile_whole(self.toolchain, command, path, output)
        self.folder.record(step, [*depfile.read(listing), output], {"objects": [str(output)]})

    def link(self, objects: list[str], program: Path) -> None:
        listing = self._place(program.parent.name) / f"{program.name}.d"
        # A library of the user's may need the runtime, which comes among Cuterion's own.
        libraries = [*self.asked.link_flags, *self.archives, *self.backend.link_flags]
        naming = ["-Xlinker", f"--dependency-file={listing}"]
        call(*self.toolchain.cc, *objects, *libraries, *naming, "-o", program)
        # The linker ends with an empty rule for each file, and escapes nothing.
        read = [line[:-1] for line in c_text.read(listing).splitlines() if line.endswith(":")]
        linked = [*objects, *self.asked.link_flags]
        self.folder.record(program.parent.name, [*objects, *read, program], linked)
