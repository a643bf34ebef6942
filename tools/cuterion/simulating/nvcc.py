"""Stands in for nvcc: one architecture, as PTX that can be read, with line information."""

from __future__ import annotations

import os
import re
import sys

# One that takes a value, which may be the next word.
_TARGET = re.compile(r"(-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code)(=.*)?")
_REPLACED = re.compile(r"(--?compress-mode|-Xfatbin|--fatbin-options)(=.*)?")
# Link-time optimisation keeps no PTX.
_DROPPED = {"-dlto", "--dlink-time-opt", "-lto", "--lto", "-no-compress", "--no-compress"}
_HAS_LINES = {"-G", "--device-debug", "-lineinfo", "--generate-line-info"}
_USUAL, _LATEST = 80, 90


def _number(architecture: str) -> int:
    return int(architecture.rstrip("af"))


def choose(asked: list[str]) -> str:
    """What an A100 would run, or else the earliest. Nothing after sm_90 is simulated."""
    fitting = [each for each in asked if _number(each) <= _USUAL]
    if fitting or not asked:
        return max(fitting, key=_number, default=str(_USUAL))
    earliest = min(asked, key=lambda each: (_number(each), -len(each)))
    return earliest if _number(earliest) <= _LATEST else str(_LATEST)


def rewrite(arguments: list[str], architecture: str, no_compression: str) -> list[str]:
    kept: list[str] = []
    asked: list[str] = []
    words = iter(arguments)
    for word in words:
        if match := _TARGET.fullmatch(word) or _REPLACED.fullmatch(word):
            value = match[2] or next(words, "")
            asked += re.findall(r"(?:sm|compute)_(\d+[af]?)", value)
        elif word not in _DROPPED:
            kept.append(word)
    chosen = architecture or choose(asked)
    # A cubin keeps its PTX for the sake of line information.
    code = "sm" if {"-cubin", "--cubin"} & set(kept) else "compute"
    added = [f"-gencode=arch=compute_{chosen},code={code}_{chosen}", no_compression]
    # Reports name the host's lines too.
    added += [] if {"-g", "--debug"} & set(kept) else ["-Xcompiler=-g1"]
    return [*added, *["-lineinfo"] * _HAS_LINES.isdisjoint(kept), *kept]


def main(nvcc: str, no_compression: str) -> None:
    # `cuterion sim` adds its flags here for an nvcc that is called by its full path.
    before = os.environ.pop("NVCC_PREPEND_FLAGS", "").split()
    after = os.environ.pop("NVCC_APPEND_FLAGS", "").split()
    after = after[:-2] if after[-2:] == flags_for_any(no_compression) else after
    words = [*before, *sys.argv[1:], *after]
    os.execv(nvcc, [nvcc, *rewrite(words, os.environ.get("CT_SIM_ARCH", ""), no_compression)])


def flags_for_any(no_compression: str) -> list[str]:
    return [no_compression, "-lineinfo"]
