"""The types that tests can use: the scalars, and the structs that headers declare."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Union

from .. import c_text
from ..errors import BuildError, Site, suggestion

LARGEST_TYPE = 16384
LARGEST_ALIGNMENT = 256
MOST_LANES = 16384
BINARY_OPERATORS = ("add", "sub", "min", "max")
CONSTANTS = ("zero", "lowest", "highest")
HOST_OVERRIDES = ("generate", "equal", "print")


class Field(NamedTuple):
    name: str
    type: DataType
    dimensions: tuple[int, ...]
    alignment: int
    # The width of a bit-field, which alone may have no name.
    bits: int | None = None


class Lane(NamedTuple):
    name: str
    offset: int
    type: DataType
    bit_offset: int = 0
    bit_width: int = 0


class DataType:
    """A scalar has `scalar`, the C expression of its ct_scalar; a struct has `fields`."""

    def __init__(self, name: str, size: int, scalar: str = "") -> None:
        self.name = name
        self.label = name.removeprefix("ct_")
        self.size = self.alignment = size
        self.scalar = scalar
        self.fields: list[Field] = []
        # Where each of those starts, in bits.
        self.positions: list[int] = []
        # The fields, and the bit-fields with no name.
        self.members: list[Field] = []
        self.declaration = ""
        self.toolkit_name = ""
        self.overrides: dict[str, tuple[str, Site]] = {}
        # The names of the scalar types in its lanes.
        self.scalars = frozenset([name] if scalar else [])
        self.lane_count = 1
        # The type whose descriptor it has: itself, or for `long long` the listed 64-bit type.
        self.listed = self

    def lanes(self) -> Iterator[Lane]:
        if self.scalar:
            yield Lane("", 0, self)
        for field, start in zip(self.fields, self.positions):
            if field.bits:
                size = field.type.size
                unit, bit = divmod(start, 8 * size)
                yield Lane(f".{field.name}", unit * size, field.type, bit, field.bits)
                continue
            indices = itertools.product(*map(range, field.dimensions))
            for position, index in enumerate(indices):
                name = f".{field.name}" + "".join(f"[{i}]" for i in index)
                offset = start // 8 + position * field.type.size
                for lane in field.type.lanes():
                    yield lane._replace(name=name + lane.name, offset=offset + lane.offset)


_FLOAT_SIZES = {
    "ct_fp8_e4m3": 1,
    "ct_fp8_e5m2": 1,
    "ct_half": 2,
    "ct_bfloat16": 2,
    "float": 4,
    "double": 8,
}
FLOATS = frozenset(_FLOAT_SIZES)
NARROW_FLOATS = FLOATS - {"float", "double"}
SIGNED = FLOATS | {"int8_t", "int16_t", "int32_t", "int64_t", "ct_int128"}

# C's own names for the scalars, on the 64-bit Linux that CUDA runs on. `long long` is as wide as
# `long`, but another type to an overload such as atomicAdd.
C_NAMES = {
    "_Bool": "bool",
    "char": "char",
    "signed char": "int8_t",
    "unsigned char": "uint8_t",
    "short": "int16_t",
    "unsigned short": "uint16_t",
    "int": "int32_t",
    "unsigned": "uint32_t",
    "long": "int64_t",
    "unsigned long": "uint64_t",
    "long long": "ct_llong_",
    "unsigned long long": "ct_ullong_",
    "__int128": "ct_int128",
    "unsigned __int128": "ct_uint128",
    "float": "float",
    "double": "double",
}


def _spellings() -> Iterator[tuple[tuple[str, ...], str]]:
    """The words of each way to write a scalar, sorted, as C takes them in any order."""
    yield ("size_t",), "uint64_t"
    yield ("signed",), "int32_t"
    for spelling, name in C_NAMES.items():
        words = spelling.split()
        may_add_int = words[-1] in ("short", "long", "unsigned")
        may_add_signed = words[0] in ("short", "int", "long", "__int128")
        for more_int, more_signed in itertools.product((0, may_add_int), (0, may_add_signed)):
            yield tuple(sorted([*words, *["int"] * more_int, *["signed"] * more_signed])), name


_SPELLINGS = dict(_spellings())


def _scalars() -> Iterator[DataType]:
    yield DataType("bool", 1, "CT_BOOL")
    yield DataType("char", 1, "CHAR_MIN < 0 ? CT_INT8 : CT_UINT8")
    for sign, bits in itertools.product(("", "u"), (8, 16, 32, 64, 128)):
        name = f"ct_{sign}int128" if bits == 128 else f"{sign}int{bits}_t"
        yield DataType(name, bits // 8, f"CT_{sign.upper()}INT{bits}")
    for name, size in _FLOAT_SIZES.items():
        yield DataType(name, size, "CT_" + name.removeprefix("ct_").upper())


class TypeTable:
    """In the order of declaration, so a struct comes after the types of its fields."""

    def __init__(self) -> None:
        self.types = {scalar.name: scalar for scalar in _scalars()}
        self.sites: dict[str, Site] = {}
        self._long_longs: dict[str, DataType] = {}
        for name, listed in (("ct_llong_", "int64_t"), ("ct_ullong_", "uint64_t")):
            twin = self._long_longs[name] = DataType(listed, 8, self.types[listed].scalar)
            twin.name, twin.listed = name, self.types[listed]
        self._by_label = {scalar.label: scalar for scalar in self.types.values()}

    def find(self, spelling: str) -> DataType | None:
        name = _SPELLINGS.get(tuple(sorted(spelling.split())), spelling.strip())
        return self.types.get(name) or self._long_longs.get(name)

    def named(self, name: str) -> DataType:
        return self._long_longs.get(name) or self.types[name]

    def require(self, spelling: str, site: Site) -> DataType:
        found = self.find(spelling)
        if not found:
            cause = f"unknown type {spelling}{suggestion(spelling, self.types)}"
            raise BuildError(site, cause, spelling)
        return found

    def declare(self, site: Site, name: str, members: list[Field]) -> DataType:
        struct = DataType(name, 0)
        fields = [member for member in members if member.name]
        if other := self.find(name) or self._by_label.get(struct.label):
            where = self.sites.get(other.name, "C itself")
            raise BuildError(site, f"the type {name} repeats {other.name}, from {where}")
        if not fields:
            raise BuildError(site, f"{name} has no fields")
        struct.fields, struct.members = fields, members
        struct.alignment = max(field.alignment for field in fields)
        end = 0
        for member in members:
            start, end = _place(member, end)
            struct.positions += [start] if member.name else []
        struct.size = _round_up(end, 8 * struct.alignment) // 8
        if struct.size > LARGEST_TYPE or struct.alignment > LARGEST_ALIGNMENT:
            raise BuildError(
                site,
                f"{name} has {struct.size} bytes, aligned to {struct.alignment}; "
                f"the limits are {LARGEST_TYPE} and {LARGEST_ALIGNMENT}",
            )
        struct.scalars = frozenset().union(*(field.type.scalars for field in fields))
        struct.lane_count = sum(f.type.lane_count * math.prod(f.dimensions) for f in fields)
        if struct.lane_count > MOST_LANES:
            cause = f"{name} has {struct.lane_count} lanes; the limit is {MOST_LANES}"
            raise BuildError(site, cause)
        self.types[name] = self._by_label[struct.label] = struct
        self.sites[name] = site
        return struct

    def override(self, site: Site, name: str, operation: str, function: str) -> None:
        struct = self.require(name, site)
        operations = (*BINARY_OPERATORS, *CONSTANTS, "less", *HOST_OVERRIDES)
        if struct.scalar:
            raise BuildError(site, f"{name} is a scalar; wrap it in a CT_STRUCT to override it")
        if operation not in operations:
            raise BuildError(site, f"'{operation}' is not one of {', '.join(operations)}")
        if operation in struct.overrides:
            first = struct.overrides[operation][1]
            raise BuildError(site, f"{operation} of {name} is overridden at {first} too")
        struct.overrides[operation] = (function, site)

    def with_field_types(self, roots: Iterable[DataType]) -> list[DataType]:
        needed = set(roots)
        for datatype in reversed(self.types.values()):
            if datatype in needed:
                needed.update(field.type for field in datatype.fields)
        return [datatype for datatype in self.types.values() if datatype in needed]


Value = Union[int, DataType]


def spelling(value: Value) -> str:
    return value.name if isinstance(value, DataType) else c_text.integer(value)


def _place(member: Field, after: int) -> tuple[int, int]:
    """Its first bit and its end. The generated unit holds each answer to the compiler's."""
    unit = 8 * member.type.size
    if member.bits is None:
        start = _round_up(after, 8 * member.alignment)
        return start, start + unit * math.prod(member.dimensions)
    fits = 0 < member.bits <= unit - after % unit
    start = after if fits else _round_up(after, unit)
    return start, start + member.bits


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
