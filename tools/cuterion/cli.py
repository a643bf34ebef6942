"""usage: cuterion COMMAND [ARGUMENTS]

  run       build test sources and run them, with no build system
  init      write a first test, and the Meson or CMake for it
  sim       run any CUDA project's own build and tests on the simulator
  sanitize  run tests under compute-sanitizer
  report    turn result files into an HTML page

For build systems:
  stamp     expand a test source into its cases and kernels
  plan      list the variants and tags of test sources
  watch     make Meson reconfigure when that list changes
  flags     save a test unit's flags from a compilation database, for stamp

`cuterion COMMAND --help` tells more.
"""

from __future__ import annotations

import importlib
import sys

from param_expand import ParamError

from .errors import BuildError, suggestion
from .toolchain import Installation, Toolchain

_MODULES = {
    "run": "running.run",
    "init": "init",
    "sim": "simulating.command",
    "stamp": "stamping.stamp",
    "plan": "planning.plan",
    "watch": "planning.plan",
    "flags": "planning.compile_flags",
    "sanitize": "sanitize",
    "report": "reporting.report",
}


def main(argv: list[str], toolchain: Toolchain, installation: Installation | None = None) -> int:
    if argv[:1] in (["-h"], ["--help"]):
        print(__doc__, end="")
        return 0
    if not argv or argv[0] not in _MODULES:
        if argv:
            hint = suggestion(argv[0], _MODULES)
            print(f"cuterion: there is no command '{argv[0]}'{hint}\n", file=sys.stderr)
        print(__doc__, end="", file=sys.stderr)
        return 2
    command, *arguments = argv
    # Every build runs this, so it loads the one command only.
    module = importlib.import_module(f"{__package__}.{_MODULES[command]}")
    if command != "report" and arguments[:1] in (["-h"], ["--help"]):
        print(module.__doc__, end="")
        return 0
    try:
        if command in ("run", "init", "sim"):
            return int(module.main(arguments, installation))
        if command == "stamp":
            from .planning import compile_flags

            toolchain = compile_flags.with_compiler(toolchain, arguments)
        if command in ("stamp", "sanitize"):
            return int(module.main(arguments, toolchain))
        return int((module.watch if command == "watch" else module.main)(arguments))
    except (BuildError, ParamError) as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"{error.filename}: error: {error.strerror}", file=sys.stderr)
    return 1
