"""Spares a run the preprocessor when that could only repeat itself.

If every file that a step has read is the same, the preprocessor can answer otherwise only because a
name has come or gone. Whether a name matters is for the preprocessor to say. This only finds that
there is no such name: at any depth, in the folders that the compilers list and in those of the
files that they read.
"""

from __future__ import annotations

import itertools
import os
import re
from typing import NamedTuple

from . import files

# Past this, it is quicker to ask.
_MOST_NAMES = 100_000
_ABSOLUTE = (re.compile(rb'"(/[^"\n\0]*)"'), re.compile(rb"<(/[^>\n\0]*)>"))
_CLIMBING = re.compile(rb'["<]([^"<>\n\0]*\.\./[^"<>\n\0]*)(?=[">])')


def paths_out(text: bytes) -> list[str]:
    """The paths in a source that may lead out of those folders: absolute ones, and those with .."""
    patterns = [*_ABSOLUTE, *[_CLIMBING] * (b"../" in text)]
    return sorted({os.fsdecode(path) for pattern in patterns for path in pattern.findall(text)})


class _Listing(NamedTuple):
    digest: str
    size: int
    folders: list[str]


class Surroundings:
    def __init__(self, searched: list[str], cache: str, start: int) -> None:
        """A folder that changes after the time `start` may have been searched before or after."""
        self._searched, self._start = searched, start
        self._listings: dict[str, _Listing | None] = {}
        self._targets: dict[str, str] = {}
        # Every step has these around it, and is forked from here.
        self._known = {cache}
        self._common = self._trees(searched, self._known)

    def digest(self, folders: list[str], paths: list[str]) -> str | None:
        """Of all the names around a step, or None if they cannot be known."""
        own = self._trees(folders, set(self._known)) if self._common else None
        roots = [*self._searched, *folders]
        joined = [path for path in paths if path[0] == "/"]
        joined += [f"{root}/{path}" for path in paths if path[0] != "/" for root in roots]
        is_late = any(files.signs(p)[:1] >= [self._start] for p in joined if self._is_file(p))
        if not own or is_late:
            return None
        return files.digest([self._common, own, list(map(self._target, joined))])

    def _trees(self, roots: list[str], seen: set[str]) -> str | None:
        """Leaves out the folders in `seen`, and adds its own to them."""
        states = list(map(self._target, roots))
        pending, size = sorted(set(filter(None, states))), 0
        while pending:
            if (folder := pending.pop()) not in seen:
                seen.add(folder)
                listing = self._listing(folder)
                if not listing or (size := size + listing.size) >= _MOST_NAMES:
                    return None
                states.append(listing.digest)
                pending += listing.folders
        return files.digest(states)

    def _is_file(self, path: str) -> bool:
        return bool(self._target(path)) and os.path.isfile(path)

    def _target(self, path: str) -> str:
        if path not in self._targets:
            self._targets[path] = os.path.realpath(path) if os.path.exists(path) else ""
        return self._targets[path]

    def _listing(self, folder: str) -> _Listing | None:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> _Listing | None:
        """An editor saves by renaming, so a folder's own time says too little."""
        try:
            with os.scandir(folder) as scan:
                entries = list(itertools.islice(scan, _MOST_NAMES))
            status = os.stat(folder)
        except OSError:
            return None if os.access(folder, os.X_OK) else _Listing("", 0, [])
        if status.st_ctime_ns >= self._start:
            return None
        links = {entry.name: self._target(entry.path) for entry in entries if entry.is_symlink()}
        folders = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        folders = sorted([*folders, *filter(os.path.isdir, links.values())])
        names = "/".join(sorted([entry.name for entry in entries]))
        state = [status.st_ino, names, sorted(links.items()), folders]
        return _Listing(files.digest(state), len(entries), folders)
