"""Writes the C file that is compiled in place of a test source: the source, between the
declarations that its macros stand for and the tables of its cases."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .. import c_text
from ..errors import BuildError
from ..reading.datatypes import C_NAMES, DataType, Value, spelling
from ..reading.declarations import Declarations, Entry, Parameter, Test
from . import emit_checks, emit_types
from .cases import Case
from .instances import Instances
from .typed_bodies import TypedBodies


class TestUnit:
    def __init__(
        self,
        declarations: Declarations,
        cases: dict[Test, list[Case]],
        instances: Instances,
        errors: Mapping[str, str],
        is_partial: bool,
    ) -> None:
        """`errors` has the compiler's first, or "", for each instance that must not compile. A
        partial program may be linked without some of its kernels."""
        self.errors, self.linkage = errors, "__attribute__((weak)) " * is_partial
        self.declarations, self.cases, self.instances = declarations, cases, instances
        self.type_axes = {name for test in cases for name in test.type_axes}
        self.entry_numbers = {name: number for number, name in enumerate(declarations.entries)}
        self.typed_bodies = TypedBodies(declarations, cases)

    def text(
        self, defines: Mapping[str, str], source: Path, unit_path: Path, has_toolkit_vectors: bool
    ) -> str:
        types = list(self.declarations.types.types.values())
        structs = [datatype for datatype in types if not datatype.scalar]
        lines = [f"#define {name} {value}" for name, value in defines.items()]
        lines += ["#define CT_STAMPED_ 1", self._axes_struct()]
        lines += emit_checks.announcements(self.declarations)
        if has_toolkit_vectors:
            # CUDA 13 deprecates ulonglong4, which the list header names.
            lines += ["#define __NV_NO_VECTOR_DEPRECATION_DIAG 1", "#include <vector_types.h>"]
        lines.append(_macro("CT_DESCRIPTORS_", [f"CT_DESCRIPTOR_({t.name});" for t in types]))
        lines += self._type_choices()
        for struct in structs:
            from_toolkit = has_toolkit_vectors and struct.toolkit_name == struct.name
            definition = emit_types.definition(struct, struct.declaration, from_toolkit)
            lines.append(_macro(f"CT_STRUCT_{struct.name}_", [*definition, "struct ct_type"]))
        for index, entry in enumerate(self.declarations.entries.values()):
            lines.append(_macro(f"CT_ENTRY_{entry.name}_", self._launcher(index, entry)))

        lines.append(f"{c_text.include_line(source)} /* NOLINT(bugprone-suspicious-include) */")
        lines += ["#include <cuterion/narrow_floats.h>", "#include <cuterion/types.h>"]
        for struct in structs:
            lines += emit_types.operators(struct)
        for datatype in types:
            lines += emit_types.descriptor(datatype)
        lines += self.typed_bodies.lines(unit_path)
        for number, (test, cases) in enumerate(self.cases.items()):
            lines += self._tables(number, test, cases) if cases else []
        lines += [*self._registration(), *emit_checks.assertions(self.declarations)]
        return "\n".join([*lines, ""])

    def _type_choices(self) -> list[str]:
        """What CT_TYPE chooses from. It names structs by their tags, as some are declared later."""
        table, tags = self.declarations.types, self.declarations.scope.tags
        spellings = [*C_NAMES.items(), *((f"struct {name}", name) for name in tags)]
        choices = [f", {c_name} *: {_member(table.named(name))}" for c_name, name in spellings]
        return [*(f"struct {name};" for name in tags), _macro("CT_TYPE_CHOICES_", choices)]

    def _axes_struct(self) -> str:
        members: dict[str, str] = {}
        for test, cases in self.cases.items():
            for name in test.axis_names:
                if (name in test.type_axes) != (name in self.type_axes):
                    raise BuildError(test.site, f"{name} holds integers here, and types elsewhere")
                members.setdefault(
                    name, "const struct ct_type *" if name in self.type_axes else "int"
                )
                values = (case.values[name] for case in cases)
                if any(isinstance(value, int) and abs(value) >= 2**31 for value in values):
                    members[name] = "__INT64_TYPE__"
        fields = "".join(f"{kind} {name}; " for name, kind in members.items())
        return f"struct ct_axes {{ char ct_unused_; {fields}}};"

    def _launcher(self, index: int, entry: Entry) -> list[str]:
        described = [self._argument(entry, parameter) for parameter in entry.parameters]
        parameters = "".join(f", {declaration}" for declaration, _ in described)
        return [
            f"CT_INLINE void ct_launcher_of_{entry.name}_",
            f"(ct_site_ ct_site, ct_config ct_how{parameters})",
            "{",
            "const struct ct_axes *ct_now = ct_current_axes_();",
            "const ct_argument_ ct_arguments[] = {",
            *(f"{{{description}}}," for _, description in described),
            "{0}};",
            "(void)ct_now;",
            f'ct_launch_entry_(ct_site, "{entry.name}", {index}, ct_how, ct_arguments, '
            f"{len(described)});",
            "}",
            "struct ct_axes",
        ]

    def _argument(self, entry: Entry, parameter: Parameter) -> tuple[str, str]:
        """The launcher's parameter, and the members of its ct_argument_."""
        name = parameter.name
        listed = self.declarations.types.find(parameter.base)
        datatype = _member(listed) if listed else "NULL"
        if parameter.base in entry.fixed:
            datatype = _member(entry.fixed[parameter.base].value)
        elif parameter.base in self.type_axes:
            datatype = f"ct_now->{parameter.base}"
        if parameter.is_buffer:
            kind = "CT_ARGUMENT_IN_" if parameter.is_const else "CT_ARGUMENT_OUT_"
            depth = int(parameter.type.count("*") > 1)
            return f"ct_buffer *{name}", f'"{name}", {kind}, {datatype}, {name}, {depth}'
        if parameter.base in self.type_axes or parameter.base in entry.fixed:
            if parameter.is_pointer:
                pointer = f"{'const ' * parameter.is_const}void *{name}"
                return pointer, f'"{name}", CT_ARGUMENT_PLAIN_, NULL, (void *)&{name}, 0'
            return f"ct_value {name}", f'"{name}", CT_ARGUMENT_VALUE_, {datatype}, &{name}, 0'
        if parameter.is_map:
            return f"ct_tensor_map {name}", f'"{name}", CT_ARGUMENT_MAP_, NULL, &{name}, 0'
        return f"{parameter.type} {name}", f'"{name}", CT_ARGUMENT_PLAIN_, NULL, (void *)&{name}, 0'

    def _tables(self, number: int, test: Test, cases: list[Case]) -> list[str]:
        lines = []
        if not test.typed_body:
            lines.append(f"__attribute__((unused)) CT_RUN_(ct_run_{number}_, {_body(test)})")
        for hook in ("setup", "teardown"):
            if hook in test.settings:
                lines.append(f"#line {test.site.line} {c_text.quote(test.site.file)}")
                lines.append(f"CT_RUN_(ct_{hook}_{number}_, {test.settings[hook]})")

        absent = self.instances.absent(test)
        launches = bool(test.runs) and not absent
        if launches:
            lines += self._instances(number, test, cases)
        skip = "NULL"
        if absent:
            skip = c_text.quote(
                f"{absent[0].name} is CUDA C++, which needs the cuda or sim backend"
            )

        refused = [row for row, case in enumerate(cases) if case.compile_error and not absent]
        for row in refused:
            lines += self._refusal(f"ct_refusal_{number}_{row}_", test, cases[row])

        lines.append(f"static const struct ct_axes ct_axes_{number}_[] = {{")
        for case in cases:
            members = (f", .{name} = {_member(value)}" for name, value in case.values.items())
            lines.append(f"{{0{''.join(members)}}},")
        lines += ["};", f"static const ct_case_ ct_cases_{number}_[] = {{"]
        for row, case in enumerate(cases):
            body = self.typed_bodies.symbol(test, case) if test.typed_body else f"ct_run_{number}_"
            body = f"ct_refusal_{number}_{row}_" if case.compile_error and not absent else body
            instances = f"ct_instances_{number}_[{row}]" if launches else "NULL"
            lines.append(
                f'{{"{case.suffix}", &ct_axes_{number}_[{row}], {body}, {instances}, {skip}, '
                f"{case.known_failure or 'NULL'}, {_demanding_type(case)}}},"
            )
        return [*lines, "};"]

    def _refusal(self, name: str, test: Test, case: Case) -> list[str]:
        """The body of a case that must not compile."""
        said = [self.errors[each.name] for each in self.instances.of_case(test, case)]
        found = f"its first error is another: {max(said)[:800]}" if any(said) else "it compiles"
        message = f'expected a compile error with "{case.compile_error}", but {found}'
        is_met = any(case.compile_error in error for error in said)
        return [
            f"#line {test.site.line} {c_text.quote(test.site.file)}",
            f"static void {name}(const void *ct_axes_) {{ (void)ct_axes_; "
            f'cr_assert({int(is_met)}, "%s", {c_text.quote(message)}); }}',
        ]

    def _instances(self, number: int, test: Test, cases: list[Case]) -> list[str]:
        entries = self.declarations.entries
        rows = [
            {
                self.entry_numbers[name]: self.instances.symbol(entries[name], case.values)
                for name in (() if case.compile_error else test.runs)
            }
            for case in cases
        ]
        symbols = dict.fromkeys(symbol for row in rows for symbol in row.values())
        return [
            *(f"extern {self.linkage}const ct_instance_ {symbol};" for symbol in symbols),
            f"static const ct_instance_ *const ct_instances_{number}_[][{len(entries)}] = {{",
            *(
                "{" + ", ".join(f"[{i}] = &{s}" for i, s in row.items()) + "NULL" * (not row) + "},"
                for row in rows
            ),
            "};",
        ]

    def _registration(self) -> list[str]:
        lines = ["__attribute__((constructor)) static void ct_register_tests_(void)", "{"]
        for number, (test, cases) in enumerate(self.cases.items()):
            if not cases:
                unused = [test.settings.get("setup"), test.settings.get("teardown")]
                unused += [] if test.typed_body else [_body(test)]
                lines += [f"(void){function};" for function in unused if function]
                continue
            settings = "".join(
                f", .{name} = {f'ct_{name}_{number}_' if name in ('setup', 'teardown') else value}"
                for name, value in test.settings.items()
            )
            lines += [
                f'static ct_test_ ct_test_{number}_ = {{"{test.suite}", "{test.name}", '
                f'"{test.tags}", {{{c_text.quote(test.site.file)}, {test.site.line}}}, '
                f".cases = ct_cases_{number}_, .case_count = {len(cases)}{settings}}};",
                f"ct_register_(&ct_test_{number}_);",
            ]
        return [*lines, "}"]


def _macro(name: str, lines: list[str]) -> str:
    return " \\\n    ".join([f"#define {name}", *lines])


def _body(test: Test) -> str:
    return f"ct_body_{test.suite}_0_{test.name}_"


def _member(value: Value) -> str:
    return (
        f"CT_DESCRIPTOR_OF_({value.listed.name})"
        if isinstance(value, DataType)
        else spelling(value)
    )


def _demanding_type(case: Case) -> str:
    for scalar in ("ct_bfloat16", "ct_half"):
        for value in case.values.values():
            if isinstance(value, DataType) and scalar in value.scalars:
                return _member(value)
    return "NULL"
