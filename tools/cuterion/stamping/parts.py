"""A kernel unit in pieces, from which a unit for any choice of its instances can be made."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from typing import NamedTuple


class Block(NamedTuple):
    text: str
    # The instances that need it; None for all.
    owners: list[str] | None


class Parts(NamedTuple):
    blocks: list[Block]
    # For each instance, the kernel that each of its symbols stands for; None if it has host code.
    kernels: dict[str, dict[str, str] | None]

    def text(self, chosen: Collection[str]) -> str:
        names = set(chosen)
        kept = (
            text for text, owners in self.blocks if owners is None or names.intersection(owners)
        )
        return "".join(f"{text}\n" for text in kept if text)

    def plain_kernels(self, chosen: Collection[str]) -> dict[str, str] | None:
        """None if one of the instances has host code."""
        each = [self.kernels[name] for name in chosen]
        return None if None in each else {k: v for one in each for k, v in (one or {}).items()}

    def digests(self) -> dict[str, str]:
        """For each instance, of all the text that it needs."""
        shared = hashlib.sha256(self.text([]).encode(errors="surrogateescape"))
        hashes = {name: shared.copy() for name in self.kernels}
        for text, owners in self.blocks:
            for name in owners or ():
                hashes[name].update(text.encode(errors="surrogateescape"))
        return {name: each.hexdigest() for name, each in hashes.items()}
