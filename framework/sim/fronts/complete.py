"""Prints, as C, each call of this toolkit's headers that the fronts' sources do not define.

A call for the per-thread default stream leads to its plain form, and one version of a call to
another with the same parameters. cuRAND's and NVRTC's lead to the toolkit's own library. Any other
is a skip that names it, so every CUDA program links. So is what only the toolkit's library shows,
as its header needs another package, such as OpenGL.
"""

from __future__ import annotations

import argparse
import re
import subprocess
from typing import NamedTuple

PROTOTYPE = re.compile(
    r"\b(cudaError_t|CUresult|cublasStatus_t|curandStatus_t|nvrtcResult|const char ?\*)\s*"
    r"((?:cu|nvrtc)\w+)\s*\(([^()]*)\)\s*;"
)
PER_THREAD_SUFFIX = re.compile(r"_pt(ds|sz)$")
# The first word that fits a call's name says what the simulator lacks.
FEATURES = {
    r"^cublas": "cuBLAS beyond GEMM and GEMV",
    r"^curand\w*Distribution": "cuRAND's tables on the device",
    r"Graphics|External|GL|VDPAU": "graphics interoperation",
    r"Tex|Surf|Array|ChannelDesc": "textures and surfaces",
    r"Ipc|Export|Import": "sharing between processes",
}
# The header declares older forms of the driver's calls only with the last of these.
VIEWS = ("", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM", "-D__CUDA_API_VERSION_INTERNAL")


class Call(NamedTuple):
    result: str
    parameters: str

    def arguments(self) -> str:
        names = re.findall(r"(\w+)(?:\[\])?\s*(?:,|$)", self.parameters)
        return ", ".join(name for name in names if name != "void")

    def types(self) -> str:
        return re.sub(r"\w+\s*(,|$)|\s", r"\1", self.parameters)


def run(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def preprocessed(compiler: list[str], header: str) -> str:
    """The header under each view that changes it."""
    count = {"cuda_runtime_api.h": 2, "cudaTypedefs.h": 3}.get(header, 1)
    command = [*compiler, "-DCUDA_ENABLE_DEPRECATED", "-E", "-P", "-xc", "-"]
    return "".join(run(command + view.split(), f"#include <{header}>\n") for view in VIEWS[:count])


def declared(text: str) -> dict[str, Call]:
    return {name: Call(result, listed) for result, name, listed in PROTOTYPE.findall(text)}


def definition(name: str, call: Call, *statements: str) -> str:
    """The header may declare the name otherwise, or make it a macro, so C gets another."""
    head = f"{call.result} as_{name}({call.parameters})"
    body = "".join(f"    {statement};\n" for statement in statements)
    return f'__attribute__((weak)) {head} __asm__("{name}");\n{head}\n{{\n{body}}}'


def leading_to(target: str, name: str, call: Call) -> str:
    is_per_thread = PER_THREAD_SUFFIX.search(name)
    return definition(
        name,
        call,
        f'{call.result} to_{name}({call.parameters}) __asm__("{target}")',
        f'LOCK_AS("{PER_THREAD_SUFFIX.sub("", name)}")',
        *["ct_runtime_thread.has_own_default = true"] * bool(is_per_thread),
        f"return to_{name}({call.arguments()})",
    )


def twin_of(name: str, calls: dict[str, Call], defined: set[str]) -> str | None:
    plain = PER_THREAD_SUFFIX.sub("", name)
    stem = re.sub(r"_v\d$", "", plain)
    versions = [each for each in (stem, f"{stem}_v2") if each in calls and each in defined]
    same = [each for each in versions if calls[each].types() == calls[name].types()]
    return plain if plain in defined else next(iter(same), None)


def feature_of(name: str) -> str:
    return next((f'"{text}"' for words, text in FEATURES.items() if re.search(words, name)), "")


def skip(name: str) -> str:
    lack = f'return LACK("{PER_THREAD_SUFFIX.sub("", name)}", {feature_of(name) or "NULL"})'
    return definition(name, Call("int", "void"), lack)


def completion(name: str, calls: dict[str, Call], defined: set[str]) -> str:
    call = calls[name]
    if twin := twin_of(name, calls, defined):
        return leading_to(twin, name, call)
    needs_no_gpu = name.startswith(("curand", "nvrtc")) and not feature_of(name)
    if needs_no_gpu or name.startswith("cublasGetStatus"):
        return definition(name, call, f"return REAL({name})({call.arguments()})")
    return skip(name)


def functions_of(nm: str, libraries: list[str]) -> set[str]:
    listings = (
        run([nm, "--defined-only", "-g" if each.endswith(".a") else "-D", each])
        for each in libraries
    )
    return set(re.findall(r" T (\w+)", "".join(listings)))


def entry_points(text: str, calls: dict[str, Call]) -> str:
    """The header has a type for each form of a call, and the nth is the symbol that ends in _vn."""
    versions: dict[str, set[int]] = {}
    for name, version in re.findall(r"\*\s*PFN_(\w+)_v(\d{4,})\)", text):
        versions.setdefault(name, set()).add(int(version))
    symbols, rows = set(), []
    for name, released in versions.items():
        for number, version in enumerate(sorted(released), 1):
            legacy = f"{name}_v{number}" if number > 1 else name
            own = next(
                (legacy + end for end in ("_ptds", "_ptsz") if legacy + end in calls), legacy
            )
            if legacy in calls:
                symbols |= {legacy, own}
                rows.append(f'    {{"{name}", {version}, at_{legacy}, at_{own}}},\n')
    lines = [f'void at_{symbol}(void) __asm__("{symbol}");\n' for symbol in sorted(symbols)]
    table = "const ct_driver_entry_point ct_driver_entry_points[] = {\n"
    return "".join([*lines, table, *rows, "    {0}};"])


def error_names(text: str) -> str:
    errors = dict(re.findall(r"\b(CUDA_SUCCESS|CUDA_ERROR_\w+) = (\d+)", text))
    cases = "".join(f'    case {number}: return "{name}";\n' for name, number in errors.items())
    return f"const char *ct_driver_error_name(int error)\n{{\n    switch (error) {{\n{cases}" + (
        "    default: return NULL;\n    }\n}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nm", required=True)
    parser.add_argument("--libraries", nargs="+", required=True, help="the compiled sources")
    parser.add_argument("--theirs", nargs="*", required=True, help="the toolkit's libraries")
    parser.add_argument("--headers", nargs="*", required=True)
    parser.add_argument("--compiler", nargs=argparse.REMAINDER, help="finds the toolkit's headers")
    options = parser.parse_args()
    defined = functions_of(options.nm, options.libraries)
    undeclared = functions_of(options.nm, options.theirs) - defined
    for own in ("cudart/lacking.h", "driver/entry_points.h", "libraries/real.h"):
        print(f'#include "sim/fronts/{own}"')
    for header in options.headers:
        print(f"#include <{header}>")
        text = preprocessed(options.compiler, header)
        calls = declared(text)
        undeclared -= set(calls)
        # A library's header includes the runtime's.
        start = {"cudaTypedefs.h": "cu[A-Z]", "cuda_runtime_api.h": "cuda"}.get(header, header[:5])
        for name in calls:
            if re.match(start, name) and name not in defined and not name.startswith("cudaGetErr"):
                print(completion(name, calls, defined))
        if header == "cudaTypedefs.h":
            print(entry_points(text, calls), error_names(text), sep="\n")
    for name in sorted(undeclared):
        if re.match(r"(cuda|cublas)[A-Z]", name):
            print(skip(name))


if __name__ == "__main__":
    main()
