"""Expands the axes of tests into named cases."""

from __future__ import annotations

import itertools
import math
import operator
from typing import NamedTuple

from ..errors import BuildError
from ..reading.conditions import Combination, Condition
from ..reading.datatypes import DataType, Value
from ..reading.declarations import Test
from ..reading.scope import Scope

MOST_COMBINATIONS = 250_000


class Case(NamedTuple):
    suffix: str
    values: dict[str, Value]
    # A C string literal, or "".
    known_failure: str
    # What the compiler must say of its kernels, or "".
    compile_error: str


def expand(
    tests: list[Test], scope: Scope, variant: list[tuple[str, str]]
) -> dict[Test, list[Case]]:
    """`variant` holds the label and value of each %PARAM% directive."""
    left = allowed(tests, scope)
    for test in tests:
        if test.is_pairwise:
            left[test] = pairwise(left[test])
    reasons = _first_met({test: test.known_failures for test in tests}, left, scope)
    errors = _first_met({test: test.compile_errors for test in tests}, left, scope)
    return {test: _cases(test, left[test], reasons[test], errors[test], variant) for test in tests}


def _first_met(
    pairs: dict[Test, list[tuple[str, str]]], chosen: dict[Test, list[Combination]], scope: Scope
) -> dict[Test, dict[Combination, str]]:
    """Of each test's conditions and texts, the text of the first that a combination meets."""
    left = dict(chosen)
    found: dict[Test, dict[Combination, str]] = {test: {} for test in pairs}
    for position in range(max(map(len, pairs.values()), default=0)):
        texts = {test: each[position][0] for test, each in pairs.items() if position < len(each)}
        for test, met in _select(texts, left, scope).items():
            found[test].update(dict.fromkeys(met, pairs[test][position][1]))
            left[test] = [each for each in left[test] if each not in found[test]]
    return found


def allowed(tests: list[Test], scope: Scope) -> dict[Test, list[Combination]]:
    """Each condition sees only what those before it have kept, so one may guard a division."""
    left = {test: _product(test) for test in tests}
    for position in itertools.count():
        texts = {t: t.conditions[position] for t in tests if position < len(t.conditions)}
        if not texts:
            break
        left.update(_select(texts, left, scope))
    return left


def _product(test: Test) -> list[Combination]:
    sizes = [len(axis.rows) for axis in test.axes]
    if math.prod(sizes) > MOST_COMBINATIONS:
        raise BuildError(
            test.site,
            f"{' x '.join(map(str, sizes))} is {math.prod(sizes):,} combinations; "
            f"the limit is {MOST_COMBINATIONS:,}",
        )
    return list(itertools.product(*map(range, sizes)))


def _select(
    texts: dict[Test, str], combinations: dict[Test, list[Combination]], scope: Scope
) -> dict[Test, list[Combination]]:
    """Applies one condition of each test, with at most one run of the compiler."""
    conditions = {
        test: Condition(text, test.site, test.axes, scope) for test, text in texts.items()
    }
    scope.learn(each for t, c in conditions.items() for each in c.questions(combinations[t]))
    return {test: condition.select(combinations[test]) for test, condition in conditions.items()}


def _cases(
    test: Test,
    combinations: list[Combination],
    reasons: dict[Combination, str],
    errors: dict[Combination, str],
    variant: list[tuple[str, str]],
) -> list[Case]:
    names, cases = test.axis_names, []
    for combination in combinations:
        choices = [choice for axis, row in zip(test.axes, combination) for choice in axis.rows[row]]
        # The directives come first. An axis with a directive's label takes its place.
        shown = dict(variant)
        for name, choice in zip(names, choices):
            shown[name if isinstance(choice.value, DataType) else name.lower()] = choice.label
        suffix = "".join(f",{name}={label}" for name, label in shown.items())
        values = {name: choice.value for name, choice in zip(names, choices)}
        cases.append(
            Case(suffix, values, reasons.get(combination, ""), errors.get(combination, ""))
        )
    if len({case.suffix for case in cases}) < len(cases):
        raise BuildError(test.site, "two enumerators of an axis get the same name in lower case")
    return cases


def pairwise(combinations: list[Combination]) -> list[Combination]:
    """A subset that has every pair of values that the whole has. Each step takes the first
    combination that has the most pairs still missing."""
    if not combinations or len(combinations[0]) < 3:
        return combinations
    columns = list(zip(*combinations))
    sizes = [max(column) + 1 for column in columns]
    # Each pair of values gets a number, and each combination the numbers of its pairs.
    numbered: list[list[int]] = []
    first = 0
    for a, b in itertools.combinations(range(len(columns)), 2):
        numbers = list(range(first, first + sizes[a] * sizes[b]))
        rows = [numbers[start : start + sizes[b]] for start in range(0, len(numbers), sizes[b])]
        numbered.append(list(map(operator.getitem, map(rows.__getitem__, columns[a]), columns[b])))
        first += len(numbers)
    missing = set().union(*numbered)
    pairs = list(zip(*numbered))

    # A combination's gain only falls, so it waits under the gain that it last had.
    waiting: list[list[int]] = [*([] for _ in numbered), list(range(len(combinations)))]
    chosen = []
    for best in range(len(numbered), 0, -1):
        for index in sorted(waiting[best]) if missing else ():
            gain = len(missing.intersection(pairs[index]))
            if gain == best:
                chosen.append(combinations[index])
                missing.difference_update(pairs[index])
            else:
                waiting[gain].append(index)
    return sorted(chosen)
