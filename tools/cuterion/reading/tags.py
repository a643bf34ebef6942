"""Tags, as in "[scan][block]"."""

from __future__ import annotations

import re

from .. import c_text

TAGS = re.compile(r"(?:\[[A-Za-z0-9_][A-Za-z0-9_.-]*\])+")

_TEST = re.compile(r"\b(CT_TEST|CT_TYPED_TEST)\s*\(")
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|.)*)", re.MULTILINE)


def in_text(text: str) -> set[str]:
    """The tags of every test, through macros too, whatever #if says of them."""
    macros: dict[str, list[str]] = {}
    for name, body in _MACRO.findall(text):
        macros.setdefault(name, []).append(body)
    pending = [arguments[2] for _, arguments in c_text.calls(text, _TEST) if len(arguments) > 2]
    found: set[str] = set()
    while pending:
        source = pending.pop()
        for literal in re.findall(c_text.STRING, source):
            if TAGS.fullmatch(literal[1:-1]):
                found.update(literal[2:-2].split("]["))
        for word in c_text.IDENTIFIER.findall(re.sub(c_text.STRING, "", source)):
            pending += macros.pop(word, [])
    return found
