"""Writes the kernel unit: each template, once for each combination that a case launches.

The unit includes neither the test nor the list header, and defines only the types that it uses.
So its text, and with it the slow compile, changes only when the set of kernels does.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .. import c_text
from ..errors import BuildError, Site
from ..reading.compiler import Compiler
from ..reading.datatypes import C_NAMES, HOST_OVERRIDES, NARROW_FLOATS, DataType
from ..reading.declarations import Declarations, Entry
from ..reading.templates import Template
from . import device_route, directives, emit_types, host_dialect, repetition
from .instances import Instance, Instances

# The C compiler's flags may differ from ours, so it checks #if again.
_STRICT = '#pragma GCC diagnostic error "-Wundef"'


class KernelUnit:
    def __init__(
        self, declarations: Declarations, instances: Instances, compiler: Compiler
    ) -> None:
        self.declarations, self.instances, self.compiler = declarations, instances, compiler
        self.is_cuda = compiler.is_nvcc
        self.has_parents = device_route.FLAG in compiler.program
        rows: dict[Template, list[repetition.Values]] = {}
        for instance in instances.all:
            rows.setdefault(instance.template, []).append(instance.values)
        self.plans = repetition.plan(rows)
        self.conditions = [piece for plan in self.plans.values() for piece in plan.conditions()]
        tested = {
            word
            for template, plan in self.plans.items()
            for word in template.macros.expansion(
                w for p in plan.conditions() for w in p.valued_words
            )
        }
        self.enumerators = directives.Enumerators(declarations, list(self.plans), tested)

    def names(self) -> dict[str, str] | None:
        """The kernel that each ct_instance_ stands for; None if the unit has a host function."""
        exports = [(e, each.name) for each in self.instances.all for e in self._exports(each)]
        if any(entry.is_function for entry, _ in exports):
            return None
        return {f"ct_instance_{e.name}_{name}": f"{e.name}_{name}" for e, name in exports}

    def _exports(self, instance: Instance) -> list[Entry]:
        """Also those that no case launches, which would otherwise be unused functions."""
        template = instance.template
        return [
            entry
            for entry in self.instances.defined[template.path]
            if entry.name in instance.launched or entry.name not in template.conditional_names
        ]

    def text(self, defines: Mapping[str, str], unit_path: Path) -> str:
        lines = [f"#define {name} {value}" for name, value in defines.items()]
        lines += ["#define CT_KERNEL_UNIT_ 1", "#define CT_INSTANCE_ common"]
        lines += ["#include <cuterion/kernel.h>", "#include <cuterion/internal/stamped.h>"]
        type_lines, override_headers = self._types()
        lines += type_lines
        headers = {t.include_line(piece): piece for t in self.plans for piece in t.headers}
        for header in override_headers:
            headers.pop(header, None)
        self.enumerators.ask(self.compiler, lines, headers)
        lines += [*headers, *self._axis_checks(), *self.enumerators.lines()]
        lines += [] if self.is_cuda else [_STRICT]
        includes = {
            template: plan.include(
                unit_path.with_suffix(f".{index}.inl"), None if self.is_cuda else _for_host
            )
            for index, (template, plan) in enumerate(self.plans.items())
        }
        for instance in self.instances.all:
            template = instance.template
            body = ["CT_INSTANCE_BEGIN_", includes[template]]
            body += [line for entry in self._exports(instance) for line in _glue(entry, instance)]
            for entry in self._exports(instance) if self.has_parents else ():
                body += device_route.parent(entry, template, f"{entry.name}_{instance.name}")
            values = {**instance.values, "CT_KERNEL_COUNT_": template.kernel_count}
            lines += self.plans[template].instantiate(instance.name, values, body)
        return "\n".join(lines) + "\n"

    def is_settled(self, text: str, defines: Mapping[str, str]) -> bool:
        """Has the compiler check the templates' conditions. False if it has read files that we did
        not know of: the unit must then be made again."""
        integers = {name for name, value in defines.items() if value.isdecimal()}
        integers.update(self.enumerators.values)
        is_sure = True
        for template, plan in self.plans.items():
            rows = [each.values for each in self.instances.all if each.template is template]
            axes = {a for a in template.axes if all(isinstance(row.get(a), int) for row in rows)}
            is_sure &= directives.is_sure(plan.conditions(), (integers | axes) - set(plan.macros))
        unknown = [piece for template in self.plans for piece in template.unknown_includes]
        if is_sure and not unknown:
            return True
        output = directives.preprocess(self.compiler, text)
        if directives.observe_includes(output, unknown, self.declarations.sources):
            return False
        types = {*self.declarations.types.types, *C_NAMES.values(), *" ".join(C_NAMES).split()}
        known = [*self.declarations.scope.enumerators, *(a for t in self.plans for a in t.axes)]
        directives.check(output, self.conditions, types, known)
        return True

    def _axis_checks(self) -> list[str]:
        """A header that we do not read may have given itself a default for an axis."""
        axes = {axis for t in self.plans for axis in t.axes - t.macros.bodies.keys()}
        cause = "is an axis, but a header that opens its template has already defined it"
        return [f'#ifdef {axis}\n#error "{axis} {cause}"\n#endif' for axis in sorted(axes)]

    def _types(self) -> tuple[list[str], list[str]]:
        """Also gives the #include lines among them that bring overrides."""
        table = self.declarations.types
        values = (value for each in self.instances.all for value in each.values.values())
        roots = {value for value in values if isinstance(value, DataType)}
        for template in self.plans:
            words = template.words.union(*template.header_words(quoted_only=True).values())
            roots.update(table.types[word] for word in words & table.types.keys())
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
            from_toolkit = self.is_cuda and bool(struct.toolkit_name)
            lines += emit_types.definition(struct, emit_types.fields(struct), from_toolkit)
        includes = [f'#include "{Path(header).resolve()}"' for header in headers]
        lines += includes
        for struct in structs:
            lines += emit_types.operators(struct)
        return lines, includes


def _for_host(text: str) -> str:
    return host_dialect.rewrite(text) if host_dialect.is_needed(text) else text


def _glue(entry: Entry, instance: Instance) -> list[str]:
    """Checks the template's signature against the declaration, and exports the instance."""
    types = [parameter.type for parameter in entry.parameters]
    arguments = host_dialect.unpacked(types)
    name = f"{entry.name}_{instance.name}"
    if entry.is_function:
        signature = f"cudaError_t (*)({', '.join([*types, 'cudaStream_t'])})"
        call = f"{name}({arguments + ', ' if arguments else ''}(cudaStream_t)ct_stream)"
        code = (
            f"static int ct_adapt_{name}(void *ct_stream, void **ct_arguments) "
            f"{{ (void)ct_arguments; return (int){call}; }} CT_EXPORT_FUNCTION_({name})"
        )
    else:
        signature = f"void (*)({', '.join(types) or 'void'})"
        code = f"CT_EXPORT_KERNEL_({name}, {name}({arguments}))"
    return [f"CT_REQUIRE_SIGNATURE_({name}, {c_text.quote(entry.name)}, {signature});", code]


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
