"""The template that CT_EXISTING stands for. Its file is included before any axis is a macro."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from .. import c_text
from ..errors import BuildError, Site, suggestion

_ENTRY = re.compile(r"\.entry\s+([\w$]+)\s*(?:\(([^)]*)\))?")
_PARAMETER = re.compile(r"\.[bsuf](\d+)\b[^\[]*(?:\[\s*(\d+)\s*\])?")
# Each instance names its kernel in the module, and has no address in host code.
_MODULE = """static const char ct_ptx_[] =
{lines};
static ct_module_ ct_ptx_module_ = {{ct_ptx_, NULL}};
#undef CT_EXPORT_KERNEL_
#define CT_EXPORT_KERNEL_(name, call) extern "C" const ct_instance_ ct_instance_##name = \\
    {{NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, &ct_ptx_module_, name}};
"""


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


class Module:
    """A file of PTX. `path` is C++ that holds its text, and stands for it as the existing file."""

    def __init__(self, site: Site, file: Path, scratch: Path) -> None:
        self._site, self._name = site, file.name
        text = c_text.read(file)
        code = re.sub(r'"[^"\n]*"|//[^\n]*|/\*.*?\*/', " ", text, flags=re.DOTALL)
        self._entries: dict[str, str] = dict(_ENTRY.findall(code))
        digest = hashlib.sha256(bytes(file)).hexdigest()[:8]
        self.path = Path(f"{scratch}.{digest}.{file.name}.cu").resolve()
        lines = "\n".join(c_text.quote(f"{line}\n") for line in text.split("\n"))
        c_text.write_if_changed(self.path, _MODULE.format(lines=lines))

    def template(self, name: str, is_function: bool, symbol: str, types: list[str]) -> str:
        """PTX gives the size of each parameter, and no more of its type."""
        site, symbol = self._site, symbol.strip()
        if is_function:
            raise BuildError(site, f"{self._name} holds no host code; use CT_KERNEL")
        if symbol not in self._entries:
            hint = suggestion(symbol, self._entries)
            raise BuildError(site, f"{self._name} has no .entry named {symbol}{hint}")
        found = map(_PARAMETER.search, self._entries[symbol].split(","))
        sizes = [int(each[1]) // 8 * int(each[2] or 1) for each in found if each]
        if len(sizes) != len(types):
            cause = f"{symbol} of {self._name} has {len(sizes)} parameters, not {len(types)}"
            raise BuildError(site, cause)
        code = [f'static const char CT({name})[] = "{symbol}";']
        for number, (type_, size) in enumerate(zip(types, sizes), 1):
            cause = f"parameter {number} of {symbol} has {size} bytes"
            code.append(f'static_assert(sizeof({type_}) == {size}, "{cause}");')
        return f"#line {site.line} {c_text.quote(site.file)}\n{' '.join(code)}\n"
