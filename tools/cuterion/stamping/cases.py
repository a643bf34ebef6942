"""Expands a test's axes into named cases."""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple

from ..errors import BuildError
from ..reading.axes import Choice
from ..reading.datatypes import DataType
from ..reading.declarations import Test
from ..reading.expressions import Scope, Value

MOST_COMBINATIONS = 250_000

# A row of each axis, by number.
Combination = tuple[int, ...]


class Case(NamedTuple):
    suffix: str
    values: dict[str, Value]
    # A C string literal, or "".
    known_failure: str


def expand(test: Test, scope: Scope, variant: list[tuple[str, str]]) -> list[Case]:
    """`variant` holds the label and value of each %PARAM% directive."""
    sizes = [len(axis.rows) for axis in test.axes]
    if math.prod(sizes) > MOST_COMBINATIONS:
        raise BuildError(
            test.site,
            f"{' x '.join(map(str, sizes))} is {math.prod(sizes):,} combinations; "
            f"the limit is {MOST_COMBINATIONS:,}",
        )
    names = test.axis_names
    conditions = [scope.condition(text, test.site, names) for text in test.conditions]
    failures = [(scope.condition(text, test.site, names), why) for text, why in test.known_failures]

    kept: dict[Combination, tuple[list[Choice], dict[str, Value]]] = {}
    for combination in itertools.product(*map(range, sizes)):
        choices = [choice for axis, row in zip(test.axes, combination) for choice in axis.rows[row]]
        values = {name: choice.value for name, choice in zip(names, choices)}
        if all(condition(values) for condition in conditions):
            kept[combination] = (choices, values)
    # A condition may well leave nothing for one variant of several.
    if not kept and not variant:
        raise BuildError(test.site, "CT_WHERE leaves no combination")

    cases = []
    for combination in pairwise(list(kept)) if test.is_pairwise else kept:
        choices, values = kept[combination]
        reason = next((why for applies, why in failures if applies(values)), "")
        cases.append(Case(_suffix(names, choices, variant), values, reason))
    if len({case.suffix for case in cases}) < len(cases):
        raise BuildError(test.site, "two enumerators of an axis get the same name in lower case")
    return cases


def _suffix(names: list[str], choices: list[Choice], variant: list[tuple[str, str]]) -> str:
    """The directives come first. An axis with a directive's label takes its place."""
    shown = dict(variant)
    for name, choice in zip(names, choices):
        shown[name if isinstance(choice.value, DataType) else name.lower()] = choice.label
    return "".join(f",{name}={label}" for name, label in shown.items())


def pairwise(combinations: list[Combination]) -> list[Combination]:
    """A subset that has every pair of values that the whole has, chosen greedily."""
    if not combinations or len(combinations[0]) < 3:
        return combinations
    holders: dict[tuple[tuple[int, int], ...], list[int]] = {}
    for index, combination in enumerate(combinations):
        for pair in itertools.combinations(enumerate(combination), 2):
            holders.setdefault(pair, []).append(index)
    gains = [math.comb(len(combinations[0]), 2)] * len(combinations)
    chosen = []
    while holders:
        best = gains.index(max(gains))
        chosen.append(combinations[best])
        for pair in itertools.combinations(enumerate(combinations[best]), 2):
            for index in holders.pop(pair, ()):
                gains[index] -= 1
    return sorted(chosen)
