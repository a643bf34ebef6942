"""Just enough reading and writing of C text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

STRING = r'"(?:[^"\\\n]|\\.)*"'
IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
_LITERAL = rf"{STRING}|'(?:[^'\\\n]|\\.)*'"
_PUNCTUATION = re.compile(rf"{_LITERAL}|[(){{}},]")
_COMMENT = re.compile(rf"({_LITERAL})|//(?:\\\n|[^\n])*|/\*.*?\*/", re.DOTALL)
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
    return _COMMENT.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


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
    data = joined.encode("utf-8", "surrogateescape").decode("unicode_escape").encode("latin-1")
    return data.decode("utf-8", "surrogateescape")


def quote(text: str) -> str:
    return '"' + re.sub(r'([\\"?])', r"\\\1", text).replace("\n", "\\n") + '"'


def find_include(name: str, includer: Path, folders: list[Path]) -> Path | None:
    for folder in (includer.parent, *folders):
        if (folder / name).is_file():
            return (folder / name).resolve()
    return None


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
