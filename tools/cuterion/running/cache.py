"""The folders in which `cuterion run` builds, and the records that say what in them is current.

A build has a folder, named for its files, flags and compilers, which one run at a time holds. Each
step that has ended well leaves a record of the contents of all that it read and wrote, and of what
the preprocessor made of that.
"""

from __future__ import annotations

import errno
import fcntl
import functools
import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import BuildError
from ..reading.preprocessed import Preprocessed
from . import files
from .compilers import Account
from .surroundings import Surroundings, paths_out

# Variants read the same headers. An edit after a run's first look at one is for the next run.
_first_signs = functools.cache(files.signs)


def root() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cuterion")
    folder = Path(os.environ.get("CUTERION_CACHE") or usual).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def reserve(program: Path) -> None:
    """Keeps it while this process lives, through an exec too: a debugger starts it many times."""
    descriptor = os.open(program, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_SH)
    os.set_inheritable(descriptor, True)


def is_in_use(program: Path) -> bool:
    try:
        with program.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno in (errno.ETXTBSY, errno.EWOULDBLOCK)
    return False


class Folder:
    def __init__(self, identity: object, compilers: Account) -> None:
        """Waits for any other run of the same build."""
        tools = [files.signs(str(path)) for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
        self.path = root() / f"build-{files.digest([identity, compilers.identity(), tools])}"
        self._own, self._compilers = f"{self.path}/", compilers
        self._limit = os.environ.get("CUTERION_CACHE_MB") or "2000"
        if not self._limit.isdecimal():
            raise BuildError("CUTERION_CACHE_MB", f"'{self._limit}' is not a whole number")
        while not _lock(self.path, waits=True):
            pass
        os.utime(self.path / "lock")
        self._start = files.signs(str(self.path / "lock"))[0]
        self._run = os.urandom(8).hex()
        self._surroundings = Surroundings(compilers.folders, str(root()), self._start)
        # For each file, signs that it has had, and its contents and its paths out then.
        self._seen: dict[str, list[Any]] = {}

    def _record(self, step: str) -> Any:
        try:
            return json.loads((self.path / f"{step}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def _save(self, step: str, record: dict[str, Any]) -> None:
        around = self._surroundings.digest(*record["watched"]) if record["watched"] else ""
        text = json.dumps({**record, "run": self._run, "surroundings": around})
        (self.path / f"{step}.new").write_text(text)
        (self.path / f"{step}.new").replace(self.path / f"{step}.json")

    def current(self, step: str) -> Any:
        """What the step gave, if its files are the same; else None. It may yet be `in_doubt`."""
        record = self._record(step)
        if not record or not (record["lasts"] or record["run"] == self._run):
            return None
        self._seen = {**record["files"], **self._seen}
        for path, (signs, contents, _) in record["files"].items():
            now = files.signs(path) if path.startswith(self._own) else _first_signs(path)
            if now != signs and self._look_at(path)[1] != contents:
                return None
        return record["result"]

    def in_doubt(self, step: str) -> bool:
        """Whether the preprocessor must be asked, as it might now find other files."""
        record = self._record(step)
        if not record or record["run"] == self._run or not record["watched"]:
            return False
        around = self._surroundings.digest(*record["watched"])
        return around is None or around != record["surroundings"]

    def passes(self, step: str) -> list[str]:
        """The digests of what the preprocessor gave."""
        return list(self._record(step)["passes"])

    def settle(self, step: str, answer: Preprocessed | None) -> bool:
        """Ends a doubt by what the preprocessor gives now, or None. True if the step stands."""
        record = self._record(step)
        if answer and set(record["passes"]) <= set(answer.digests):
            self._save(step, record)
            return True
        self.distrust(step)
        return False

    def _look_at(self, path: str) -> list[Any]:
        signs = files.signs(path)
        if not signs or path not in self._seen or self._seen[path][0] != signs:
            data = files.read(path)
            is_text = data and b"\0" not in data[:16] and not path.startswith(self._own)
            out = paths_out(data) if data and is_text else []
            self._seen[path] = [signs, files.digest_of_data(data), out]
        return self._seen[path]

    def record(
        self,
        step: str,
        result: object,
        objects: Iterable[str | Path] = (),
        source: Preprocessed | None = None,
    ) -> None:
        """`objects` are the files that the step has read or written, besides those of `source`."""
        here = os.getcwd()
        headers = [os.path.join(here, path) for path in source.headers] if source else []
        known = {path: self._look_at(path) for path in (*headers, *map(str, objects))}
        read = [path for path in headers if not path.startswith(self._own)]
        out = {path for header in read for path in known[header][2]}
        out.update(paths_out(os.fsencode(self._compilers.text)))
        # A file that has changed since this run began may have been read before or after that.
        for path in known:
            if not path.startswith(self._own) and files.signs(path)[:1] >= [self._start]:
                known[path] = [[0], "unknown", []]
        record = {
            "result": result,
            "files": known,
            "lasts": self._compilers.still_holds() and not (source and source.embeds_files),
            "passes": source.digests if source else [],
            "watched": source and [sorted(set(map(os.path.dirname, read))), sorted(out)],
        }
        self._save(step, record)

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
        paths = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names)
        (self.path / "lock").write_text(str(sum(path.lstat().st_size for path in paths)))
        locks = sorted((files.signs(str(path))[1:2], path) for path in root().glob("build-*/lock"))
        sizes = {path.parent: _size_in(path) for _, path in locks}
        excess = sum(sizes.values()) - int(self._limit) * 1_000_000
        for folder, size in sizes.items():
            if excess > 0 and folder != self.path and (lock := _lock(folder, waits=False)):
                if not any(map(is_in_use, folder.glob("program-*/*"))):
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
