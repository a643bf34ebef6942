"""Reads the fields of one CT_STRUCT."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site
from .datatypes import Field
from .scope import Scope

DECLARATOR = re.compile(r"(.*?)\b([A-Za-z_]\w*)\s*((?:\[[^\]]*\]\s*)*)", re.DOTALL)
_ALIGNAS = re.compile(r"\b(?:_Alignas|alignas)\s*\(")


class Written(NamedTuple):
    """A field as the preprocessor leaves it."""

    name: str
    type: str
    dimensions: list[str]
    alignments: list[str]


def read(scope: Scope, site: Site, name: str, declaration: str) -> list[Written]:
    fields: dict[str, Written] = {}
    for statement in filter(str.strip, declaration.split(";")):
        for field in _statement(scope, site, statement):
            if fields.setdefault(field.name, field) is not field:
                raise BuildError(site, f"{name} has two fields named {field.name}")
    return list(fields.values())


def _statement(scope: Scope, site: Site, statement: str) -> list[Written]:
    alignments, text = [], statement
    while match := _ALIGNAS.search(text):
        arguments, end = c_text.arguments_at(text, match.end() - 1)
        operand = ", ".join(arguments)
        alignments.append(f"_Alignof({operand})" if scope.is_type(operand) else operand)
        text = text[: match.start()] + text[end:]
    fields: list[Written] = []
    for declarator in c_text.arguments_at(f"({text})", 0)[0] or [""]:
        match = DECLARATOR.fullmatch(declarator)
        dimensions = [size.strip() for size in re.findall(r"\[(.*?)\]", match[3])] if match else []
        if not match or "*" in match[1] or bool(match[1]) == bool(fields) or not all(dimensions):
            cause = f"cannot read the field '{statement.strip()}': write `type name[count];`"
            raise BuildError(site, cause)
        spelled = fields[0].type if fields else match[1].strip()
        fields.append(Written(match[2], spelled, dimensions, alignments))
    return fields


def texts(scope: Scope, field: Written) -> list[str]:
    """Those whose meaning `resolve` needs."""
    return [*field.dimensions, *field.alignments, *filter(scope.is_type, [field.type])]


def resolve(scope: Scope, site: Site, field: Written) -> Field:
    datatype = scope.datatype(field.type, site) or scope.types.require(field.type, site)
    sizes = tuple(scope.integer(text, site) for text in field.dimensions)
    if min(sizes, default=1) < 1:
        raise BuildError(site, f"the array {field.name} has no elements")
    alignments = [scope.integer(text, site) for text in field.alignments]
    if any(alignment < 0 or alignment & (alignment - 1) for alignment in alignments):
        raise BuildError(site, f"the alignment of {field.name} is not a power of two")
    return Field(field.name, datatype, sizes, max([datatype.alignment, *alignments]))
