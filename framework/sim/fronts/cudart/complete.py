"""Prints, as C, each call of this toolkit's headers that this folder's sources do not define.

A call for the per-thread default stream leads to its plain form. Any other is a skip that names it,
so every CUDA program links.
"""

import argparse
import re
import subprocess

PROTOTYPE = re.compile(r"\b(?:cudaError_t|CUresult)\s+(cu\w+)\s*\(([^()]*)\)\s*;")
PER_THREAD_SUFFIX = re.compile(r"_pt(ds|sz)$")
# The first word that fits a call's name says what the simulator lacks.
FEATURES = {
    r"^cu[A-Z]|DriverEntryPoint|ExportTable|Library|FuncBySymbol": "the driver API",
    r"Graphics|External": "graphics interoperation",
    r"Texture|Surface|Array|ChannelDesc": "textures and surfaces",
    r"Ipc|Export|Import": "sharing between processes",
    r"Cluster": "clusters",
}


def run(command: list[str], text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def declared(compiler: list[str], header: str) -> dict[str, str]:
    """Each call's parameters, by its name with and without the per-thread default stream."""
    calls: dict[str, str] = {}
    for flags in ([], ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]):
        command = [*compiler, *flags, "-DCUDA_ENABLE_DEPRECATED", "-E", "-P", "-xc", "-"]
        calls.update(PROTOTYPE.findall(run(command, f"#include <{header}>\n")))
    return calls


def per_thread_call(name: str, plain: str, parameters: str) -> str:
    arguments = ", ".join(re.findall(r"(\w+)\s*(?:,|$)", parameters))
    return (
        f"cudaError_t {name}({parameters})\n{{\n"
        f'    LOCK_AS("{plain}");\n'
        "    ct_runtime_thread.has_own_default = true;\n"
        f"    return {plain}({arguments});\n}}"
    )


def lacking_call(name: str) -> str:
    """The toolkit's header declares the name with its real parameters, so C gets another."""
    plain = PER_THREAD_SUFFIX.sub("", name)
    feature = next(
        (f'"{text}"' for words, text in FEATURES.items() if re.search(words, name)), None
    )
    return (
        f'__attribute__((weak)) int lacking_{name}(void) __asm__("{name}");\n'
        f'int lacking_{name}(void)\n{{\n    return LACK("{plain}", {feature or "NULL"});\n}}'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nm")
    parser.add_argument("library", help="the compiled sources")
    parser.add_argument("compiler", nargs=argparse.REMAINDER, help="finds the toolkit's headers")
    options = parser.parse_args()
    defined = set(run([options.nm, "--defined-only", options.library]).split())
    print('#include "sim/fronts/cudart/lacking.h"')
    for header in ("cuda_runtime_api.h", "cuda.h"):
        for name, parameters in declared(options.compiler, header).items():
            plain = PER_THREAD_SUFFIX.sub("", name)
            if plain not in defined:
                print(lacking_call(name))
            elif name not in defined:
                print(per_thread_call(name, plain, parameters))


if __name__ == "__main__":
    main()
