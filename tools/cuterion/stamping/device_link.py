"""Makes an object that nvcc compiled with -rdc=true whole, so that any linker can take it."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..toolchain import Toolchain

# nvcc cannot link PTX alone. This is what its own stub does, given a single object.
_REGISTRATION = """
void **__cudaRegisterFatBinary(void *image);
void __cudaRegisterFatBinaryEnd(void **module);
void {name}(void (*register_contents)(void **module), void *image)
{{
    void **module = __cudaRegisterFatBinary(image);
    register_contents(module);
    __cudaRegisterFatBinaryEnd(module);
}}
"""


def complete(toolchain: Toolchain, unit: Path, output: Path, run: Callable[..., None]) -> None:
    """`run` takes a command and its input, and raises if it fails."""
    linked, whole = output.with_suffix(".device.o"), output.with_suffix(".whole.o")
    libraries = []
    if toolchain.backend == "sim":
        names = re.findall(r"\b__cudaRegisterLinkedBinary\w+", symbols(unit, "--undefined-only"))
        text = "".join(_REGISTRATION.format(name=name) for name in names)
        run([*toolchain.cc, "-fPIC", "-xc", "-c", "-", "-o", str(linked)], text)
    else:
        # nvcc cannot take every path that a build's folder may have.
        with tempfile.TemporaryDirectory() as scratch:
            run([*toolchain.nvcc, "-dlink", shutil.copy(unit, scratch), "-o", f"{scratch}/out.o"])
            shutil.copyfile(f"{scratch}/out.o", linked)
        toolkit = Path(toolchain.include_flags[-1].removeprefix("-I")).parent
        libraries = [word for word in toolchain.nvcc if re.match(r"-L.|-l(?!ineinfo$).", word)]
        libraries += [f"-L{toolkit}/lib", f"-L{toolkit}/lib64", "-lcudadevrt"]
    run([*toolchain.cc, "-r", "-nostdlib", str(unit), str(linked), *libraries, "-o", str(whole)])
    # Another object of the program may have been linked with the same device libraries.
    added = sorted(_definitions(whole) - _definitions(unit))
    run(["objcopy", *(f"--localize-symbol={name}" for name in added), str(whole), str(output)])


def symbols(path: Path, *options: str) -> str:
    return subprocess.run(["nm", *options, path], capture_output=True, text=True, check=True).stdout


def _definitions(path: Path) -> set[str]:
    return set(re.findall(r" [BDRT] (\S+)", symbols(path, "--extern-only")))
