"""A file's pieces with all that it includes, and which macros depend on which words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ..errors import BuildError
from .sources import BRANCHES, OPENERS, Piece, Source, Sources

TEMPLATE_SUFFIXES = (".inl", ".cu")


class Region:
    """Text that a unit may read only once: a guarded block, or a whole header."""

    def __init__(self, start: Piece, parent: Region | None, header: Source | None) -> None:
        """`start` is the guard, or the #include of `header`."""
        self.start, self.parent, self.header = start, parent, header

    def outwards(self) -> list[Region]:
        return [self, *(self.parent.outwards() if self.parent else ())]


class Line(NamedTuple):
    piece: Piece
    region: Region | None
    # The words of the conditions around it: those within its region, and all.
    near_tests: frozenset[str]
    tests: frozenset[str]


def walk(
    sources: Sources,
    first: Source,
    skipped: Collection[Source] = (),
    single: Collection[Source] = (),
) -> list[Line]:
    """Enters each file once. `single` are headers without guards that count as guarded."""
    lines: list[Line] = []
    entered = set(skipped)

    def enter(source: Source, outer: Line, chain: list[Source]) -> None:
        """`chain` holds the files that have included this one with no condition in between."""
        entered.add(source)
        if source.pragma_once or source in single:
            outer = outer._replace(region=Region(outer.piece, outer.region, source))
            outer = outer._replace(near_tests=frozenset())
        stack = [outer]
        for piece in source.pieces:
            if piece.keyword in OPENERS:
                stack.append(stack[-1])
            if piece.is_guard:
                region = Region(piece, stack[-1].region, None)
                stack[-1] = stack[-1]._replace(region=region, near_tests=frozenset())
            if piece.keyword in OPENERS or piece.keyword in BRANCHES:
                _, around, near, tests = stack[-1]
                stack[-1] = Line(piece, around, near | piece.words, tests | piece.words)
            lines.append(stack[-1]._replace(piece=piece))
            here = lines[-1]
            if piece.keyword == "endif" and len(stack) > 1:
                stack.pop()
            for included in sources.included(piece):
                is_sure = len(stack) == 1 and not source.pragma_once
                if is_sure and included in [*chain, source]:
                    raise BuildError(piece.site, f"{included.path.name} includes itself")
                if included not in entered:
                    enter(included, here, [*chain, source] if is_sure else [])

    if first.pieces and first not in entered:
        enter(first, Line(first.pieces[0], None, frozenset(), frozenset()), [])
    return lines


class Macros:
    """Every definition of every macro, whatever #if says of it."""

    def __init__(self, lines: Iterable[Line], given: Mapping[str, set[str]]) -> None:
        self.bodies = {name: set(words) for name, words in given.items()}
        self._changes = [line for line in lines if line.piece.macro]
        for line in self._changes:
            self.bodies.setdefault(line.piece.macro, set()).update(line.piece.words)
        self._users: dict[str, set[str]] = {}
        for name, words in self.bodies.items():
            for word in words:
                self._users.setdefault(word, set()).add(name)

    def expansion(self, words: Iterable[str]) -> set[str]:
        """The words, and all that they may expand to."""
        return reachable(words, self.bodies)

    def users(self, words: Iterable[str]) -> set[str]:
        """The words, and the macros that may expand to one of them."""
        return reachable(words, self._users)

    def decided_by(self, words: Iterable[str]) -> set[str]:
        """The macros whose definition is chosen by a condition on the words, and their users."""
        seeds, decided = self.users(words), set[str]()
        while True:
            causes = seeds | decided
            more = {line.piece.macro for line in self._changes if line.near_tests & causes}
            if more <= decided:
                return decided
            decided = self.users(decided | more)

    def dependents(self, words: Collection[str]) -> set[str]:
        return self.users(words) | self.decided_by(words)


def reachable(starts: Iterable[str], edges: Mapping[str, set[str]]) -> set[str]:
    found = set(starts)
    pending = list(found)
    while pending:
        more = edges.get(pending.pop(), set()) - found
        found |= more
        pending += more
    return found
