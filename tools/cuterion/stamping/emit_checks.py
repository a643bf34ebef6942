"""Writes what holds the stamp's reading of a source to the compiler's, whose flags may differ.

Three things must agree: which declarations there are, their words once macros are expanded, and
the value or type that those words stand for.
"""

from __future__ import annotations

import re

from .. import c_text
from ..errors import Site
from ..reading.declarations import Declarations, Marker

# The assertions repeat the user's expressions, which may be terse, with numbers for the axes.
_QUIET = (
    *("pragmas", "unknown-warning-option", "pedantic", "parentheses", "sign-compare"),
    *("type-limits", "enum-compare", "bool-compare", "int-in-bool-context", "redundant-decls"),
    *("constant-logical-operand", "tautological-compare", "logical-not-parentheses"),
)
_KINDS = {"typed_test": "test", "type": "struct"}


def announcements(declarations: Declarations) -> list[str]:
    """They go before the source, whose declaring macros each look for theirs."""
    lines = [f"#define ct_stamped_{marker.key} , 1" for marker in declarations.markers]
    for name, is_used in declarations.vectors.items():
        lines.append(
            f"#define CT_VECTOR_{name}_ {f'CT_STRUCT_{name}_' if is_used else 'struct ct_type'}"
        )
    return lines


def assertions(declarations: Declarations) -> list[str]:
    """They go last, where every name is declared."""
    lines = [f'#pragma GCC diagnostic ignored "-W{name}"' for name in _QUIET]
    markers = declarations.markers
    for marker in markers:
        lines += [
            _at(marker.site),
            f"CT_REQUIRE_DECLARED_({_title(marker)}, ct_words_{marker.key});",
        ]
    lines.append("static const ct_reading_ ct_readings_[] = {")
    for marker in markers:
        words = re.sub(r"\bCT_HOST\b", "", marker.words) if marker.kind != "test" else marker.words
        site = f"{{{c_text.quote(marker.site.file)}, {marker.site.line}}}"
        lines.append(f"{{{site}, {words}, ct_words_{marker.key}}},")
    lines += ["{{NULL, 0}, NULL, NULL}};"]
    lines += ["__attribute__((constructor)) static void ct_compare_readings_(void)"]
    lines += ["{ ct_require_agreement_(ct_readings_); }"]
    for answer in declarations.scope.answers.values():
        if answer.value is not None:
            fact = f"(long long)({answer.expression}) == {c_text.integer(answer.value)}"
            what = c_text.quote(" ".join(answer.text.split())[:200])
            lines += [_at(answer.site), f"CT_REQUIRE_MEANING_({what}, {fact});"]
    return lines


def _title(marker: Marker) -> str:
    names = marker.arguments[: 2 if marker.kind.endswith("test") else 1]
    name = "/".join(each.strip('"') for each in names)
    return c_text.quote(f"the {_KINDS.get(marker.kind, marker.kind)} {name}")


def _at(site: Site) -> str:
    return f"#line {site.line} {c_text.quote(site.file)}"
