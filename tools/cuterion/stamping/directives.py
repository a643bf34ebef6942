"""Makes #if in a template mean what it says. The preprocessor reads any word that is no macro as 0,
so enumerators become macros, and whatever is left is an error."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from .. import c_text
from ..errors import BuildError, suggestion
from ..reading.compiler import Compiler, Output, Refusal
from ..reading.declarations import Declarations
from ..reading.file_scope import FileScope, enums
from ..reading.sources import Piece, Sources
from ..reading.templates import Template

# Such as __CUDA_ARCH__, which CUDA code tests where it is not defined.
_PLATFORM_MACRO = re.compile(r"__\w+|_[A-Z0-9_]+")
_PLACE = re.compile(r"^(.*?):(\d+):(?:\d+:)? (warning|error|note): (.*)", re.MULTILINE)
_UNDEFINED = re.compile(r"[\"'](\w+)[\"'] is not defined")
_LINE_MARKER = re.compile(rf"^# (\d+) ({c_text.STRING}) ([12])", re.MULTILINE)


class Enumerators:
    """Those of the axes' enums, which a template may use without their header, and those of its
    opening headers that it tests with #if."""

    def __init__(
        self, declarations: Declarations, templates: list[Template], tested: set[str]
    ) -> None:
        self._templates = templates
        own = {name for template in templates for name in template.own_enumerators}
        words = {word for template in templates for word in template.words} - own
        scope = declarations.scope
        sites = {
            choice.enumerator: test.site
            for test in declarations.tests
            for axis in test.axes
            for row in axis.rows
            for choice in row
        }
        for entry in declarations.entries.values():
            sites.update((choice.enumerator, entry.site) for choice in entry.fixed.values())
        enums = {scope.enumerators[name][0]: site for name, site in sites.items() if name}
        named = {n: site for e, site in enums.items() for n in scope.enumerators[e] if n in words}
        scope.learn(named.items())
        self.values = {name: scope.integer(name, site) for name, site in named.items()}
        # One that a template takes from a namespace must stay itself, so it is only compared.
        code = " ".join(piece.text for template in templates for piece in template.pieces)
        qualified = re.findall(r"((?:\w+::)+(\w+))", code) if "::" in code else []
        self._qualified = {text: self.values[name] for text, name in qualified if name in named}
        for name in {name for _, name in qualified} | declarations.library_enums.keys():
            self.values.pop(name, None)
        macros = {name for t in templates for name in (*t.axes, *t.macros.bodies)}
        unknown = tested - own - macros - self.values.keys()
        self._wanted = {word for word in unknown if not _PLATFORM_MACRO.fullmatch(word)}
        # A header may define a macro in one branch and an enumerator in another.
        self._candidates = (tested & macros) - own - {a for t in templates for a in t.axes}
        self._declared: set[str] = set()
        self._perhaps_declared: set[str] = set()

    def ask(self, compiler: Compiler, prelude: list[str], headers: dict[str, Piece]) -> None:
        """Finds which of them the headers declare, with the kernels' own compiler and flags."""
        words = {i: w for t in self._templates for i, w in t.header_words().items()}
        everything = set[str]().union(*words.values())
        sought = self._wanted | ((self.values.keys() | self._candidates) & everything)
        if compiler.is_nvcc and sought <= self.values.keys() and self._are_plain(sought):
            self._perhaps_declared = sought
        if sought == self._perhaps_declared:
            return
        lines = list(headers)
        # Libraries take long, and usually come last.
        while sought <= everything and lines and not sought & words[headers[lines[-1]]]:
            lines.pop()
        output = compiler.preprocess_text("\n".join([*prelude, ";", *lines, ""]))
        file = FileScope(output.text if output.is_ok else "")
        self._declared = sought & file.enumerators.keys()
        names = sorted(self._declared - self.values.keys())
        try:
            values = compiler.values(file.excerpt(names), names) if names else []
        except Refusal as refusal:
            name = names[refusal.index]
            raise BuildError(self._site(name), f"cannot evaluate {name}: {refusal.cause}") from None
        for name, value in zip(names, values):
            if value is None:
                raise BuildError(self._site(name), f"{name} does not fit in 64 signed bits")
            self.values[name] = value

    def _are_plain(self, names: set[str]) -> bool:
        """Whether the headers have them in enums, outside any namespace. The unit itself can then
        look for them, which spares a run of nvcc's preprocessor."""
        files = {source for template in self._templates for source in template.header_files}
        texts = [source.text for source in files if any(name in source.text for name in names)]
        code = c_text.without_comments("\n".join(texts))
        listed = {name for enum in enums(code) for name in enum}
        return names <= listed and not any("namespace" in source.text for source in files)

    def _site(self, name: str) -> str:
        pieces = (piece for template in self._templates for piece in template.pieces)
        found = (piece.site_of(name) for piece in pieces if name in piece.words)
        return next(found, str(self._templates[0].path))

    def checks(self) -> list[str]:
        """They go after an instantiation, which has included what declares the names."""
        return [same_value(text, value) for text, value in self._qualified.items()]

    def lines(self) -> list[str]:
        lines = []
        for name, value in sorted(self.values.items()):
            spelled = c_text.integer(value)
            message = f"{name} is not {value} in every unit that declares it"
            if name in self._declared:
                lines.append(f'CT_STATIC_ASSERT_((long long){name} == {spelled}, "{message}");')
            elif name in self._perhaps_declared:
                # `::NAME` finds the stand-in only if nothing at file scope has that name.
                stand_in = f"namespace ct_stand_ins_ {{ enum {{ {name} = {spelled} }}; }}"
                lines += [f"#undef {name}", stand_in, "using namespace ct_stand_ins_;"]
                lines.append(f'CT_STATIC_ASSERT_((long long)::{name} == {spelled}, "{message}");')
            lines += [f"#undef {name}", f"#define {name} {spelled}"]
        return lines


def same_value(enumerator: str, value: int) -> str:
    fact = f"(long long){enumerator} == {c_text.integer(value)}"
    return f'CT_STATIC_ASSERT_({fact}, "the test takes {enumerator} to be {value}");'


def is_sure(conditions: Iterable[Piece], integers: Collection[str]) -> bool:
    """Whether the conditions use only these macros, so that `check` would find nothing."""
    words = {word for condition in conditions for word in condition.valued_words}
    return all(word in integers or _PLATFORM_MACRO.fullmatch(word) for word in words)


def preprocess(compiler: Compiler, unit: str) -> Output:
    """A pragma in the unit would do for C, but g++ before 13 ignores it in the preprocessor."""
    return compiler.preprocess_text(unit, "-Wundef", "-Wsystem-headers")


def check(output: Output, conditions: Iterable[Piece], types: set[str], known: list[str]) -> None:
    places = {
        (str(piece.source.path), line)
        for piece in conditions
        for line in range(piece.line, piece.last_line + 1)
    }
    word = ""
    for file, line, kind, message in _PLACE.findall(output.messages):
        if kind != "note":
            undefined = _UNDEFINED.match(message)
            word = undefined[1] if undefined and not _PLATFORM_MACRO.fullmatch(undefined[1]) else ""
        if word and (str(Path(file).resolve()), int(line)) in places:
            if word in types:
                cause = f"#if cannot test the type {word}; use an integer axis, or `if` and sizeof"
            else:
                cause = f"#if reads {word} as 0: it is no macro, no axis of this test, and no "
                cause += f"enumerator of an axis or an opening header{suggestion(word, known)}"
            raise BuildError(f"{file}:{line}", cause)


def observe_includes(output: Output, unknown: Iterable[Piece], sources: Sources) -> bool:
    """Records what the compiler read for these #include lines. True if that is news."""
    wanted = {(str(piece.source.path), piece.last_line) for piece in unknown}
    has_news, entered = False, []
    for line, literal, flag in _LINE_MARKER.findall(output.text):
        path = Path(c_text.unquote(literal) or "")
        if flag == "1":
            entered.append(path)
        elif entered:
            included, place = entered.pop().resolve(), (str(path.resolve()), int(line) - 1)
            if place in wanted and included not in sources.observed.setdefault(place, []):
                sources.observed[place].append(included)
                has_news = True
    return has_news
