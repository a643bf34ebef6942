"""A folder that looks like the toolkit, and the environment that leads builds and programs to it.

Builds remember the path of their compiler, so the folder stays, in the user's cache.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ..errors import BuildError
from ..running import cache, files
from ..toolchain import Installation
from . import nvcc

_LIBRARY = "libcuterion-cuda.so"
_LINKERS = ("ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold")
# What builds look for beside nvcc. The folder may be /usr/bin, so not all of it is taken.
_BESIDE_NVCC = ("bin2c", "crt", "cuobjdump", "fatbinary", "nvdisasm", "nvlink", "ptxas")
_PLUGIN = "cuterion_sim_plugin"

_SCRIPT = """#!{python}
import sys
sys.path.insert(0, {tools!r})
from cuterion.simulating.{module} import main
main(*{arguments!r})
"""
# The user's own path must not gain the tools' other modules.
_PLUGIN_TEXT = """import sys
sys.path.insert(0, {tools!r})
from cuterion.simulating.pytest_plugin import pytest_runtest_makereport
sys.path.remove({tools!r})
"""


def _library(installation: Installation) -> Path:
    folder = Path(installation.layout.libraries)
    for path in (folder / _LIBRARY, folder / "sim/fronts/shared" / _LIBRARY):
        if path.exists():
            return path
    raise BuildError("cuterion sim", f"{_LIBRARY} is not in {folder}; build Cuterion whole")


def _no_compression(command: list[str]) -> str:
    return next(word for word in command if "compress" in word)


def _write_script(path: Path, tools: str, module: str, *arguments: object) -> None:
    python = os.path.realpath(sys.executable)
    python = "/usr/bin/env python3" if " " in python else f"{python} -IS"
    path.write_text(_SCRIPT.format(python=python, tools=tools, module=module, arguments=arguments))
    path.chmod(0o755)


def _write_plugin(folder: Path, tools: str) -> None:
    """As an installed package. PYTEST_PLUGINS would break a script that sets its own PYTHONPATH."""
    (folder / f"{_PLUGIN}.py").write_text(_PLUGIN_TEXT.format(tools=tools))
    package = folder / f"{_PLUGIN}-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {_PLUGIN}\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[pytest11]\ncuterion = {_PLUGIN}\n")


def _write_version(path: Path, real: Path) -> None:
    """Without this file Meson looks for a header, and follows no link to a folder."""
    printed = subprocess.run([real, "--version"], stdout=subprocess.PIPE, text=True, check=False)
    path.write_text(f"CUDA Version {printed.stdout.partition(', V')[2]}")


def _fill(root: Path, command: list[str], library: Path, tools: str) -> None:
    real = Path(command[0])
    for name in ("bin", "cuterion/linkers", "cuterion/libraries", "cuterion/python"):
        (root / name).mkdir(parents=True)
    _write_version(root / "version.txt", real)
    for entry in real.parent.parent.iterdir():
        if not (root / entry.name).exists():
            (root / entry.name).symlink_to(entry)
    for name in _BESIDE_NVCC:
        if (real.parent / name).exists():
            (root / "bin" / name).symlink_to(real.parent / name)
    _write_script(root / "bin/nvcc", tools, "nvcc", str(real), _no_compression(command))

    # The versions of its symbols are the names of the libraries that it replaces.
    found = re.findall(rb"\0(lib(?:cu|nv)\w+\.so\.\d+)(?=\0)", library.read_bytes())
    sonames = {name.decode() for name in found}
    names = sorted({soname[len("lib") :].partition(".")[0] for soname in sonames})
    for alias in {_LIBRARY, *sonames, *(f"lib{name}.so" for name in names)}:
        (root / "cuterion/libraries" / alias).symlink_to(library)
    for name in _LINKERS:
        _write_script(root / "cuterion/linkers" / name, tools, "linker", str(library), names)
    (root / "cuterion/linkers/.cuterion").touch()
    _write_plugin(root / "cuterion/python", tools)


def _folder(installation: Installation) -> Path:
    command, library = installation.backends["sim"].nvcc, _library(installation)
    tools = installation.layout.tools
    identity = [command[0], str(library), tools, sys.executable, files.contents(__file__)]
    root = cache.root() / "toolkits" / files.digest(identity)
    if not root.exists():
        root.parent.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=root.parent))
        try:
            _fill(draft, command, library, tools)
            draft.rename(root)
        except OSError:
            shutil.rmtree(draft)
            # Another command may have been quicker.
            if not root.exists():
                raise
    return root


def environment(installation: Installation, architecture: str) -> dict[str, str]:
    """The variables to change."""
    if "sim" not in installation.backends:
        raise BuildError("cuterion sim", "this Cuterion has no simulator; build it with nvcc")
    root = _folder(installation)
    if re.search("[:;]", str(root)):
        raise BuildError(str(root), "a search path cannot hold this; set CUTERION_CACHE")

    def joined(name: str, separator: str, before: object = "", after: str = "") -> str:
        return separator.join(filter(None, [str(before), os.environ.get(name), after]))

    flags = nvcc.flags_for_any(_no_compression(installation.backends["sim"].nvcc))
    return {
        "PATH": joined("PATH", ":", root / "bin"),
        "COMPILER_PATH": joined("COMPILER_PATH", ":", root / "cuterion/linkers"),
        "LD_LIBRARY_PATH": joined("LD_LIBRARY_PATH", ":", root / "cuterion/libraries"),
        "PYTHONPATH": joined("PYTHONPATH", ":", root / "cuterion/python"),
        "NVCC_APPEND_FLAGS": joined("NVCC_APPEND_FLAGS", " ", after=" ".join(flags)),
        # ccache does not see the flags that come from the environment.
        "CCACHE_NAMESPACE": joined("CCACHE_NAMESPACE", "-", after=f"cuterion-sim{architecture}"),
        # A program that finds NVIDIA's driver all the same must find no GPU through it.
        "CUDA_VISIBLE_DEVICES": "-1",
        "CUDACXX": str(root / "bin/nvcc"),
        "CUDA_HOME": str(root),
        "CUDA_PATH": str(root),
    }
