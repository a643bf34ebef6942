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
from ..reading.datatypes import C_NAMES, HOST_OVERRIDES, NARROW_FLOATS, DataType, Value
from ..reading.declarations import Declarations, Entry
from ..reading.templates import Template
from . import device_route, directives, emit_types, host_dialect, repetition
from .instances import Instance, Instances
from .parts import Block, Parts

# The C compiler's flags may differ from ours, so it checks #if again.
_STRICT = '#pragma GCC diagnostic error "-Wundef"'


class KernelUnit:
    def __init__(
        self,
        declarations: Declarations,
        instances: Instances,
        chosen: list[Instance],
        compiler: Compiler,
    ) -> None:
        """The chosen instances are all of templates, or all of one existing file."""
        self.declarations, self.instances, self.compiler = declarations, instances, compiler
        self.chosen = chosen
        self.existing = chosen[0].existing if chosen else None
        self.is_cuda = compiler.is_nvcc
        self.has_parents = device_route.FLAG in compiler.program and not self.existing
        rows: dict[Template, list[repetition.Values]] = {}
        for instance in chosen:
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

    def _kernels(self, instance: Instance) -> dict[str, str] | None:
        entries, name = self._exports(instance), instance.name
        if self.existing or any(entry.is_function for entry in entries):
            return None
        return {f"ct_instance_{e.name}_{name}": f"{e.name}_{name}" for e in entries}

    def _exports(self, instance: Instance) -> list[Entry]:
        """Also those that no case launches, which would otherwise be unused functions."""
        template = instance.template
        return [
            entry
            for entry in self.instances.defined[template.path]
            if entry.name in instance.launched or entry.name not in template.conditional_names
        ]

    def parts(self, defines: Mapping[str, str], unit_path: Path) -> Parts:
        opening = [f"#define {name} {value}" for name, value in defines.items()]
        opening += ["#define CT_KERNEL_UNIT_ 1", "#define CT_INSTANCE_ common"]
        opening += ["#include <cuterion/kernel.h>", "#include <cuterion/internal/stamped.h>"]
        if self.existing:
            opening += ["#include <cuterion/internal/existing.h>", "#define main ct_main_of_file_"]
            # Only under its own name may `main` end with no return statement.
            opening += [
                "#pragma nv_diag_suppress 940",
                '#pragma GCC diagnostic ignored "-Wreturn-type"',
            ]
            opening += [c_text.include_line(self.existing), "#undef main"]
        early, late = self._types()
        headers = {t.include_line(piece): piece for t in self.plans for piece in t.headers}
        self.enumerators.ask(self.compiler, [*opening, *(block.text for block in early)], headers)
        closing = [*self._axis_checks(), *self.enumerators.lines()]
        closing += [] if self.is_cuda else [_STRICT]
        # A header that brings overrides may have no guard.
        for block in early:
            if block.text in headers and block.owners is None:
                del headers[block.text]
        blocks = [Block("\n".join(opening), None), *early, Block("\n".join(headers), None), *late]
        blocks.append(Block("\n".join(closing), None))
        includes = {
            template: plan.include(
                unit_path.with_suffix(f".{index}.inl"), None if self.is_cuda else _for_host
            )
            for index, (template, plan) in enumerate(self.plans.items())
        }
        enums = self._library_enums()
        for instance in self.chosen:
            template, exports = instance.template, self._exports(instance)
            typed = {
                axis: enums[axis, v] for axis, v in instance.values.items() if (axis, v) in enums
            }
            body = [f"#undef {axis}\n#define {axis} {name}" for axis, name in typed.items()]
            body += ["CT_INSTANCE_BEGIN_", includes[template]]
            body += [line for entry in exports for line in _glue(entry, instance)]
            for axis, value in instance.values.items():
                if axis in typed and isinstance(value, int):
                    body.append(directives.same_value(typed[axis], value))
            for entry in exports if self.has_parents else ():
                body += device_route.parent(entry, template, f"{entry.name}_{instance.name}")
            values = {**instance.values, "CT_KERNEL_COUNT_": template.kernel_count}
            lines = self.plans[template].instantiate(instance.name, values, body)
            blocks.append(Block("\n".join(lines), [instance.name]))
        blocks.append(Block("\n".join(self.enumerators.checks()), None))
        kernels = {instance.name: self._kernels(instance) for instance in self.chosen}
        return Parts(blocks, kernels)

    def _library_enums(self) -> dict[tuple[str, Value], str]:
        """For an axis and a value of it that is of a CT_CUDA_ENUM, the library's enumerator."""
        declarations = self.declarations
        types = declarations.library_enums if self.is_cuda else {}
        choices = [
            (name, choice, test.site)
            for test in (declarations.tests if types else ())
            for axis in test.axes
            for row in axis.rows
            for name, choice in zip(axis.names, row)
        ]
        choices += [
            (*pair, e.site) for e in declarations.entries.values() for pair in e.fixed.items()
        ]
        names: dict[tuple[str, Value], str] = {}
        for axis, (value, _, enumerator), site in choices:
            name = f"{types[enumerator]}::{enumerator}" if enumerator in types else ""
            if names.setdefault((axis, value), name) != name:
                cause = f"the axis {axis} holds a library's enumerator in one test, and another"
                raise BuildError(site, f"{cause} name of that value in another; rename one axis")
        return {key: name for key, name in names.items() if name}

    def is_settled(self, text: str, defines: Mapping[str, str]) -> bool:
        """Has the compiler check the templates' conditions. False if it has read files that we did
        not know of: the unit must then be made again."""
        integers = {name for name, value in defines.items() if value.isdecimal()}
        integers.update(self.enumerators.values)
        is_sure = True
        for template, plan in self.plans.items():
            rows = [each.values for each in self.chosen if each.template is template]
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

    def _types(self) -> tuple[list[Block], list[Block]]:
        """Those that go before the templates' headers, and those that need them."""
        table = self.declarations.types
        common: set[DataType] = set()
        for template in self.plans:
            words = template.words.union(*template.header_words(quoted_only=True).values())
            common.update(table.types[word] for word in words & table.types.keys())
        users: dict[frozenset[DataType], list[str]] = {}
        for each in self.chosen:
            roots = frozenset(v for v in each.values.values() if isinstance(v, DataType))
            users.setdefault(roots, []).append(each.name)
        owners: dict[DataType | str, list[str] | None] = {}
        for roots, names in users.items():
            for needed in self._needed(common | roots):
                owners[needed] = [*(owners.get(needed) or ()), *names]
        owners.update(dict.fromkeys(self._needed(common)))
        opening = {template.include_line(p) for template in self.plans for p in template.headers}

        narrow = [
            owners[t] for t in table.types.values() if t in owners and t.name in NARROW_FLOATS
        ]
        early = [Block("#include <cuterion/narrow_floats.h>", names) for names in narrow]
        late: list[Block] = []
        operators, from_headers = [], set()
        for struct in (t for t in table.types.values() if t in owners and not t.scalar):
            if "::" in struct.toolkit_name or any(f.type in from_headers for f in struct.fields):
                from_headers.add(struct)
            from_toolkit = self.is_cuda and bool(struct.toolkit_name)
            lines = emit_types.definition(struct, emit_types.fields(struct), from_toolkit)
            (late if struct in from_headers else early).append(
                Block("\n".join(lines), owners[struct])
            )
            operators.append(
                (struct, Block("\n".join(emit_types.operators(struct)), owners[struct]))
            )
        for header in sorted(name for name in owners if isinstance(name, str)):
            line = c_text.include_line(Path(header).resolve())
            is_late = any(table.sites[struct.name].file == header for struct in from_headers)
            (late if is_late else early).append(
                Block(line, None if line in opening else owners[header])
            )
        for struct, block in operators:
            (late if struct in from_headers else early).append(block)
        return early, late

    def _needed(self, types: set[DataType]) -> list[DataType | str]:
        """With their fields' types, and the headers of their overrides."""
        table, roots = self.declarations.types, set(types)
        # A header that holds an override is included, and may name any type that it declares.
        headers: dict[str, None] = {}
        while sites := _override_sites(table.with_field_types(roots), headers):
            headers.update({site.file: None for site in sites})
            roots.update(table.types[name] for name, s in table.sites.items() if s.file in headers)
        return [*table.with_field_types(roots), *headers]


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
    if entry.existing:
        return [code]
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
