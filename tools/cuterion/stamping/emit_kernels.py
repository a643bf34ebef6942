"""Writes the kernel unit: each template, once for each combination that a case launches.

The unit includes neither the test nor the list header, and defines only the types that it uses.
So its text, and with it the slow compile, changes only when the set of kernels does.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from pathlib import Path

from .. import c_text
from ..errors import BuildError, Site
from ..reading.datatypes import HOST_OVERRIDES, NARROW_FLOATS, DataType
from ..reading.declarations import Declarations, Entry
from ..reading.expressions import Value
from ..reading.templates import STRICT, Template, instantiate, spelling
from . import emit_types, host_dialect

MOST_INSTANCES = 10_000


class KernelUnit:
    def __init__(self, declarations: Declarations, identity: str, is_cuda: bool) -> None:
        """`identity` tells this unit's symbols from those of every other in an executable."""
        self.declarations = declarations
        self.prefix = f"i{_digest(identity)}"
        self.is_cuda = is_cuda
        self.templates: dict[Path, Template] = {}
        for entry in declarations.entries.values():
            if entry.template not in self.templates:
                self.templates[entry.template] = Template(entry.template, declarations.folders)
            template = self.templates[entry.template]
            if entry.symbol not in template.words:
                raise BuildError(entry.site, f"{template.path.name} has no CT({entry.name})")
            for parameter in entry.parameters:
                template.words.update(c_text.IDENTIFIER.findall(parameter.type))
        self.instances: dict[tuple[Path, tuple[tuple[str, Value], ...]], str] = {}

    def can_run(self, entry: Entry) -> bool:
        return self.is_cuda or not self.templates[entry.template].is_cpp

    def instance(self, entry: Entry, values: Mapping[str, Value]) -> str:
        """The symbol of a ct_instance_. Axes that the template does not name share one."""
        words = self.templates[entry.template].words
        values = {**values, **{name: choice.value for name, choice in entry.fixed.items()}}
        named = tuple((name, values[name]) for name in sorted(values) if name in words)
        fresh = f"{self.prefix}_{len(self.instances)}"
        instance = self.instances.setdefault((entry.template, named), fresh)
        if len(self.instances) > MOST_INSTANCES:
            cause = f"over {MOST_INSTANCES:,} instantiations in one variant; split it with %PARAM%"
            raise BuildError(entry.site, cause)
        return f"ct_instance_{entry.symbol}_{instance}"

    def names(self) -> dict[str, str] | None:
        """The kernel that each ct_instance_ stands for; None if the unit has a host function."""
        exports = [
            (e, instance)
            for (path, _), instance in self.instances.items()
            for e in self._entries(path)
        ]
        if any(entry.is_function for entry, _ in exports):
            return None
        return {
            f"ct_instance_{e.name}_{instance}": f"{e.name}_{instance}" for e, instance in exports
        }

    def _entries(self, template: Path) -> list[Entry]:
        """Those that the template defines, without their specializations."""
        entries = self.declarations.entries.values()
        return [e for e in entries if e.template == template and e.name == e.symbol]

    def text(self, defines: list[str], unit_path: Path) -> str:
        used = [self.templates[path] for path in dict.fromkeys(p for p, _ in self.instances)]
        lines = [*defines, "#define CT_KERNEL_UNIT_ 1", "#define CT_INSTANCE_ common"]
        lines += ["#include <cuterion/kernel.h>", "#include <cuterion/internal/stamped.h>"]
        lines += self._types(used)
        lines += dict.fromkeys(line for template in used for line in template.headers())
        lines += self._enumerators(used)
        lines.append(STRICT)
        includes = {
            template.path: self._include(template, unit_path.with_suffix(f".{index}.inl"))
            for index, template in enumerate(used)
        }
        for (path, values), instance in self.instances.items():
            body = ["CT_INSTANCE_BEGIN_", includes[path]]
            body += [line for entry in self._entries(path) for line in self._glue(entry)]
            kernel_count = self.templates[path].kernel_count
            lines += instantiate(instance, {**dict(values), "CT_KERNEL_COUNT_": kernel_count}, body)
        return "\n".join(lines) + "\n"

    def _include(self, template: Template, rewritten: Path) -> str:
        if self.is_cuda or not host_dialect.is_needed(flat := template.flattened()):
            return f'#include "{template.path}"'
        text = host_dialect.rewrite(flat)
        c_text.write_if_changed(rewritten, text)
        # Ninja does not know that this step writes that file, so the unit must change with it.
        return f'#include "{rewritten.resolve()}" /* {_digest(text)} */'

    def _types(self, used: list[Template]) -> list[str]:
        table = self.declarations.types
        roots = {v for _, values in self.instances for _, v in values if isinstance(v, DataType)}
        roots.update(table.types[w] for t in used for w in t.words if w in table.types)
        # A header that holds an override is included, and may name any type that it declares.
        headers: dict[str, None] = {}
        while sites := _override_sites(table.with_field_types(roots), headers):
            headers.update({site.file: None for site in sites})
            roots.update(table.types[name] for name, s in table.sites.items() if s.file in headers)
        needed = table.with_field_types(roots)

        lines = []
        if any(datatype.name in NARROW_FLOATS for datatype in needed):
            lines.append("#include <cuterion/narrow_floats.h>")
        structs = [datatype for datatype in needed if not datatype.scalar]
        for struct in structs:
            lines += emit_types.definition(struct, self.is_cuda and bool(struct.toolkit_name))
        lines += [f'#include "{Path(header).resolve()}"' for header in headers]
        for struct in structs:
            lines += emit_types.operators(struct)
        return lines

    def _enumerators(self, used: list[Template]) -> list[str]:
        """As macros: those of the axes' enums, which a template may use without their header, and
        those of its own headers that it tests with #if."""
        scope = self.declarations.scope
        words = {word for template in used for word in template.words}
        sites = {
            sibling: test.site
            for test in self.declarations.tests
            for axis in test.axes
            for row in axis.rows
            for choice in row
            for sibling in scope.siblings.get(choice.enumerator, ())
        }
        values = {name: scope.integer(name, site) for name, site in sites.items() if name in words}
        late: set[str] = set()
        for tested, declared_late in (template.enumerators(scope.types) for template in used):
            values.update(tested)
            late |= declared_late
        return [f"#define {name} {spelling(values[name])}" for name in sorted(values.keys() - late)]

    def _glue(self, entry: Entry) -> list[str]:
        """Checks the template's signature against the declaration, and exports the instance."""
        types = [parameter.type for parameter in entry.parameters]
        arguments = host_dialect.unpacked(types)
        name, adapter = f"CT({entry.name})", f"CT(ct_adapt_{entry.name})"
        if entry.is_function:
            signature = f"cudaError_t (*)({', '.join([*types, 'cudaStream_t'])})"
            call = f"{name}({arguments + ', ' if arguments else ''}(cudaStream_t)ct_stream)"
            code = (
                f"static int {adapter}(void *ct_stream, void **ct_arguments) "
                f"{{ (void)ct_arguments; return (int){call}; }} "
                f"CT_EXPORT_FUNCTION_({entry.name}, {adapter})"
            )
        else:
            signature = f"void (*)({', '.join(types) or 'void'})"
            code = f"CT_EXPORT_KERNEL_({entry.name}, {name}({arguments}))"
        return [f"CT_REQUIRE_SIGNATURE_({entry.name}, {signature});", code]


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'surrogateescape')):08x}"


def _override_sites(types: list[DataType], known: Mapping[str, None]) -> list[Site]:
    sites = [
        site
        for datatype in types
        for operation, (_, site) in datatype.overrides.items()
        if operation not in HOST_OVERRIDES and site.file not in known
    ]
    for site in sites:
        if site.file.endswith(".c"):
            raise BuildError(site, "kernels call this override, so it belongs in a header")
    return sites
