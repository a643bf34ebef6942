"""Just enough reading and writing of C text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .errors import BuildError

STRING = r'"(?:[^"\\\n]|\\.)*"'
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
_RAW_STRING = r'"(?<=R")(?P<fence>[^\s()\\"]{0,16})\((?s:.*?)\)(?P=fence)"'
# After a digit, an apostrophe separates digits, as in 1'000.
_CHARACTER = r"'(?:(?<![0-9a-fA-F]')|(?<=u8'))(?:[^'\\\n]|\\.)*'"
LITERAL = rf"{_RAW_STRING}|{STRING}|{_CHARACTER}"
_PUNCTUATION = re.compile(rf"{LITERAL}|[(){{}},]")
_COMMENT = re.compile(rf"{LITERAL}|//(?:\\\n|[^\n])*|/\*.*?\*/", re.DOTALL)
_TOKEN = re.compile(
    rf"(?:u8|[uUL])?R?(?:{LITERAL})|\.?\d(?:[eEpP][+-]|'?\w|\.)*|\w+"
    r"|\|\||&&|<<|>>|[<>=!]=|->|\+\+|--|::|\S"
)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))")
_LETTERS = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)[ \t]*$', re.MULTILINE)


def read(path: Path) -> str:
    """Any bytes survive a round trip through `write_if_changed`."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def write_if_changed(path: Path, text: str) -> bool:
    """An unchanged file keeps its time, so Ninja rebuilds nothing that depends on it."""
    data = text.encode("utf-8", "surrogateescape")
    if path.exists() and path.read_bytes() == data:
        return False
    path.write_bytes(data)
    return True


def without_comments(text: str) -> str:
    """Every character keeps its line and column."""

    def blank(match: re.Match[str]) -> str:
        if match[0][0] != "/":
            return match[0]
        *lines, last = (" " * len(line) for line in match[0].split("\n"))
        # A directive goes on after a comment that spans lines.
        newline = "\\\n" if lines and _is_in_directive(text, match.start()) else "\n"
        return newline.join([*lines, last])

    return _COMMENT.sub(blank, text)


def _is_in_directive(text: str, position: int) -> bool:
    start = text.rfind("\n", 0, position)
    while start > 0 and text[start - 1] == "\\":
        start = text.rfind("\n", 0, start)
    return text[start + 1 : position].lstrip().startswith("#")


def tokens(text: str) -> list[str]:
    return [match[0] for match in _TOKEN.finditer(text)]


def without_literals(text: str) -> str:
    return re.sub(LITERAL, " 0 ", text)


def words(text: str) -> set[str]:
    """The identifiers and keywords outside literals."""
    return set(IDENTIFIER.findall(without_literals(text)))


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def integer(value: int) -> str:
    """A spelling that has this value both in an expression and in #if."""
    if value == -(2**63):
        return f"({value + 1} - 1)"
    return str(value) if value >= 0 else f"({value})"


def arguments_at(text: str, opening: int) -> tuple[list[str], int]:
    """The arguments in the parentheses that open at `opening`, and the position after them."""
    arguments = []
    depth, start = 0, opening + 1
    for match in _PUNCTUATION.finditer(text, opening):
        mark = match[0]
        depth += (mark in "({") - (mark in ")}")
        if depth == 0 or (depth == 1 and mark == ","):
            arguments.append(text[start : match.start()].strip())
            start = match.end()
        if depth == 0:
            break
    return ([] if arguments == [""] else arguments), start


def calls(text: str, name: re.Pattern[str]) -> Iterator[tuple[str, list[str]]]:
    """Each call that `name` matches up to its parenthesis: the first group, and the arguments."""
    for match in name.finditer(text):
        yield match[1], arguments_at(text, match.end() - 1)[0]


def unquote(literals: str) -> str | None:
    """The value of one or more string literals; None for anything else."""
    if not re.fullmatch(rf"(?:{STRING}\s*)+", literals):
        return None
    joined = "".join(literal[1:-1] for literal in re.findall(STRING, literals))
    data = _ESCAPE.sub(_unescape, joined.encode("utf-8", "surrogateescape"))
    return data.decode("utf-8", "surrogateescape")


def _unescape(match: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = match.groups()
    if letter:
        return _LETTERS.get(letter, letter)
    return bytes([(int(octal, 8) if octal else int(hexadecimal, 16)) % 256])


def quote(text: str) -> str:
    return '"' + re.sub(r'([\\"?])', r"\\\1", text).replace("\n", "\\n") + '"'


def include_line(path: Path) -> str:
    """C has no escapes in the name of a header, but it has two kinds of quotes."""
    name = str(path)
    if "\n" in name or ('"' in name and ">" in name):
        raise BuildError(name, 'C cannot include a path that has a line break, or both " and >')
    return f"#include <{name}>" if '"' in name else f'#include "{name}"'


def target(path: str | Path) -> str:
    """The file that a path leads to, or ""."""
    # Unlike Path.is_file, this takes a name that is too long for one that is not there.
    return os.path.realpath(path) if os.path.isfile(path) else ""


def find_include(name: str, includer: Path, folders: list[Path]) -> Path | None:
    found = filter(None, (target(folder / name) for folder in (includer.parent, *folders)))
    return next(map(Path, found), None)


def with_local_includes(path: Path, folders: list[Path]) -> dict[Path, str]:
    """A file and all that it includes in quotes, each without comments."""
    texts: dict[Path, str] = {}
    pending = [path]
    while pending:
        current = pending.pop()
        if current not in texts:
            texts[current] = without_comments(read(current))
            names = (match[1] for match in INCLUDE.finditer(texts[current]) if match[1])
            pending += filter(None, (find_include(name, current, folders) for name in names))
    return texts
