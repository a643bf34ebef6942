#!/usr/bin/env python3
"""Measures how long the block-scan matrix takes to build and run, against a floor and a peer.

It works in a copy of the tree, inside the build folder, with that folder's backend.
"""

from __future__ import annotations

import argparse
import ast
import functools
import itertools
import json
import os
import shutil
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inner_loop
import mutation
import simulator
from measure import Command, Cost, median, row, run, total

ROOT = Path(__file__).resolve().parents[1]
# Each is a method of Bench, with the backends that it suits.
PARTS = {
    "builds": ("cuda", "sim", "host"),
    "runs": ("cuda", "sim", "host"),
    "empty_cases": ("cuda", "host"),
    "bulk": ("cuda",),
    "inner_loop": ("cuda", "sim"),
    "simulator": ("sim",),
    "mutation": ("sim",),
    "first_run": ("host",),
}


def is_ignored(folder: str, names: list[str]) -> list[str]:
    return [n for n in names if n.startswith(".") or Path(folder, n, "meson-info").exists()]


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.tree = options.build.resolve() / "bench-tree"
        self.build = self.tree / "build"
        shutil.rmtree(self.tree, ignore_errors=True)
        shutil.copytree(ROOT, self.tree, ignore=is_ignored)
        lines = (options.build / "settled").read_text().splitlines()
        self.settled = dict(line.split("=", 1) for line in lines)
        self.backend = self.settled["backend"]
        self.has_nvcc = self.backend != "host"
        self.subject = "cub" if self.has_nvcc else "c"
        self.variants = [
            f"suites/block_scan.impl_{self.subject}.alg_{algorithm}.mode_{mode}"
            for algorithm, mode in itertools.product(range(3), range(2))
        ]

    def ninja(self, *targets: str) -> Cost:
        return run(["ninja", "-C", self.build, *targets])

    def peer(self, command: str | None, times: int) -> Cost:
        return median(times, lambda: run(command)) if command else Cost(0, 0, 0)

    @functools.cached_property
    def peer_edit(self) -> float:
        return self.peer(self.options.peer_edit, self.options.build_repeat).seconds

    def seconds(self, *commands: Command) -> float:
        """The commands in turn."""
        return median(self.options.repeat, lambda: total([run(c) for c in commands])).seconds

    def cold_build(self, *targets: str) -> Cost:
        shutil.rmtree(self.build, ignore_errors=True)
        backend = f"-Dct_backend={self.backend}"
        return total(
            [run(["meson", "setup", backend, self.build, self.tree]), self.ninja(*targets)]
        )

    def kernels_alone(self) -> Cost:
        """Plain `nvcc -c` on the six kernel units, with no line info, no test and no link."""
        commands = []
        for variant in self.variants:
            # A unit's first line is the compiler and its flags.
            with (self.build / f"{variant}.kernels.cu").open() as unit:
                words = ast.literal_eval(unit.readline().partition(": ")[2])
            flags = [word for word in words if word != "-lineinfo"]
            commands.append([*flags, "-c", f"{variant}.kernels.cu", "-o", f"{variant}.floor.o"])
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return total(list(pool.map(lambda command: run(command, self.build), commands)))

    def edit_a_body(self) -> Cost:
        source = self.tree / "tests/block_scan/matrix.c"
        source.write_text(
            source.read_text().replace("    check_plain(p);", "    check_plain(p);;", 1)
        )
        kernels = self.build / f"{self.variants[0]}.kernels.{'o' if self.has_nvcc else 'c'}"
        built = kernels.stat().st_mtime_ns
        cost = self.ninja(self.variants[0])
        if kernels.stat().st_mtime_ns != built:
            sys.exit("an edit to a body rebuilt the kernels")
        return cost

    def builds(self) -> None:
        times = self.options.build_repeat
        ours = median(times, lambda: self.cold_build(*self.variants))
        floor = median(times, self.kernels_alone) if self.has_nvcc else Cost(0, 0, 0)
        peer = self.peer(self.options.peer_build, times)
        row("cold build", ours.cpu_seconds, "CPU-s", floor.cpu_seconds, peer.cpu_seconds)
        peaks = (floor.peak_gigabytes, peer.peak_gigabytes)
        row("peak compiler memory", ours.peak_gigabytes, "GB", *peaks)
        edit = median(self.options.repeat, self.edit_a_body).seconds
        row("edit a body, rebuild one variant", edit, "s", peer=self.peer_edit)

    def context(self) -> float:
        """The seconds that a GPU takes to start."""
        if self.backend != "cuda":
            return 0
        self.ninja("bench/context")
        return self.seconds([self.build / "bench/context"])

    def inner_loop(self) -> None:
        archives = ["framework/libcuterion.a", "framework/libcuterion_main.a"]
        self.ninja(
            *archives, *(["framework/sim/libcuterion-sim.a"] if self.backend == "sim" else [])
        )
        nvcc = self.settled[f"{self.backend}_nvcc"].split("\t")
        inner_loop.measure(
            self.tree, self.backend, nvcc, self.context(), self.peer_edit, self.options.repeat
        )

    def simulator(self) -> None:
        self.ninja("bench/sim-speed", "bench/sim-speed-90a", "bench/plain-speed")
        simulator.measure(self.build / "bench", self.options.repeat)

    def mutation(self) -> None:
        self.ninja(*mutation.PROGRAMS)
        mutation.measure(self.build, self.options.repeat)

    def runs(self) -> None:
        together = f"block-scan-{self.subject}"
        self.ninja(together, *self.variants)
        context = self.context()
        peer = self.peer(self.options.peer_run, self.options.repeat).seconds
        row("run, one process", self.seconds([self.build / together]), "s", context, peer)
        in_turn = self.seconds(*([self.build / variant] for variant in self.variants))
        row("run, six executables in turn", in_turn, "s", 6 * context, peer)
        names = [Path(variant).name for variant in self.variants]
        meson_test: list[str | Path] = ["meson", "test", "--no-rebuild", "-C", self.build, *names]
        row("run, `meson test`", self.seconds(meson_test), "s")
        row("run, `meson test -j1`", self.seconds([*meson_test, "--num-processes=1"]), "s")
        row("run, one process, fenced", self.seconds([self.build / together, "--fence=end"]), "s")

    def empty_cases(self) -> None:
        targets = {n: f"suites/bench_empty.thousands_{n}" for n in (1, 10, 100)}
        self.ninja(*targets.values())
        one = self.seconds([self.build / targets[1], "--filter", "bench/empty,c=0,d=0,e=0"])
        for thousands, target in targets.items():
            seconds = self.seconds([self.build / target])
            row(f"{1000 * thousands:,} empty cases", seconds, "s", one)
        row("`--list`, 100,000 cases", self.seconds([self.build / targets[100], "--list"]), "s")

    def bulk(self) -> None:
        self.ninja("suites/bench_bulk")
        results = self.build / "bulk.json"
        run([self.build / "suites/bench_bulk", f"--json={results}"])
        for case in json.loads(results.read_text())["cases"]:
            columns = zip(*(map(float, note.split()) for note in case["notes"]))
            copy, generate, compare = (1000 * statistics.median(column) for column in columns)
            datatype = case["name"].partition("=")[2]
            row(f"generate 1 GiB of {datatype}", generate, "ms", copy)
            row(f"compare 1 GiB of {datatype}", compare, "ms", copy)

    def first_run(self) -> None:
        def build_and_run() -> Cost:
            shutil.rmtree(self.build, ignore_errors=True)
            return run(["env", "-u", "CT_BUILD_DIR", "-u", "CT_BACKEND", "./dev", "run"], self.tree)

        row("cold `./dev run`", median(self.options.build_repeat, build_and_run).seconds, "s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a configured build folder")
    parser.add_argument("--repeat", type=int, default=5, help="runs for each median (5)")
    parser.add_argument("--build-repeat", type=int, default=3, help="builds for each median (3)")
    parser.add_argument("--peer-build", metavar="COMMAND", help="builds the peer from nothing")
    parser.add_argument("--peer-edit", metavar="COMMAND", help="rebuilds one of its variants")
    parser.add_argument("--peer-run", metavar="COMMAND", help="runs its executables in turn")
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"of {', '.join(PARTS)}; by default all that suit the backend",
    )
    options = parser.parse_args()
    if min(options.repeat, options.build_repeat) < 1:
        parser.error("a median needs at least one run")

    # The tools are timed as they are installed, with their bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    bench = Bench(options)
    offered = [part for part, backends in PARTS.items() if bench.backend in backends]
    if not set(options.parts) <= set(offered):
        parser.error(f"the parts for the {bench.backend} backend are {', '.join(offered)}")
    print(f"The 666 impl={bench.subject} cases of the block-scan matrix; {os.cpu_count()} cores.\n")
    print("| measure | Cuterion | floor | peer | over the floor | peer over Cuterion |")
    print("| --- " * 6 + "|")
    chosen = [part for part in offered if part in (options.parts or offered)]
    if "builds" not in chosen:
        bench.cold_build("framework/libcuterion.a")
    for part in chosen:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
