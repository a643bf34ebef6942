"""The folders in which `cuterion run` builds, and the records that say what in them is current.

A build has a folder, named for its files, flags and compilers, which one run at a time holds. Each
step that has ended well leaves a record of the contents of all that it read and wrote.
"""

from __future__ import annotations

import errno
import fcntl
import functools
import hashlib
import itertools
import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import BuildError

# What a compiler reads from its environment.
_VARIABLES = (
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"),
    *("GCC_EXEC_PREFIX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"),
)
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
_HAS_INCLUDE = re.compile(rb'__has_include\w*\s*\(\s*[<"]([^>"\n\0]+)')


def root() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cuterion")
    folder = Path(os.environ.get("CUTERION_CACHE") or usual).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def _signs(path: str) -> list[int]:
    """They change whenever the contents do."""
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


# Variants read the same headers. An edit after a run's first look at one is for the next run.
_first_signs = functools.cache(_signs)


def _contents(path: str) -> str:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:24]
    except OSError:
        return ""


def _rivals(folder: str, names: frozenset[str]) -> list[str]:
    """What is in a folder that an #include of one of the names could find."""
    try:
        entries = [entry for entry in os.scandir(folder) if entry.name in names]
    except OSError:
        return []
    found = [entry.path for entry in entries]
    for entry in entries:
        found += _rivals(entry.path, names) if entry.is_dir(follow_symlinks=False) else []
    return sorted(found)


@functools.cache
def _rivals_of(files: tuple[str, ...], folders: tuple[str, ...]) -> str:
    """A new header can hide one that a step has read."""
    names = frozenset(name for path in files for name in path.split("/"))
    return digest([_rivals(folder, names) for folder in folders])


def _asked_for(files: Iterable[str]) -> list[str]:
    """A compiler does not list the headers that these test with __has_include."""
    sources = (path for path in map(Path, files) if path.suffix not in (".a", ".o", ".so"))
    texts = (path.read_bytes() for path in sources if path.is_file())
    return sorted({os.fsdecode(name) for text in texts for name in _HAS_INCLUDE.findall(text)})


def is_running(program: Path) -> bool:
    try:
        os.close(os.open(program, os.O_WRONLY))
    except OSError as error:
        return error.errno == errno.ETXTBSY
    return False


class Folder:
    def __init__(self, identity: object, compilers: list[str], searched: list[str]) -> None:
        """Waits for any other run of the same build. `searched` are the user's include folders."""
        programs = [os.path.realpath(shutil.which(name) or name) for name in compilers]
        tools = [(program, _signs(program)[1:3]) for program in programs]
        settings = [os.environ.get(name) for name in _VARIABLES]
        self.path = root() / f"build-{digest([identity, tools, settings])}"
        self._own, self._searched = f"{self.path}/", searched
        self._limit = os.environ.get("CUTERION_CACHE_MB") or "2000"
        if not self._limit.isdecimal():
            raise BuildError("CUTERION_CACHE_MB", f"'{self._limit}' is not a whole number")
        while not _lock(self.path, waits=True):
            pass
        os.utime(self.path / "lock")
        self._start = _signs(str(self.path / "lock"))[0]
        # For each file, signs that it has had, and its contents then.
        self._seen: dict[str, list[Any]] = {}

    def _record(self, step: str) -> Any:
        try:
            return json.loads((self.path / f"{step}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def current(self, step: str) -> Any:
        """What the step gave, if it would give that again; else None."""
        if not (record := self._record(step)):
            return None
        self._seen = {**record["files"], **self._seen}
        inputs = self._inputs(record["files"])
        for path, (signs, contents) in record["files"].items():
            now = _signs(path) if path.startswith(self._own) else _first_signs(path)
            if now != signs and self._contents_of(path) != contents:
                return None
        is_hidden = _rivals_of(inputs, tuple(record["folders"])) != record["rivals"]
        return None if is_hidden else record["result"]

    def _inputs(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in paths if not path.startswith(self._own))

    def _contents_of(self, path: str) -> str:
        signs = _signs(path)
        if not signs or path not in self._seen or self._seen[path][0] != signs:
            self._seen[path] = [signs, _contents(path)]
        return str(self._seen[path][1])

    def record(self, step: str, files: Iterable[str | Path], result: object) -> None:
        paths = list(dict.fromkeys(map(os.path.abspath, files)))
        inputs = self._inputs(paths)
        users = [path for path in inputs if not path.startswith("/usr/")]
        folders = sorted({*self._searched, *map(os.path.dirname, users)})
        possible = itertools.product([*folders, *_SYSTEM_FOLDERS], _asked_for(users))
        optional = list(itertools.starmap(os.path.join, possible))
        known = {path: (_signs(path), self._contents_of(path)) for path in (*paths, *optional)}
        # A file that has changed since this run began may have been read before or after that.
        for path in (*inputs, *optional):
            if _signs(path)[:1] >= [self._start]:
                known[path] = [0], "unknown"
        rivals = _rivals_of(self._inputs(known), tuple(folders))
        text = json.dumps({"files": known, "folders": folders, "rivals": rivals, "result": result})
        (self.path / f"{step}.new").write_text(text)
        (self.path / f"{step}.new").replace(self.path / f"{step}.json")

    def result(self, step: str) -> Any:
        """What the step last gave, or None."""
        return (self._record(step) or {}).get("result")

    def plan(self, variant: str) -> Any:
        """What its stamp has left for the compiling of its kernels."""
        return json.loads((self.path / variant / "plan").read_bytes())

    def steps(self, kind: str) -> list[str]:
        return sorted(path.name for path in self.path.glob(f"{kind}-*") if path.is_dir())

    def distrust(self, step: str) -> None:
        (self.path / f"{step}.json").unlink(missing_ok=True)

    def forget(self, step: str) -> None:
        self.distrust(step)
        shutil.rmtree(self.path / step, ignore_errors=True)

    def make_room(self) -> None:
        """Clears other builds, from the one that was used longest ago, until the cache fits."""
        files = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names)
        (self.path / "lock").write_text(str(sum(path.lstat().st_size for path in files)))
        locks = sorted((_signs(str(path))[1:2], path) for path in root().glob("build-*/lock"))
        sizes = {path.parent: _size_in(path) for _, path in locks}
        excess = sum(sizes.values()) - int(self._limit) * 1_000_000
        for folder, size in sizes.items():
            if excess > 0 and folder != self.path and (lock := _lock(folder, waits=False)):
                if not any(map(is_running, folder.glob("program-*/*"))):
                    shutil.rmtree(folder, ignore_errors=True)
                    excess -= size
                os.close(lock)


def _size_in(lock: Path) -> int:
    try:
        return int(lock.read_text())
    except (OSError, ValueError):
        return 0


def _lock(folder: Path, waits: bool) -> int:
    """Gives a descriptor that holds the folder; 0 if it is held, or was cleared meanwhile."""
    folder.mkdir(exist_ok=True)
    lock = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
        if os.fstat(lock).st_nlink:
            return lock
    except BlockingIOError:
        pass
    os.close(lock)
    return 0
