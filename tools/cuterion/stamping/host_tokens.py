"""C text as tokens that can be changed in place, for the host's rewriting of templates."""

from __future__ import annotations

import re
from dataclasses import dataclass

_PIECE = re.compile(
    r"""(?P<space>(?:[^\S\n]|\\\r?\n|//(?:\\\r?\n|[^\n])*|/\*.*?\*/)+)
      | (?P<newline>\n)
      | (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
      | (?:u8|[uUL])?(?:"(?:[^"\\\n]|\\\r?\n|\\.)*"|'(?:[^'\\\n]|\\.)*')
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | \w+ | -> | \#\# | && | .""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass
class Token:
    text: str
    # The white space and comments before it.
    space: str
    # The position, from 1, of the `#` of the directive that it is in; 0 outside any.
    directive: int
    # Whether it is the first token of code after a directive.
    follows_directive: bool
    # What is written in its place.
    output: str

    @property
    def is_word(self) -> bool:
        return self.text.isidentifier()


class Tokens:
    """`code` holds the tokens outside directives, and each of `macros` those of one #define after
    its name and parameters. Other directives pass through untouched."""

    def __init__(self, text: str) -> None:
        self.all: list[Token] = []
        directives: dict[int, list[Token]] = {}
        self.ending, starts_line, directive = "", True, 0
        for piece in _PIECE.finditer(text):
            if piece["newline"]:
                starts_line, directive = True, 0
            if piece["space"] or piece["newline"]:
                self.ending += piece[0]
                continue
            if starts_line and piece[0] == "#":
                directive = len(self.all) + 1
            follows = not directive and bool(self.all and self.all[-1].directive)
            self.all.append(Token(piece[0], self.ending, directive, follows, piece[0]))
            directives.setdefault(directive, []).append(self.all[-1])
            self.ending, starts_line = "", False
        self.code = directives.pop(0, [])
        self.macros = [_body(line) for line in directives.values() if text_at(line, 1) == "define"]
        self._count_depths()

    def _count_depths(self) -> None:
        """Each branch of an #if starts at the depth of the first, as twins may both open a body."""
        self.depths: list[int] = []
        depth = 0
        conditions: list[int] = []
        for index, token in enumerate(self.all):
            if token.directive == index + 1:
                word = text_at(self.all, index + 1)
                if word.startswith("if"):
                    conditions.append(depth)
                elif conditions and word.startswith("el"):
                    depth = conditions[-1]
                elif conditions and word == "endif":
                    conditions.pop()
            elif not token.directive:
                depth = max(0, depth - (token.text == "}"))
                self.depths.append(depth)
                depth += token.text == "{"

    def text(self) -> str:
        return "".join(token.space + token.output for token in self.all) + self.ending


def _body(definition: list[Token]) -> list[Token]:
    has_parameters = text_at(definition, 3) == "(" and not definition[3].space
    return definition[closing(definition, 3) + 1 if has_parameters else 3 :]


def text_at(tokens: list[Token], index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""


def joined(tokens: list[Token]) -> str:
    """As they were written, on one line."""
    return "".join(" " * bool(token.space) + token.text for token in tokens).strip()


def closing(tokens: list[Token], start: int) -> int:
    """Where the bracket at `start` closes, or the end. Any other token closes itself."""
    left = text_at(tokens, start)
    depth = 0
    for index in range(start, len(tokens)) if left in _CLOSING else ():
        depth += (tokens[index].text == left) - (tokens[index].text == _CLOSING[left])
        if depth == 0:
            return index
    return len(tokens) if left in _CLOSING else start


def opening(tokens: list[Token], end: int) -> int:
    """Where the parenthesis that closes at `end` opens, or 0."""
    depth = 0
    for index in range(end, -1, -1):
        depth += (tokens[index].text == ")") - (tokens[index].text == "(")
        if depth == 0:
            return index
    return 0


def find(tokens: list[Token], start: int, stops: tuple[str, ...]) -> int:
    """The first of `stops` from `start` on that is outside brackets, or the end."""
    while start < len(tokens) and tokens[start].text not in stops:
        start = closing(tokens, start) + 1
    return min(start, len(tokens))


def split(tokens: list[Token]) -> list[list[Token]]:
    """At the commas that are outside brackets."""
    parts, start = [], 0
    while start < len(tokens):
        end = find(tokens, start, (",",))
        parts.append(tokens[start:end])
        start = end + 1
    return parts
