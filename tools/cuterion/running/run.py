"""usage: cuterion run FILE... [--backend NAME] [--arch A] [--debugger] [BUILD FLAGS] [TEST FLAGS]

Builds every variant of the test sources into one program, in a cache, and runs it.

  FILE                 a .c file, of tests or of helpers; a .cu or .cpp file, an object or a
                       library to link with them
  --backend NAME       cuda, sim or host; by default the first of these that this machine can run
  --arch A             the architecture that sim simulates: 80, 90 or 90a
  --debugger[=COMMAND] starts the tests under gdb (on a GPU, cuda-gdb) or COMMAND, with --no-fork
  -I, -D, -U, -L, -l, -isystem, -iquote, -include, -std=, -O, -f..., -W..., -pthread
                       as for a C compiler; include paths and macros reach the kernels too
  --nvcc-arg=FLAG      a flag for nvcc; repeat it for more

Any other flag goes to the tests; `cuterion run FILE --help` lists those. With --filter or --tag,
only the kernels of the chosen cases are compiled.

  CUTERION_CACHE       the cache's folder, in place of $XDG_CACHE_HOME/cuterion or ~/.cache/cuterion
  CUTERION_CACHE_MB    its size, past which the builds that were used longest ago go (2000)
"""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

from ..errors import BuildError
from ..toolchain import Installation
from . import cache, request
from .program import Program
from .tasks import TaskError


def main(argv: list[str], installation: Installation) -> int:
    asked = request.read(argv)
    backend = asked.backend or ("sim" if asked.architecture else _best_backend(installation))
    if asked.architecture and backend != "sim":
        raise BuildError("cuterion run", f"--arch is for the sim backend, not for {backend}")
    if backend not in installation.backends:
        known = ", ".join(installation.backends)
        raise BuildError("cuterion run", f"this Cuterion has no backend '{backend}', only {known}")
    _require_libraries(installation, backend)
    debugger = [] if asked.debugger is None else _debugger(asked.debugger, backend)
    if not asked.backend and not {"-q", "--quiet"} & set(asked.test_flags):
        print(f"cuterion: running on {backend}", file=sys.stderr)
    environment = dict(os.environ)
    # A compiler's cache does not notice a header that hides another.
    os.environ.update(CCACHE_DISABLE="1", SCCACHE_RECACHE="1")
    try:
        program = Program(asked, installation, backend).build()
    except TaskError as error:
        print(error, end="", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    name = os.path.basename(sys.argv[0])
    is_on_path = os.path.realpath(shutil.which(name) or "") == os.path.realpath(sys.argv[0])
    command = [name if is_on_path else sys.argv[0], "run", *asked.build_words, "--backend", backend]
    environment["CUTERION_COMMAND"] = shlex.join(command)
    # Python ignores these, and the tests would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # The cache stays locked until the program has started, and after that is not cleared under it.
    flags = [f"--arch={asked.architecture}"] * bool(asked.architecture) + asked.test_flags
    words = [str(program), *flags]
    if debugger:
        cache.reserve(program)
        words = [*debugger, str(program), "--no-fork", *flags]
    os.execvpe(words[0], words, environment)


def _debugger(command: str, backend: str) -> list[str]:
    """The words that go before the program."""
    try:
        words = shlex.split(command) or ["cuda-gdb" if backend == "cuda" else "gdb"]
    except ValueError as error:
        raise BuildError("cuterion run", f"--debugger={command}: {error}") from None
    if not shutil.which(words[0]):
        cause = f"there is no debugger '{words[0]}'; install it, or give --debugger=COMMAND"
        raise BuildError("cuterion run", cause)
    name = os.path.basename(words[0])
    mark = "--args" if "gdb" in name.split("-") else "--" if "lldb" in name.split("-") else None
    return words if mark is None or words[-1] == mark else [*words, mark]


def _require_libraries(installation: Installation, backend: str) -> None:
    """A build folder has the command before it has them."""
    if all(map(os.path.exists, installation.archives(backend))):
        return
    folder = Path(installation.layout.libraries)
    cause = f"the libraries for {backend} are missing"
    for build in folder.parents:
        if (build / "build.ninja").exists():
            names = installation.backends[backend].archives
            targets = [str(folder.relative_to(build) / name) for name in names]
            cause += f"; to build them: {shlex.join(['ninja', '-C', str(build), *targets])}"
            break
    raise BuildError(str(folder), cause)


def _best_backend(installation: Installation) -> str:
    if "cuda" in installation.backends and _has_gpu():
        return "cuda"
    return "sim" if "sim" in installation.backends else "host"


def _has_gpu() -> bool:
    """Asking the driver takes as long as a small run, so a yes is kept until the next boot."""
    boot = Path("/proc/sys/kernel/random/boot_id").read_text()
    devices = sorted(path.name for path in Path("/dev").glob("nvidia*"))
    state = f"{boot}{devices}{os.environ.get('CUDA_VISIBLE_DEVICES')}"
    memory = cache.root() / "gpu"
    if memory.exists() and memory.read_text() == state:
        return True
    # The driver does not survive a fork, so it is asked in a process of its own.
    if not (child := os.fork()):
        from ..gpu import gpu_architectures

        os._exit(not gpu_architectures())
    if os.waitpid(child, 0)[1]:
        return False
    memory.write_text(state)
    return True
