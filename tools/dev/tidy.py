"""usage: tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on the project's C code, with the flags of the build and of build-cuda/, if that
exists. Test sources and kernel templates are compiled only inside generated units, so those stand
in for them, cut down to a size that is quick to lint. It generates only the units of the suites
that use one of the files.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))

from cuterion import c_text  # noqa: E402

_INCLUDE = re.compile(r'^#include "(.*)"', re.MULTILINE)
_DIAGNOSTIC_START = re.compile(r"^(?=(?:\S.*:\d+:\d+: )?(?:warning|error): )", re.MULTILINE)
_LATER_ROWS = re.compile(r"^(\{.*\},\n)(?:\{.*\},\n)+", re.MULTILINE)
_INSTANCE_START = "#undef CT_INSTANCE_\n"


class Unit(NamedTuple):
    path: Path
    folder: Path
    flags: list[str]


def read_units(build: Path) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
        flags = [word for word in words if word.startswith(("-I", "-D", "-U", "-std", "-isystem"))]
        units.append(Unit((build / entry["file"]).resolve(), build, flags))
    return units


def stamped_from(build: Path) -> dict[Path, Path]:
    """The test source of each unit that `cuterion stamp` writes."""
    return {
        Path(unit).resolve(): Path(target["target_sources"][0]["sources"][0]).resolve()
        for target in json.loads((build / "meson-info/intro-targets.json").read_bytes())
        if target["name"].endswith(".stamp")
        for unit in target["filename"]
    }


def names_any(source: Path, files: set[Path]) -> bool:
    """Whether it, or a header of its own, names one of them as a template or an include."""
    text = "".join(c_text.with_local_includes(source, []).values())
    return any(re.search(f'["/]{re.escape(file.name)}"', text) for file in files)


def needed(build: Path, files: set[Path]) -> list[Unit]:
    """The units of the build that compile one of the files."""
    units, sources = read_units(build), stamped_from(build)
    included = files - {unit.path for unit in units} - set(sources.values())
    wanted = files | {source for source in set(sources.values()) if names_any(source, included)}
    return [unit for unit in units if sources.get(unit.path, unit.path) in wanted]


def generate(build: Path, units: list[Unit]) -> None:
    targets = {str(unit.path.relative_to(build)) for unit in units if build in unit.path.parents}
    if targets and subprocess.run(["ninja", "--quiet", *targets], cwd=build).returncode:
        sys.exit("cannot generate the units of the suites")


def with_few_instances(unit: Unit, scratch: Path) -> Unit | None:
    """A copy of a kernel unit with only the first and the last instance of each template."""
    head, *instances = unit.path.read_text().split(_INSTANCE_START)
    if not instances:
        return None
    templates = [tuple(_INCLUDE.findall(instance)) for instance in instances]
    last = {template: index for index, template in enumerate(templates)}
    kept = sorted({*last.values(), *map(templates.index, last)})
    copy = scratch / unit.path.name
    copy.write_text(_INSTANCE_START.join([head, *(instances[index] for index in kept)]))
    return unit._replace(path=copy)


def with_few_cases(unit: Unit, scratch: Path) -> Unit:
    """A copy of a test unit with only the first row of each table."""
    copy = scratch / unit.path.name
    copy.write_text(_LATER_ROWS.sub(r"\1", unit.path.read_text()))
    return unit._replace(path=copy)


def choose(units: list[Unit], unlinted: set[Path], scratch: Path) -> list[Unit]:
    """One unit for each source, which it takes out of `unlinted`, and every kernel unit."""
    chosen = []
    for unit in units:
        covered, is_stamped = {unit.path}, unit.path.name.endswith(".tests.c")
        if is_stamped:
            covered = set(map(Path, _INCLUDE.findall(unit.path.read_text())))
        if covered & unlinted:
            unlinted -= covered
            chosen.append(with_few_cases(unit, scratch) if is_stamped else unit)
        elif unit.path.name.endswith(".kernels.c") and (copy := with_few_instances(unit, scratch)):
            unlinted -= set(map(Path, _INCLUDE.findall(copy.path.read_text())))
            chosen.append(copy)
    return chosen


def lint(unit: Unit) -> list[str]:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", "--header-filter=.*"]
    command += [str(unit.path), "--", *unit.flags]
    result = subprocess.run(command, cwd=unit.folder, capture_output=True, errors="replace")
    found = [text for text in _DIAGNOSTIC_START.split(result.stdout) if text]
    if result.returncode and not found:
        return [f"{unit.path}: clang-tidy failed\n{result.stderr}"]
    return [text for text in found if "[clang-diagnostic-error]" in text or is_ours(text, unit)]


def is_ours(diagnostic: str, unit: Unit) -> bool:
    """False for generated glue, and for other projects' headers."""
    path = (unit.folder / re.split(r":\d+:\d+: ", diagnostic)[0]).resolve()
    is_glue = path.name.endswith((".tests.c", ".kernels.c"))
    return not is_glue and (ROOT in path.parents or unit.folder in path.parents)


def main(build_folder: str, *sources: str) -> int:
    build, cuda_build = Path(build_folder).resolve(), ROOT / "build-cuda"
    unlinted = {Path(source).resolve() for source in sources}
    units = needed(build, unlinted)
    generate(build, units)
    if (cuda_build / "compile_commands.json").exists():
        # Generating its units would run nvcc, so only those that are there count.
        units += [unit for unit in needed(cuda_build, unlinted) if unit.path.exists()]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = pool.map(lint, choose(units, unlinted, Path(scratch)))
        # A finding in a header comes from each unit that includes it.
        findings = {text.partition("\n")[0]: text for report in reports for text in report}
    print("".join(findings.values()), end="")
    for path in sorted(unlinted):
        print(f"{path.relative_to(ROOT)}: skipped, as the build does not compile it")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
