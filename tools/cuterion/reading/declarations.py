"""Reads the markers that the public macros leave in a file preprocessed with CT_SCANNING_."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site, suggestion
from . import axes, conditions, existing, structs, vectors
from .compiler import Compiler
from .datatypes import DataType
from .scope import Scope
from .sources import Sources
from .tags import TAGS

MOST_PARAMETERS = 32
_MARKER = re.compile(
    r"ct_scan_(type|vector|enum|override|kernel|function|specialization|(?:typed_)?test)_\s*\("
)
_OPTION = re.compile(
    r"ct_(axis|where|pairwise|runs|known_failure|compile_error|setup|teardown|timeout"
    r"|nondeterministic)_\s*\("
)
_ARGUMENT_COUNTS = {
    "where": 1,
    "known_failure": 2,
    "compile_error": 2,
    "setup": 1,
    "teardown": 1,
    "timeout": 1,
}
_QUALIFIER = re.compile(r"\b(?:const|volatile|restrict|__restrict__|__restrict|CT_HOST)\b|\*")


class Marker(NamedTuple):
    """One use of a declaring macro."""

    kind: str
    site: Site
    # Names it in the generated unit.
    key: str
    # Its arguments as one string literal, which the generated unit compares with the compiler's.
    words: str
    arguments: list[str]


class Parameter(NamedTuple):
    name: str
    type: str
    base: str
    is_buffer: bool
    is_const: bool
    is_pointer: bool
    # It is declared as a ct_tensor_map, and its `type` is the template's.
    is_map: bool = False


class Entry(NamedTuple):
    """A CT_KERNEL or CT_FUNCTION, or a CT_SPECIALIZE of one."""

    site: Site
    name: str
    # What the template calls it, and the axes that a specialization fixes.
    symbol: str
    fixed: dict[str, axes.Choice]
    is_function: bool
    template: Path
    parameters: list[Parameter]
    # For CT_EXISTING, the user's file. `template` is then one that the stamp has written.
    existing: Path | None = None


class Test:
    def __init__(self, site: Site, suite: str, name: str, tags: str) -> None:
        self.site, self.suite, self.name, self.tags = site, suite, name, tags
        self.typed_body: Path | None = None
        self.written_axes: list[axes.Written] = []
        self.axes: list[axes.Axis] = []
        self.conditions: list[str] = []
        self.known_failures: list[tuple[str, str]] = []
        self.compile_errors: list[tuple[str, str]] = []
        self.runs: list[str] = []
        self.is_pairwise = False
        # Members of ct_test_, as C.
        self.settings: dict[str, str] = {}

    @property
    def axis_names(self) -> list[str]:
        return [name for axis in self.written_axes for name in axis.names]

    @property
    def type_axes(self) -> list[str]:
        firsts = (pair for axis in self.axes for pair in zip(axis.names, axis.rows[0]))
        return [name for name, choice in firsts if isinstance(choice.value, DataType)]


class Declarations:
    def __init__(self, text: str, compiler: Compiler, sources: Sources) -> None:
        self.sources, self._scratch = sources, compiler.scratch
        markers, between = _split(text)
        self.markers = [marker for marker in markers if marker.kind != "vector"]
        # Whether the file gets each of the types that are there only if it names them.
        offered = [marker.key for marker in markers if marker.kind == "vector"]
        used = self._used_vectors(offered, _plain_c(markers, between, ()))
        self.vectors = {name: name in used for name in offered}
        self._structs = [marker for marker in markers if _is_struct(marker, used)]
        names = [marker.arguments[0] for marker in self._structs]
        self.scope = Scope(_plain_c(markers, between, used), names, compiler)
        self.types = self.scope.types
        self.entries: dict[str, Entry] = {}
        # The C++ type of each enumerator of a CT_CUDA_ENUM.
        self.library_enums = {
            item.partition("=")[0].strip(): c_text.unquote(marker.arguments[1]) or ""
            for marker in self._of("enum")
            for item in filter(None, marker.arguments[2:])
        }

        # All is read first, so that the compiler runs once.
        self.tests = self._read_tests()
        fields = {marker.key: self._read_fields(marker) for marker in self._structs}
        self.scope.learn(self._texts(fields))

        for kind, site, key, _, arguments in markers:
            if key in fields:
                resolved = [structs.resolve(self.scope, site, field) for field in fields[key]]
                struct = self.types.declare(site, arguments[0], resolved)
                struct.toolkit_name = c_text.unquote(arguments[1]) or ""
                struct.declaration = _declaration(arguments)
            elif kind == "override":
                self.types.override(site, *arguments)
        for marker in self._of("kernel", "function", "specialization"):
            self._declare_entry(marker)
        all_axes = {name for test in self.tests for name in test.axis_names}
        for test in self.tests:
            test.axes = [axes.resolve(self.scope, test.site, axis) for axis in test.written_axes]
            self._check_runs(test, all_axes)

    def _of(self, *kinds: str) -> list[Marker]:
        return [marker for marker in self.markers if marker.kind in kinds]

    def _used_vectors(self, offered: Collection[str], own_c: str) -> set[str]:
        arguments = [text for marker in self.markers for text in marker.arguments]
        named = vectors.named_in([own_c, *arguments], offered)
        templates = "\n".join(dict.fromkeys(self._template_texts()))
        named |= vectors.undeclared_in(templates, vectors.named_in([templates], offered))
        own = {marker.arguments[0] for marker in self._of("type")}
        return vectors.undeclared_in(own_c, named - own)

    def _template_texts(self) -> Iterator[str]:
        for marker in self._of("kernel", "function", "typed_test"):
            literal = "".join(marker.arguments[3 if marker.kind == "typed_test" else 1 :][:1])
            name = c_text.unquote(literal)
            if path := name and self.sources.find(name, Path(marker.site.file)):
                template = self.sources.source(path)
                yield from (each.text for each in self.sources.closure(template, quoted_only=True))

    def _read_fields(self, marker: Marker) -> list[structs.Written]:
        declaration = _declaration(marker.arguments)
        return structs.read(self.scope, marker.site, marker.arguments[0], declaration)

    def _texts(self, fields: dict[str, list[structs.Written]]) -> Iterator[tuple[str, Site]]:
        """Every type and integer whose meaning will be needed."""
        for marker in self._structs:
            for field in fields[marker.key]:
                yield from ((text, marker.site) for text in structs.texts(self.scope, field))
        for marker in self._of("specialization"):
            yield from (
                (_fixed(marker.site, text)[1], marker.site) for text in marker.arguments[2:]
            )
        for test in self.tests:
            texts = [text for axis in test.written_axes for item in axis.items for text in item]
            expected = (text for text, _ in (*test.known_failures, *test.compile_errors))
            for condition in (*test.conditions, *expected):
                texts += conditions.names_in(condition, self.scope)
            yield from ((text, test.site) for text in texts)

    def _template(self, site: Site, literal: str) -> Path:
        name = c_text.unquote(literal)
        if name is None:
            raise BuildError(site, f"expected a template's file name in quotes, not '{literal}'")
        path = self.sources.find(name, Path(site.file))
        if not path:
            raise BuildError(site, f"cannot find {name} beside this file, or on the include path")
        return path

    def _declare_entry(self, marker: Marker) -> None:
        site, (name, template, *texts) = marker.site, marker.arguments
        name = name.strip('"')
        if name in self.entries:
            raise BuildError(site, f"{name} is declared at {self.entries[name].site} too")
        if marker.kind == "specialization":
            original = self._entry(site, template)
            fixed = dict(original.fixed)
            for axis, value in (_fixed(site, text) for text in texts):
                fixed[axis] = axes.choice(self.scope, site, axis, value)
            self.entries[name] = original._replace(site=site, name=name, fixed=fixed)
            return
        if len(texts) > MOST_PARAMETERS:
            raise BuildError(site, f"{name} has over {MOST_PARAMETERS} parameters")
        parameters = [_parameter(site, text) for text in texts if text != "void"]
        is_function = marker.kind == "function"
        if call := re.match(r"ct_existing_\s*\(", template):
            literal, *symbol = c_text.arguments_at(template, call.end() - 1)[0]
            if not any(symbol):
                raise BuildError(site, "CT_EXISTING needs a file, and the name of what is in it")
            file, path = self._template(site, literal), Path(f"{self._scratch}.{name}.cu")
            types = [parameter.type for parameter in parameters]
            if file.suffix == ".ptx":
                module = existing.Module(site, self.sources.source(file).path, self._scratch)
                text, file = (
                    module.template(name, is_function, ", ".join(symbol), types),
                    module.path,
                )
            else:
                text = existing.template(site, name, is_function, ", ".join(symbol), types)
            c_text.write_if_changed(path, text)
            self.entries[name] = Entry(
                site, name, name, {}, is_function, path.resolve(), parameters, file
            )
        else:
            path = self._template(site, template)
            self.entries[name] = Entry(site, name, name, {}, is_function, path, parameters)

    def _entry(self, site: Site, name: str) -> Entry:
        if name not in self.entries:
            cause = f"no CT_KERNEL or CT_FUNCTION is named {name}"
            raise BuildError(site, cause + suggestion(name, self.entries))
        return self.entries[name]

    def _read_tests(self) -> list[Test]:
        tests: dict[str, Test] = {}
        for marker in self._of("test", "typed_test"):
            test = self._read_test(marker)
            first = tests.setdefault(f"{test.suite}/{test.name}", test)
            if first is not test:
                cause = f"{test.suite}/{test.name} is defined at {first.site} too"
                raise BuildError(test.site, cause)
        return list(tests.values())

    def _read_test(self, marker: Marker) -> Test:
        site, (suite, name, tag_literal, *options) = marker.site, marker.arguments
        tags = c_text.unquote(tag_literal)
        if tags is None or (tags and not TAGS.fullmatch(tags)):
            cause = f'the third argument is the tags, as "[scan][block]" or "", not {tag_literal}'
            raise BuildError(site, cause[:200])
        test = Test(site, suite.strip('"'), name.strip('"'), tags)
        if marker.kind == "typed_test":
            test.typed_body = self._template(site, options.pop(0) if options else "")
        for option in filter(None, options):
            _apply(test, option)
        shown = [name.lower() for name in test.axis_names]
        for axis in test.axis_names:
            if shown.count(axis.lower()) > 1:
                raise BuildError(site, f"two axes are named {axis}")
        return test

    def _check_runs(self, test: Test, all_axes: set[str]) -> None:
        if test.compile_errors and not test.runs:
            raise BuildError(test.site, "CT_COMPILE_ERROR needs CT_RUNS, to name what must fail")
        for name in test.runs:
            entry = self._entry(test.site, name)
            for parameter in entry.parameters:
                base = parameter.base
                if base in all_axes and base not in entry.fixed and base not in test.type_axes:
                    cause = f"{name} needs the type axis {base}, which this test lacks"
                    raise BuildError(test.site, cause)


def _split(text: str) -> tuple[list[Marker], list[str]]:
    """The markers, and the text before each and after the last."""
    markers: list[Marker] = []
    pieces, position = [], 0
    for match in _MARKER.finditer(text):
        if match.start() < position:
            cause = "another declaration is among its arguments; is a parenthesis missing?"
            raise BuildError(markers[-1].site, cause)
        arguments, end = c_text.arguments_at(text, match.end() - 1)
        file = c_text.unquote(arguments[0]) if len(arguments) > 3 else None
        if file is None or not arguments[1].isdecimal():
            continue
        marker = Marker(
            match[1], Site(file, int(arguments[1])), arguments[2], arguments[3], arguments[4:]
        )
        _check_form(marker)
        markers.append(marker)
        pieces.append(text[position : match.start()])
        position = end
    return markers, [*pieces, text[position:]]


def _is_struct(marker: Marker, used_vectors: Collection[str]) -> bool:
    return marker.kind == "type" or (marker.kind == "vector" and marker.key in used_vectors)


def _plain_c(markers: list[Marker], between: list[str], used_vectors: Collection[str]) -> str:
    """The text, with the types that the markers declare in their place."""
    pieces = [between[0]]
    for marker, after in zip(markers, between[1:]):
        name = marker.arguments[0]
        if _is_struct(marker, used_vectors):
            pieces.append(f"typedef struct {name} {{ {_declaration(marker.arguments)} }} {name}")
        if marker.kind == "enum":
            pieces.append(f"typedef enum {name} {{ {', '.join(marker.arguments[2:])} }} {name}")
        pieces.append(after)
    return "".join(pieces)


def _check_form(marker: Marker) -> None:
    is_test = marker.kind.endswith("test")
    count = len(marker.arguments)
    is_short = count < (3 if is_test else 2) or (marker.kind == "override" and count != 3)
    if is_short:
        raise BuildError(marker.site, "an argument is missing, or a bracket is not closed")
    # A test's two names are only ever pasted, so they may start with a digit.
    for name in marker.arguments[: 2 if is_test else 1]:
        bare = name if marker.kind in ("type", "vector", "enum", "override") else name[1:-1]
        if not (re.fullmatch(r"[\w$\\]+", bare) if is_test else c_text.is_name(bare)):
            raise BuildError(marker.site, f"'{bare}' is no name for a {marker.kind.split('_')[-1]}")


def _declaration(arguments: list[str]) -> str:
    return " ".join(", ".join(arguments[2:]).split()).rstrip("; ") + ";"


def _apply(test: Test, option: str) -> None:
    match = _OPTION.match(option)
    arguments, end = c_text.arguments_at(option, match.end() - 1) if match else ([], 0)
    if not match or end != len(option):
        cause = "a comma is missing between options" if match else f"unknown option {option}"
        raise BuildError(test.site, cause.partition("(")[0])
    kind = match[1]
    count = _ARGUMENT_COUNTS.get(kind)
    if (count and len(arguments) != count) or (kind == "axis" and len(arguments) < 3):
        raise BuildError(test.site, f"CT_{kind.upper()} has {len(arguments)} arguments")
    if kind == "axis":
        test.written_axes.append(axes.read(test.site, arguments))
    elif kind == "where":
        test.conditions.append(arguments[0])
    elif kind == "runs":
        test.runs += arguments
    elif kind == "pairwise":
        test.is_pairwise = True
    elif kind == "known_failure":
        if not (c_text.unquote(arguments[1]) or "").partition("\0")[0]:
            raise BuildError(test.site, "a known failure needs its reason, in quotes")
        test.known_failures.append((arguments[0], arguments[1]))
    elif kind == "compile_error":
        text = c_text.unquote(arguments[1])
        if not text:
            raise BuildError(test.site, "a compile error needs some of its text, in quotes")
        test.compile_errors.append((arguments[0], text))
    elif kind in test.settings:
        raise BuildError(test.site, f"CT_{kind.upper()} is given twice")
    else:
        test.settings[kind] = arguments[0] if arguments else "true"


def _fixed(site: Site, text: str) -> tuple[str, str]:
    axis, _, value = map(str.strip, text.partition("="))
    if not value or not c_text.is_name(axis):
        raise BuildError(site, f"expected AXIS = value, not '{text}'")
    return axis, value


def _parameter(site: Site, text: str) -> Parameter:
    match = structs.DECLARATOR.fullmatch(text)
    if not match or not match[1].strip() or match[3].count("[") > 1:
        raise BuildError(site, f"cannot read the parameter '{text}': write a type and a name")
    # An array parameter is a pointer.
    spelling = " ".join([*match[1].split(), *["*"] * bool(match[3])])
    if _QUALIFIER.sub(" ", spelling).strip() == "ct_tensor_map":
        return Parameter(match[2], "CUtensorMap", "CUtensorMap", False, False, False, is_map=True)
    return Parameter(
        name=match[2],
        type=re.sub(r"\b(CT_HOST|restrict)\b", "", spelling).strip(),
        base=" ".join(_QUALIFIER.sub(" ", spelling).split()),
        is_buffer="*" in spelling and "CT_HOST" not in spelling,
        is_const="const" in spelling.partition("*")[0].split(),
        is_pointer="*" in spelling,
    )
