"""Each device function of the toolkit's headers decodes, or the manual lists it as lacking."""

import re
import tempfile
import unittest
from pathlib import Path

import harness

HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in (
        "cuda_fp16",
        "cuda_bf16",
        "cuda_fp8",
        "cuda_pipeline_primitives",
        "cuda_awbarrier_primitives",
    )
)
NVCC = ("nvcc", "-arch=compute_90", "-w")
# Words of the manual's list, and what the simulator says of the things that they stand for.
LACKING = {
    "Textures, surfaces": r"\b(tex|tld4|suld|sust|txq|suq)\b",
    "launches from device code": r"calls to (__)?cuda[A-Z]|%current_graph_exec",
}
# The functions that a driver provides.
NO_LACK = r"calls to (vprintf|__assertfail|(__cuda_syscall_aligned_)?malloc|free)$"
# Templates have no signature to read, so each kind is called once.
TEMPLATES = (
    "ARGUMENT(float, 0) = tex2D<float>(ARGUMENT(cudaTextureObject_t, 1), 1, 2)",
    "surf1Dwrite(1, ARGUMENT(cudaSurfaceObject_t, 1), 0)",
    "ARGUMENT(__int128, 0) = atomicExch(ARGUMENT(__int128 *, 1), ARGUMENT(__int128, 2))",
    "ARGUMENT(__int128, 0) = atomicCAS(ARGUMENT(__int128 *, 1), __int128(1), __int128(2))",
)
PRELUDE = """
template <class T> using same = T;
#define ARGUMENT(type, place) (*(same<type> *)(memory + 64 * place))
"""


def calls_in(source):
    """A call for each function that preprocessed source declares for the device, at file scope."""
    source = re.sub(r'^#.*|"(\\.|[^"\\\n])*"', "", source, flags=re.MULTILINE)
    source = source.replace("__attribute__((device))", "DEVICE")
    source = re.sub(r"__attribute__ *\(\((?:[^()]|\([^()]*\))*\)\)", "", source)
    scopes, calls = [], {}
    for text, end in re.findall(r"([^;{}]*)([;{}])", source):
        found = re.fullmatch(r"([\w\s*]+?)(\w+)\s*\(([\w\s*,]*)\)[\w\s()]*", text)
        if found and "DEVICE" in found[1] and all(scopes):
            types = [type_of(each) for each in found[3].split(",") if each.strip() not in "void"]
            arguments = (f"ARGUMENT({each}, {place})" for place, each in enumerate(types, 1))
            calls[f"{found[2]}({', '.join(arguments)})"] = re.search(r"\bvoid\s*$", found[1])
        if end == "{":
            scopes.append(text.split() == ["extern"])
        elif end == "}":
            scopes.pop()
    return [
        call if is_void else f"auto result = {call}; ARGUMENT(decltype(result), 0) = result"
        for call, is_void in calls.items()
    ]


def type_of(parameter):
    *words, last = re.findall(r"\w+|\*", parameter)
    is_type = last in ("*", "char", "short", "int", "long", "unsigned") or words in ([], ["const"])
    return " ".join([*words, last] if is_type else words)


def compile_calls(calls, folder):
    """Gives the PTX, and the calls in it: those that nvcc refuses, such as votes with no mask, are
    left out."""
    source, ptx = folder / "calls.cu", folder / "calls.ptx"
    for _ in range(4):
        kernels = (
            f'extern "C" __global__ void call_{number}(char *memory) {{ {call}; }}\n'
            for number, call in enumerate(calls)
        )
        source.write_text(HEADERS + PRELUDE + "#line 1\n" + "".join(kernels))
        result = harness.run(*NVCC, "-Xcudafe=--error_limit=9999", "-ptx", source, "-o", ptx)
        if result.returncode == 0:
            return ptx, calls
        refused = set(map(int, re.findall(r"calls\.cu\((\d+)\): [Ee]rror", result.output)))
        for line in re.findall(r"calls\.ptx, line (\d+); error", result.output):
            before = "\n".join(ptx.read_text().splitlines()[: int(line)])
            refused.add(1 + int(re.findall(r"\.entry call_(\d+)", before)[-1]))
        calls = [call for line, call in enumerate(calls, 1) if line not in refused]
    raise AssertionError(result.output)


class Intrinsics(unittest.TestCase):
    def test_the_manual_lists_what_the_simulator_lacks(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "headers.cu").write_text(HEADERS)
            declared = calls_in(harness.run(*NVCC, "-E", folder / "headers.cu").stdout)
            ptx, calls = compile_calls([*declared, *TEMPLATES], folder)
            result = harness.run(harness.BUILD / "tests/framework/sim/sim-lacks", ptx)
        self.assertEqual(result.returncode, 0, result.output)
        self.assertGreater(len(calls), max(1000, 0.95 * len(declared)))
        self.assertEqual(calls[-len(TEMPLATES) :], list(TEMPLATES))
        lacks = re.findall(r"^call_(\d+)\t(.*)", result.stdout, re.MULTILINE)
        unlisted = [
            f"{lack}, for {calls[int(number)]}"
            for number, lack in lacks
            if not re.search("|".join([NO_LACK, *LACKING.values()]), lack)
        ]
        self.assertFalse(unlisted, "\n" + "\n".join(unlisted))
        manual = (harness.ROOT / "docs/simulator.md").read_text()
        listed = " ".join(manual.split("## What it lacks")[1].split("\n\n")[1].split())
        for words, pattern in LACKING.items():
            is_lacking = any(re.search(pattern, lack) for _, lack in lacks)
            self.assertEqual(words in listed, is_lacking, words)
