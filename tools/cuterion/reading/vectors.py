"""Chooses among the types of <cuterion/vector_list.h>. Each costs every build time, and its name
may be a project's own, so a test file gets only those that it names and does not declare."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from .file_scope import FileScope

# Most files have no such ending, and this search takes a fraction of the time.
_ENDING = re.compile(r"[1-4](?<=(?:ar|rt|nt|ng|at|le).)(?![^\W_])")
# Underscores may lie beside a name, as in the operator ct_add_uint3_.
_NAME = re.compile(
    r"(?<![^\W_])u?(?:char|short|int|(?:long)?long|float|double)[1-4](?:_\d\da)?(?![^\W_])"
)


def named_in(texts: Iterable[str], offered: Collection[str]) -> set[str]:
    names = (name for text in texts if _ENDING.search(text) for name in _NAME.findall(text))
    return {name for name in names if name in offered}


def undeclared_in(text: str, names: set[str]) -> set[str]:
    # Where the text has included the toolkit's declarations, ours describe those.
    if not names or '/vector_types.h"' in text:
        return names
    scope = FileScope(text)
    return {name for name in names if not scope.declares(name)}
