"""Runs a build's steps on every core, each in a process of its own, with a line of progress."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from param_expand import ParamError

from ..errors import BuildError

CORES = len(os.sched_getaffinity(0))


class TaskError(Exception):
    """Holds what the step has printed."""

    def __init__(self, text: str = "", status: int = 1) -> None:
        super().__init__(text)
        self.status = status


def call(*command: str | Path) -> None:
    if subprocess.run(command, check=False).returncode:
        raise TaskError


class Task:
    """It starts at once."""

    def __init__(self, work: Callable[[], None]) -> None:
        with tempfile.TemporaryFile() as unnamed:
            self._log = os.dup(unnamed.fileno())
        self._process = os.fork() or _perform(work, self._log)
        _unfinished[self._process] = self
        self.status: int | None = None
        self.text = ""

    def end(self, status: int) -> None:
        del _unfinished[self._process]
        with open(self._log, errors="replace") as file:
            file.seek(0)
            self.status, self.text = status, file.read()

    def stop(self) -> None:
        """A compiler that it has started is left to end, and to remove its temporary files."""
        if self.status is None:
            os.kill(self._process, signal.SIGKILL)
            self.end(os.waitpid(self._process, 0)[1])


_unfinished: dict[int, Task] = {}


def run(title: str, work: Sequence[Callable[[], None]], *started: Task) -> None:
    """After a failure, starts no more. A warning that many steps give is shown once."""
    waiting, running = list(reversed(work)), list(started)
    total = len(waiting) + len(running)
    failure: str | None = None
    warnings: dict[str, None] = {}
    while running or waiting:
        while waiting and len(running) < CORES:
            running.append(Task(waiting.pop()))
        _show(f"{title} {total - len(waiting) - len(running)}/{total}")
        task = _first_to_end(running)
        running.remove(task)
        warnings[task.text] = None
        if task.status and failure is None:
            failure, waiting = task.text or f"cuterion run: {title} was stopped\n", []
    if total:
        _show("")
    if failure is not None:
        raise TaskError(failure)
    print(*warnings, sep="", end="", file=sys.stderr, flush=True)


def _first_to_end(tasks: list[Task]) -> Task:
    while not (ended := [task for task in tasks if task.status is not None]):
        process, status = os.wait()
        if process in _unfinished:
            _unfinished[process].end(status)
    return ended[0]


def _show(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def _perform(task: Callable[[], None], log: int) -> int:
    """Never returns."""
    status = 1
    try:
        os.dup2(log, 1)
        os.dup2(log, 2)
        task()
        status = 0
    except (BuildError, ParamError) as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"{error.filename}: error: {error.strerror}", file=sys.stderr)
    except TaskError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.stderr.flush()
        os._exit(status)
