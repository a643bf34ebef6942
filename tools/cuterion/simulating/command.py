"""usage: cuterion sim [FLAGS] COMMAND [ARGUMENTS]

Runs a command, and all that it starts, with the simulator in the place of a GPU. Put it before each
command that configures, builds or tests.

  --arch A              80, 86, 87, 89, 90 or 90a; by default, one that the build asks for
  --schedule ORDER      the order of threads: mixed (the default), forward, reverse or seeded
  --seed N              the seed of that order
  --no-check LIST       turn off races, bounds, undefined, sync, streams or all, with commas between
  --check same-value    report two writes of one value as a race too
  --trace block=B,thread=T
                        print that thread's steps, when each program ends
  --traffic             print each line's memory traffic, when each program ends
  --coverage FILE       write the kernels' coverage, in lcov's format
  --coverage-libraries  count the toolkit's headers too

The exit status is the command's. If that is 0, it is 1 after a finding in any process, or 77 if
one reached something that the simulator lacks.
"""

from __future__ import annotations

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from typing import NamedTuple

from ..errors import BuildError, suggestion
from ..toolchain import Installation
from . import ledger, toolkit

_WHERE = "cuterion sim"
_EXIT_FINDINGS, _EXIT_SKIP, _EXIT_NO_COMMAND = 1, 77, 127
_MOST_REPLAYS = 10


class Flag(NamedTuple):
    variable: str
    # A pattern for its value, and that in words; none for a switch.
    pattern: str = ""
    values: str = ""


_FILE = ("(?s).+", "a file")
_CHECK = "(races|bounds|undefined|sync|streams|all)"
_TRACE_PART = r"((block|thread)=\d+(:\d+){0,2}|(launch|from)=\d+)"
_FLAGS = {
    "--arch": Flag("CT_SIM_ARCH", "80|86|87|89|90a?", "80, 86, 87, 89, 90 or 90a"),
    "--schedule": Flag("CT_SIM_SCHEDULE", "mixed|forward|reverse|seeded", "an order's name"),
    "--seed": Flag("CT_SIM_SEED", r"\d{1,19}|0x[\da-fA-F]{1,16}|random", "a number, or random"),
    "--no-check": Flag("CT_SIM_UNCHECKED", f"{_CHECK}(,{_CHECK})*", "names of checks, or all"),
    "--check": Flag("CT_SIM_SAME_VALUE", "same-value", "same-value"),
    "--trace": Flag("CT_SIM_TRACE", f"{_TRACE_PART}(,{_TRACE_PART})+", "block=B,thread=T"),
    "--traffic": Flag("CT_SIM_TRAFFIC"),
    "--coverage": Flag("CT_SIM_COVERAGE", *_FILE),
    "--coverage-libraries": Flag("CT_SIM_COVER_LIBRARIES"),
}


def _read_flags(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    chosen: dict[str, str] = {}
    rest = list(arguments)
    while rest and rest[0].startswith("-"):
        name, equals, value = rest.pop(0).partition("=")
        if name == "--":
            break
        if name not in _FLAGS:
            raise BuildError(_WHERE, f"there is no flag {name}{suggestion(name, _FLAGS)}")
        flag = _FLAGS[name]
        value = rest.pop(0) if flag.pattern and rest and not equals else value
        if not re.fullmatch(flag.pattern, value):
            cause = f"{name} takes {flag.values or 'no value'}, not '{value}'; see --help"
            raise BuildError(_WHERE, cause)
        chosen[name] = f"{chosen[name]},{value}" if name == "--no-check" in chosen else value
    if not rest:
        raise BuildError(_WHERE, "give it a command to run, such as `cuterion sim make test`")
    if chosen.get("--seed") == "random":
        chosen["--seed"] = str(int.from_bytes(os.urandom(4), "little"))
    return chosen, rest


def _setting(name: str, value: str) -> str:
    """A file is emptied here. Each process adds to it, from whatever folder it runs in."""
    if _FLAGS[name][1:] == _FILE:
        open(value, "w").close()
        return os.path.abspath(value)
    return value if value and name != "--check" else "1"


def _run(command: list[str], environment: dict[str, str]) -> int:
    try:
        # Make's jobserver passes descriptors on.
        child = subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        print(f"{_WHERE}: error: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return _EXIT_NO_COMMAND
    # A terminal sends Ctrl-C to the command too, which may be a debugger.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: child.send_signal(received))
    status = child.wait()
    if status < 0 and -status not in (signal.SIGINT, signal.SIGPIPE):
        print(f"{_WHERE}: {command[0]}: {signal.strsignal(-status)}", file=sys.stderr)
    return 128 - status if status < 0 else status


def _replay(record: ledger.Record, chosen: dict[str, str], command: list[str]) -> str:
    """The process alone, unless it is pytest's, which may be a worker that cannot run alone."""
    flags = [(name, value) for name, value in chosen.items() if _FLAGS[name][1:] != _FILE]
    words = ["cuterion", "sim", *(word for flag in flags for word in flag if word)]
    if record.case or not record.command:
        return shlex.join([*words, *command])
    moves = f"cd {shlex.quote(record.folder)} && " if record.folder != os.getcwd() else ""
    return moves + shlex.join([*words, *record.command])


def _sum_up(records: list[ledger.Record], chosen: dict[str, str], command: list[str]) -> int:
    """A test driver may have hidden the reports, so the first line of each comes again."""
    reports: dict[str, dict[str, None]] = {}
    for record in records:
        line = record.text.strip().partition("\n")[0]
        reports.setdefault(_replay(record, chosen, command), {})[line] = None
    for replay, lines in list(reports.items())[:_MOST_REPLAYS]:
        more = f" (and {len(lines) - 1} more)" if len(lines) > 1 else ""
        print(f"{_WHERE}: {next(iter(lines))}{more}\n  replay: {replay}", file=sys.stderr)
    if len(reports) > _MOST_REPLAYS:
        print(f"{_WHERE}: and {len(reports) - _MOST_REPLAYS} more programs", file=sys.stderr)
    if any(record.is_finding for record in records):
        return _EXIT_FINDINGS
    return _EXIT_SKIP if records else 0


def main(arguments: list[str], installation: Installation) -> int:
    chosen, command = _read_flags(arguments)
    environment = dict(os.environ)
    environment |= {_FLAGS[name].variable: _setting(name, value) for name, value in chosen.items()}
    environment |= toolkit.environment(installation, environment.get("CT_SIM_ARCH", ""))
    with tempfile.NamedTemporaryFile(prefix="cuterion-sim-") as own:
        # Under another `cuterion sim`, that one must hear of the findings too.
        path = environment.setdefault(ledger.VARIABLE, own.name)
        with open(path, "rb") as file:
            file.seek(0, os.SEEK_END)
            status = _run(command, environment)
            records = ledger.read(file)
    verdict = _sum_up(records, chosen, command)
    return status or verdict
