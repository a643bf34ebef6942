"""Takes the steps that a run needs: the tests of each variant, the kernels that its chosen cases
launch and the cache lacks, and the link."""

from __future__ import annotations

import functools
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import param_expand

from ..toolchain import Installation
from . import batches, cache, files, tasks
from .request import Request
from .steps import Steps

_CHOOSERS = ("--filter", "--tag", "--rerun-failed", "--shard")
_IDLE = {"-l", "--list", "-h", "--help", "-v", "--version"}


class Variant(NamedTuple):
    source: Path
    number: int
    # That of its step.
    name: str


class HeadStart(NamedTuple):
    batch: batches.Batch
    task: tasks.Task


class Program:
    def __init__(self, asked: Request, installation: Installation, backend: str) -> None:
        self.asked, self.backend = asked, backend
        self._steps = Steps(asked, installation, backend)
        self.folder = self._steps.folder
        self.variants = [
            Variant(source, number, f"variant-{files.digest([source, variant.defines, number])}")
            for source in asked.sources
            for number, variant in enumerate(param_expand.expand(source))
        ]
        self._has_built = False
        self._listings: dict[str, set[str]] = {}

    def build(self) -> Path:
        try:
            return self._build()
        finally:
            if self._has_built:
                self.folder.make_room()

    def _build(self) -> Path:
        names = [variant.name for variant in self.variants]
        others = [f"other-{index}" for index in range(len(self.asked.others))]
        self._settle_doubts([name for name in others if self.folder.current(name)])
        stale = {name for name in (*names, *others) if not self._stands(name)}
        self._has_built = bool(stale)
        head_start = self._head_start(names, others, stale)
        try:
            work = [self._expand(variant) for variant in self.variants if variant.name in stale]
            for name, path in zip(others, self.asked.others):
                work += [functools.partial(self._steps.other, path, name)] if name in stale else []
            tasks.run("reading the tests", work)
            for name in set(self.folder.steps("variant")) - set(names):
                self.folder.forget(name)

            variants = {name: self.folder.result(name) for name in names}
            tests, linked = self._objects(names), self._objects(others)
            chosen = self._choose([*tests, *linked])
            if head_start and batches.launched(variants, chosen).issuperset(
                head_start.batch.digests.values()
            ):
                tasks.run("compiling kernels", [], head_start.task)
        finally:
            if head_start:
                head_start.task.stop()
        return self._link([*tests, *self._kernels(variants, chosen), *linked])

    def _stands(self, step: str) -> bool:
        # In this order, the steps that are forked later need not list the folders again.
        is_in_doubt = self.folder.in_doubt(step)
        return bool(self.folder.current(step)) and not is_in_doubt

    def _settle_doubts(self, steps: list[str]) -> bool:
        """For steps of nvcc's. True if all of them stand."""
        doubtful = list(filter(self.folder.in_doubt, steps))
        tasks.run(
            "checking kernels", [functools.partial(self._steps.ask_again, s) for s in doubtful]
        )
        return all(map(self.folder.result, doubtful))

    def _objects(self, steps: list[str]) -> list[str]:
        return [path for step in steps for path in self.folder.result(step)["objects"]]

    def _head_start(self, names: list[str], others: list[str], stale: set[str]) -> HeadStart | None:
        """An edit to a kernel seldom changes the unit that includes it. So nvcc starts on the last
        unit while the tests are read again, and its work counts if the unit comes out the same."""
        if self.backend == "host" or not stale:
            return None
        if not all(self.folder.result(n) and self.folder.current(f"{n}.tests") for n in stale):
            return None
        try:
            chosen = self._choose(self._objects([*names, *others]))
        except tasks.TaskError:
            return None
        variants = {name: self.folder.result(name) for name in names}
        missing = batches.take_stock(self.folder, variants, chosen).missing
        if len(missing) != 1:
            return None
        return HeadStart(missing[0], tasks.Task(self._compile(missing[0], _new_step("batch"))))

    def _choose(self, objects: list[str]) -> set[str] | None:
        """The program itself, with no kernels, says which cases the flags mean. None for all."""
        flags = self.asked.test_flags
        if self.backend == "host" or not any(f in _IDLE or f.startswith(_CHOOSERS) for f in flags):
            return None
        program = self._lister(objects)
        state = files.digest(files.signs(str(program)))
        if state not in self._listings:
            command = [str(program), *flags, "--list"]
            listing = subprocess.run(command, capture_output=True, errors="replace", check=False)
            if listing.returncode:
                raise tasks.TaskError(listing.stderr, max(listing.returncode, 1))
            self._listings[state] = set(listing.stdout.splitlines())
        return set() if _IDLE & set(flags) else self._listings[state]

    def _lister(self, objects: list[str]) -> Path:
        """It is kept unless the user names libraries, which only the linker can find."""
        path = self._steps.place("lister") / self.asked.sources[0].stem
        is_trusted = bool(self._listings) or not self.asked.link_flags
        if not is_trusted or self.folder.current("lister") != [objects, self.asked.link_flags]:
            self.folder.distrust("lister")
            tasks.run("linking", [functools.partial(self._steps.link, objects, path)])
            read = [*objects, *self._steps.archives, str(path)]
            self.folder.record("lister", [objects, self.asked.link_flags], read)
        return path

    def _kernels(self, variants: dict[str, Any], chosen: set[str] | None) -> list[str]:
        """The objects that hold them."""
        stock = batches.take_stock(self.folder, variants, chosen)
        while not self._settle_doubts(stock.used):
            stock = batches.take_stock(self.folder, variants, chosen)
        for step in stock.outdated:
            self.folder.forget(step)
        self._has_built |= bool(stock.missing)
        new = {_new_step("batch"): batch for batch in stock.missing}
        tasks.run("compiling kernels", [self._compile(batch, step) for step, batch in new.items()])
        return [str(self.folder.path / step / "kernels.o") for step in sorted([*stock.used, *new])]

    def _expand(self, variant: Variant) -> Callable[[], None]:
        from .expansion import expand

        self._steps.prepare_to_stamp()
        return functools.partial(expand, self._steps, *variant)

    def _compile(self, batch: batches.Batch, step: str) -> Callable[[], None]:
        return functools.partial(self._steps.kernels, batch, self.folder.plan(batch.variant), step)

    def _link(self, objects: list[str]) -> Path:
        """Each run links, as that is how to ask the linker which libraries it finds."""
        name = self.asked.sources[0].stem
        for step in self.folder.steps("program"):
            if not cache.is_in_use(self.folder.path / step / name):
                self.folder.forget(step)
        path = self._steps.place(_new_step("program")) / name
        tasks.run("linking", [functools.partial(self._steps.link, objects, path)])
        return path


def _new_step(kind: str) -> str:
    return f"{kind}-{os.urandom(8).hex()}"
