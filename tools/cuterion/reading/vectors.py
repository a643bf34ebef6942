"""Chooses among the types of <cuterion/vector_list.h>. Each costs every build time, and its name
may be a project's own, so a test file gets only those that it names and does not declare."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from .file_scope import FileScope

# Underscores may lie beside a name, as in the operator ct_add_uint3_.
_NAME = re.compile(
    r"(?<![^\W_])u?(?:char|short|int|(?:long)?long|float|double)[1-4](?:_\d\da)?(?![^\W_])"
)


def named_in(texts: Iterable[str], offered: Collection[str]) -> set[str]:
    return {name for text in texts for name in _NAME.findall(text) if name in offered}


def undeclared_in(text: str, names: set[str]) -> set[str]:
    # Where the text has included the toolkit's declarations, ours describe those.
    if not names or '/vector_types.h"' in text:
        return names
    scope = FileScope(text)
    return {name for name in names if not scope.declares(name)}
