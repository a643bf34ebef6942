#!/usr/bin/env python3
"""Meson's helper: chooses the backend, finds the CUDA toolkit and writes the `cuterion` command.

It prints `name=value` lines; the items of a list are between tabs.
"""

from __future__ import annotations

import argparse
import ctypes
import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from cuterion.c_text import write_if_changed
from cuterion.toolchain import Toolchain

TOOLS = Path(__file__).resolve().parent
ROOT_VARIABLES = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT")

COMMAND = """#!{python}
\"\"\"Cuterion's build and report tools, with the toolchain that the library was built for.\"\"\"

import os
import sys

HERE = os.path.dirname(os.path.realpath(__file__))
sys.path.insert(0, os.path.join(HERE, {tools!r}))

from cuterion.cli import main
from cuterion.toolchain import Toolchain

toolchain = {toolchain!r}
toolchain.include_flags.insert(0, "-I" + os.path.normpath(os.path.join(HERE, {include!r})))
sys.exit(main(sys.argv[1:], toolchain))
"""


class Toolkit(NamedTuple):
    nvcc: Path
    include: Path
    library: Path


def find_nvcc(memory: Path) -> Path | None:
    """Meson also reconfigures by itself, in another environment, so the first choice is kept."""
    if memory.exists() and os.access(kept := memory.read_text(), os.X_OK):
        return Path(kept)
    if named := os.environ.get("CUDACXX"):
        found = shutil.which(named) or sys.exit(f"CUDACXX is '{named}', which is not a program")
        return Path(found).absolute()
    folders = [f"{os.environ[name]}/bin" for name in ROOT_VARIABLES if os.environ.get(name)]
    folders += os.get_exec_path()
    folders += [f"{os.environ['CONDA_PREFIX']}/bin"] if os.environ.get("CONDA_PREFIX") else []
    nvcc = shutil.which("nvcc", path=os.pathsep.join([*folders, "/usr/local/cuda/bin"]))
    return Path(nvcc).absolute() if nvcc else None


def find_toolkit(memory: Path) -> Toolkit | None:
    """NVIDIA's layout, conda-forge's, which has targets/ alone, and Debian's, under /usr."""
    found = find_nvcc(memory)
    if not found:
        return None
    machine = platform.machine()
    targets = [f"targets/{machine}-linux", *["targets/sbsa-linux"] * (machine == "aarch64"), "."]
    # Called through a link, nvcc does not find its own parts. A link to ccache must stay one.
    for nvcc in (path for path in (found.resolve(), found) if path.name == found.name):
        for base in (nvcc.parent.parent / target for target in targets):
            for library in (base / "lib64", base / "lib", base / f"lib/{machine}-linux-gnu"):
                has_runtime = (library / "libcudart_static.a").exists()
                if has_runtime and (base / "include/cuda_runtime_api.h").exists():
                    memory.write_text(str(nvcc))
                    return Toolkit(nvcc, base / "include", library)
    sys.exit(f"{found} has no cuda_runtime_api.h and libcudart_static.a near it")


def gpu_architectures() -> list[str]:
    """Asks the driver, as a device file alone does not make a GPU usable."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count = ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []
    found = set()
    for device in range(count.value):
        major, minor = ctypes.c_int(), ctypes.c_int()
        for attribute, value in ((75, major), (76, minor)):
            driver.cuDeviceGetAttribute(ctypes.byref(value), attribute, device)
        found.add(f"{major.value}{minor.value}")
    return sorted(found)


def nvcc_command(toolkit: Toolkit, architectures: list[str], extra: list[str]) -> list[str]:
    command = [str(toolkit.nvcc), "-std=c++17", "-O3", "-Xcompiler=-fPIC,-Wno-psabi"]
    command += [] if "-G" in extra else ["-lineinfo"]
    # A typo in a template is an error in every instantiation.
    command += ["-Xcudafe=--error_limit=1", "-D__NV_NO_VECTOR_DEPRECATION_DIAG"]
    command += [f"-gencode=arch=compute_{name},code=sm_{name}" for name in architectures]
    # With no GPU to ask: the first that runs every type, as PTX too, for later ones.
    return [*command, *([] if architectures else ["-arch=sm_80"]), *extra]


def write_command(path: Path, toolchain: Toolchain, tools: str, include: str) -> None:
    """`tools` and `include` may be relative to the command, so that a prefix can be moved."""
    # An installed command outlives the virtual environment that Meson ran in.
    python = os.path.realpath(sys.executable)
    python = "/usr/bin/env python3" if " " in python else python
    path.parent.mkdir(parents=True, exist_ok=True)
    text = COMMAND.format(python=python, tools=tools, include=include, toolchain=toolchain)
    if write_if_changed(path, text):
        path.chmod(0o755)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=("auto", "cuda", "host"), required=True)
    parser.add_argument("--build", type=Path, required=True)
    for name in ("bindir", "datadir", "includedir"):
        parser.add_argument(f"--{name}", required=True, help="where to install; absolute")
    for name in ("cc", "include-flag", "architecture", "nvcc-flag"):
        parser.add_argument(f"--{name}", action="append", default=[], help="one word of a list")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    for name in options.architecture:
        if not re.fullmatch(r"\d{2,3}[af]?", name):
            sys.exit(f"-Dgpu_arch takes numbers such as 80,90a, not '{name}'")
    present = gpu_architectures() if options.backend != "host" else []
    wants_cuda = options.backend == "cuda" or present
    toolkit = find_toolkit(options.build / "nvcc-path") if wants_cuda else None
    if options.backend == "cuda" and not toolkit:
        sys.exit("-Dct_backend=cuda needs nvcc: put it on PATH, or set CUDA_HOME or CUDACXX")

    toolchain = Toolchain("host", [*options.cc, "-std=gnu11"], options.include_flag, [])
    reason = "as asked" if options.backend != "auto" else "no usable GPU was found"
    if toolkit:
        nvcc = nvcc_command(toolkit, options.architecture or present, options.nvcc_flag)
        include_flags = [*options.include_flag, f"-I{toolkit.include}"]
        toolchain = Toolchain("cuda", toolchain.cc, include_flags, nvcc)
        reason = f"found sm_{', sm_'.join(present)}" if present else "as asked; no GPU is usable"
        print(f"cuda_include={toolkit.include}\ncuda_library={toolkit.library}")
        print("nvcc=" + "\t".join(nvcc))
    elif present:
        reason = "there is a GPU, but no nvcc"
    print(f"backend={toolchain.backend}\nreason={reason}")

    source_include = str(TOOLS.parent / "framework/include")
    write_command(options.build / "bin/cuterion", toolchain, str(TOOLS), source_include)
    installed_tools = os.path.relpath(f"{options.datadir}/cuterion", options.bindir)
    installed_include = os.path.relpath(options.includedir, options.bindir)
    write_command(options.build / "install/cuterion", toolchain, installed_tools, installed_include)


if __name__ == "__main__":
    main()
