"""Makes a template safe to include many times: each instantiation starts with the macros that the
first had, and what is read only once does not depend on what differs between them."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from .. import c_text
from ..errors import BuildError
from ..reading import inclusion
from ..reading.datatypes import Value, spelling
from ..reading.inclusion import TEMPLATE_SUFFIXES, Line, Region
from ..reading.sources import BRANCHES, Piece, Source
from ..reading.templates import Template

Values = Mapping[str, Value]


def digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'surrogateescape')):08x}"


def plan(
    instances: Mapping[Template, Sequence[Values]], read_before: Collection[Source] = ()
) -> dict[Template, Repetition]:
    """For the templates of one unit, each with the axes of its instantiations."""
    early = {source for template in instances for source in template.header_files}
    early.update(read_before)
    readers: dict[Source, list[Template]] = {}
    for template in instances:
        for source in dict.fromkeys(piece.source for piece in template.pieces):
            if source.is_guarded or source.path.suffix not in TEMPLATE_SUFFIXES:
                readers.setdefault(source, []).append(template)
    plans = {}
    for template in instances:
        # Templates that share a header are one to it.
        group = {template: None}
        for source in {piece.source for piece in template.pieces} - early:
            group.update(dict.fromkeys(readers.get(source, ())))
        rows = [values for each in group for values in instances[each]]
        varying = {a for a in set().union(*rows) if len({row.get(a) for row in rows}) > 1}
        own = [{(p.macro, p.text) for p in each.pieces if p.macro} for each in group]
        varying.update(macro for macro, _ in set.union(*own) - set.intersection(*own))
        plans[template] = Repetition(template, varying, len(rows) > 1, early)
    return plans


class Repetition:
    def __init__(
        self, template: Template, varying: set[str], is_repeated: bool, early: set[Source]
    ) -> None:
        """`early` are the headers that the unit has read before any instantiation."""
        self.template, self.sources, self._early = template, template.sources, early
        self._check_early_headers()
        self._single = self._unguarded_headers() if is_repeated else set()
        read = {source for source in early if source.is_guarded or self._is_dropped(source)}
        self._lines = inclusion.walk(self.sources, template.source, read, self._single)
        self._varying = template.macros.dependents(varying)

        self._repeated = self._dependent_regions()
        with_code = {r for line in self._lines if not line.piece.keyword for r in _regions(line)}
        regions = {region for line in self._lines for region in _regions(line)}
        self._once = {r for r in regions - self._repeated if r.header or r in with_code}
        self._once_headers = {region.header for region in self._once if region.header}
        self._once_headers.update(
            region.start.source
            for region in self._once
            if region.start.source.is_guarded and region.start is region.start.source.pieces[0]
        )
        self.macros = self._own_macros(is_repeated)
        self._needs_copy = False

    def _is_once(self, line: Line) -> bool:
        return any(region in self._once for region in _regions(line))

    def conditions(self) -> list[Piece]:
        """The #if lines that every instantiation reads."""
        return [
            line.piece
            for line in self._lines
            if line.piece.valued_words and not self._is_once(line)
        ]

    def _check_early_headers(self) -> None:
        """Another template, or a flag, may have put first a header that this one configures."""
        template = self.template
        foreign = [s for s in self.sources.forced for s in self.sources.closure(s)]
        foreign += [p.source for p in template.pieces if p.source in self._early]
        own = {p.macro for p in template.pieces if p.source not in self._early}
        words = template.macros.users((own - {""}) | template.axes)
        for source in dict.fromkeys(foreign):
            for piece in source.pieces if source.is_guarded or source not in self._early else ():
                is_late = source in self._early
                found = piece.words & (words if is_late else template.axes)
                if piece.is_conditional and not piece.is_default and found:
                    cause = f"this header is read before {template.path.name} defines {min(found)}"
                    raise BuildError(piece.site, f"{cause}, and is not read again")

    def _unguarded_headers(self) -> set[Source]:
        """Those that define something at file scope, and are not included twice on purpose."""
        includes = [(p, s) for p in self.template.pieces for s in self.sources.included(p)]
        counts = Counter(source for _, source in includes)
        return {
            source
            for piece, source in includes
            if not source.is_guarded and source.path.suffix not in TEMPLATE_SUFFIXES
            if counts[source] == 1 and piece.depth == 0 and source not in self._early
            if any(each.defines_something for each in source.pieces)
        }

    def _is_dropped(self, source: Source) -> bool:
        """Whether it was read first, and a second reading would define something again."""
        if source not in self._early or source.is_guarded:
            return False
        lines = inclusion.walk(self.sources, source)
        return any(line.piece.defines_something and not line.region for line in lines)

    def _dependent_regions(self) -> set[Region]:
        """Those that differ between instantiations, and so must be read for each."""
        dependent: set[Region] = set()
        causes: dict[Region, tuple[Piece, str]] = {}
        with_own_names: set[Region] = set()
        for line in self._lines:
            piece = line.piece
            if not line.region or piece.macro or piece.is_default:
                continue
            if not piece.keyword and piece.words & self.template.own_name_words:
                dependent.update(_regions(line))
                with_own_names.add(line.region)
            if found := piece.words & self._varying:
                dependent.update(_regions(line))
                for region in _regions(line):
                    causes.setdefault(region, (piece, min(found)))
        for piece, own, _, _ in self._lines:
            if own in causes and own not in with_own_names and piece.defines_something:
                place, word = causes[own]
                raise BuildError(
                    place.site_of(word),
                    f"{word} differs between instantiations of {self.template.path.name}, but "
                    f"what {piece.source.path.name} defines is compiled once; name it with CT()",
                )
        return dependent

    def _own_macros(self, is_repeated: bool) -> list[str]:
        """Those to put back after each instantiation. Those of text that is read once stay."""
        own: dict[str, None] = {}
        kept: dict[str, Line] = {}
        asked = {
            w for line in self._lines if not self._is_once(line) for w in line.piece.asked_words
        }
        for before, line in zip([None, *self._lines], self._lines):
            name = line.piece.macro
            is_default = bool(before and before.piece.is_default)
            if not name or name in own or name in self.template.axes:
                continue
            is_once = self._is_once(line)
            is_chosen = bool((line.tests - line.near_tests) & self._varying)
            if is_once and name not in kept:
                if line.piece.keyword == "define":
                    kept[name] = line
                    if is_chosen and name in asked:
                        raise self._leak(line, "only some instantiations include it")
            elif name not in kept:
                own[name] = None
            elif is_repeated and not is_default and line.region is not kept[name].region:
                first = kept[name]
                was_chosen = bool((first.tests - first.near_tests) & self._varying)
                if not is_once or (
                    (is_chosen or was_chosen) and line.piece.text != first.piece.text
                ):
                    raise self._leak(first, f"{line.piece.site} changes it")
        return list(own)

    def _leak(self, line: Line, reason: str) -> BuildError:
        cause = f"{line.piece.macro} would leak into the next instantiation"
        return BuildError(line.piece.site, f"{cause}: this text is read only once, and {reason}")

    def instantiate(self, instance: str, values: Values, body: list[str]) -> list[str]:
        names = [*dict.fromkeys([*values, *self.macros])]
        return [
            "#undef CT_INSTANCE_",
            f"#define CT_INSTANCE_ {instance}",
            *(f'#pragma push_macro("{name}")' for name in names),
            *(f"#undef {name}\n#define {name} {spelling(value)}" for name, value in values.items()),
            *body,
            *(f'#undef {name}\n#pragma pop_macro("{name}")' for name in names),
        ]

    def include(self, copy: Path, rewrite: Callable[[str], str] | None = None) -> str:
        """The line that includes the template, or the file `copy` if its text had to change."""
        flat = "".join(self._flattened(self.template.source, []))
        text = rewrite(flat) if rewrite else flat
        if text == flat and not self._needs_copy:
            return c_text.include_line(self.template.path)
        c_text.write_if_changed(copy, text)
        # Ninja does not know that this step writes that file, so the unit must change with it.
        return f"{c_text.include_line(copy.resolve())} /* {digest(text)} */"

    def _flattened(self, source: Source, chain: list[Source]) -> Iterator[str]:
        """The file with those that are read again for each instantiation, on their own lines."""
        name = c_text.quote(str(source.path))
        yield f"#line 1 {name}\n"
        position, has_moved = 0, False
        for piece in source.pieces:
            text = source.text[piece.span.start : piece.span.stop]
            if piece is source.pragma_once:
                text = ""
            elif piece.keyword == "include":
                text = self._included(piece, [*chain, source])
            # A #line in a branch that is skipped does nothing.
            is_boundary = has_moved and (piece.keyword in BRANCHES or piece.keyword == "endif")
            if text.count("\n") != piece.last_line - piece.line or is_boundary:
                text += f"\n#line {piece.last_line + 1} {name}"
                has_moved = True
            yield source.text[position : piece.span.start] + text
            position = piece.span.stop
        yield source.text[position:] + "\n"

    def _included(self, include: Piece, chain: list[Source]) -> str:
        line = self.template.include_line(include)
        included = self.sources.included(include)
        if len(included) != 1 or included[0] in chain:
            return line
        source = included[0]
        if self._is_dropped(source):
            self._needs_copy = True
            return ""
        if source in self._early:
            return line
        if source in self._once_headers and (source.path.suffix != ".inl" or source.pragma_once):
            return self._read_once(source, line)
        text = "".join(self._flattened(source, chain))
        if not source.pragma_once:
            return text
        self._needs_copy = True
        guard = _guard(source)
        self.macros += [guard] * (guard not in self.macros)
        return f"#ifndef {guard}\n#define {guard}\n{text}#endif"

    def _read_once(self, header: Source, line: str) -> str:
        if any("__shared__" in source.text for source in self.sources.closure(header)):
            # On the host, shared memory that every instantiation uses has a section of its own.
            self._needs_copy = True
            line = (
                '#pragma push_macro("CT_INSTANCE_")\n#undef CT_INSTANCE_\n'
                f'#define CT_INSTANCE_ common\n{line}\n#pragma pop_macro("CT_INSTANCE_")'
            )
        if header in self._single:
            self._needs_copy = True
            line = f"#ifndef {_guard(header)}\n#define {_guard(header)}\n{line}\n#endif"
        return line


def _guard(header: Source) -> str:
    return f"CT_HAS_READ_{digest(str(header.path))}_"


def _regions(line: Line) -> list[Region]:
    return line.region.outwards() if line.region else []
