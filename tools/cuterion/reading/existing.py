"""The template that CT_EXISTING stands for. Its file is included before any axis is a macro."""

from __future__ import annotations

import re

from .. import c_text
from ..errors import Site


def template(site: Site, name: str, is_function: bool, symbol: str, types: list[str]) -> str:
    """The compiler picks the overload that has these parameters, or says that none has."""
    # C's `bool` is a macro.
    symbol = re.sub(r"\b_Bool\b", "bool", " ".join(symbol.split()))
    listed = ", ".join(types)
    code = f"static void (*const CT({name}))({listed}) = {symbol};"
    if is_function:
        names = [f"ct_argument_{index}" for index in range(len(types))]
        declared = ", ".join([*map(" ".join, zip(types, names)), "cudaStream_t ct_stream"])
        call = f"ct_launcher_<{listed}>::call({', '.join(['0', symbol, 'ct_stream', *names])})"
        code = f"static cudaError_t CT({name})({declared}) {{ return {call}; }}"
    return f"#line {site.line} {c_text.quote(site.file)}\n{code}\n"
