"""The step that reads a variant's tests. It alone needs the stamp, which is slow to load."""

from __future__ import annotations

import json
from pathlib import Path

from .. import c_text
from ..planning import depfile
from ..stamping.stamp import Stamp
from .cache import digest
from .steps import Steps, compiling
from .tasks import call


@compiling()
def expand(steps: Steps, source: Path, number: int, step: str) -> None:
    """Stamps a variant and compiles its C, which on the host includes its kernels."""
    # No record may outlive the plan that it describes.
    steps.folder.distrust(step)
    place = steps.place(step)
    units = [place / "tests.c", place / "kernels.c"]
    stamp = Stamp(source, units[0], [f"--variant={number}", *steps.flags], steps.toolchain)
    c_text.write_if_changed(units[0], stamp.expand(units[1], is_partial=True))
    if stamp.is_cuda:
        units.pop()
    else:
        stamp.make_kernels(units[1])
    read = [path for unit in units for path in _compile(steps, unit, f"{step}.{unit.stem}")]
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
    steps.folder.record(step, [source, *stamp.inputs, *read, *place.iterdir()], result)


def _compile(steps: Steps, unit: Path, step: str) -> list[str]:
    if read := steps.folder.current(step):
        return list(read)
    output, listing = unit.with_suffix(".o"), unit.with_suffix(".d")
    flags = [*steps.toolchain.include_flags, *steps.backend.compile_flags, "-g", *steps.flags]
    call(*steps.toolchain.cc, *flags, "-MD", "-MF", listing, "-c", unit, "-o", output)
    read = [*depfile.read(listing), str(output)]
    steps.folder.record(step, read, read)
    return list(read)
