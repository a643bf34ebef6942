"""The conditions of CT_WHERE and CT_KNOWN_FAILURE, over a test's combinations.

A *plain* condition has only signed literals, axes, enumerators, traits and operators. It is
translated to Python, whose integers do not wrap, as a test may have 250,000 combinations. Any other
goes to the compiler, once for each combination of the axes that it names.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site, suggestion
from .axes import Axis
from .datatypes import FLOATS, SIGNED, DataType, Value, spelling
from .scope import Scope

# A row of each axis, by number.
Combination = tuple[int, ...]

# Loosest first.
_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {symbol: level for level, row in enumerate(_LEVELS) for symbol in row.split()}
_IN_PYTHON = {
    "||": "bool({} or {})",
    "&&": "bool({} and {})",
    "/": "divide({}, {})",
    "%": "remainder({}, {})",
    "<<": "shift_left({}, {})",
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
_SIGNED_LITERAL = re.compile(r"(0[xX][0-9a-fA-F]{1,7}|0[0-7]{0,10}|[1-9][0-9]{0,37})(?:ll?|LL?)?")
# For the compiler, a type is written as @name@ until its traits and comparisons are numbers.
_TYPE = r"(?:\( @(\w+)@ \)|@(\w+)@)"
_OWN_TRAIT = re.compile(rf"\b(ct_lane_count|ct_is_float|ct_is_integer|ct_is_signed) {_TYPE}")
_COMPARISON = re.compile(rf"(?<!\w ){_TYPE} ([=!])= {_TYPE}")


def _divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _shift_left(a: int, b: int) -> int:
    if b > 127:
        raise ValueError("a shift by over 127 bits")
    return a << b


class _NotPlain(Exception):
    pass


class _Term(NamedTuple):
    """Python's text for a part of a condition. For a type, `type_name` is how it was written."""

    code: str
    type_name: str = ""


class _Column(NamedTuple):
    axis: int
    values: list[Value]


def names_in(text: str, scope: Scope) -> list[str]:
    """The enumerators and typedefs that a condition may need the compiler for."""
    words = sorted(c_text.words(text))
    return [word for word in words if word in scope.enumerators or scope.file.is_typedef(word)]


class Condition:
    def __init__(self, text: str, site: Site, axes: list[Axis], scope: Scope) -> None:
        self.text, self.site, self.scope = " ".join(text.split()), site, scope
        self.columns = {
            name: _Column(index, [row[place].value for row in axis.rows])
            for index, axis in enumerate(axes)
            for place, name in enumerate(axis.names)
        }
        self._tokens = self._with_whole_types(c_text.tokens(text))
        self._named = sorted({self.columns[t].axis for t in self._tokens if t in self.columns})
        self._questions: dict[Combination, str] = {}
        self._globals: dict[str, object] = {
            "divide": _divide,
            "remainder": lambda a, b: a - b * _divide(a, b),
            "shift_left": _shift_left,
            "same": self._is_same,
            **_TRAITS,
        }
        # `long long` equals the 64-bit type that names its cases, unless an axis holds both.
        self._twins = {
            value
            for column in self.columns.values()
            for value in column.values
            if isinstance(value, DataType) and value.listed is not value
            if value.listed in column.values
        }
        self._rest = ["", *reversed(self._tokens)]
        self._plain: Callable[[Combination], int] | None
        try:
            code = self._integer(self._conditional())
            self._expect("")
            self._plain = eval(f"lambda combination: {code}", self._globals)
        # The last three are how Python refuses an expression that nests deeply.
        except (_NotPlain, RecursionError, SyntaxError, MemoryError):
            self._plain = None

    def questions(self, combinations: list[Combination]) -> list[tuple[str, Site]]:
        """What `select` will ask the compiler."""
        if self._plain:
            return []
        return [(text, self.site) for text in dict.fromkeys(map(self._question, combinations))]

    def select(self, combinations: list[Combination]) -> list[Combination]:
        if not self._plain:
            return [c for c in combinations if self.scope.integer(self._question(c), self.site)]
        try:
            return list(filter(self._plain, combinations))
        except (ValueError, ZeroDivisionError) as error:
            raise BuildError(self.site, f"cannot evaluate '{self.text}': {error}") from None

    def _is_same(self, a: DataType, b: DataType) -> bool:
        return a is b if a in self._twins or b in self._twins else a.listed is b.listed

    def _with_whole_types(self, tokens: list[str]) -> list[str]:
        """Joins the words of a type such as `unsigned long`."""
        joined = [""]
        for token in tokens:
            if (
                token.isidentifier()
                and joined[-1]
                and self.scope.types.find(f"{joined[-1]} {token}")
            ):
                joined[-1] += f" {token}"
            else:
                joined.append(token)
        return joined[1:]

    def _question(self, combination: Combination) -> str:
        key = tuple(combination[axis] for axis in self._named)
        if key not in self._questions:
            types: dict[str, DataType] = {}
            words = []
            for token in self._tokens:
                column = self.columns.get(token)
                value = column.values[combination[column.axis]] if column else self._type(token)
                if isinstance(value, DataType):
                    types[value.name] = value
                    words.append(f"@{value.name}@")
                else:
                    words.append(token if value is None else spelling(value))

            def trait(match: re.Match[str]) -> str:
                return str(int(_TRAITS[match[1]](types[match[2] or match[3]])))

            def comparison(match: re.Match[str]) -> str:
                is_same = self._is_same(types[match[1] or match[2]], types[match[4] or match[5]])
                return str(int(is_same == (match[3] == "=")))

            text = " ".join(words)
            if types:
                text = _COMPARISON.sub(comparison, _OWN_TRAIT.sub(trait, text))
                text = re.sub(r"@(\w+)@", r"\1", text)
            self._questions[key] = f"!!({text})"
        return self._questions[key]

    def _type(self, token: str) -> DataType | None:
        if found := self.scope.types.find(token):
            return found
        return self.scope.datatype(token, self.site) if self.scope.file.is_typedef(token) else None

    def _global(self, value: object) -> str:
        name = f"value_{len(self._globals)}"
        self._globals[name] = value
        return name

    def _expect(self, token: str) -> None:
        if self._rest[-1] != token:
            raise _NotPlain
        self._rest.pop()

    def _integer(self, term: _Term) -> str:
        if term.type_name:
            cause = f"{term.type_name} is a type, where an integer is needed"
            raise BuildError(self.site, f"cannot evaluate '{self.text}': {cause}")
        return term.code

    def _conditional(self) -> _Term:
        condition = self._binary(0)
        if self._rest[-1] != "?":
            return condition
        self._rest.pop()
        then = self._conditional()
        self._expect(":")
        otherwise = self._conditional()
        if not (then.type_name and otherwise.type_name):
            self._integer(then), self._integer(otherwise)
        code = f"({then.code} if {self._integer(condition)} else {otherwise.code})"
        return _Term(code, then.type_name)

    def _binary(self, level: int) -> _Term:
        left = self._unary()
        while _PRECEDENCE.get(self._rest[-1], -1) >= level:
            symbol = self._rest.pop()
            right = self._binary(_PRECEDENCE[symbol] + 1)
            if symbol in ("==", "!=") and left.type_name and right.type_name:
                left = _Term(f"(same({left.code}, {right.code}) {symbol} True)")
            else:
                form = _IN_PYTHON.get(symbol, f"({{}} {symbol} {{}})")
                left = _Term(form.format(self._integer(left), self._integer(right)))
        return left

    def _unary(self, may_be_cast: bool = True) -> _Term:
        if not self._rest[-1]:
            raise _NotPlain
        token = self._rest.pop()
        if token in ("!", "-", "+", "~"):
            operand = self._integer(self._unary())
            return _Term(f"(not {operand})" if token == "!" else f"({token}int({operand}))")
        if token in _TRAITS:
            term = self._unary(may_be_cast=False)
            if term.type_name:
                return _Term(f"{token}({term.code})")
            if token.startswith("ct_"):
                raise BuildError(self.site, f"cannot evaluate '{self.text}': {token} needs a type")
            raise _NotPlain
        if token != "(":
            return self._atom(token)
        inner = self._conditional()
        self._expect(")")
        if inner.type_name and may_be_cast and self._rest[-1] not in ("==", "!=", ")", ":", ""):
            raise _NotPlain
        return inner

    def _atom(self, token: str) -> _Term:
        if number := _SIGNED_LITERAL.fullmatch(token):
            return _Term(str(int(number[1], 8 if re.fullmatch(r"0\d+", number[1]) else 0)))
        if column := self.columns.get(token):
            code = f"{self._global(column.values)}[combination[{column.axis}]]"
            term = _Term(code, token if isinstance(column.values[0], DataType) else "")
        elif token in ("true", "false"):
            term = _Term(str(token == "true"))
        elif token in self.scope.enumerators:
            term = _Term(f"({self.scope.integer(token, self.site)})")
        elif datatype := self._type(token):
            term = _Term(self._global(datatype), token)
        elif self.scope.is_unknown(token):
            known = [*self.columns, *self.scope.types.types, *self.scope.enumerators, *_TRAITS]
            cause = f"unknown axis, type or enumerator {token}{suggestion(token, known)}"
            raise BuildError(self.site, cause, token)
        else:
            raise _NotPlain
        if term.type_name and self._rest[-1] in ("*", "[") and self._rest[-2] != "(":
            raise _NotPlain
        return term
