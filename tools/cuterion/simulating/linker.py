"""Stands in for ld: links the simulator wherever a build names one of NVIDIA's libraries.

Builds name them in too many ways for a search path to catch, a full path among them.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import tempfile


def rewrite(arguments: list[str], library: str, names: list[str]) -> list[str]:
    name = f"(?:{'|'.join(names)})(?:_static)?"
    theirs = re.compile(rf"-l{name}|(?:-l:|[^-].*/|/|)lib{name}\.(?:a|so[.\d]*)", re.DOTALL)
    ours = ["--push-state", "-Bdynamic", library, "--pop-state", "-rpath", os.path.dirname(library)]
    changed: list[str] = []
    for previous, word in zip(["", *arguments], arguments):
        is_input = previous not in ("-o", "-soname", "-h") and theirs.fullmatch(word)
        changed += ours if is_input else [word]
    return changed


def _expanded(word: str) -> list[str]:
    if not word.startswith("@") or not os.path.isfile(word[1:]):
        return [word]
    with open(word[1:], "rb") as file:
        return shlex.split(os.fsdecode(file.read()))


def _real_linker(own: str) -> str:
    """The one that the compiler would have found without this one."""
    folders = [*os.environ.get("COMPILER_PATH", "").split(os.pathsep), *os.get_exec_path()]
    others = [each for each in folders if each and not os.path.exists(f"{each}/.cuterion")]
    found = shutil.which(own, path=os.pathsep.join(others))
    if not found:
        sys.exit(f"cuterion sim: error: there is no {own} on the PATH")
    return found


def main(library: str, names: list[str]) -> None:
    linker, arguments = _real_linker(os.path.basename(sys.argv[0])), sys.argv[1:]
    words = [each for word in arguments for each in _expanded(word)]
    changed = rewrite(words, library, names)
    if changed == words or words == arguments:
        os.execv(linker, [linker, *(arguments if changed == words else changed)])
    # The words came in a file, perhaps because they are too many for a command line.
    with tempfile.NamedTemporaryFile() as file:
        file.write(os.fsencode("\n".join(re.sub(r"""([\s'"\\])""", r"\\\1", w) for w in changed)))
        file.flush()
        sys.exit(os.spawnv(os.P_WAIT, linker, [linker, f"@{file.name}"]))
