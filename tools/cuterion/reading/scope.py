"""What the names and constant expressions of a test source mean. The compiler says."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site, suggestion
from .compiler import Compiler, Refusal
from .datatypes import C_NAMES, NARROW_FLOATS, DataType, TypeTable
from .file_scope import KEYWORDS, TYPE_KEYWORDS, FileScope

_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,17})")


class Answer(NamedTuple):
    """`expression` has `value`; `text` is what the user wrote."""

    site: Site
    text: str
    expression: str
    value: int | None


class Scope:
    def __init__(self, text: str, structs: Collection[str], compiler: Compiler) -> None:
        """`text` is preprocessed C that declares `structs`, which join `types` later."""
        self.types = TypeTable()
        self.compiler = compiler
        self.file = FileScope(text)
        self.enumerators = self.file.enumerators
        # The generated unit asserts each of these, as its flags may differ from ours.
        self.answers: dict[str, Answer] = {}
        self.tags = dict.fromkeys([*sorted(NARROW_FLOATS), *structs])
        self._candidates = [*C_NAMES.items(), *((f"struct {name}", name) for name in self.tags)]

    def is_type(self, text: str) -> bool:
        first = c_text.IDENTIFIER.match(text)
        if not first or first[0] in self.enumerators:
            return False
        word = first[0]
        return word in TYPE_KEYWORDS or self._is_listed(word) or self.file.is_typedef(word)

    def _is_listed(self, text: str) -> bool:
        return text in self.tags or self.types.find(text) is not None

    def learn(self, texts: Iterable[tuple[str, Site]]) -> None:
        """Asks about many types and integers in one run of the compiler."""
        asked: dict[str, tuple[Site, str]] = {}
        for text, site in texts:
            if text in self.answers or text in asked:
                continue
            if not _DECIMAL.fullmatch(text) and not self._is_listed(text):
                line = " ".join(c_text.tokens(text))
                asked[text] = site, self._which_type(line) if self.is_type(text) else line
        if not asked:
            return
        declarations = "".join(f"struct {name};\n" for name in self.tags)
        declarations += self.file.excerpt({word for text in asked for word in c_text.words(text)})
        try:
            values = self.compiler.values(declarations, [line for _, line in asked.values()])
        except Refusal as refusal:
            text = list(asked)[refusal.index]
            raise self._explain(text, asked[text][0], refusal.cause) from None
        for (text, (site, line)), value in zip(asked.items(), values):
            self.answers[text] = Answer(site, text, line, value)

    def _which_type(self, text: str) -> str:
        """An expression for the place of a type among the candidates, or -1."""
        choices = (f"{name} *: {index}" for index, (name, _) in enumerate(self._candidates))
        return f"_Generic((__typeof__({text}) *)0, {', '.join(choices)}, default: -1)"

    def is_unknown(self, token: str) -> bool:
        is_built_in = token in KEYWORDS or token.startswith("__")
        return token.isidentifier() and not is_built_in and not self.file.declares(token)

    def _explain(self, text: str, site: Site, cause: str) -> BuildError:
        tokens = c_text.tokens(text)
        for word, after in zip(tokens, [*tokens[1:], ""]):
            if self.is_unknown(word) and (after == "(" or f"'{word}'" in cause):
                hint = suggestion(word, [*self.types.types, *self.tags, *self.enumerators])
                return BuildError(site, f"unknown type, list or enumerator {word}{hint}", word)
        return BuildError(site, f"cannot evaluate '{' '.join(text.split())[:200]}': {cause}")

    def datatype(self, text: str, site: Site) -> DataType | None:
        """None for anything but a listed type, under any of its names."""
        if self._is_listed(text) or not self.is_type(text):
            return self.types.find(text)
        self.learn([(text, site)])
        index = self.answers[text].value
        return None if index is None or index < 0 else self.types.find(self._candidates[index][1])

    def integer(self, text: str, site: Site) -> int:
        if _DECIMAL.fullmatch(text):
            return int(text)
        if self.is_type(text):
            raise BuildError(site, f"{text} is a type, where an integer is needed")
        self.learn([(text, site)])
        value = self.answers[text].value
        if value is None:
            raise BuildError(site, f"{text} does not fit in 64 signed bits")
        return value
