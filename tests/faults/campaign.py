"""Decides, for each fault, whether its suite catches it."""

from __future__ import annotations

import os
import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from planting import Build, Run, run
from table import SHOWN_BY, Fault, FaultError, Needs

MODES: tuple[tuple[str, ...], ...] = ((), ("--fence", "end"), ("--fence", "start"))
SEEDS = range(1, 21)
CORES = len(os.sched_getaffinity(0))
# Contexts that share a GPU take longer together than in turn.
GPU_RUNS = 2


class Trial(NamedTuple):
    """One run of a faulty suite, which its control must then pass."""

    target: str
    cases: str
    flags: tuple[str, ...]


class Outcome(NamedTuple):
    fault: Fault
    trials: tuple[Trial, ...] = ()
    # The first case that failed, with its flags and its message.
    case: str = ""
    mode: tuple[str, ...] = ()
    message: str = ""
    # Under how many of SEEDS the suite fails: for a fault that needs the host, and for all on sim.
    seeds: int | None = None
    # Why the experiment shows nothing.
    error: str = ""

    @property
    def is_caught(self) -> bool:
        return bool(self.case) and not self.error and self.seeds in (None, len(SEEDS))


class Campaign:
    def __init__(self, build: Build, folder: Path) -> None:
        self.build = build
        self.folder = folder
        self._device = threading.Semaphore(GPU_RUNS if build.is_cuda else CORES)

    def can_run(self, fault: Fault) -> bool:
        return fault.needs in SHOWN_BY[self.build.backend]

    def conduct(self, faults: Sequence[Fault]) -> list[Outcome]:
        """Plants those of the faults that can run here. One that is not caught keeps its folder."""
        faults = [fault for fault in faults if self.can_run(fault)]
        targets = sorted({fault.target for fault in faults})
        pool = ThreadPoolExecutor(CORES)
        try:
            building = pool.map(self._build_control, targets)
            attempts = pool.map(self._attempt, faults)
            controls, outcomes = dict(zip(targets, building)), list(attempts)
            trials = sorted({trial for outcome in outcomes for trial in outcome.trials})
            runs = dict(zip(trials, pool.map(lambda t: self._run(controls[t.target], t), trials)))
        finally:
            pool.shutdown(cancel_futures=True)
        outcomes = [_controlled(outcome, runs) for outcome in outcomes]
        for outcome in outcomes:
            if outcome.is_caught:
                shutil.rmtree(self.folder / outcome.fault.name)
        return outcomes

    def _build_control(self, target: str) -> Path:
        return self.build.plant(target, None, self.folder / f"control.{target}")

    def _run(self, executable: Path, trial: Trial) -> Run:
        with self._device:
            return run([executable, *trial.flags], trial.cases)

    def _attempt(self, fault: Fault) -> Outcome:
        try:
            executable = self.build.plant(fault.target, fault.edit, self.folder / fault.name)
        except FaultError as error:
            return Outcome(fault, error=str(error))
        trials: tuple[Trial, ...] = ()
        for mode in MODES[:1] if self.build.backend == "sim" else MODES:
            trials += (Trial(fault.target, fault.cases, mode),)
            result = self._run(executable, trials[-1])
            if result.failed:
                case, message = next(iter(result.failed.items()))
                return self._reseeded(executable, Outcome(fault, trials, case, mode, message))
            if not result.is_clean:
                return Outcome(fault, error=f"no case ran to a verdict:\n{result.output}")
        return Outcome(fault, trials)

    def _reseeded(self, executable: Path, outcome: Outcome) -> Outcome:
        """A race must not have been caught by luck."""
        if outcome.fault.needs is not Needs.HOST and self.build.backend != "sim":
            return outcome
        trials, seeds = list(outcome.trials), 0
        for seed in SEEDS:
            flags = (*outcome.mode, "--seed", str(seed))
            # The case that failed once is the quickest to fail again.
            for cases in (outcome.case, outcome.fault.cases):
                trials.append(Trial(outcome.fault.target, cases, flags))
                if self._run(executable, trials[-1]).failed:
                    seeds += 1
                    break
        return outcome._replace(trials=tuple(trials), seeds=seeds)


def _controlled(outcome: Outcome, controls: dict[Trial, Run]) -> Outcome:
    for trial in outcome.trials:
        control = controls[trial]
        if not control.is_clean or (outcome.case and outcome.case not in control.passed):
            flags = " ".join(trial.flags) or "no flags"
            return outcome._replace(error=f"the control fails with {flags}:\n{control.output}")
    return outcome
