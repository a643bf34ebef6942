"""CT_ROUTE_DEVICE: for each entry, a kernel of one thread that launches it or calls it.

That takes relocatable device code, which is slower to compile and can change what is compiled. So
only a test file that names the route gets it.
"""

from __future__ import annotations

import re

from ..reading.declarations import Entry
from ..reading.templates import Template
from ..toolchain import Toolchain

FLAG = "-DCT_HAS_DEVICE_ROUTE_"


def is_used(toolchain: Toolchain, preprocessed: str) -> bool:
    """One mention is the enumerator's own declaration."""
    return toolchain.backend == "cuda" and len(re.findall(r"\bCT_ROUTE_DEVICE\b", preprocessed)) > 1


def with_flags(toolchain: Toolchain) -> Toolchain:
    return toolchain._replace(nvcc=[*toolchain.nvcc, "-rdc=true", FLAG])


def parent(entry: Entry, template: Template, name: str) -> list[str]:
    """Follows the export of the instance `name`."""
    if entry.is_function and "CT_FROM_DEVICE" not in template.words:
        return []
    names = [f"ct_argument_{index}" for index in range(len(entry.parameters))]
    declared = [f"{each.type} {argument}" for each, argument in zip(entry.parameters, names)]
    if entry.is_function:
        body = f"*ct_status = {name}({', '.join([*names, '(cudaStream_t)0'])});"
    else:
        body = f"CT_LAUNCH_CHILD_({name}, ct_how)({', '.join(names)}); "
        body += "*ct_status = cudaGetLastError();"
    kinds = [
        f"ct_host_pointer_<{each.type}>::kind"
        if each.is_pointer and not each.is_buffer
        else "CT_PASSED_AS_IT_IS_"
        for each in entry.parameters
    ]
    head = ", ".join(["int *ct_status", "ct_config ct_how", *declared])
    return [
        f"static __global__ void ct_parent_{name}({head}) {{ {body} }}",
        f"CT_EXPORT_PARENT_({name}, {', '.join([*kinds, 'CT_NO_MORE_ARGUMENTS_'])})",
    ]
