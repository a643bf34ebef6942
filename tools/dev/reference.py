#!/usr/bin/env python3
"""Writes docs/reference.md and docs/reference/ from the comments of the public headers.

A comment that starts with /** describes the lines under it, as far as the next empty one. The
examples that are indented in a comment are left out, as no test compiles them.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted((ROOT / "framework/include/cuterion").rglob("*.h"))

# A private name ends in _, or in _f where it is the float version of one that does.
_PUBLIC = r"(?:ct|CT)_\w*[^\W_]\b(?<!_f)"
_ENTRY = re.compile(r"^/\*\*(.*?)\*/\n(.+?)(?=\n\n|\n/\*\*)", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_MACRO = re.compile(r"^#define (\w+)(\([^()]*\))?(.*)", re.MULTILINE)
_DECLARERS = (
    rf"^#define ({_PUBLIC})",
    rf"^\w[\w *]*?[ *]({_PUBLIC})(?:\(|;)",
    rf"^(?:typedef .*)?\}} ({_PUBLIC});",
    rf"^CT_(?:STRUCT|CUDA_STRUCT|NARROW_SCALAR_)\(\s*({_PUBLIC})",
)


class Entry(NamedTuple):
    names: list[str]
    declaration: str
    text: str


def declared(code: str) -> list[str]:
    code = _COMMENT.sub("", code).replace("\\\n", " ")
    found = [name for pattern in _DECLARERS for name in re.findall(pattern, code, re.MULTILINE)]
    for body in re.findall(r"\benum\b[\w ]*\{(.*?)\}", _MACRO.sub("", code), re.DOTALL):
        found += re.findall(rf"(?:^|,)\s*({_PUBLIC})", body)
    return list(dict.fromkeys(found))


def _prose(comment: str) -> str:
    lines = [re.sub(r"^ ?\*? ?", "", line) for line in comment.rstrip().splitlines()]
    # What is indented is an example, or a table if it is not C.
    kept = [
        line for line in lines if not line.startswith("    ") or re.search(r"\w {2,}\w", line[4:])
    ]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()
    return re.sub(
        r"`[^`]*`|^    .*|([<*\[])",
        lambda m: f"\\{m[1]}" if m[1] else m[0],
        text,
        flags=re.MULTILINE,
    )


def _declaration(code: str) -> str:
    """Without the macros that only wrap a function, and without what a macro expands to."""
    code = re.sub(r"CT_NARROW_SCALAR_\((\w+), (\w+),.*", r"typedef \2 \1;", code)
    # A struct's private members, and the comments on them.
    code = re.sub(r"\n    (/\* .*|.*\w_[\[);].*)", "", code)
    code = re.sub(r"/\* (\w+) \*/ ?\.\.\.", r"\1...", re.sub(r"\s*\\\n\s*", " ", code))
    functions = set(declared(_MACRO.sub("", code)))
    lines = []
    for line in code.splitlines():
        if macro := _MACRO.match(line):
            is_list = macro[2] == "(X)" or (not macro[2] and not re.search(r"_\b", macro[3]))
            shown = f"#define {macro[1]}{macro[2] or ''}{macro[3] * is_list}"
            is_own = macro[1] not in functions and not macro[1].endswith("_")
            lines += [" ".join(shown.split())] * is_own
        elif not line.startswith("#") and not re.match(r"\w[\w *]* \*?\w+_\(", line):
            lines.append(line)
    return "\n".join(dict.fromkeys(lines) if all(map(_MACRO.match, lines)) else lines)


def entries(header: Path) -> Iterator[Entry]:
    for comment, code in _ENTRY.findall(header.read_text(encoding="utf-8")):
        if names := declared(code):
            yield Entry(names, _declaration(code), _prose(comment))


def undocumented(header: Path) -> list[str]:
    described = {name for entry in entries(header) for name in entry.names}
    return [name for name in declared(header.read_text(encoding="utf-8")) if name not in described]


def _title(entry: Entry) -> str:
    return ", ".join(
        f"`{name}`" for name in entry.names if name.islower() == entry.names[0].islower()
    )


def pages() -> dict[Path, str]:
    note = "<!-- Written by tools/dev/reference.py from the headers. -->\n"
    index = [
        f"# Reference\n\n{note}",
        "`<cuterion/cuterion.h>` brings all of these but `kernel.h`,",
    ]
    index += [
        "which every template sees.\n",
        "| header | names |\n| --- | --- |",
    ]
    written = {}
    for header in HEADERS:
        found = list(entries(header))
        opening = _COMMENT.findall(header.read_text(encoding="utf-8"))[0]
        parts = [f"# `{header.name}`\n\n{note}\n{_prose(opening[2:-2])}\n"]
        parts += [f"## {_title(e)}\n\n```h\n{e.declaration}\n```\n\n{e.text}\n" for e in found]
        if found:
            written[ROOT / f"docs/reference/{header.stem}.md"] = "\n".join(parts)
            names = ", ".join(map(_title, found))
            index.append(f"| [{header.name}](reference/{header.stem}.md) | {names} |")
    return {ROOT / "docs/reference.md": "\n".join([*index, ""]), **written}


def main() -> int:
    (ROOT / "docs/reference").mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
    missing = [f"{h.name}: {name}" for h in HEADERS for name in undocumented(h)]
    for name in missing:
        print(f"{name} has no comment that starts with /**", file=sys.stderr)
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
