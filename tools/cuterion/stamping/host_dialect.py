"""Rewrites what no C macro can turn into C: `<<<...>>>`, `__shared__` beside `extern` or `static`,
a `dim3` that leaves members out, and the limits that belong to one kernel.

Every line keeps its number, so errors and debuggers still point into the user's template. What is
not recognised stays as it is, for the compiler to refuse.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .host_tokens import Token, Tokens, closing, find, joined, opening, split, text_at

_ATTRIBUTES = {"__attribute__", "__launch_bounds__", "__align__", "_Alignas", "alignas"}
_SPECIFIERS = {"static", "extern", "inline", "void", "__forceinline__", "__noinline__"}
_QUALIFIERS = {"const", "volatile", "restrict", "__restrict", "__restrict__"}


def is_needed(text: str) -> bool:
    return rewrite(text) != text


def rewrite(text: str) -> str:
    source = Tokens(text)
    runs = [source.code, *source.macros]
    kernels = [kernel for run in runs for kernel in _kernels(run)]
    launched = {name for run in runs for name in _rewrite_launches(run)}
    # A launch through a macro may be of any kernel.
    starts_any = bool(launched - {kernel.bare_name for kernel in kernels})
    for kernel in kernels:
        if starts_any or kernel.bare_name in launched:
            _add_starter(kernel)
        _add_bound(kernel)
    for run in runs:
        for index in _each(run, "__shared__"):
            _rewrite_shared(source, run, index, counts=len(kernels) > 1)
        for index in _each(run, "dim3"):
            _complete_dim3(source, run, index)
    return source.text()


def unpacked(types: list[str]) -> str:
    """The arguments of a call, read from `void **ct_arguments`."""
    return ", ".join(f"*({text} *)ct_arguments[{index}]" for index, text in enumerate(types))


def _each(run: list[Token], word: str) -> list[int]:
    return [index for index, token in enumerate(run) if token.text == word]


def _name_start(run: list[Token], last: int) -> int:
    """Where the name that ends at `last` starts: `scan`, `CT(scan)`, `(scan)` or `a##b`."""
    if text_at(run, last) == ")":
        last = opening(run, last)
        is_call = last > 0 and run[last - 1].is_word
        return last - (is_call and run[last - 1].text not in {"else", "do", "return", "void"})
    while text_at(run, last - 1) == "##":
        last -= 2
    return max(last, 0)


def _without_parentheses(name: list[Token]) -> list[Token]:
    while text_at(name, 0) == "(":
        name = name[1:-1]
    return name


def _bare(name: list[Token]) -> str:
    return "".join(token.text for token in _without_parentheses(name))


# Kernels and their launches


class _Kernel(NamedTuple):
    """One declaration or definition."""

    run: list[Token]
    first: Token
    name: list[Token]
    parameters: list[Token]
    bounds: list[Token]
    # The index of the `{` or `;` after the head.
    end: int

    @property
    def bare_name(self) -> str:
        return _bare(self.name)


def _kernels(run: list[Token]) -> Iterator[_Kernel]:
    for index in _each(run, "__global__"):
        start = index
        while start > 0 and not run[start].follows_directive:
            if run[start - 1].text in _SPECIFIERS:
                start -= 1
            elif run[start - 1].text == ")" and _is_attribute(run, opening(run, start - 1)):
                start = opening(run, start - 1) - 1
            else:
                break
        end = find(run, index, ("{", ";"))
        groups, at = [], start
        # The head of a twin under #else may come before the body that both share.
        while at < end and (at <= index or run[at].text != "__global__"):
            groups += [at] * (run[at].text == "(")
            at = closing(run, at) + 1
        plain = [group for group in groups if not _is_attribute(run, group)]
        if plain and plain[-1] - 1 > index:
            left = plain[-1]
            name = run[_name_start(run, left - 1) : left]
            bounds = [_inside(run, g) for g in groups if run[g - 1].text == "__launch_bounds__"]
            parameters = _inside(run, left)
            yield _Kernel(run, run[start], name, parameters, bounds[0] if bounds else [], end)


def _is_attribute(run: list[Token], left: int) -> bool:
    return text_at(run, left - 1) in _ATTRIBUTES


def _inside(run: list[Token], left: int) -> list[Token]:
    return run[left + 1 : closing(run, left)]


def _rewrite_launches(run: list[Token]) -> list[str]:
    """Turns each into a call of the kernel's starter, and gives the kernels' names."""
    names = []
    for left in _each(run, "<"):
        if left == 0 or not _repeats(run, left, "<"):
            continue
        right = find(run, left, (">", ";"))
        while text_at(run, right) == ">" and not (
            _repeats(run, right, ">") and text_at(run, right + 3) == "("
        ):
            right = find(run, right + 1, (">", ";"))
        if text_at(run, right) != ">":
            continue
        callee = run[_name_start(run, left - 1) : left]
        names.append(_bare(callee))
        for token in (*callee, *run[left : left + 3], *run[right : right + 4]):
            token.output = ""
        callee[0].output = f"CT_STARTER_({joined(_without_parentheses(callee))})"
        for part in split(run[left + 3 : right]):
            if any(token.text == "{" for token in part):
                part[0].output = "(" + part[0].output
                part[-1].output += ")"
        run[left].output = "(CT_CHEVRONS_("
        run[right].output = ")" if text_at(run, right + 4) == ")" else "),"
    return names


def _repeats(run: list[Token], index: int, mark: str) -> bool:
    """Formatters write `<< <`, which nvcc takes too."""
    return all(text_at(run, index + offset) == mark for offset in range(3))


def _parameter(tokens: list[Token]) -> tuple[str, str] | None:
    """Its name, and its type as the function sees it."""
    at, name = 0, 0
    while at < len(tokens):
        is_declarator = text_at(tokens, at) == "(" and text_at(tokens, at + 1) == "*"
        is_plain = tokens[at].is_word and tokens[at].text not in _QUALIFIERS | _ATTRIBUTES
        name = at if is_plain else name
        at = at + 1 if is_declarator else closing(tokens, at) + 1
    if name == 0:
        return None
    is_array = text_at(tokens, name + 1) == "["
    rest = tokens[closing(tokens, name + 1) + 1 if is_array else name + 1 :]
    rest = rest[: find(rest, 0, ("__attribute__",))]
    return tokens[name].text, f"__typeof__({joined(tokens[:name])}{'(*)' * is_array}{joined(rest)})"


def _add_starter(kernel: _Kernel) -> None:
    """Declares a function with the kernel's parameters that launches it, and defines that function
    where the kernel is defined."""
    declared = [] if joined(kernel.parameters) == "void" else split(kernel.parameters)
    name = joined(_without_parentheses(kernel.name))
    listed = [joined(tokens) for tokens in declared]
    head = f"CT_INLINE void CT_STARTER_({name})({', '.join(['ct_config ct_chevrons', *listed])})"
    code = f"static void {name}({', '.join(listed) or 'void'}); {head}"
    parameters = [found for tokens in declared if (found := _parameter(tokens))]
    if any(token.follows_directive for token in kernel.parameters):
        return
    if text_at(kernel.run, kernel.end) == ";":
        code += "; "
    elif len(parameters) == len(declared):
        enter = f"CT_PASTE_(ct_thread_, {name})"
        code += f""";
            static inline void {enter}(void **ct_arguments) {{
                (void)ct_arguments;
                {name}({unpacked([text for _, text in parameters])});
            }}
            {head} {{
                void *ct_arguments[] = {{{"".join(f"(void *)&{n}, " for n, _ in parameters)}NULL}};
                ct_host_start_({enter}, ct_arguments, ct_chevrons);
            }}"""
    else:
        return
    kernel.first.output = f"{' '.join(code.split())} {kernel.first.output}"


def _add_bound(kernel: _Kernel) -> None:
    """A body that twins share cannot tell whose bound it has."""
    if not kernel.bounds or text_at(kernel.run, kernel.end) != "{":
        return
    start = next(index for index, token in enumerate(kernel.run) if token is kernel.first)
    if not any(token.follows_directive for token in kernel.run[start + 1 : kernel.end + 1]):
        kernel.run[kernel.end].output += f" CT_BOUND_({joined(kernel.bounds)});"


# Shared memory


def _rewrite_shared(source: Tokens, run: list[Token], index: int, counts: bool) -> None:
    """`counts` is whether each kernel must be charged for the variables that it reaches."""
    start = index
    while start > 0 and run[start - 1].text not in {";", "{", "}", ":"}:
        if run[start].follows_directive:
            break
        start -= 1
    end = find(run, index, (";",))
    specifiers = run[start:end]
    words = {token.text for token in specifiers}
    for token in specifiers:
        if token.text in {"static", "extern"} or (token.text == "__shared__" and "extern" in words):
            token.output = ""
    is_in_function = run is not source.code or source.depths[index] > 0
    if "extern" in words:
        _rewrite_dynamic(source, run, range(index, end), is_in_function)
    elif counts and is_in_function and end < len(run) and run is source.code:
        names = [_variable(part) for part in split(run[index + 1 : end])]
        if not any(token.follows_directive for token in run[start + 1 : end + 1]):
            run[end].output += "".join(f" CT_USES_SHARED_({name});" for name in names if name)


def _variable(declarator: list[Token]) -> str:
    """Its name, where that is beyond doubt."""
    plain, at = [], 0
    while at < len(declarator) and declarator[at].text != "[":
        at += declarator[at].text in _ATTRIBUTES
        if not (text_at(declarator, at) == "{" or _is_attribute(declarator, at)):
            plain.append(declarator[at])
        at = closing(declarator, at) + 1
    return plain[-1].text if plain and plain[-1].is_word else ""


def _rewrite_dynamic(source: Tokens, run: list[Token], span: range, is_in_function: bool) -> None:
    """Each array becomes a pointer, as C would not let two instances give one name two types."""
    for left in span:
        if run[left].text != "[" or text_at(run, left + 1) != "]":
            continue
        first = _name_start(run, left - 1)
        name = run[first]
        scope = _scope(source, run, left, is_in_function)
        if not is_in_function and first == left - 1:
            unique = f"CT(ct_dynamic_{name.text})"
            name.output = unique
            for uses in scope:
                _rename(uses, name.text, unique)
        for uses in scope:
            _keep_address(uses, name.text)
        name.output = "(*const " + name.output
        run[left].output, run[left + 1].output = ")", ""
        run[find(run, left, (",", ";")) - 1].output += " CT_AT_DYNAMIC_SHARED_"
    if not is_in_function:
        run[span.start].output = "static"


def _scope(source: Tokens, run: list[Token], index: int, is_in_function: bool) -> list[list[Token]]:
    """The tokens that can name what is declared at `index`."""
    if not is_in_function:
        return [run[index:], *source.macros]
    return [run[index : find(run, index, ("}",))]]


def _rename(run: list[Token], name: str, unique: str) -> None:
    """Members keep their names."""
    members: set[int] = set()
    for index in (*_each(run, "struct"), *_each(run, "union")):
        left = index + 1 + (text_at(run, index + 1) != "{")
        members.update(range(left, closing(run, left)) if text_at(run, left) == "{" else ())
    for index in _each(run, name):
        is_pasted = text_at(run, index - 1) == "(" and text_at(run, index - 2) == "CT"
        if not (is_pasted or index in members or text_at(run, index - 1) in {".", "->"}):
            run[index].output = unique


def _keep_address(run: list[Token], name: str) -> None:
    """The address of an array is that of its first element."""
    for index in _each(run, name):
        if text_at(run, index - 1) == "&" and text_at(run, index + 1) not in {"[", "->", "."}:
            run[index - 1].output = f"(__typeof__(*{run[index].output})(*)[])"


# dim3


def _complete_dim3(source: Tokens, run: list[Token], index: int) -> None:
    """CUDA's constructor makes each member that is left out 1, where C makes it 0."""
    after = index + 1 + (text_at(run, index + 1) == "const")
    if text_at(run, after) == ")" and text_at(run, after + 1) == "{":
        _pad(run, after + 1)
        return
    while after < len(run) and run[after].is_word:
        is_array = text_at(run, after + 1) == "["
        equals = closing(run, after + 1) + 1 if is_array else after + 1
        if text_at(run, equals) == "=" and text_at(run, equals + 1) == "{":
            if not is_array:
                _pad(run, equals + 1)
            for element in split(_inside(run, equals + 1)) if is_array else ():
                _pad(element, 0)
        elif text_at(run, after + 1) in {",", ";"} and _is_local(source, run, index):
            run[after].output += " = {1, 1, 1}"
        elif text_at(run, after + 1) == "(":
            return
        after = find(run, after, (",", ";", ")"))
        if text_at(run, after) != "," or not _starts_statement(run, index):
            return
        after += 1


def _starts_statement(run: list[Token], index: int) -> bool:
    while text_at(run, index - 1) in {"const", "static"}:
        index -= 1
    return text_at(run, index - 1) in {"", ";", "{", "}", ":"}


def _is_local(source: Tokens, run: list[Token], index: int) -> bool:
    """Whether a declaration is of variables in a function, not of members or parameters."""
    if run is not source.code or not source.depths[index] or not _starts_statement(run, index):
        return False
    left = index
    while source.depths[left] >= source.depths[index]:
        left -= 1
    return not {text_at(run, left - 1), text_at(run, left - 2)} & {"struct", "union"}


def _pad(run: list[Token], left: int) -> None:
    right = closing(run, left)
    if text_at(run, left) != "{" or right == len(run):
        return
    members = split(run[left + 1 : right])
    if text_at(run, right - 1) == ",":
        run[right - 1].output = ""
    if not members or text_at(members[0], 0) == ".":
        named = {text_at(member, 1) for member in members}
        run[left].output += "".join(f".{axis} = 1, " for axis in "xyz" if axis not in named)
    elif len(members) < 3:
        run[left].output += "CT_THREE_SIZES_("
        run[right].output = ")" + run[right].output
