"""Reads one CT_AXIS."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site
from .datatypes import C_NAMES, DataType, Value
from .scope import Scope

_ITEM = re.compile(r"\s*ct_item_\s*\(")
_CALL_AS_LIST = re.compile(r"\(\s*CT_ITEM_\s*\)")


class Choice(NamedTuple):
    """One value of one axis, and how a case's name shows it."""

    value: Value
    label: str
    enumerator: str = ""


class Axis(NamedTuple):
    """A list of tuples has several names, and a choice for each in every row."""

    names: list[str]
    rows: list[tuple[Choice, ...]]


class Written(NamedTuple):
    """An axis as the preprocessor leaves it."""

    names: list[str]
    items: list[list[str]]


def read(site: Site, arguments: list[str]) -> Written:
    spelled, expanded, *lists = arguments
    names = [name.strip() for name in (c_text.unquote(spelled) or "").strip("()").split(",")]
    for name, meaning in zip(names, [*expanded.strip("() ").split(","), *[""] * len(names)]):
        if not c_text.is_name(name):
            raise BuildError(site, f"'{name}' is no name for an axis")
        if meaning.strip() != name:
            raise BuildError(site, f"the axis {name} has the name of a macro")
    title = ", ".join(names)
    items = [item for text in lists for item in _items(site, text, len(names))]
    if not items:
        raise BuildError(site, f"the list of the axis {title} is empty")
    for item in items:
        if len(item) != len(names) or not all(item):
            count = sum(map(bool, item))
            cause = f"({', '.join(item)}) has {count} values, and {title} needs {len(names)}"
            raise BuildError(site, cause)
    return Written(names, items)


def _items(site: Site, text: str, width: int) -> list[list[str]]:
    """CT_AXIS has called each of its arguments as a list, whether or not it is one."""
    if text in ("", "(CT_ITEM_)"):
        return []
    text = _CALL_AS_LIST.sub(" ", text).strip()
    if "ct_item_" not in text:
        if width > 1 and c_text.IDENTIFIER.fullmatch(text):
            raise BuildError(site, f"unknown list {text}", text)
        is_tuple = width > 1 and text.startswith("(")
        item, end = c_text.arguments_at(text, 0) if is_tuple else ([text], len(text))
        if end < len(text):
            raise BuildError(site, f"expected one tuple in parentheses, not '{text[:40]}'")
        return [item] if text else []

    items, position = [], 0
    while match := _ITEM.match(text, position):
        item, position = c_text.arguments_at(text, match.end() - 1)
        items.append(item)
    if rest := text[position:].strip():
        if name := re.match(r"([A-Za-z_]\w*)(?:\s+ct_item_|\s*$)", rest):
            raise BuildError(
                site, f"unknown list {name[1]}, or a list that contains itself", name[1]
            )
        raise BuildError(site, f"a list holds only X(value) items, and this has '{rest[:40]}'")
    return items


def resolve(scope: Scope, site: Site, written: Written) -> Axis:
    names = written.names
    for name in names:
        if scope.types.find(name) or name in scope.enumerators:
            raise BuildError(site, f"the axis {name} has the name of a type or enumerator")
    rows: dict[tuple[Value, ...], tuple[Choice, ...]] = {}
    for item in written.items:
        row = tuple(choice(scope, site, name, text) for name, text in zip(names, item))
        values = tuple(each.value for each in row)
        if values in rows:
            cause = f"the axis {', '.join(names)} has the value {', '.join(item)} twice"
            raise BuildError(site, cause)
        rows[values] = row
    columns = []
    for name, column in zip(names, zip(*rows.values())):
        if len({isinstance(each.value, DataType) for each in column}) > 1:
            raise BuildError(site, f"the axis {name} mixes types with integers")
        present = {each.value for each in column}
        columns.append([_told_apart(each, present) for each in column])
    return Axis(names, list(zip(*columns)))


def _told_apart(each: Choice, present: set[Value]) -> Choice:
    """`long long` shows as the listed 64-bit type, unless the axis has that one too."""
    value = each.value
    if not isinstance(value, DataType) or value.listed is value or value.listed not in present:
        return each
    spelled = next(spelled for spelled, name in C_NAMES.items() if name == value.name)
    return each._replace(label=spelled.replace(" ", "_"))


def choice(scope: Scope, site: Site, axis: str, text: str) -> Choice:
    if datatype := scope.datatype(text, site):
        return Choice(datatype, datatype.label)
    if scope.is_type(text):
        raise BuildError(site, f"{text} is not a listed type; declare a struct with CT_STRUCT")
    value = scope.integer(text, site)
    if text not in scope.enumerators:
        return Choice(value, str(value))
    return Choice(value, text.lower().removeprefix("ct_").removeprefix(f"{axis.lower()}_"), text)
