"""Refuses `meson test --suite NAME` if no test is in that suite, where Meson would exit with 0.

Meson has no hook for this. But before it chooses tests, it has Ninja bring build.ninja up to date,
and a step that Ninja takes on the way can read Meson's command line.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
from pathlib import Path

from .. import c_text
from ..errors import BuildError

_STEP = "cuterion-check-suites"
_INPUTS = re.compile(r"^build build\.ninja: REGENERATE_BUILD (.*)", re.MULTILINE)


def escaped(text: str) -> str:
    return re.sub(r"[$ :]", r"$\g<0>", text)


def with_check(manifest: str, command: str, plan: str) -> str:
    """Adds the step, to run after `plan`. It writes no file, so Ninja takes it every time. It is an
    order-only input, which never makes build.ninja out of date."""
    edge = f"\nbuild {_STEP}: {_STEP} "
    if edge in manifest:
        return manifest.replace(edge, f"{edge}{escaped(plan)} ")
    # A plain `ninja` has no build.ninja among its arguments, and so does not wait for Python.
    script = f"! grep -qs build.ninja /proc/$PPID/cmdline || {shlex.quote(command)} watch ."
    rule = f"rule {_STEP}\n command = {script.replace('$', '$$')}\n description = Checking suites\n"
    manifest = _INPUTS.sub(rf"\g<0> || {_STEP}", manifest)
    return f"{manifest}\n{rule}{edge}{escaped(plan)}\n"


def check(build: Path) -> None:
    try:
        wanted = _suites_asked_for(build)
        if not wanted or _is_about_to_reconfigure(build):
            return
        tests = json.loads(c_text.read(build / "meson-info/intro-tests.json"))
        tests += json.loads(c_text.read(build / "meson-info/intro-benchmarks.json"))
    except OSError:
        # There is no /proc, or an input of build.ninja has gone and Meson must run again.
        return
    suites = {_split(suite) for test in tests for suite in test["suite"]}
    for name in wanted:
        if not any(_chooses(name, *suite) for suite in suites):
            known = ", ".join(sorted({suite for _, suite in suites if suite})) or "none"
            raise BuildError(
                f"meson test --suite {shlex.quote(name)}",
                f"no test has that tag or suite; this project has {known}",
            )


def _suites_asked_for(build: Path) -> list[str]:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--suite", action="append", default=[])
    suites: list[str] = parser.parse_known_args(_arguments_of_meson_test(build))[0].suite
    return suites


def _arguments_of_meson_test(build: Path) -> list[str]:
    """Of the ancestor that works in `build`. One that works elsewhere tests another project."""
    process = Path(f"/proc/{os.getppid()}")
    while (process / "cwd").samefile(build):
        words = os.fsdecode((process / "cmdline").read_bytes()).split("\0")[:-1]
        for index, word in enumerate(words):
            if "meson" in word and words[index + 1 : index + 2] == ["test"]:
                return words[index + 2 :]
        # The parent's number is the second field after the name, which may hold any character.
        parent = int((process / "stat").read_bytes().rpartition(b")")[2].split()[1])
        process = Path(f"/proc/{parent}")
    return []


def _is_about_to_reconfigure(build: Path) -> bool:
    """Then the suites on record are old ones. Ninja takes the step again afterwards."""
    manifest = build / "build.ninja"
    inputs = "".join(_INPUTS.findall(c_text.read(manifest))).partition(" || ")[0]
    paths = [re.sub(r"\$(.)", r"\1", word) for word in re.findall(r"(?:\$.|[^$ ])+", inputs)]
    written = manifest.stat().st_mtime_ns
    return any((build / path).stat().st_mtime_ns > written for path in paths)


def _split(name: str) -> tuple[str, str]:
    project, _, suite = name.partition(":")
    return project, suite


def _chooses(name: str, project: str, suite: str) -> bool:
    """Meson takes PROJECT:SUITE, :SUITE, or one name that is either."""
    first, second = _split(name)
    return second == suite and first in ("", project) if second else first in (project, suite)
