"""Joins a suite's own flags for nvcc to those that Cuterion was set up with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..errors import BuildError
from ..toolchain import Toolchain

# nvcc warns of a second value for these, or adds it to the first, so a suite's replaces ours.
_SETTINGS = {
    "standard": re.compile(r"--?std=.*"),
    "optimization": re.compile(r"-O=?\d|--optimize=.*"),
    "debugging": re.compile(r"-G|--device-debug|-lineinfo|--generate-line-info"),
    "compiler": re.compile(r"(-ccbin|--compiler-bindir)=.*"),
    "target": re.compile(
        r"(-arch|-code|-gencode|--gpu-architecture|--gpu-code|--generate-code)=.*"
    ),
}
_RELOCATABLE = re.compile(r"(-rdc|--relocatable-device-code)=(.*)")


def merged(toolchain: Toolchain, own: list[str]) -> list[str]:
    """nvcc's command for a suite."""
    if not own or not toolchain.nvcc:
        return toolchain.nvcc
    own, ours = list(_joined(own)), list(_joined(toolchain.nvcc))
    if toolchain.backend == "sim":
        own = _for_simulator(own)
    for pattern in _SETTINGS.values():
        if any(map(pattern.fullmatch, own)):
            ours = [word for word in ours if not pattern.fullmatch(word)]
    return [*ours, *own]


def is_relocatable(command: list[str]) -> bool:
    values = [match[2] for match in map(_RELOCATABLE.fullmatch, _joined(command)) if match]
    return values[-1:] == ["true"]


def _joined(flags: list[str]) -> Iterator[str]:
    """Turns `-std c++20` into `-std=c++20`, for the flags that are looked at here."""
    words = iter(flags)
    for word in words:
        if word.startswith(("-X", "--compiler-options")) and "=" not in word:
            # What follows is another tool's flag.
            yield f"{word}={next(words, '')}"
        elif any(pattern.fullmatch(f"{word}=") for pattern in (*_SETTINGS.values(), _RELOCATABLE)):
            yield word if "=" in word else f"{word}={next(words, '')}"
        else:
            yield word


def _for_simulator(flags: list[str]) -> list[str]:
    """It runs PTX alone, and takes that of the oldest architecture that the flags name."""
    targets = [word for word in flags if _SETTINGS["target"].fullmatch(word)]
    names = re.findall(r"(?:sm|compute)_((\d+)[af]?)", " ".join(targets))
    flags = [word for word in flags if word not in targets]
    if not names:
        return flags
    name, number = min(names, key=lambda pair: int(pair[1]))
    if int(number) > 90:
        raise BuildError(targets[0], "sim runs code for architectures up to 90")
    # What was written for an older GPU runs on the oldest that the simulator has.
    name = name if int(number) >= 80 else "80"
    return [*flags, f"-gencode=arch=compute_{name},code=compute_{name}"]
