"""Template files: what they name, and the lines that instantiate one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from .. import c_text
from ..errors import Site
from .datatypes import DataType, TypeTable
from .expressions import Scope, Value

_TEMPLATES = (".inl", ".cu")
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\b((?:\\\n|.)*)", re.MULTILINE)

# Axes are integers, so a misspelt name in #if would otherwise be 0.
STRICT = '#pragma GCC diagnostic error "-Wundef"'


class Template:
    def __init__(self, path: Path, folders: list[Path]) -> None:
        self.path = path
        self.folders = folders
        self.is_cpp = path.suffix == ".cu"
        self.texts = c_text.with_local_includes(path, folders)
        self.words = set(c_text.IDENTIFIER.findall("\n".join(self.texts.values())))
        self.kernel_count = sum(text.count("__global__") for text in self.texts.values())

    def enumerators(self, types: TypeTable) -> tuple[dict[str, int], set[str]]:
        """Those that its opening headers declare and it tests with #if, with their values; and
        those that it declares later, which therefore cannot be macros."""
        early: dict[Path, str] = {}
        for include in c_text.INCLUDE.finditer("\n".join(self.headers())):
            if found := self._locate(include, self.path):
                early.update(c_text.with_local_includes(found, self.folders))
        conditions = _CONDITION.findall("\n".join(self.texts.values()))
        tested = set(c_text.IDENTIFIER.findall(" ".join(conditions)))
        scope, site = Scope("\n".join(early.values()), types), Site(str(self.path), 1)
        values = {name: scope.integer(name, site) for name in tested & scope.enumerators.keys()}
        late = "\n".join(text for path, text in self.texts.items() if path not in early)
        return values, set(Scope(late, types).enumerators)

    def _locate(self, include: re.Match[str], includer: Path) -> Path | None:
        return c_text.find_include(include[1], includer, self.folders) if include[1] else None

    def headers(self, path: Path | None = None) -> list[str]:
        """The #include lines that open the template. They go first, before any axis is a macro."""
        path = path or self.path
        lines = []
        for line in filter(str.strip, self.texts[path].splitlines()):
            include = c_text.INCLUDE.match(line)
            if not include:
                break
            found = self._locate(include, path)
            if found and found.suffix in _TEMPLATES:
                lines += self.headers(found)
            else:
                lines.append(f'#include "{found}"' if found else line.strip())
        return lines

    def flattened(self, path: Path | None = None) -> str:
        """The template with the templates that it includes, under their own line numbers."""
        path = path or self.path
        text = self.texts[path]

        def inline(include: re.Match[str]) -> str:
            found = self._locate(include, path)
            if not found or found.suffix != ".inl":
                return f'#include "{found}"' if found else include[0]
            line = text.count("\n", 0, include.start()) + 2
            return f"{self.flattened(found)}\n#line {line} {c_text.quote(str(path))}"

        return f"#line 1 {c_text.quote(str(path))}\n{c_text.INCLUDE.sub(inline, text)}"


def spelling(value: Value) -> str:
    if isinstance(value, DataType):
        return value.name
    return str(value) if value >= 0 else f"({value})"


def instantiate(instance: str, values: Mapping[str, Value], body: list[str]) -> list[str]:
    return [
        "#undef CT_INSTANCE_",
        f"#define CT_INSTANCE_ {instance}",
        *(f"#define {name} {spelling(value)}" for name, value in values.items()),
        *body,
        *(f"#undef {name}" for name in values),
    ]
