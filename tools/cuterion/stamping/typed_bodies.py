"""Writes the bodies of CT_TYPED_TEST: each template, once for each combination of the type axes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ..errors import BuildError
from ..reading.datatypes import Value
from ..reading.declarations import Declarations, Test
from ..reading.templates import Template
from . import repetition
from .cases import Case


class TypedBodies:
    def __init__(self, declarations: Declarations, cases: Mapping[Test, list[Case]]) -> None:
        tests: dict[Path, list[Test]] = {}
        for test in cases:
            if test.typed_body and cases[test]:
                tests.setdefault(test.typed_body, []).append(test)
        self._names: dict[tuple[Test, tuple[Value, ...]], str] = {}
        self._instances: dict[Template, dict[str, repetition.Values]] = {}
        for path, users in tests.items():
            axes = {axis for test in users for axis in test.type_axes}
            template = Template(path, declarations.sources, axes)
            instances = self._instances[template] = {}
            for test in users:
                for case in cases[test]:
                    types = {axis: case.values[axis] for axis in test.type_axes}
                    fresh = f"typed_{len(self._names)}"
                    instances[self._names.setdefault((test, (*types.values(),)), fresh)] = types
        self._plans = repetition.plan({t: [*rows.values()] for t, rows in self._instances.items()})
        for template in self._plans:
            _check_conditions(template, tests[template.path], set(declarations.scope.enumerators))

    def symbol(self, test: Test, case: Case) -> str:
        return f"ct_run_{self._names[test, tuple(case.values[axis] for axis in test.type_axes)]}_"

    def lines(self, unit_path: Path) -> list[str]:
        lines = [*dict.fromkeys(t.include_line(piece) for t in self._plans for piece in t.headers)]
        for index, (template, plan) in enumerate(self._plans.items()):
            include = plan.include(unit_path.with_suffix(f".{index}.inl"))
            for name, types in self._instances[template].items():
                lines += plan.instantiate(
                    name, types, [include, f"CT_RUN_(ct_run_{name}_, CT(body))"]
                )
        return lines


def _check_conditions(template: Template, tests: list[Test], enumerators: set[str]) -> None:
    """The preprocessor would read a type, an integer axis or an enumerator as 0."""
    integers = {axis for test in tests for axis in test.axis_names} - template.axes
    no_macros = (integers | enumerators) - template.macros.bodies.keys()
    for piece in template.pieces:
        words = template.macros.expansion(piece.valued_words)
        if found := (words & (template.axes | no_macros)) | (
            piece.asked_words & integers & no_macros
        ):
            raise BuildError(piece.site, f"#if cannot test {min(found)} in a typed body; use `if`")
