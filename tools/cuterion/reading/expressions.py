"""C's integer constant expressions, over axes, enumerators and types."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Union

from .. import c_text
from ..errors import BuildError, Site, suggestion
from .datatypes import FLOATS, SIGNED, DataType, TypeTable

Value = Union[int, DataType]
Expression = Callable[[Mapping[str, Value]], Value]


def _divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _shift_left(a: int, b: int) -> int:
    if b > 127:
        raise ValueError("a shift by over 127 bits")
    return a << b


# Loosest first.
_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": _shift_left, ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _divide, "%": lambda a, b: a - b * _divide(a, b)},
]
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}
_TRAITS: dict[str, Callable[[DataType], int]] = {
    "sizeof": lambda datatype: datatype.size,
    "_Alignof": lambda datatype: datatype.alignment,
    "alignof": lambda datatype: datatype.alignment,
    "ct_lane_count": lambda datatype: datatype.lane_count,
    "ct_is_float": lambda datatype: datatype.scalars <= FLOATS,
    "ct_is_integer": lambda datatype: not datatype.scalars & FLOATS,
    "ct_is_signed": lambda datatype: datatype.scalars <= SIGNED,
}
_TOKEN = re.compile(r"[\w.]+|\|\||&&|<<|>>|[<>=!]=|\S")
_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]+|0[0-7]*|[1-9]\d*)[uUlL]*")
_ENUM = re.compile(r"\benum\s*\w*\s*\{([^{}]*)\}")


class Scope:
    """The names that a preprocessed file declares."""

    def __init__(self, text: str, types: TypeTable) -> None:
        self.types = types
        # Each enumerator's value, as an expression, and all the names in its enum.
        self.enumerators: dict[str, str] = {}
        self.siblings: dict[str, list[str]] = {}
        for body in _ENUM.findall(text):
            names: list[str] = []
            base, offset = "0", 0
            for item in filter(None, c_text.arguments_at(f"({body})", 0)[0]):
                name, _, value = map(str.strip, item.partition("="))
                if value:
                    base, offset = value, 0
                self.enumerators[name] = f"({base}) + {offset}"
                self.siblings[name] = names
                names.append(name)
                offset += 1

    def compile(self, source: str, site: Site, axes: Collection[str] = ()) -> Expression:
        parser = _Parser(self, source, site, axes)
        expression = parser.conditional()
        parser.expect("")

        def checked(values: Mapping[str, Value]) -> Value:
            try:
                return expression(values)
            except (TypeError, ValueError, ZeroDivisionError) as error:
                raise BuildError(site, f"cannot evaluate '{source}': {error}") from None

        return checked

    def condition(
        self, source: str, site: Site, axes: Collection[str]
    ) -> Callable[[Mapping[str, Value]], bool]:
        expression = self.compile(f"!!({source})", site, axes)
        return lambda values: bool(expression(values))

    def integer(self, source: str, site: Site) -> int:
        value = self.compile(source, site)({})
        if isinstance(value, DataType):
            raise BuildError(site, f"{source} is a type, where an integer is needed")
        return int(value)


def _integer(value: Value) -> int:
    if isinstance(value, DataType):
        raise TypeError(f"{value.name} is a type, where an integer is needed")
    return value


def _datatype(value: Value) -> DataType:
    if not isinstance(value, DataType):
        raise TypeError(f"{value} is an integer, where a type is needed")
    return value


def _combine(
    symbol: str, apply: Callable[[int, int], int], left: Expression, right: Expression
) -> Expression:
    def compare(values: Mapping[str, Value]) -> Value:
        a, b = left(values), right(values)
        if isinstance(a, DataType):
            return (a is _datatype(b)) == (symbol == "==")
        return apply(a, _integer(b))

    if symbol in ("==", "!="):
        return compare
    if symbol == "&&":
        return lambda values: bool(_integer(left(values)) and _integer(right(values)))
    if symbol == "||":
        return lambda values: bool(_integer(left(values)) or _integer(right(values)))
    return lambda values: apply(_integer(left(values)), _integer(right(values)))


class _Parser:
    def __init__(self, scope: Scope, source: str, site: Site, axes: Collection[str]) -> None:
        self.scope, self.source, self.site, self.axes = scope, source, site, axes
        self.tokens: list[str] = ["", *reversed(_TOKEN.findall(source))]

    def peek(self) -> str:
        return self.tokens[-1]

    def unexpected(self) -> BuildError:
        found = f"'{self.peek()}'" if self.peek() else "end"
        return BuildError(self.site, f"unexpected {found} in the integer expression {self.source}")

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.unexpected()
        self.tokens.pop()

    def conditional(self) -> Expression:
        condition = self.binary(0)
        if self.peek() != "?":
            return condition
        self.tokens.pop()
        then = self.conditional()
        self.expect(":")
        otherwise = self.conditional()
        return lambda values: (then if _integer(condition(values)) else otherwise)(values)

    def binary(self, level: int) -> Expression:
        if level == len(_LEVELS):
            return self.unary()
        left = self.binary(level + 1)
        while self.peek() in _LEVELS[level]:
            symbol = self.tokens.pop()
            left = _combine(symbol, _LEVELS[level][symbol], left, self.binary(level + 1))
        return left

    def unary(self) -> Expression:
        if self.peek() in _UNARY:
            apply, operand = _UNARY[self.tokens.pop()], self.unary()
            return lambda values: apply(_integer(operand(values)))
        if self.peek() in _TRAITS:
            trait, operand = _TRAITS[self.tokens.pop()], self.unary()
            return lambda values: trait(_datatype(operand(values)))
        if self.peek() != "(":
            return self.atom()
        self.tokens.pop()
        is_type = self.scope.types.find(self.peek()) is not None
        inner = self.conditional()
        self.expect(")")
        is_cast = is_type and re.match(r"[\w(]", self.peek())
        return self.unary() if is_cast else inner

    def atom(self) -> Expression:
        if number := _NUMBER.fullmatch(self.peek()):
            self.tokens.pop()
            octal = re.fullmatch(r"0\d+", number[1])
            return _constant(int(number[1], 8 if octal else 0))
        if not c_text.IDENTIFIER.fullmatch(self.peek()):
            raise self.unexpected()
        name = self.tokens.pop()
        if name in self.axes:
            return lambda values: values[name]
        while c_text.IDENTIFIER.fullmatch(self.peek()):
            name += " " + self.tokens.pop()
        if datatype := self.scope.types.find(name):
            return _constant(datatype)
        if name in self.scope.enumerators:
            return _constant(self.scope.integer(self.scope.enumerators[name], self.site))
        known = [*self.axes, *self.scope.types.types, *self.scope.enumerators, *_TRAITS]
        kinds = "axis, type or enumerator" if self.axes else "type, list or enumerator"
        raise BuildError(self.site, f"unknown {kinds} {name}{suggestion(name, known)}", name)


def _constant(value: Value) -> Expression:
    return lambda _: value
