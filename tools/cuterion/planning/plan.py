"""usage: cuterion plan [--print] PLAN DEPFILE NAME=SOURCE...
       cuterion watch BUILD_DIR [PLAN]

`plan` writes what a build system must know before it can make targets: a line for each variant,
with the suite's name, the variant's number, its target's name and its tags, between tabs. Then come
the tags as a test writes them, with a ? if some could not be read, and TAGS=EXPRESSION for each
set of tags that its cases have: `--tag EXPRESSION` runs just those cases.

`watch` makes Meson reconfigure when PLAN changes. Meson could watch the sources themselves, but
would then reconfigure after every edit to a body, which takes longer than the rebuild. That is
what it falls back to with a Meson whose build.ninja it does not know. It also saves each variant's
flags, for `cuterion stamp --flags`. Ninja runs it with no PLAN, to refuse a `meson test --suite`
that names no suite.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

import param_expand

from .. import c_text
from ..errors import BuildError
from ..reading import tags
from . import compile_flags, depfile, meson_suites, tag_groups

_REGENERATE = "\nbuild build.ninja: REGENERATE_BUILD "


def main(argv: list[str]) -> int:
    is_printed = "--print" in argv
    argv = [word for word in argv if word != "--print"]
    if len(argv) < 2 or not all("=" in suite for suite in argv[2:]):
        raise BuildError("cuterion plan", "it needs PLAN, DEPFILE and NAME=SOURCE for each suite")
    plan, inputs, lines = Path(argv[0]), [], []
    for name, _, source in (suite.partition("=") for suite in argv[2:]):
        variants = param_expand.expand(Path(source))
        texts = c_text.with_local_includes(Path(source), [])
        inputs += list(texts)
        found = _tag_fields(tags.sets_in_text("\n".join(texts.values())))
        for number, variant in enumerate(variants):
            target = f"{name}.{variant.label}" if variant.label else name
            lines.append(f"{name}\t{number}\t{target}\t{found}\n")
    c_text.write_if_changed(plan, "".join(lines))
    depfile.write(Path(argv[1]), plan, inputs)
    if _fallback_list(plan).exists():
        c_text.write_if_changed(_fallback_list(plan), "".join(f"{path}\n" for path in inputs))
    if is_printed:
        print("".join(lines), end="")
    return 0


def _tag_fields(tag_sets: set[frozenset[str]]) -> str:
    every_tag = sorted(frozenset().union(*tag_sets))
    fields = [",".join(tag for tag in every_tag if tag != tags.UNSEEN)]
    fields.append("".join(tag if tag == tags.UNSEEN else f"[{tag}]" for tag in every_tag))
    fields += [f"{','.join(each.tags)}={each.expression}" for each in tag_groups.divide(tag_sets)]
    return "\t".join(fields)


def _fallback_list(plan: Path) -> Path:
    """While this file exists, suites/meson.build has Meson watch the sources that it lists."""
    return plan.with_name(f"{plan.name}.sources")


def watch(argv: list[str]) -> int:
    """Meson has no way to say that build.ninja depends on a built file, so this adds one."""
    if len(argv) == 1:
        meson_suites.check(Path(argv[0]))
        return 0
    if len(argv) != 2:
        raise BuildError("cuterion watch", "it needs BUILD_DIR and PLAN")
    manifest = Path(argv[0]) / "build.ninja"
    text = c_text.read(manifest)
    fallback_list = _fallback_list(Path(argv[1]))
    if _REGENERATE in text:
        plan = os.path.relpath(argv[1], argv[0])
        text = text.replace(_REGENERATE, f"{_REGENERATE}{meson_suites.escaped(plan)} ")
        command = os.path.abspath(sys.argv[0])
        c_text.write_if_changed(manifest, meson_suites.with_check(text, command, plan))
        fallback_list.unlink(missing_ok=True)
    elif not fallback_list.exists():
        print(
            "Cuterion does not know this Meson, which will reconfigure after each edit to a test."
        )
        fallback_list.touch()
        # It is too late for this run of Meson. An old manifest makes the next build run it again.
        os.utime(manifest, (1, 1))
    compile_flags.save(Path(argv[0]), Path(argv[1]).parent)
    return 0
