"""Asks the compilers what their commands come to.

Their answers show what a command line does not: files of options, variables of the environment,
what a wrapper adds, and which programs stand behind a name.
"""

from __future__ import annotations

import os
import re
import shutil
import string
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..reading import search_path
from . import files

# nvcc prints the variables that it sets, and then its commands, which use them.
_ASSIGNMENT = re.compile(r"^#\$ (\w+)=(.*)\n", re.MULTILINE)
_PROGRAM = re.compile(r'^(?:#\$)? (?:"([^"\n]+)"|(\S+))', re.MULTILINE)
_WORD = re.compile(r"""[^\s"'=@,\\]+""")
_QUOTED = re.compile(r"""(?=["']@?([^"'\n]+)["'])""")


class Account(NamedTuple):
    text: str
    # Where they look for headers.
    folders: list[str]
    # The programs and the other files that they name, with the signs of each.
    named: dict[str, list[int]]

    def identity(self) -> object:
        """A compiler is too large to read at each run."""
        states = [
            signs if os.access(path, os.X_OK) else files.contents(path)
            for path, signs in self.named.items()
        ]
        return [self.text, self.folders, list(self.named), states]

    def still_holds(self) -> bool:
        return all(files.signs(path) == signs for path, signs in self.named.items())


def ask(cc: list[str], nvcc: list[str]) -> Account:
    """Each is a command with its flags. `nvcc` is empty on the host."""
    commands = [[*cc, "-v", "-xc", "-c"]]
    if nvcc:
        commands += [[*nvcc, "--dryrun", "-x", "cu", "-c"]]
        commands += [[*nvcc, "-Xcompiler=-v", "-x", "c++", "-E"]]
    answers = _answers(commands)
    variables = dict(_ASSIGNMENT.findall("".join(answers)))
    text = _ASSIGNMENT.sub("", "".join(answers))
    folders = [name for each in answers for part in search_path.in_messages(each) for name in part]

    programs = [*cc, *nvcc[:1], *map("".join, _PROGRAM.findall(text)), "ld", "nm", "objcopy"]
    programs = [string.Template(name).safe_substitute(variables) for name in programs]
    words = [
        *cc,
        *nvcc,
        *(os.environ.get(f"NVCC_{end}_FLAGS", "") for end in ("PREPEND", "APPEND")),
    ]
    paths = [*words, *(re.split("[=@]", word, maxsplit=1)[-1] for word in words)]
    paths += [*_WORD.findall(" ".join([*words, text])), *_QUOTED.findall(text)]
    for name in dict.fromkeys(programs):
        paths += (shutil.which(name, path=each) or "" for each in (None, variables.get("PATH")))
    named = sorted({os.path.realpath(path) for path in set(paths) if os.path.isfile(path)})
    return Account(
        text,
        [str(Path(folder).absolute()) for folder in dict.fromkeys(folders)],
        {path: files.signs(path) for path in named},
    )


def _answers(commands: list[list[str]]) -> list[str]:
    """What each says about an empty source, less the names of temporary files."""
    with tempfile.TemporaryDirectory() as scratch:
        asked = [
            subprocess.Popen(
                [*command, os.devnull, "-o", f"{scratch}/{index}"],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "LC_ALL": "C", "TMPDIR": scratch},
            )
            for index, command in enumerate(commands)
        ]
        answers = [os.fsdecode(process.communicate()[0]) for process in asked]
    # clang names the current folder, for the debugging information alone.
    passing = rf'{re.escape(scratch)}[\w/.-]*|tmpxft_[\w.-]*|"?-f\w+-compilation-dir=.*?(?= "?-)'
    return [re.sub(passing, "", answer) for answer in answers]
