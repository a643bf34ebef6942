"""Splits preprocessed text into its declarations at file scope, and picks those that a word needs.

This decides only what the compiler is shown. A declaration that is missed makes the compiler
refuse, and never gives a wrong value.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import c_text

TYPE_KEYWORDS = frozenset(
    """void bool _Bool char short int long signed unsigned __signed__ __int128 float double _Complex
    const volatile _Atomic struct union enum typeof __typeof __typeof__ typeof_unqual""".split()  # noqa: SIM905
)
KEYWORDS = TYPE_KEYWORDS | frozenset(
    """typedef static extern inline constexpr default sizeof alignof _Alignof alignas _Alignas true
    false _Generic _Static_assert static_assert __attribute__ __asm__ __extension__""".split()  # noqa: SIM905
)

_STRUCTURE = re.compile(rf"{c_text.LITERAL}|[{{}};]")
_DIRECTIVE = re.compile(r"^[ \t]*#(.*)", re.MULTILINE)
_PARENTHESES = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
_ATTRIBUTE = re.compile(rf"\b(?:__attribute__|alignas|_Alignas)\s*{_PARENTHESES}|\[\[.*?\]\]")
_OPENS_DATA = re.compile(r"\b(?:struct|union|enum|class)\b[^()]*$|^[^(<]*=|=\s*$")
_OPENS_FILE_SCOPE = re.compile(r'\s*(?:extern\s*"C(?:\+\+)?"|namespace)\s*')
_ENUM = re.compile(r"\benum\b(?!\s+(?:class|struct)\b)[\w\s:]*\{([^{}]*)\}")


class _Declared(NamedTuple):
    names: set[str]
    tags: set[str]
    is_typedef: bool


def enums(text: str) -> Iterator[list[str]]:
    """The enumerators of each enum in the text, at any depth."""
    for body in _ENUM.findall(_ATTRIBUTE.sub(" ", text)) if "enum" in text else ():
        items = c_text.arguments_at(f"({body})", 0)[0]
        yield [match[0] for match in map(c_text.IDENTIFIER.match, items) if match]


def split(text: str) -> Iterator[tuple[str, str]]:
    """Each declaration; a function comes as its head and its body."""
    depth = start = opening = 0
    is_function = False
    for match in _STRUCTURE.finditer(text):
        mark = match[0]
        if mark == "{" and depth == 0:
            opening = match.start()
            head = text[start:opening]
            if _OPENS_FILE_SCOPE.fullmatch(head):
                start = match.end()
                continue
            is_function = not _OPENS_DATA.search(_ATTRIBUTE.sub(" ", head))
        if mark == "{":
            depth += 1
        elif mark == "}":
            if depth == 1 and is_function:
                yield text[start:opening], text[opening : match.end()]
            if depth == 0 or (depth == 1 and is_function):
                start = match.end()
            depth = max(depth - 1, 0)
        elif mark == ";" and depth == 0:
            yield text[start : match.end()], ""
            start = match.end()


class FileScope:
    def __init__(self, text: str) -> None:
        self._declarations: list[str] = []
        # Packing changes layouts, so each such pragma is kept, as a declaration of its own.
        text = _DIRECTIVE.sub(_packing, text)
        for head, body in split(text):
            kept = body if "constexpr" in head else ";" if body else ""
            if not head.lstrip().startswith(("template", "namespace")):
                self._declarations.append(head + kept)
        # Each enumerator, with all those of its enum.
        self.enumerators = {
            name: names for text in self._declarations for names in enums(text) for name in names
        }
        self._declared: dict[int, _Declared] = {}
        self._declarers: dict[str, list[int]] = {}

    @functools.cached_property
    def _mentions(self) -> dict[str, list[int]]:
        mentions: dict[str, list[int]] = {}
        for index, text in enumerate(self._declarations):
            for word in set(c_text.IDENTIFIER.findall(text)) - KEYWORDS:
                mentions.setdefault(word, []).append(index)
        return mentions

    @property
    def words(self) -> list[str]:
        """All that its declarations mention."""
        return sorted(self._mentions)

    def _declaring(self, word: str) -> list[int]:
        if word not in self._declarers:
            found = self._declarers[word] = []
            for index in self._mentions.get(word, ()):
                if index not in self._declared:
                    self._declared[index] = _declared(self._declarations[index])
                names, tags, _ = self._declared[index]
                # The toolkit's vector types are declared by type_list.h too.
                is_repeated = word in tags and any(word in self._declared[i].tags for i in found)
                if (word in names or word in tags) and not is_repeated:
                    found.append(index)
        return self._declarers[word]

    def declares(self, word: str) -> bool:
        return word in self.enumerators or bool(self._declaring(word))

    def is_typedef(self, word: str) -> bool:
        declared = () if word in self.enumerators else self._declaring(word)
        return any(
            self._declared[i].is_typedef and word in self._declared[i].names for i in declared
        )

    def excerpt(self, words: Iterable[str]) -> str:
        """The declarations of these words, and those that they need, in their order."""
        chosen = set(self._mentions.get("ct_packing_", ()))
        seen = set(words)
        pending = list(seen)
        while pending:
            for index in set(self._declaring(pending.pop())) - chosen:
                chosen.add(index)
                more = c_text.words(self._declarations[index]) - seen
                seen |= more
                pending += more
        text = "\n".join(self._declarations[index] for index in sorted(chosen))
        return re.sub(r"\bct_packing_(\(.*?\));", r"\n#pragma pack\1\n", text)


def _packing(directive: re.Match[str]) -> str:
    match = re.fullmatch(r"\s*pragma\s+pack\s*(\(.*\))\s*", directive[1])
    return f"ct_packing_{match[1]};" if match else ""


def _declared(text: str) -> _Declared:
    tokens = ["", "", *c_text.tokens(_ATTRIBUTE.sub(" ", text)), ""]
    names, tags = {name for names in enums(text) for name in names}, set()
    depth, is_initializer = 0, False
    for earlier, before, token, after in zip(tokens, tokens[1:], tokens[2:], tokens[3:]):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth == 0 and token in ("=", ","):
            is_initializer = token == "="
        if token in KEYWORDS or not token.isidentifier() or is_initializer:
            continue
        if before in ("struct", "union", "enum", "class"):
            if after in ("{", ":"):
                tags.add(token)
        elif (depth == 0 and after in (";", ",", "[", "(", "=", "__asm__")) or (
            depth == 1 and (earlier, before) == ("(", "*")
        ):
            names.add(token)
    return _Declared(names, tags, "typedef" in tokens)
