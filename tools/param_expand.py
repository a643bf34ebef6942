#!/usr/bin/env python3
"""usage: param_expand.py FILE

Prints, as JSON, the variants that the %PARAM% comments of a C or CUDA source ask for.

  // %PARAM% ALGO_TYPE alg 0:1:2          alg_0, alg_1, alg_2
  // %PARAM% USE_CUB impl cub=1:c=0       impl_cub, impl_c
  // %PARAM% A,B shape x=1,2:y=3,4        shape_x, shape_y; each sets both A and B

Several directives multiply, and the last varies fastest. VAR_IDX numbers the variants from 0.
"""

# Every build step imports this file, so it imports little.
from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MAX_VARIANTS = 4096

_MARKER = "%PARAM%"
_FORM = f"expected `{_MARKER} DEFINE label value:value:...`"

# Literals are matched only so that comment marks inside them are passed over.
_COMMENT_OR_LITERAL = re.compile(
    r"""(?P<comment> //(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z) )
      | R"(?P<fence>[^\s()\\"]{0,16})\(.*?\)(?P=fence)"
      | "(?:\\.|[^"\\\n])*"
      | '(?:\\.\w*|[^'\\\n])'
    """,
    re.DOTALL | re.VERBOSE,
)
_IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
# A dot only before a digit, so that two variants can never spell the same label.
_VALUE_NAME = r"(?:[A-Za-z0-9_-]|\.[0-9])+"
_VALUE = r"(?:(?![=\\]|/[*/])[!-~])+"


class ParamError(Exception):
    """A source that cannot be expanded; reads `file:line: cause`."""


class Variant(NamedTuple):
    """One combination of the directives' values."""

    label: str
    defines: dict[str, str]
    choices: list[tuple[str, str]]  # (directive's label, value's name), in directive order


class _Directive(NamedTuple):
    line: int
    defines: list[str]
    label: str
    values: dict[str, tuple[str, ...]]  # by name; one value for each define


def expand(path: Path) -> list[Variant]:
    """The variants of a source file. Without directives there is one, with an empty label."""
    directives: list[_Directive] = []
    for line, text in _find_directives(_read(path)):
        try:
            directives.append(_parse(line, text))
            _check_newest(directives)
        except ValueError as error:
            raise ParamError(f"{path}:{line}: {error}") from None
    combinations = itertools.product(*(directive.values for directive in directives))
    return [_variant(index, directives, names) for index, names in enumerate(combinations)]


def _read(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ParamError(f"{path}: cannot read it: {error.strerror}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ParamError(f"{path}:{line}: holds NUL bytes; if it is UTF-16, save it as UTF-8")
    return text


def _find_directives(source: str) -> Iterator[tuple[int, str]]:
    """The line number, and the text after the marker, of each comment line that starts with it."""
    if _MARKER not in source:
        return
    for match in _COMMENT_OR_LITERAL.finditer(source):
        comment = match["comment"]
        if not comment or _MARKER not in comment:
            continue
        first_line = source.count("\n", 0, match.start()) + 1
        body = comment.lstrip("/") if comment[1] == "/" else comment[2:].removesuffix("*/")
        for line, text in enumerate(body.split("\n"), first_line):
            start, marker, rest = text.partition(_MARKER)
            if marker and not start.strip().strip("*!") and not _is_prose(rest):
                yield line, re.split(r"\s/[/*]", rest)[0].rstrip("*")


def _is_prose(text: str) -> bool:
    """Whether this is a sentence that happens to start with the marker.

    In doubt it is a directive, because an error costs less than variants that silently vanish.
    """
    reads_as_words = re.match(r"\.|(?:'s|[,:;)])?\s+[a-z]+,?\s+[A-Za-z]+\W*\s+[^\d\s-]", text)
    return bool(reads_as_words) and not re.search(r"\S[:=]\S", text)


def _parse(line: int, text: str) -> _Directive:
    words = re.sub(r"\s*([,:=])\s*", r"\1", text).split()
    if len(words) < 3 or not text[0].isspace():
        raise ValueError(_FORM)
    if len(words) > 3:
        raise ValueError(f"unexpected {words[3]!r}; {_FORM}")
    defines, label = words[0].split(","), words[1]
    for kind, name in [*(("define", define) for define in defines), ("label", label)]:
        if not re.fullmatch(_IDENTIFIER, name):
            raise ValueError(f"{kind} {name!r} is not an identifier")
    return _Directive(line, defines, label, _parse_values(words[2], defines))


def _parse_values(text: str, defines: list[str]) -> dict[str, tuple[str, ...]]:
    names: dict[tuple[str, ...], str] = {}
    by_name: dict[str, tuple[str, ...]] = {}
    for item in text.split(":"):
        name, values = _parse_value(item, defines)
        if name in by_name:
            raise ValueError(f"value {name!r} is repeated")
        if values in names:
            raise ValueError(f"value {','.join(values)!r} is repeated: {names[values]} and {name}")
        names[values], by_name[name] = name, values
    return by_name


def _parse_value(item: str, defines: list[str]) -> tuple[str, tuple[str, ...]]:
    """Splits `name=1,2`; a lone value is its own name."""
    name, named, rest = item.partition("=")
    values = tuple((rest if named else item).split(","))
    if "" in values:
        raise ValueError("a value is empty")
    if len(values) != len(defines):
        raise ValueError(
            f"{item!r} has {len(values)} value(s) for {len(defines)} define(s), {','.join(defines)}"
        )
    if not re.fullmatch(_VALUE_NAME, name):
        hint = "use letters, digits, _ and -" if named else f"write `name={item}`"
        raise ValueError(f"{name!r} cannot be part of a variant's name; {hint}")
    for value in values:
        if not re.fullmatch(_VALUE, value):
            raise ValueError(f"value {value!r} must be ASCII, without =, \\ or a comment")
    return name, values


def _check_newest(directives: list[_Directive]) -> None:
    """Checks the last directive against those before it."""
    *earlier, newest = directives
    define_lines = {define: other.line for other in earlier for define in other.defines}
    for define in newest.defines:
        if define == "VAR_IDX":
            raise ValueError("define VAR_IDX is reserved for the variant's number")
        if define in define_lines:
            raise ValueError(f"define {define} is repeated (first on line {define_lines[define]})")
        define_lines[define] = newest.line
    count = len(newest.values)
    for other in earlier:
        count *= len(other.values)
    if count > MAX_VARIANTS:
        raise ValueError(f"this makes {count} variants; the limit is {MAX_VARIANTS}")


def _variant(index: int, directives: list[_Directive], names: tuple[str, ...]) -> Variant:
    defines: dict[str, str] = {}
    for directive, name in zip(directives, names):
        defines.update(zip(directive.defines, directive.values[name]))
    defines["VAR_IDX"] = str(index)
    label = ".".join(f"{directive.label}_{name}" for directive, name in zip(directives, names))
    return Variant(label, defines, list(zip(_distinct_labels(directives), names)))


def _distinct_labels(directives: list[_Directive]) -> list[str]:
    """A case's name has each label once, so the second `mem` shows there as `mem_2`."""
    written = {directive.label for directive in directives}
    labels: list[str] = []
    for directive in directives:
        label, number = directive.label, 1
        while label in labels or (number > 1 and label in written):
            number += 1
            label = f"{directive.label}_{number}"
        labels.append(label)
    return labels


def main(argv: list[str]) -> int:
    import json  # Only the command needs it.

    if argv in (["-h"], ["--help"]):
        print(__doc__, end="")
        return 0
    if len(argv) != 1:
        print(__doc__, end="", file=sys.stderr)
        return 2
    try:
        variants = expand(Path(argv[0]))
    except ParamError as error:
        print(error, file=sys.stderr)
        return 1
    rows = (json.dumps({"label": each.label, "defines": each.defines}) for each in variants)
    print("[\n  " + ",\n  ".join(rows) + "\n]")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
