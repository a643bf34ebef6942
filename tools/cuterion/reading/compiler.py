"""Asks a compiler: for preprocessed text, and for the values of constant expressions."""

from __future__ import annotations

import os
import re
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .. import c_text
from . import preprocessed

_MAGIC = 0x63745F616E737772
_QUESTION = "ct_question"
_ERROR = re.compile(r"^(.*?):(\d+):(?:\d+:)? (?:fatal )?error: (.*?)(?: \[-W.*\])?$", re.MULTILINE)
# The flags that can change what a constant or a type means, once the text is preprocessed.
_MEANING = re.compile(r"-std=.*|-ansi|--target=.*|-m(?!llvm).*|-f(?!diagnostics|syntax|lto).*")
# Where C gives an expression no value, a compiler warns and makes one up.
_NO_VALUE = ("overflow", "div-by-zero", "shift-count-overflow", "shift-count-negative")
_ANSWER = """
#define CT_WIDE_(x) ((long long)((x) | 0))
#define CT_ANSWER_(x) CT_WIDE_(x), (x) == CT_WIDE_(x) && ((x) < 0) == (CT_WIDE_(x) < 0),
"""


class Output(NamedTuple):
    is_ok: bool
    text: str
    messages: str
    # What -c has made.
    object_code: bytes = b""


class Refusal(Exception):
    """The compiler has no answer. `index` is the question at fault, or 0 if it names none."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(cause)
        self.index, self.cause = index, cause


class Compiler:
    def __init__(self, program: list[str], flags: list[str], scratch: Path, is_nvcc: bool) -> None:
        """The names of files that the stamp writes for itself start with `scratch`."""
        self.program, self.flags, self.scratch, self.is_nvcc = program, flags, scratch, is_nvcc
        # Whether it was given a text of ours to preprocess, whose headers its answer rests on.
        self.has_read_kernels = False

    def preprocess(self, source: Path, *more: str) -> Output:
        return _run([*self.program, *self.flags, *more, "-E", str(source)])

    def preprocess_text(self, text: str, *warnings: str) -> Output:
        """`warnings` go to the preprocessor itself, in place of those among the flags."""
        quiet = [f for f in self.flags if f != "-w" and not re.match(r"-W(?!p,)", f)]
        command = self._without_errors([*self.program, *quiet])
        command += self._for_host([*warnings, "-Wno-error", "-fdiagnostics-color=never"])
        return self._run_on(text, ".cu" if self.is_nvcc else ".c", [*command, "-E"])

    def values(self, declarations: str, questions: list[str]) -> list[int | None]:
        """The value of each integer constant expression; None for one beyond 64 signed bits."""
        start = f'#line 1 "{_QUESTION}"'
        lines = [declarations, _ANSWER, start]
        # An initializer alone may take more than an integer constant expression.
        lines += [f"enum {{ ct_constant_{i}_ = !({text}) }};" for i, text in enumerate(questions)]
        lines += ["extern const long long ct_answers_[];"]
        lines += [f"const long long ct_answers_[] = {{{_MAGIC},", start]
        lines += [*(f"CT_ANSWER_({text})" for text in questions), "};\n"]

        command = self._without_errors(self.program)
        command += [] if self.is_nvcc else filter(_MEANING.fullmatch, self.flags)
        strict = [f"-Werror={name}" for name in _NO_VALUE]
        command += self._for_host([*strict, "-fno-lto", "-fdiagnostics-color=never"])
        suffix = ".cpp" if self.is_nvcc else ".c"
        result = self._run_on("\n".join(lines), suffix, [*command, "-c"])
        if not result.is_ok:
            raise _refusal(result.messages, len(questions))
        answers = result.object_code.partition(struct.pack("=q", _MAGIC))[2]
        if len(answers) < 16 * len(questions):
            raise Refusal(0, "its object file does not hold the values")
        pairs = struct.iter_unpack("=qq", answers[: 16 * len(questions)])
        return [value if fits else None for value, fits in pairs]

    def first_error(self, text: str, inputs: list[str]) -> str:
        """Compiles a unit, and adds what it reads to `inputs`. "" if it has no error."""
        suffix = ".cu" if self.is_nvcc else ".c"
        # With line information, ptxas would refuse any unit that has a quote in a path.
        command = [word for word in self.program if word != "-lineinfo"]
        command += [*self.flags, *self._for_host(["-fdiagnostics-color=never"])]
        result = self._run_on(text, suffix, [*command, "-c"])
        output = os.fsencode(self._run_on(text, suffix, [*command, "-E"]).text)
        own = os.path.abspath(os.path.dirname(self.scratch))
        headers = preprocessed.summary([output]).headers
        inputs += (name for name in headers if os.path.dirname(os.path.abspath(name)) != own)
        error = re.search(r"\berror\b.*?: (.*)", result.messages)
        return "" if result.is_ok else error[1] if error else result.messages or "no message"

    def _for_host(self, flags: list[str]) -> list[str]:
        return [f"-Xcompiler={flag}" for flag in flags] if self.is_nvcc else flags

    def _without_errors(self, command: list[str]) -> list[str]:
        return [word for word in command if word != "-Werror=all-warnings"]

    def _run_on(self, text: str, suffix: str, command: list[str]) -> Output:
        """In a temporary folder, as nvcc cannot take every path that a build's folder may have."""
        with tempfile.TemporaryDirectory() as folder:
            source, made = Path(folder, f"question{suffix}"), Path(folder, "question.o")
            c_text.write_if_changed(source, text)
            self.has_read_kernels |= command[-1] == "-E"
            outputs = ["-o", str(made)] if command[-1] == "-c" else []
            # The messages are read, so they must be in English.
            result = _run([*command, *outputs, str(source)], {**os.environ, "LC_ALL": "C"})
            return result._replace(object_code=made.read_bytes()) if made.exists() else result


def _run(command: list[str], environment: dict[str, str] | None = None) -> Output:
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    text, messages = (
        data.decode("utf-8", "surrogateescape") for data in (done.stdout, done.stderr)
    )
    return Output(done.returncode == 0, text, messages)


def _refusal(messages: str, count: int) -> Refusal:
    error = _ERROR.search(messages)
    if not error:
        return Refusal(0, " ".join(messages.split())[:300])
    # An error inside a macro names the question in a note.
    question = re.compile(rf"^{_QUESTION}:(\d+):", re.MULTILINE).search(messages, error.start())
    cause = re.sub(r"enumerator value for '\w+'", "it", error[3])
    return Refusal(min(int(question[1]), count) - 1 if question else 0, cause)
