"""Reads the fields of one CT_STRUCT."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site
from .datatypes import FLOATS, DataType, Field
from .scope import Scope

DECLARATOR = re.compile(r"(.*?)\b([A-Za-z_]\w*)\s*((?:\[[^\]]*\]\s*)*)", re.DOTALL)
_ALIGNAS = re.compile(r"\b(?:_Alignas|alignas)\s*\(")


class Written(NamedTuple):
    """A field as the preprocessor leaves it."""

    name: str
    type: str
    dimensions: list[str]
    alignments: list[str]
    # The width of a bit-field, or "".
    bits: str


def read(scope: Scope, site: Site, name: str, declaration: str) -> list[Written]:
    statements = filter(str.strip, declaration.split(";"))
    fields = [field for statement in statements for field in _statement(scope, site, statement)]
    names: set[str] = set()
    for field in fields:
        if field.name and field.name in names:
            raise BuildError(site, f"{name} has two fields named {field.name}")
        names.add(field.name)
    return fields


def _statement(scope: Scope, site: Site, statement: str) -> list[Written]:
    alignments, text = [], statement
    while match := _ALIGNAS.search(text):
        arguments, end = c_text.arguments_at(text, match.end() - 1)
        operand = ", ".join(arguments)
        alignments.append(f"_Alignof({operand})" if scope.is_type(operand) else operand)
        text = text[: match.start()] + text[end:]
    fields: list[Written] = []
    for item in c_text.arguments_at(f"({text})", 0)[0] or [""]:
        declarator, bits = _without_width(item)
        if bits and (not declarator if fields else _is_only_a_type(scope, declarator)):
            fields.append(Written("", fields[0].type if fields else declarator, [], [], bits))
            continue
        match = DECLARATOR.fullmatch(declarator)
        dimensions = [size.strip() for size in re.findall(r"\[(.*?)\]", match[3])] if match else []
        if not match or "*" in match[1] or bool(match[1]) == bool(fields) or not all(dimensions):
            cause = f"cannot read the field '{statement.strip()}': write `type name[count];`"
            raise BuildError(site, cause)
        spelled = fields[0].type if fields else match[1].strip()
        fields.append(Written(match[2], spelled, dimensions, alignments, bits))
    return fields


def _without_width(item: str) -> tuple[str, str]:
    """The first colon starts a width, unless it is inside an array's size."""
    declarator, _, bits = item.partition(":")
    return (
        (item, "") if "[" in declarator or not bits.strip() else (declarator.strip(), bits.strip())
    )


def _is_only_a_type(scope: Scope, declarator: str) -> bool:
    words = declarator.split()
    return len(words) == 1 or (bool(words) and scope.types.find(declarator) is not None)


def texts(scope: Scope, field: Written) -> list[str]:
    """Those whose meaning `resolve` needs."""
    integers = [*field.dimensions, *field.alignments, *filter(None, [field.bits])]
    return [*integers, *filter(scope.is_type, [field.type])]


def resolve(scope: Scope, site: Site, field: Written) -> Field:
    datatype = scope.datatype(field.type, site) or scope.types.require(field.type, site)
    if field.bits:
        return _bit_field(site, field, datatype, scope.integer(field.bits, site))
    sizes = tuple(scope.integer(text, site) for text in field.dimensions)
    if min(sizes, default=1) < 1:
        raise BuildError(site, f"the array {field.name} has no elements")
    alignments = [scope.integer(text, site) for text in field.alignments]
    if any(alignment < 0 or alignment & (alignment - 1) for alignment in alignments):
        raise BuildError(site, f"the alignment of {field.name} is not a power of two")
    return Field(field.name, datatype, sizes, max([datatype.alignment, *alignments]))


def _bit_field(site: Site, field: Written, datatype: DataType, bits: int) -> Field:
    title = f"the bit-field {field.name or 'with no name'}"
    if not datatype.scalar or datatype.name in FLOATS or datatype.size > 8:
        raise BuildError(site, f"{title} needs an integer type of up to 64 bits, not {field.type}")
    if field.alignments:
        raise BuildError(site, f"{title} cannot have an alignment")
    least, most = int(bool(field.name)), 1 if datatype.name == "bool" else 8 * datatype.size
    if not least <= bits <= most:
        raise BuildError(site, f"{title} has {bits} bits, and may have {least} to {most}")
    return Field(field.name, datatype, (), datatype.alignment, bits)
