"""Tags, as in "[scan][block]"."""

from __future__ import annotations

import re

from .. import c_text

TAGS = re.compile(r"(?:\[[A-Za-z0-9_][A-Za-z0-9_.-]*\])+")
# Stands for the tags of a macro that the text does not define.
UNSEEN = "?"

_TEST = re.compile(r"\b(CT_TEST|CT_TYPED_TEST)\s*\(")
_PLAIN_TEST = re.compile(r"\b(?:Test|ParameterizedTest|Theory)\s*\(")
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|.)*)", re.MULTILINE)


def sets_in_text(text: str) -> set[frozenset[str]]:
    """Each set of tags that a test may have, through macros too, whatever #if says of them."""
    macros: dict[str, list[str]] = {}
    for name, body in _MACRO.findall(text):
        macros.setdefault(name, []).append(body)
    found: set[frozenset[str]] = {frozenset()} if _PLAIN_TEST.search(text) else set()
    for _, arguments in c_text.calls(text, _TEST):
        if len(arguments) > 2:
            found |= _readings(arguments[2], macros)
    return found


def _readings(source: str, macros: dict[str, list[str]]) -> set[frozenset[str]]:
    """A macro with several definitions gives a reading for each."""
    literals = (literal[1:-1] for literal in re.findall(c_text.STRING, source))
    written = (tag for text in literals if TAGS.fullmatch(text) for tag in text[1:-1].split("]["))
    readings = {frozenset(written)}
    for word in c_text.IDENTIFIER.findall(re.sub(c_text.STRING, "", source)):
        others = {name: bodies for name, bodies in macros.items() if name != word}
        meanings = {each for body in macros.get(word, []) for each in _readings(body, others)}
        readings = {each | more for each in readings for more in meanings or {frozenset(UNSEEN)}}
    return readings
