"""What a preprocessor's output tells of the files behind it."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from .. import c_text

_ENTERED = re.compile(rf"\n# 1 ({c_text.STRING}) 1".encode())
_ASSEMBLER_INPUT = re.compile(rb'\.(?i:incbin\b|include[ "]*\\")')


class Preprocessed(NamedTuple):
    # As the compiler spells them. nvcc's own dependency files spoil names that have a quote.
    headers: list[str]
    # One for each pass: nvcc makes one for each architecture, and one for the host.
    digests: list[str]
    # Whether the assembler is told to read files, which the preprocessor knows nothing of.
    embeds_files: bool


def summary(outputs: Iterable[bytes]) -> Preprocessed:
    literals: dict[bytes, None] = {}
    digests, embeds_files = [], False
    for output in outputs:
        literals.update(dict.fromkeys(_ENTERED.findall(output)))
        digests.append(hashlib.sha256(output).hexdigest())
        embeds_files |= bool(_ASSEMBLER_INPUT.search(output))
    names = (c_text.unquote(os.fsdecode(literal)) for literal in literals)
    return Preprocessed([n for n in names if n and not n.startswith("<")], digests, embeds_files)
