"""Sorts the kernels that a run launches into those that the cache has, and batches to compile.

An instance is known by the digest of its text.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from . import cache, tasks

# Each batch parses its headers again, which takes as long as compiling this many of CUB's kernels.
_SMALLEST_BATCH = 50


class Batch(NamedTuple):
    """Some instances of one unit, with the digest of each."""

    variant: str
    unit: int
    digests: dict[str, str]


class Stock(NamedTuple):
    """`used` and `outdated` are steps."""

    used: list[str]
    outdated: list[str]
    missing: list[Batch]


def launched(variants: dict[str, Any], chosen: set[str] | None) -> set[str]:
    """The instances of the chosen cases, or for None of all."""
    return {
        variant["digests"][instance]
        for variant in variants.values()
        for case, instances in variant["needs"].items()
        if chosen is None or case in chosen
        for instance in instances
    }


def take_stock(folder: cache.Folder, variants: dict[str, Any], chosen: set[str] | None) -> Stock:
    wanted = launched(variants, chosen)
    current = {name: digest for v in variants.values() for name, digest in v["digests"].items()}
    used, outdated = [], []
    for step in folder.steps("batch"):
        result = folder.current(step) or {}
        held = result.get("digests", {})
        # A batch may not hold an old version of an instance, which the linker could take.
        is_current = {current[name] == digest for name, digest in held.items() if name in current}
        if is_current != {True} or _hides_too_much(folder, result):
            outdated.append(step)
        elif wanted.intersection(held.values()):
            used.append(step)
            wanted.difference_update(held.values())
    return Stock(used, outdated, _divide(variants, wanted))


def _hides_too_much(folder: cache.Folder, batch: dict[str, Any]) -> bool:
    """Since it was compiled, the test may have declared one of its functions."""
    if not batch["hidden"]:
        return False
    return not set(batch["hidden"]).isdisjoint(folder.plan(batch["variant"])["shared"])


def _divide(variants: dict[str, Any], wanted: set[str]) -> list[Batch]:
    batches: list[Batch] = []
    for name, variant in variants.items():
        for index, unit in enumerate(variant["units"]):
            missing = [(each, d) for each in unit if (d := variant["digests"][each]) in wanted]
            if missing:
                share = math.ceil(tasks.CORES * len(missing) / len(wanted))
                count = max(1, min(share, len(missing) // _SMALLEST_BATCH))
                batches += (Batch(name, index, hand) for hand in _deal(missing, count))
    return batches


def _deal(instances: list[tuple[str, str]], count: int) -> list[dict[str, str]]:
    """Each round starts one hand on, or one hand would get all of the last axis's costly value."""
    hands: list[dict[str, str]] = [{} for _ in range(count)]
    for number, (instance, digest) in enumerate(instances):
        hands[(number + number // count) % count][instance] = digest
    return hands
