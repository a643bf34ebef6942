"""Rewrites the two things in CUDA C that no C macro can: `extern __shared__` and `<<<...>>>`.

Every line keeps its number, so errors and debuggers still point into the user's template.
"""

from __future__ import annotations

import re

from .. import c_text

_NAME = r"CT\s*\(\s*\w+\s*\)|\w+"
_DYNAMIC_SHARED = re.compile(
    r"\bextern\s+(?:__align__\s*\([^;]*?\)\s+)?__shared__\s+(?:__align__\s*\([^;]*?\)\s+)?"
    r"([^;=]+?)\s*\b(\w+)\s*\[\s*\]"
)
_LAUNCH = re.compile(rf"\b({_NAME})\s*<<<([^;]*?)>>>\s*\((\s*\))?")
_KERNEL = re.compile(
    rf"(?:\bstatic\s+)?\b__global__\s+(?:(?:static|void|__launch_bounds__\s*\([^{{;]*?\))\s+)+"
    rf"({_NAME})\s*\("
)


def is_needed(text: str) -> bool:
    return bool(_DYNAMIC_SHARED.search(text) or "<<<" in text)


def rewrite(text: str) -> str:
    """`text` has no comments."""
    launched = {_bare(match[1]) for match in _LAUNCH.finditer(text)}

    def with_starter(match: re.Match[str]) -> str:
        if _bare(match[1]) not in launched:
            return match[0]
        launched.remove(_bare(match[1]))
        parameters = c_text.arguments_at(match.string, match.end() - 1)[0]
        return " ".join(_starter(match[1], parameters).split()) + " " + match[0]

    def launch(match: re.Match[str]) -> str:
        call = f"CT(ct_start_{_bare(match[1])})(CT_CHEVRONS_({match[2]}){')' if match[3] else ','}"
        return _on_the_same_lines(call, match[0])

    def dynamic_shared(match: re.Match[str]) -> str:
        pointer = f"{match[1]} *const {match[2]} = ({match[1]} *)ct_host_dynamic_shared_()"
        return _on_the_same_lines(pointer, match[0])

    text = _KERNEL.sub(with_starter, text)
    return _DYNAMIC_SHARED.sub(dynamic_shared, _LAUNCH.sub(launch, text))


def unpacked(types: list[str]) -> str:
    """The arguments of a call, read from `void **ct_arguments`."""
    return ", ".join(f"*({text} *)ct_arguments[{index}]" for index, text in enumerate(types))


def _bare(name: str) -> str:
    return str(c_text.IDENTIFIER.findall(name)[-1])


def _on_the_same_lines(replacement: str, original: str) -> str:
    return replacement + "\n" * (original.count("\n") - replacement.count("\n"))


def _starter(kernel: str, parameters: list[str]) -> str:
    """A function with the kernel's parameters that launches it."""
    parameters = [text for text in parameters if text != "void"]
    names = [_bare(text) for text in parameters]
    types = [text[: text.rindex(name)] for text, name in zip(parameters, names)]
    enter, start = f"CT(ct_thread_{_bare(kernel)})", f"CT(ct_start_{_bare(kernel)})"
    return f"""
        static void {kernel}({", ".join(parameters) or "void"});
        static inline void {enter}(void **ct_arguments) {{
            (void)ct_arguments;
            {kernel}({unpacked(types)});
        }}
        CT_INLINE void {start}({", ".join(["ct_config ct_chevrons", *parameters])}) {{
            void *ct_arguments[] = {{{"".join(f"(void *)&{name}, " for name in names)}NULL}};
            ct_host_start_({enter}, ct_arguments, ct_chevrons);
        }}"""
