"""A template: the headers that open it, which are read once and first, and the rest."""

from __future__ import annotations

import functools
import re
from pathlib import Path

from .. import c_text
from . import file_scope, inclusion
from .inclusion import TEMPLATE_SUFFIXES, Macros
from .sources import Piece, Source, Sources

_OWN_NAME = re.compile(r"\bCT\s*\(\s*(\w+)\s*\)")


class Template:
    def __init__(self, path: Path, sources: Sources, axes: set[str]) -> None:
        """`axes` are all that an instantiation may define."""
        self.path, self.sources, self.axes = path, sources, axes
        self.is_cpp = path.suffix == ".cu"
        self.source = sources.source(path)
        everything = [
            line for s in (*sources.forced, self.source) for line in inclusion.walk(sources, s)
        ]
        self.macros = Macros(everything, sources.macros)
        self._axis_words = self.macros.dependents(axes)
        self._decided = self.macros.decided_by(axes)
        self.own_name_words = self.macros.users(["CT"])

        # The #include lines that go before any axis is a macro, and all that they read.
        self.headers: list[Piece] = []
        self.header_files: dict[Source, None] = {}
        self._open(self.source, set(), set())
        self.lines = inclusion.walk(sources, self.source, self.header_files)
        self.pieces = [line.piece for line in self.lines]
        self.unknown_includes = [piece for piece in self.pieces if sources.is_unknown(piece)]
        self.words = self.macros.expansion(word for piece in self.pieces for word in piece.words)
        self.kernel_count = sum(
            source.text.count("__global__") for source in sources.closure(self.source)
        )

    def _open(self, source: Source, changed: set[str], opened: set[Source]) -> None:
        """`changed` collects the macros of the text that stays in place."""
        opened.add(source)
        pieces = [piece for piece in source.pieces if piece is not source.pragma_once]
        for piece in pieces[2:] if source.is_guarded and not source.pragma_once else pieces:
            if not piece.file_name:
                break
            included = self.sources.included(piece)
            if included and self._stays(included[0], changed):
                if included[0] not in opened:
                    self._open(included[0], changed, opened)
                continue
            self.headers.append(piece)
            for header in included:
                self.header_files.update(dict.fromkeys(self.sources.closure(header)))
        changed.update(piece.macro for piece in source.pieces if piece.macro)

    def _stays(self, header: Source, changed: set[str]) -> bool:
        """Whether an opening file would mean something else if it were read first."""
        if header in self.header_files:
            return False
        pieces = [piece for source in self.sources.closure(header) for piece in source.pieces]
        tested = self._axis_words | self.macros.users(changed)
        if any(p.is_conditional and not p.is_default and p.words & tested for p in pieces):
            return True
        if any(p.keyword == "include" and p.words & tested for p in pieces):
            return True
        code = [piece for piece in pieces if not piece.keyword]
        used = self._decided | self.own_name_words
        if any(word in piece.text and word in piece.words for piece in code for word in used):
            return True
        if header.path.suffix != ".cu":
            return header.path.suffix in TEMPLATE_SUFFIXES
        # A project's own file of kernels. One of C++ templates may have an axis's name in them.
        is_generic = bool(re.search(r"\btemplate\s*<", header.text))
        names_axis = any(piece.words & self._axis_words for piece in code)
        return not any(piece.defines_something for piece in code) or (names_axis and not is_generic)

    def include_line(self, include: Piece) -> str:
        """The same #include, for a file in another folder."""
        is_known = include.text.startswith('"') or not include.file_name
        paths = [source.path for source in self.sources.included(include)] if is_known else []
        if len(paths) == 1:
            return c_text.include_line(paths[0])
        return f"#{include.keyword} {include.text}"

    def header_words(self, quoted_only: bool = False) -> dict[Piece, set[str]]:
        """The words that each opening header brings."""
        return {
            include: {
                word
                for header in self.sources.included(include)
                if not quoted_only or include.text.startswith('"')
                for source in self.sources.closure(header, quoted_only)
                for piece in source.pieces
                for word in piece.words
            }
            for include in self.headers
        }

    def names(self, axis: str) -> bool:
        return bool(self.unknown_includes) or axis in self.words

    @functools.cached_property
    def own_enumerators(self) -> set[str]:
        """Those that it declares after its opening headers."""
        text = " ".join(piece.text for piece in self.pieces if not piece.keyword)
        return {name for names in file_scope.enums(text) for name in names}

    @functools.cached_property
    def asked_words(self) -> set[str]:
        return {word for piece in self.pieces for word in piece.asked_words}

    @functools.cached_property
    def conditional_names(self) -> set[str]:
        """The names in CT() that it has only under some #if."""
        found: dict[bool, set[str]] = {False: set(), True: set()}
        for piece, _, near_tests, _ in self.lines:
            if not piece.keyword:
                found[bool(near_tests)].update(_OWN_NAME.findall(piece.text))
        return found[True] - found[False]

    def needs(self, name: str) -> set[str]:
        """The words that the definition of CT(name) uses, through the template's others too."""
        return inclusion.reachable([name], self._definitions)

    @functools.cached_property
    def _definitions(self) -> dict[str, set[str]]:
        code = (line for line in self.lines if not line.piece.keyword)
        text = " ".join(f"{' '.join(sorted(line.near_tests))} {line.piece.text}" for line in code)
        undeclared = set(_OWN_NAME.findall(text))
        own = set(undeclared)
        uses = {name: set(words) for name, words in self.macros.bodies.items()}
        for head, body in file_scope.split(_OWN_NAME.sub(r"\1", text)):
            words = c_text.words(head + body)
            declared = (words & undeclared) | (set(re.findall(r"(\w+)\s*\(", head)) & own)
            undeclared -= declared
            for name in declared:
                uses.setdefault(name, set()).update(words)
        return uses
