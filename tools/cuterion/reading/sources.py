"""The files that templates are made of, as directives and the code between them.

Every branch of every #if is kept, as axes decide between them later.
"""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path

from .. import c_text
from .search_path import SearchPath

OPENERS = ("if", "ifdef", "ifndef")
BRANCHES = ("elif", "elifdef", "elifndef", "else")

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)", re.MULTILINE)
_DEFINED = re.compile(r"\bdefined\b[\s(]*(\w+)|\b__has_\w+\s*\([^()]*\)")
_ABSENT = re.compile(r"!\s*defined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_MACRO = re.compile(r"(\w+)(\([^()]*\))?(.*)", re.DOTALL)
_FILE_NAME = re.compile(r'"([^"]+)"|<([^>]+)>')
_FLAG = re.compile(r"(-include|-imacros|-D)=?(.*)", re.DOTALL)


class Piece:
    """A directive, or, with no keyword, the code between two."""

    def __init__(self, source: Source, keyword: str, text: str, span: range, line: int) -> None:
        self.source, self.keyword, self.text, self.span, self.line = (
            source,
            keyword,
            text,
            span,
            line,
        )
        self.is_conditional = keyword in OPENERS or keyword in BRANCHES
        macro = _MACRO.match(text) if keyword in ("define", "undef") else None
        self.macro = macro[1] if macro else ""
        # An #ifndef whose block defines that macro is a default if it does no more, else a guard.
        self.is_default = self.is_guard = False
        # The braces that are open around it, within its file.
        self.depth = 0

    @functools.cached_property
    def words(self) -> set[str]:
        """For a #define, those of its body."""
        if self.macro and (macro := _MACRO.match(self.text)):
            return c_text.words(macro[3]) - c_text.words(macro[2] or "")
        return set() if self.file_name else c_text.words(self.text) - {"defined"}

    @property
    def valued_words(self) -> set[str]:
        """Those whose values a condition uses."""
        return (
            c_text.words(_DEFINED.sub(" ", self.text)) if self.keyword in ("if", "elif") else set()
        )

    @property
    def asked_words(self) -> set[str]:
        """Those of which a condition asks whether they are macros."""
        if self.keyword in ("if", "elif"):
            return set(filter(None, _DEFINED.findall(self.text)))
        return self.words if self.is_conditional else set()

    @property
    def file_name(self) -> str:
        """What an #include names, unless a macro gives the name."""
        match = _FILE_NAME.fullmatch(self.text) if self.keyword == "include" else None
        return match[1] or match[2] if match else ""

    @property
    def defines_something(self) -> bool:
        """Whether C would refuse this code a second time."""
        return not self.keyword and bool(re.search("[{=]", c_text.without_literals(self.text)))

    @property
    def last_line(self) -> int:
        return self.line + self.source.text.count("\n", self.span.start, self.span.stop)

    @property
    def site(self) -> str:
        return f"{self.source.path}:{self.line}"

    def site_of(self, word: str) -> str:
        text = self.source.text[self.span.start : self.span.stop]
        before = re.split(rf"\b{re.escape(word)}\b", text)[0]
        return f"{self.source.path}:{self.line + before.count(chr(10))}"


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = c_text.without_comments(c_text.read(path))
        self.pieces: list[Piece] = []
        self._split()
        self.pragma_once = next(
            (p for p in self.pieces if p.keyword == "pragma" and p.text == "once"), None
        )
        self.is_guarded = bool(self.pragma_once)
        self._find_guards()

    def _split(self) -> None:
        position, line = 0, 1
        for match in [*_DIRECTIVE.finditer(self.text), None]:
            start = match.start() if match else len(self.text)
            code = self.text[position:start]
            if code.strip():
                self.pieces.append(Piece(self, "", code, range(position, start), line))
            line += code.count("\n")
            if match:
                text = match[2].replace("\\\n", "").strip()
                self.pieces.append(Piece(self, match[1] or "#", text, range(*match.span()), line))
                position, line = match.end(), line + match[0].count("\n")

    def _find_guards(self) -> None:
        # For each open #if: its place, and the directives of its block.
        blocks: list[tuple[int, list[Piece]]] = []
        depth = 0
        for index, piece in enumerate(self.pieces):
            if piece.keyword in BRANCHES and blocks:
                depth = self.pieces[blocks[-1][0]].depth
            piece.depth = depth
            if not piece.keyword and ("{" in piece.text or "}" in piece.text):
                code = c_text.without_literals(piece.text)
                depth += code.count("{") - code.count("}")
            if piece.keyword in OPENERS:
                blocks.append((index, []))
            elif piece.keyword == "endif" and blocks:
                first, inside = blocks.pop()
                opener = self.pieces[first]
                if _defines_what_was_absent(opener, inside):
                    opener.is_default = index == first + 2
                    opener.is_guard = not opener.is_default and opener.depth == 0
                    is_whole = first == 0 and index == len(self.pieces) - 1
                    self.is_guarded |= is_whole and opener.is_guard
            elif blocks:
                blocks[-1][1].append(piece)


def _defines_what_was_absent(opener: Piece, inside: list[Piece]) -> bool:
    absent = _ABSENT.fullmatch(opener.text) if opener.keyword == "if" else None
    name = absent[1] or absent[2] if absent else opener.text if opener.keyword == "ifndef" else None
    if any(piece.keyword in BRANCHES for piece in inside):
        return False
    return any(piece.keyword == "define" and piece.macro == name for piece in inside)


class Sources:
    """Finds and reads the project's files. The platform's and Cuterion's own are not read."""

    def __init__(self, flags: list[str], searched: SearchPath) -> None:
        given: dict[str, list[str]] = {}
        words = iter(flags)
        for match in filter(None, map(_FLAG.fullmatch, words)):
            given.setdefault(match[1], []).append(match[2] or next(words, ""))
        self._angle_folders = [*map(Path, searched.angle), Path("/usr/local/include")]
        self._platform = [
            folder.resolve()
            for folder in self._angle_folders
            if folder == Path("/usr/include") or os.path.isfile(folder / "cuda_runtime_api.h")
        ]
        self._quote_folders = [*map(Path, searched.quote), *self._angle_folders]
        self.read: dict[Path, Source] = {}
        # Each path that was tried, and the file that it led to or "".
        self.lookups: dict[str, str] = {}
        # What the compiler was seen to include, by the file and last line of the #include.
        self.observed: dict[tuple[str, int], list[Path]] = {}
        self._targets: dict[Piece, Path | None] = {}
        # The words in the body of each macro that a flag defines.
        self.macros: dict[str, set[str]] = {}
        for definition in given.get("-D", ()):
            if macro := _MACRO.match(definition):
                self.macros[macro[1]] = c_text.words(macro[3]) - c_text.words(macro[2] or "")
        names = [*given.get("-imacros", ()), *given.get("-include", ())]
        found = (self.find(name, Path("flags")) for name in names)
        self.forced = [self.source(path) for path in found if path]

    def source(self, path: Path) -> Source:
        if path not in self.read:
            self.read[path] = Source(path)
        return self.read[path]

    def find(self, name: str, includer: Path) -> Path | None:
        """As `#include "name"` does."""
        return self._first(name, [includer.parent, *self._quote_folders])

    def _first(self, name: str, folders: list[Path]) -> Path | None:
        for path in (str(folder / name) for folder in folders):
            self.lookups[path] = c_text.target(path)
            if self.lookups[path]:
                return Path(self.lookups[path])
        return None

    def locate(self, include: Piece) -> Path | None:
        if include not in self._targets:
            name, path = include.file_name, None
            if name and include.text.startswith('"'):
                path = self.find(name, include.source.path)
            elif name:
                path = self._first(name, self._angle_folders)
            self._targets[include] = path
        return self._targets[include]

    def included(self, piece: Piece) -> list[Source]:
        """The project's files that a piece may include."""
        if not piece.keyword.startswith("include"):
            return []
        paths = self.observed.get((str(piece.source.path), piece.last_line), [])
        if found := self.locate(piece):
            paths = [] if piece.file_name.startswith(("cuterion/", "criterion/")) else [found]
        is_relative = piece.text.startswith('"')
        return [
            self.source(path)
            for path in paths
            if is_relative or not any(path.is_relative_to(folder) for folder in self._platform)
        ]

    def is_unknown(self, piece: Piece) -> bool:
        """Whether only the compiler can say what a piece includes. A name that we cannot find and
        that has no folder is taken to be the platform's, as <math.h> is."""
        if not piece.keyword.startswith("include") or self.locate(piece):
            return False
        return not piece.file_name or "/" in piece.file_name or piece.text.startswith('"')

    def closure(self, source: Source, quoted_only: bool = False) -> list[Source]:
        found, pending = {source: None}, [source]
        while pending:
            for piece in pending.pop().pieces:
                if not quoted_only or piece.text.startswith('"'):
                    fresh = [each for each in self.included(piece) if each not in found]
                    found.update(dict.fromkeys(fresh))
                    pending += fresh
        return list(found)
