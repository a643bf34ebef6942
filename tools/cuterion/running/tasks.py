"""Runs a build's steps on every core, each in a process of its own, with a line of progress."""

from __future__ import annotations

import os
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


def run(title: str, tasks: Sequence[Callable[[], None]]) -> None:
    """After a failure, starts no more. A warning that many steps give is shown once."""
    waiting = list(reversed(tasks))
    running: dict[int, int] = {}
    failure: str | None = None
    warnings: dict[str, None] = {}
    while running or waiting:
        while waiting and len(running) < CORES:
            with tempfile.TemporaryFile() as unnamed:
                log = os.dup(unnamed.fileno())
            running[os.fork() or _perform(waiting[-1], log)] = log
            waiting.pop()
        _show(f"{title} {len(tasks) - len(waiting) - len(running)}/{len(tasks)}")
        process, status = os.wait()
        if process not in running:
            continue
        with open(running.pop(process), errors="replace") as file:
            file.seek(0)
            text = file.read()
        warnings[text] = None
        if status and failure is None:
            failure, waiting = text or f"cuterion run: {title} was stopped\n", []
    if tasks:
        _show("")
    if failure is not None:
        raise TaskError(failure)
    print(*warnings, sep="", end="", file=sys.stderr, flush=True)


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
