"""Reads the markers that the public macros leave in a file preprocessed with CT_SCANNING_."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from .. import c_text
from ..errors import BuildError, Site, suggestion
from . import axes
from .datatypes import DataType, Field, TypeTable
from .expressions import Scope
from .tags import TAGS

MOST_PARAMETERS = 32
_MARKER = re.compile(r"ct_scan_(\w+)_\s*\(")
_OPTION = re.compile(r"ct_(\w+)_\s*\(")
_ALIGNAS = re.compile(r"\b(?:_Alignas|alignas)\s*\(")
_DECLARATOR = re.compile(r"(.*?)\b([A-Za-z_]\w*)\s*((?:\[[^\]]+\]\s*)*)", re.DOTALL)
_QUALIFIER = re.compile(r"\b(?:const|volatile|restrict|__restrict__|__restrict|CT_HOST)\b|\*")


class Parameter(NamedTuple):
    name: str
    type: str
    base: str
    is_buffer: bool
    is_const: bool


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


class Test:
    def __init__(self, site: Site, suite: str, name: str, tags: str) -> None:
        self.site, self.suite, self.name, self.tags = site, suite, name, tags
        self.typed_body: Path | None = None
        self.axes: list[axes.Axis] = []
        self.conditions: list[str] = []
        self.known_failures: list[tuple[str, str]] = []
        self.runs: list[str] = []
        self.is_pairwise = False
        # Members of ct_test_, as C.
        self.settings: dict[str, str] = {}

    @property
    def axis_names(self) -> list[str]:
        return [name for axis in self.axes for name in axis.names]

    @property
    def type_axes(self) -> list[str]:
        firsts = (pair for axis in self.axes for pair in zip(axis.names, axis.rows[0]))
        return [name for name, choice in firsts if isinstance(choice.value, DataType)]


class Declarations:
    def __init__(self, text: str, include_folders: list[Path]) -> None:
        self.types = TypeTable()
        self.scope = Scope(text, self.types)
        self.folders = include_folders
        self.entries: dict[str, Entry] = {}
        self.tests: list[Test] = []
        for kind, (file, line, *arguments) in c_text.calls(text, _MARKER):
            site = Site(c_text.unquote(file) or file, int(line))
            if kind == "type":
                self._declare_type(site, arguments)
            elif kind == "override":
                self.types.override(site, *arguments)
            elif kind in ("kernel", "function", "specialization"):
                self._declare_entry(site, kind, arguments)
            else:
                self._declare_test(site, kind, arguments)
        for test in self.tests:
            self._check_runs(test)

    def _declare_type(self, site: Site, arguments: list[str]) -> None:
        name, toolkit_name, *rest = arguments
        declaration = " ".join(", ".join(rest).split())
        fields = [
            field
            for statement in filter(str.strip, declaration.split(";"))
            for field in self._fields(site, statement)
        ]
        names = [field.name for field in fields]
        for field_name in names:
            if names.count(field_name) > 1:
                raise BuildError(site, f"{name} has two fields named {field_name}")
        struct = self.types.declare(site, name, fields)
        struct.declaration = declaration.rstrip("; ") + ";"
        struct.toolkit_name = c_text.unquote(toolkit_name) or ""

    def _fields(self, site: Site, statement: str) -> list[Field]:
        alignment, text = 1, statement
        if match := _ALIGNAS.search(text):
            arguments, end = c_text.arguments_at(text, match.end() - 1)
            alignment = self.scope.integer("".join(arguments), site)
            text = text[: match.start()] + text[end:]
        fields: list[Field] = []
        for declarator in text.split(","):
            match = _DECLARATOR.fullmatch(declarator.strip())
            if not match or "*" in match[1] or bool(match[1].strip()) == bool(fields):
                cause = f"cannot read the field '{statement.strip()}': write `type name[count];`"
                raise BuildError(site, cause)
            datatype = fields[0].type if fields else self.types.require(match[1].strip(), site)
            sizes = [self.scope.integer(n, site) for n in re.findall(r"\[([^\]]+)\]", match[3])]
            if min(sizes, default=1) < 1:
                raise BuildError(site, f"the array {match[2]} has no elements")
            fields.append(Field(match[2], datatype, (*sizes,), max(alignment, datatype.alignment)))
        return fields

    def _template(self, site: Site, literal: str) -> Path:
        name = c_text.unquote(literal)
        if name is None:
            raise BuildError(site, f"expected a template's file name in quotes, not '{literal}'")
        path = c_text.find_include(name, Path(site.file), self.folders)
        if not path:
            raise BuildError(site, f"cannot find the template {name}")
        return path

    def _declare_entry(self, site: Site, kind: str, arguments: list[str]) -> None:
        name, template, *texts = arguments
        name = name.strip('"')
        if name in self.entries:
            raise BuildError(site, f"{name} is declared at {self.entries[name].site} too")
        if kind == "specialization":
            original = self._entry(site, template)
            fixed = {**original.fixed, **dict(self._fixed(site, text) for text in texts)}
            self.entries[name] = original._replace(site=site, name=name, fixed=fixed)
            return
        if len(texts) > MOST_PARAMETERS:
            raise BuildError(site, f"{name} has over {MOST_PARAMETERS} parameters")
        parameters = [_parameter(site, text) for text in texts if text != "void"]
        path = self._template(site, template)
        self.entries[name] = Entry(site, name, name, {}, kind == "function", path, parameters)

    def _entry(self, site: Site, name: str) -> Entry:
        if name not in self.entries:
            cause = f"no CT_KERNEL or CT_FUNCTION is named {name}"
            raise BuildError(site, cause + suggestion(name, self.entries))
        return self.entries[name]

    def _fixed(self, site: Site, text: str) -> tuple[str, axes.Choice]:
        axis, _, value = map(str.strip, text.partition("="))
        if not value or not c_text.IDENTIFIER.fullmatch(axis):
            raise BuildError(site, f"expected AXIS = value, not '{text}'")
        return axis, axes.choice(self.scope, site, axis, value)

    def _declare_test(self, site: Site, kind: str, arguments: list[str]) -> None:
        suite, name, tag_literal, *options = arguments
        tags = c_text.unquote(tag_literal)
        if tags is None or (tags and not TAGS.fullmatch(tags)):
            cause = f'the third argument is the tags, as "[scan][block]" or "", not {tag_literal}'
            raise BuildError(site, cause[:200])
        test = Test(site, suite.strip('"'), name.strip('"'), tags)
        for other in self.tests:
            if (other.suite, other.name) == (test.suite, test.name):
                raise BuildError(site, f"{test.suite}/{test.name} is defined at {other.site} too")
        if kind == "typed_test":
            test.typed_body = self._template(site, options.pop(0) if options else "")
        for option in filter(None, options):
            self._apply(test, option)
        shown = [name.lower() for name in test.axis_names]
        for axis in test.axis_names:
            if shown.count(axis.lower()) > 1:
                raise BuildError(site, f"two axes are named {axis}")
        self.tests.append(test)

    def _apply(self, test: Test, option: str) -> None:
        match = _OPTION.match(option)
        arguments, end = c_text.arguments_at(option, match.end() - 1) if match else ([], 0)
        if not match or end != len(option):
            cause = "a comma is missing between options" if match else f"unknown option {option}"
            raise BuildError(test.site, cause.partition("(")[0])
        kind = match[1]
        if kind == "axis":
            test.axes.append(axes.parse(self.scope, test.site, arguments))
        elif kind == "where":
            test.conditions.append("".join(arguments))
        elif kind == "runs":
            test.runs += arguments
        elif kind == "pairwise":
            test.is_pairwise = True
        elif kind == "known_failure":
            if not c_text.unquote(arguments[1]):
                raise BuildError(test.site, "a known failure needs its reason, in quotes")
            test.known_failures.append((arguments[0], arguments[1]))
        elif kind in test.settings:
            raise BuildError(test.site, f"CT_{kind.upper()} is given twice")
        else:
            test.settings[kind] = arguments[0] if arguments else "true"

    def _check_runs(self, test: Test) -> None:
        all_axes = {name for other in self.tests for name in other.axis_names}
        for name in test.runs:
            entry = self._entry(test.site, name)
            for parameter in entry.parameters:
                if parameter.base in all_axes - {*test.type_axes, *entry.fixed}:
                    cause = f"{name} needs the type axis {parameter.base}, which this test lacks"
                    raise BuildError(test.site, cause)


def _parameter(site: Site, text: str) -> Parameter:
    match = _DECLARATOR.fullmatch(text)
    if not match or not match[1].strip() or match[3]:
        raise BuildError(site, f"cannot read the parameter '{text}': write a type and a name")
    spelling = " ".join(match[1].split())
    return Parameter(
        name=match[2],
        type=re.sub(r"\b(CT_HOST|restrict)\b", "", spelling).strip(),
        base=" ".join(_QUALIFIER.sub(" ", spelling).split()),
        is_buffer="*" in spelling and "CT_HOST" not in spelling,
        is_const="const" in spelling.partition("*")[0].split(),
    )
