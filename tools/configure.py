#!/usr/bin/env python3
"""Meson's helper: chooses the backend and finds the CUDA toolkit.

It prints `name=value` lines, and keeps them in the file `settled`; the items of a list are between
tabs.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from cuterion.c_text import write_if_changed
from cuterion.gpu import gpu_architectures

ROOT_VARIABLES = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT")
NO_NVCC = "-Dct_backend={} needs nvcc: put it on PATH, or set CUDA_HOME or CUDACXX"

SIM_ARCHITECTURES = ("80", "86", "87", "89", "90", "90a")
NO_COMPRESSION = ("--no-compress", "-Xfatbin=-compress=false")
PROBE = """#if __CUDACC_VER_MAJOR__ < 12
#error it is older than CUDA 12
#endif
extern "C" __global__ void probe(int *out) { *out = 1; }
"""


class Unusable(Exception):
    """Why a backend cannot be built here."""


class Toolkit(NamedTuple):
    nvcc: Path
    include: Path
    library: Path

    def folders(self) -> dict[str, str]:
        return {"cuda_include": str(self.include), "cuda_library": str(self.library)}


def find_nvcc(memory: Path) -> Path | None:
    """Meson also reconfigures by itself, in another environment, so the first choice is kept."""
    if memory.exists() and os.access(kept := memory.read_text(), os.X_OK):
        return Path(kept)
    if named := os.environ.get("CUDACXX"):
        if not (found := shutil.which(named)):
            raise Unusable(f"CUDACXX is '{named}', which is not a program")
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
    raise Unusable(f"{found} has no cuda_runtime_api.h and libcudart_static.a near it")


def nvcc_command(toolkit: Toolkit, flags: list[str], options: argparse.Namespace) -> list[str]:
    command = [str(toolkit.nvcc), "-std=c++17", "-O3", "-Xcompiler=-fPIC,-Wno-psabi"]
    # A typo in a template is an error in every instantiation.
    command += ["-Xcudafe=--error_limit=1", "-D__NV_NO_VECTOR_DEPRECATION_DIAG"]
    return [*command, *flags, *(["-Werror=all-warnings"] if options.werror else [])]


def with_line_information(extra: list[str]) -> list[str]:
    """Debugging code has it already, and nvcc warns if it is asked for both."""
    return extra if {"-G", "--device-debug"} & set(extra) else ["-lineinfo", *extra]


def gpu_flags(architectures: list[str], extra: list[str]) -> list[str]:
    flags = [f"-gencode=arch=compute_{name},code=sm_{name}" for name in architectures]
    # With no GPU to ask: the first that runs every type, as PTX too, for later ones.
    return [*(flags or ["-arch=sm_80"]), *with_line_information(extra)]


def sim_flags(toolkit: Toolkit, architecture: str, extra: list[str]) -> list[str]:
    """The flags with which this nvcc embeds PTX as text. Compiling a kernel shows them."""
    target = f"-gencode=arch=compute_{architecture},code=compute_{architecture}"
    with tempfile.TemporaryDirectory() as scratch:
        source, image = Path(scratch, "probe.cu"), Path(scratch, "probe.fatbin")
        source.write_text(PROBE)
        for spelling in NO_COMPRESSION:
            flags = ["-cudart=none", spelling, target, *with_line_information(extra)]
            command = [str(toolkit.nvcc), *flags, "-fatbin", str(source), "-o", str(image)]
            try:
                result = subprocess.run(command, capture_output=True, errors="replace", check=False)
            except OSError as error:
                raise Unusable(f"{toolkit.nvcc} does not run: {error.strerror}") from None
            if result.returncode == 0 and b".entry probe(" in image.read_bytes():
                return flags
    said = re.search(r"(?:error|fatal) *: *(.*)", result.stderr)
    cause = said[1] if said else "it compresses its PTX whatever it is asked"
    raise Unusable(f"{toolkit.nvcc} cannot compile for sim: {cause}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=("auto", "cuda", "host", "sim"), required=True)
    parser.add_argument("--offer-others", action="store_true", help="set up all that can be built")
    parser.add_argument("--werror", action="store_true")
    parser.add_argument("--build", type=Path, required=True)
    for name in ("architecture", "nvcc-flag"):
        parser.add_argument(f"--{name}", action="append", default=[], help="one word of a list")
    return parser.parse_args()


def set_up_cuda(options: argparse.Namespace, present: list[str]) -> dict[str, str]:
    toolkit = find_toolkit(options.build / "nvcc-path")
    if not toolkit:
        raise Unusable(NO_NVCC.format("cuda"))
    flags = gpu_flags(options.architecture or present, options.nvcc_flag)
    return {"cuda_nvcc": "\t".join(nvcc_command(toolkit, flags, options)), **toolkit.folders()}


def set_up_sim(options: argparse.Namespace) -> dict[str, str]:
    """Where sim was not asked for by name, -Dgpu_arch may be meant for GPUs that it lacks."""
    asked = options.architecture
    if options.backend != "sim":
        asked = [name for name in asked if name in SIM_ARCHITECTURES][:1]
    architecture = ",".join(asked) or SIM_ARCHITECTURES[0]
    if architecture not in SIM_ARCHITECTURES:
        known = ", ".join(SIM_ARCHITECTURES)
        raise Unusable(f"on sim, -Dgpu_arch takes one of {known}, not '{architecture}'")
    toolkit = find_toolkit(options.build / "nvcc-path")
    if not toolkit:
        raise Unusable(NO_NVCC.format("sim"))
    flags = sim_flags(toolkit, architecture, options.nvcc_flag)
    return {
        "sim_nvcc": "\t".join(nvcc_command(toolkit, flags, options)),
        "sim_nvcc_flags": "\t".join(flags),
        "sim_architecture": architecture,
        **toolkit.folders(),
    }


def set_up_default(options: argparse.Namespace, present: list[str]) -> dict[str, str]:
    """The backend that a suite gets if it asks for none. `auto` is cuda, else sim, else host."""
    found = f"found sm_{', sm_'.join(present)}"
    if options.backend == "host":
        return {"backend": "host", "reason": "as asked"}
    if options.backend == "sim":
        return {"backend": "sim", "reason": "as asked", **set_up_sim(options)}
    if options.backend == "cuda":
        reason = found if present else "as asked; no GPU is usable"
        return {"backend": "cuda", "reason": reason, **set_up_cuda(options, present)}
    try:
        if not find_toolkit(options.build / "nvcc-path"):
            raise Unusable("no nvcc was found")
        if present:
            return {"backend": "cuda", "reason": found, **set_up_cuda(options, present)}
        return {"backend": "sim", "reason": "no usable GPU was found", **set_up_sim(options)}
    except Unusable as error:
        return {"backend": "host", "reason": str(error)}


def settle(options: argparse.Namespace) -> dict[str, str]:
    for name in options.architecture:
        if not re.fullmatch(r"\d{2,3}[af]?", name):
            raise Unusable(f"-Dgpu_arch takes numbers such as 80,90a, not '{name}'")
    asks_gpu = options.offer_others or options.backend in ("auto", "cuda")
    present = gpu_architectures() if asks_gpu else []
    settled = set_up_default(options, present)
    backend = settled["backend"]
    offered = [backend]
    if options.offer_others:
        offered.append("host")
        try:
            # The simulator's probe also shows that nvcc works at all.
            settled.update({} if backend == "sim" else set_up_sim(options))
            settled.update(set_up_cuda(options, present))
            offered += ["sim", "cuda"]
        except Unusable as error:
            settled["no_sim"] = str(error)
    return {**settled, "backends": "\t".join(dict.fromkeys(offered))}


def main() -> None:
    options = parse_arguments()
    try:
        settled = settle(options)
    except Unusable as error:
        sys.exit(str(error))
    lines = "".join(f"{name}={value}\n" for name, value in settled.items())
    print(lines, end="")
    write_if_changed(options.build / "settled", lines)


if __name__ == "__main__":
    main()
