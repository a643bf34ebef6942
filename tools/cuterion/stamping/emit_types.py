"""Writes the C for a struct: its definition, its operators and its descriptor."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .. import c_text
from ..reading.datatypes import BINARY_OPERATORS, CONSTANTS, HOST_OVERRIDES, DataType, Field


def fields(struct: DataType) -> str:
    """Its declaration, without the typedefs and enumerators that only the test can see."""
    return " ".join(
        f"_Alignas({field.alignment}) " * (field.alignment > field.type.alignment)
        + f"{field.type.name} {field.name}{''.join(f'[{count}]' for count in field.dimensions)}"
        + (";" if field.bits is None else f" : {field.bits};")
        for field in struct.members
    )


def definition(struct: DataType, declaration: str, from_toolkit: bool) -> list[str]:
    """Ends with the prototypes of the operators, which overrides may call."""
    name = struct.name
    if not from_toolkit:
        lines = [f"typedef struct {name} {{ {declaration} }} {name};"]
    elif struct.toolkit_name != name:
        lines = [f"typedef {struct.toolkit_name} {name};"]
    else:
        lines = []
    facts = [f"sizeof({name}) == {struct.size}", f"__alignof__({name}) == {struct.alignment}"]
    for field, position in zip(struct.fields, struct.positions):
        if not field.bits:
            facts.append(f"offsetof({name}, {field.name}) == {position // 8}")
    lines += [f'CT_STATIC_ASSERT_({fact}, "{name} is not laid out as declared");' for fact in facts]
    return [*lines, f"CT_STRUCT_PROTOTYPES_({name})"]


def operators(struct: DataType) -> list[str]:
    name = struct.name
    lines = []
    for operation in (*BINARY_OPERATORS, *CONSTANTS):
        is_binary = operation in BINARY_OPERATORS
        parameters = f"CT_OPERAND_({name}) a, CT_OPERAND_({name}) b" if is_binary else "void"
        lines += [f"CT_INLINE {name} ct_{operation}_{name}_({parameters})", "{"]
        if operation in struct.overrides:
            function = struct.overrides[operation][0]
            lines.append(f"    return {function}({'a, b' if is_binary else ''});")
        else:
            lines.append(f"    {name} result;")
            # Setting a bit-field reads the bits around it.
            if any(field.bits for field in struct.fields):
                lines.append("    memset(&result, 0, sizeof result);")
            lines += [f"    {_assign(field, operation, is_binary)}" for field in struct.fields]
            lines.append("    return result;")
        lines.append("}")
    lines += [f"CT_INLINE bool ct_less_{name}_(CT_OPERAND_({name}) a, CT_OPERAND_({name}) b)", "{"]
    if "less" in struct.overrides:
        return [*lines, f"    return {struct.overrides['less'][0]}(a, b);", "}"]
    return [*lines, *(f"    {_decide(field)}" for field in struct.fields), "    return false;", "}"]


def _items(field: Field) -> tuple[str, str]:
    """The loops over a field's items, and the member that is one."""
    loops, member = "", field.name
    for depth, count in enumerate(field.dimensions):
        loops += "CT_ROLLED_ " * (count > 16)
        loops += f"for (int i{depth} = 0; i{depth} < {count}; ++i{depth}) "
        member += f"[i{depth}]"
    return loops, member


def _decide(field: Field) -> str:
    """Returns from `less` if the field differs."""
    loops, member = _items(field)
    kind = "SCALAR" if field.type.scalar else "STRUCT"
    return f"{loops}CT_DECIDE_(CT_LESS_{kind}_, {field.type.name}, a.{member}, b.{member})"


def _assign(field: Field, operation: str, is_binary: bool) -> str:
    loops, member = _items(field)
    if field.bits and operation in ("lowest", "highest"):
        limit = f"CT_{operation.upper()}_BITS_({field.type.name}, {field.bits})"
        return f"result.{member} = {limit};"
    operands = f", a.{member}, b.{member}" if is_binary else ""
    return f"{loops}result.{member} = ct_{operation}({field.type.name}{operands});"


def descriptor(datatype: DataType) -> list[str]:
    name = datatype.name
    lanes = ", ".join(
        f'{{"{lane.name}", {lane.offset}, {lane.type.scalar}, {lane.bit_offset}, {lane.bit_width}}}'
        for lane in datatype.lanes()
    )
    lines, members = [], [f".name = {c_text.quote(datatype.label)}"]
    for operation in HOST_OVERRIDES:
        if operation in datatype.overrides:
            function = datatype.overrides[operation][0]
        elif operation != "print" and _overrides(datatype, operation):
            function = f"ct_{operation}_{name}_"
            lines += _inherited(datatype, operation, function)
        else:
            continue
        lines.append(f"CT_ADAPT_{operation.upper()}_({name}, {function})")
        members.append(f".{operation}_ = CT_OPERATOR_(adapt_{operation}, {name})")
    if _overrides(datatype, "less"):
        lines.append(f"CT_ADAPT_LESS_({name})")
        members.append(f".less_ = CT_OPERATOR_(adapt_less, {name})")
    if _overrides(datatype, "lowest") or _overrides(datatype, "highest"):
        members.append(".has_own_limits_ = true")
    return [
        *lines,
        f"CT_LANES_({name}) = {{{lanes}}};",
        f"CT_DESCRIBE_({name}, {', '.join(members)});",
        *_bit_field_checks(datatype),
    ]


def _bit_field_checks(struct: DataType) -> list[str]:
    """No constant expression says where a bit-field lies, so these run before main."""
    checks = [
        f"CT_REQUIRE_BIT_FIELD_({struct.name}, {f.name}, {f.type.name}, {position}, {f.bits});"
        for f, position in zip(struct.fields, struct.positions)
        if f.bits
    ]
    start = f"__attribute__((constructor)) static void ct_check_{struct.name}_(void) {{"
    return [start, *checks, "}"] if checks else []


def _overrides(datatype: DataType, operation: str) -> bool:
    """The type itself does, or that of a field at any depth."""
    return operation in datatype.overrides or any(
        _overrides(field.type, operation) for field in datatype.fields
    )


def _parts(datatype: DataType, operation: str, path: str = "") -> Iterator[tuple[str, DataType]]:
    """The outermost members that override the operation, and the scalars outside those."""
    if datatype.scalar or operation in datatype.overrides:
        yield path, datatype
        return
    for field in datatype.fields:
        for index in itertools.product(*map(range, field.dimensions)):
            member = f"{path}.{field.name}" + "".join(f"[{i}]" for i in index)
            yield from _parts(field.type, operation, member)


def _inherited(struct: DataType, operation: str, function: str) -> list[str]:
    """`generate` or `equal` for a struct that has it only from its fields."""
    name, lines = struct.name, []
    for path, part in _parts(struct, operation):
        own = part.overrides[operation][0] if operation in part.overrides else ""
        if operation == "equal":
            native = f"CT_OPERATOR_(native, {part.name})"
            same = f"{own}(a{path}, b{path})" if own else f"{native}(a{path}) == {native}(b{path})"
            lines.append(f"    if (!({same})) return false;")
        elif own:
            lines.append(f"    a{path} = {own}(a{path});")
    if operation == "equal":
        return [f"CT_INLINE bool {function}({name} a, {name} b) {{", *lines, "return true; }"]
    return [f"CT_INLINE {name} {function}({name} a) {{", *lines, "return a; }"]
