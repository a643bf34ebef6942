"""How the cache tells that a file has changed."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]


def signs(path: str) -> list[int]:
    """They change whenever the contents do. The first is a time that no program can set."""
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]


def read(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except OSError:
        return None


def contents(path: str) -> str:
    return digest_of_data(read(path))


def digest_of_data(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()[:24]
