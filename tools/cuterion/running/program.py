"""Decides which steps a run needs: the tests of each variant, the kernels that its chosen cases
launch and the cache lacks, and the link."""

from __future__ import annotations

import functools
import math
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import param_expand

from ..toolchain import Installation
from . import cache, tasks
from .request import Request

if TYPE_CHECKING:
    from .steps import Steps

_CHOOSERS = ("--filter", "--tag", "--rerun-failed", "--shard")
_IDLE = {"-l", "--list", "-h", "--help", "-v", "--version"}
# Each batch parses its headers again, which takes as long as compiling this many of CUB's kernels.
_SMALLEST_BATCH = 50
_PROGRAMS_KEPT = 4


class Variant(NamedTuple):
    source: Path
    number: int
    # That of its step.
    name: str


class Program:
    def __init__(self, asked: Request, installation: Installation, backend: str) -> None:
        self.asked, self.installation, self.backend = asked, installation, backend
        nvcc = installation.backends[backend].nvcc
        identity = [*asked[:2], backend, *asked[3:6], installation]
        # nvcc's own flags may hold paths from here.
        identity += [os.getcwd()] if asked.nvcc_flags else []
        compilers = [installation.cc[-1], *([nvcc[0], "gcc"] if nvcc else [])]
        searched = [word for word in asked.compile_flags if word.startswith("/")]
        searched += [word[2:] for word in asked.link_flags if word.startswith("-L")]
        self.folder = cache.Folder(identity, compilers, searched)
        self.variants = [
            Variant(source, number, f"variant-{cache.digest([source, variant.defines, number])}")
            for source in asked.sources
            for number, variant in enumerate(param_expand.expand(source))
        ]
        self._has_built = False

    @functools.cached_property
    def _steps(self) -> Steps:
        """A run that has nothing to build does not load the stamp."""
        from .steps import Steps

        self._has_built = True
        return Steps(self.asked, self.installation, self.backend, self.folder)

    def build(self) -> Path:
        try:
            return self._build()
        finally:
            if self._has_built:
                self.folder.make_room()

    def _build(self) -> Path:
        names = [variant.name for variant in self.variants]
        others = [f"other-{index}" for index in range(len(self.asked.others))]
        results = {name: self.folder.current(name) for name in (*names, *others)}
        work: list[Callable[[], None]] = [
            functools.partial(self._steps.expand, *variant)
            for variant in self.variants
            if not results[variant.name]
        ]
        for name, path in zip(others, self.asked.others):
            work += [] if results[name] else [functools.partial(self._steps.other, path, name)]
        tasks.run("reading the tests", work)
        results = {name: result or self.folder.result(name) for name, result in results.items()}
        for name in set(self.folder.steps("variant")) - set(names):
            self.folder.forget(name)

        tests = [path for name in names for path in results[name]["objects"]]
        linked = [path for name in others for path in results[name]["objects"]]
        chosen = self._choose([*tests, *linked])
        return self._link([*tests, *self._kernels({n: results[n] for n in names}, chosen), *linked])

    def _choose(self, objects: list[str]) -> set[str] | None:
        """The program itself, with no kernels, says which cases the flags mean. None for all."""
        flags = self.asked.test_flags
        if self.backend == "host" or not any(f in _IDLE or f.startswith(_CHOOSERS) for f in flags):
            return None
        command = [str(self._link(objects)), *flags, "--list"]
        listing = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if listing.returncode:
            raise tasks.TaskError(listing.stderr, max(listing.returncode, 1))
        return set() if _IDLE & set(flags) else set(listing.stdout.splitlines())

    def _kernels(self, variants: dict[str, Any], chosen: set[str] | None) -> list[str]:
        """The objects that hold them. An instance is known by the digest of its text."""
        wanted = {
            variant["digests"][instance]
            for variant in variants.values()
            for case, instances in variant["needs"].items()
            if chosen is None or case in chosen
            for instance in instances
        }
        every = {digest for variant in variants.values() for digest in variant["digests"].values()}
        current = {digest: name for v in variants.values() for name, digest in v["digests"].items()}
        batches = []
        for batch in self.folder.steps("batch"):
            held = self.folder.current(batch) or {}
            # A batch may not hold an old version of an instance, which the linker could take.
            is_outdated = any(d not in every and n in current.values() for n, d in held.items())
            if is_outdated or not every.intersection(held.values()):
                self.folder.forget(batch)
            elif wanted.intersection(held.values()):
                batches.append(batch)
                wanted.difference_update(held.values())

        missing = [
            (name, index, names)
            for name, variant in variants.items()
            for index, unit in enumerate(variant["units"])
            if (names := [each for each in unit if variant["digests"][each] in wanted])
        ]
        work = []
        for name, index, names in missing:
            share = math.ceil(tasks.CORES * len(names) / len(wanted))
            count = max(1, min(share, len(names) // _SMALLEST_BATCH))
            for part in range(count):
                batches.append(f"batch-{os.urandom(8).hex()}")
                its = names[part::count]
                work.append(functools.partial(self._steps.kernels, name, index, its, batches[-1]))
        tasks.run("compiling kernels", work)
        return [str(self.folder.path / batch / "kernels.o") for batch in sorted(batches)]

    def _link(self, objects: list[str]) -> Path:
        """A program that is running is never written over."""
        kept: list[str] = []
        for name in self.folder.steps("program"):
            path = self.folder.path / name / self.asked.sources[0].stem
            linked = self.folder.current(name)
            if linked == objects:
                return path
            if linked and len(kept) < _PROGRAMS_KEPT:
                kept.append(name)
            elif not cache.is_running(path):
                self.folder.forget(name)
        name = f"program-{os.urandom(8).hex()}"
        path = self.folder.path / name / self.asked.sources[0].stem
        tasks.run("linking", [functools.partial(self._steps.link, objects, path)])
        return path
