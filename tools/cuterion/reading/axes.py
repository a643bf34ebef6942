"""Reads one CT_AXIS."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site
from .datatypes import DataType
from .expressions import Scope, Value

_ITEM = re.compile(r"\s*ct_item_\s*\(")
_NOT_A_LIST = re.compile(r"\s*(.*?)\s*\(\s*CT_ITEM_\s*\)", re.DOTALL)


class Choice(NamedTuple):
    """One value of one axis, and how a case's name shows it."""

    value: Value
    label: str
    enumerator: str = ""


class Axis(NamedTuple):
    """A list of tuples has several names, and a choice for each in every row."""

    names: list[str]
    rows: list[tuple[Choice, ...]]


def parse(scope: Scope, site: Site, arguments: list[str]) -> Axis:
    spelled, expanded, *lists = arguments
    names = [name.strip() for name in (c_text.unquote(spelled) or "").strip("()").split(",")]
    for name, meaning in zip(names, expanded.strip("() ").split(",")):
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise BuildError(site, f"'{name}' is no name for an axis")
        if meaning.strip() != name or scope.types.find(name) or name in scope.enumerators:
            raise BuildError(site, f"the axis {name} has the name of a macro, type or enumerator")

    title = ", ".join(names)
    rows: dict[tuple[Value, ...], tuple[Choice, ...]] = {}
    for item in (item for text in lists for item in _items(site, text, len(names))):
        if len(item) != len(names):
            cause = f"({', '.join(item)}) has {len(item)} values, and {title} needs {len(names)}"
            raise BuildError(site, cause)
        row = tuple(choice(scope, site, name, text) for name, text in zip(names, item))
        values = tuple(each.value for each in row)
        if values in rows:
            raise BuildError(site, f"the axis {title} has the value {', '.join(item)} twice")
        rows[values] = row
    if not rows:
        raise BuildError(site, f"the list of the axis {title} is empty")
    for name, column in zip(names, zip(*rows.values())):
        if len({isinstance(each.value, DataType) for each in column}) > 1:
            raise BuildError(site, f"the axis {name} mixes types with integers")
    return Axis(names, list(rows.values()))


def _items(site: Site, text: str, width: int) -> list[list[str]]:
    """The preprocessor has called the last argument of CT_AXIS as a list, whether it is one."""
    if "ct_item_" not in text:
        value = match[1] if (match := _NOT_A_LIST.fullmatch(text)) else text
        if width > 1 and c_text.IDENTIFIER.fullmatch(value):
            raise BuildError(site, f"unknown list {value}", value)
        is_tuple = width > 1 and value.startswith("(")
        return [c_text.arguments_at(value, 0)[0] if is_tuple else [value]] if value else []

    items, position = [], 0
    while match := _ITEM.match(text, position):
        item, position = c_text.arguments_at(text, match.end() - 1)
        items.append(item)
    if rest := text[position:].strip():
        if match := _NOT_A_LIST.match(rest):
            cause = f"unknown list {match[1]}, or a list that contains itself"
            raise BuildError(site, cause, match[1])
        raise BuildError(site, f"a list holds only X(value) items, and this has '{rest[:40]}'")
    return items


def choice(scope: Scope, site: Site, axis: str, text: str) -> Choice:
    if datatype := scope.types.find(text):
        return Choice(datatype, datatype.label)
    value = scope.integer(text, site)
    if not -(2**63) < value < 2**63:
        raise BuildError(site, f"{text} does not fit in 64 signed bits")
    if not c_text.IDENTIFIER.fullmatch(text):
        return Choice(value, str(value))
    return Choice(value, text.lower().removeprefix("ct_").removeprefix(f"{axis.lower()}_"), text)
