"""The step that reads a variant's tests. It alone needs the stamp, which is slow to load."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from .. import c_text
from ..errors import BuildError
from ..planning import depfile
from ..reading import preprocessed
from ..reading.preprocessed import Preprocessed
from ..stamping.stamp import Stamp
from .files import digest
from .steps import Steps, compiling
from .tasks import call


@compiling()
def expand(steps: Steps, source: Path, number: int, step: str) -> None:
    """Stamps a variant and compiles its C, which on the host includes its kernels."""
    if steps.folder.current(step) and _stands(steps, step):
        steps.folder.settle(step, preprocessed.summary([]))
        return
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
    compiled = [_compile(steps, unit, f"{step}.{unit.stem}") for unit in units]
    parts = stamp.units if stamp.is_cuda else []
    plan = {"parts": parts, "shared": stamp.shared_names, "nvcc": stamp.toolchain.nvcc}
    (place / "plan").write_text(json.dumps(plan))
    result = {
        "objects": [str(unit.with_suffix(".o")) for unit in units],
        "lookups": stamp.lookups,
        "needs": stamp.needs if stamp.is_cuda else {},
        "units": [list(unit.kernels) for unit in parts],
        "digests": {
            name: digest([text, stamp.toolchain.nvcc])
            for unit in parts
            for name, text in unit.digests().items()
        },
    }
    read = [str(source), *stamp.inputs, *(path for each in compiled for path in each.headers)]
    whole = Preprocessed(read, [], any(each.embeds_files for each in compiled))
    steps.folder.record(step, result, place.iterdir(), whole)


def _stands(steps: Steps, step: str) -> bool:
    """For a variant that is in doubt. Its C units include all that the stamp has scanned."""
    result = steps.folder.result(step)
    lookups = result["lookups"]
    if lookups is None or any(c_text.target(path) != found for path, found in lookups.items()):
        return False
    units = (Path(path).with_suffix(".c") for path in result["objects"])
    return all(_is_compiled(steps, unit, f"{step}.{unit.stem}") for unit in units)


def _is_compiled(steps: Steps, unit: Path, step: str) -> bool:
    if not steps.folder.current(step):
        return False
    if not steps.folder.in_doubt(step):
        return True
    done = _preprocess(steps, unit)
    return steps.folder.settle(
        step, None if done.returncode else preprocessed.summary([done.stdout])
    )


def _compile(steps: Steps, unit: Path, step: str) -> Preprocessed:
    if _is_compiled(steps, unit, step):
        return Preprocessed(*steps.folder.result(step))
    output, done = unit.with_suffix(".o"), _preprocess(steps, unit)
    command = [*steps.toolchain.cc, "-g", *steps.c_flags, "-c", "-o", str(output)]
    # From the source it takes a second pass, but the compiler's messages show the macros.
    if done.returncode or done.stderr or not _compiles_quietly(command, done.stdout):
        call(*command, unit)
    if done.returncode:
        raise BuildError("cuterion run", "a source changed while it was compiled; run it again")
    source = preprocessed.summary([done.stdout])
    # Only the dependency file has the files of #embed.
    headers = [*source.headers, *depfile.read(unit.with_suffix(".d"))]
    source = source._replace(headers=list(dict.fromkeys(headers)))
    steps.folder.record(step, source, [unit, output], source)
    return source


def _preprocess(steps: Steps, unit: Path) -> subprocess.CompletedProcess[bytes]:
    options = ["-E", "-MD", "-MF", str(unit.with_suffix(".d"))]
    command = [*steps.toolchain.cc, *steps.c_flags, *options, str(unit)]
    return subprocess.run(command, capture_output=True, check=False)


def _compiles_quietly(command: list[str], text: bytes) -> bool:
    words = [*command, "-Wno-unused-command-line-argument", "-xcpp-output", "-"]
    done = subprocess.run(words, input=text, capture_output=True, check=False)
    return not done.returncode and not done.stderr
