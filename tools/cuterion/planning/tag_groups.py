"""Divides a test file's cases by their tags, since Meson and CTest choose whole tests by tag."""

from __future__ import annotations

from typing import NamedTuple

from ..reading.tags import UNSEEN


class Group(NamedTuple):
    tags: list[str]
    # For --tag; "" if the group has every case.
    expression: str


def divide(tag_sets: set[frozenset[str]]) -> list[Group]:
    """The first group takes every case that the others do not, so each case runs exactly once even
    if its tags could not be read. If some test has no tags, that group is the one with none."""
    first, *others = sorted(map(sorted, {each - {UNSEEN} for each in tag_sets})) or [[]]
    every_tag = sorted({*first}.union(*others))
    groups = [Group(tags, _exactly(tags, every_tag)) for tags in others]
    rest = " and ".join(f"not ({group.expression})" for group in groups)
    return [Group(first, rest), *groups]


def _exactly(tags: list[str], every_tag: list[str]) -> str:
    return " and ".join(f"[{tag}]" if tag in tags else f"not [{tag}]" for tag in every_tag)
