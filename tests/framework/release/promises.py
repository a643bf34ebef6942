"""Turns the rows of released.txt into programs that build only while each row holds."""

import re
from pathlib import Path


def read():
    """The rows of each kind, as lists of cells."""
    kinds = {}
    for line in Path(__file__).with_name("released.txt").read_text().splitlines():
        if heading := re.match(r"\[(\w+)\]", line):
            rows = kinds[heading[1]] = []
        elif line and not line.startswith("#"):
            rows.append([cell.strip() for cell in line.split("|")])
    return kinds


ROWS = read()

PRELUDE = """
#define SAME(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define ITEM(name) " " #name
"""


def holds(name, condition):
    return f'_Static_assert({condition}, "{name} has changed");'


def macro_lines(uses):
    """The preprocessor refuses a use with another number of arguments."""
    for (use,) in uses:
        name = use.partition("(")[0]
        yield f"#ifndef {name}\n#error {name} has changed\n#endif"
        for arguments in ("a", "a, b, c"):
            yield holds(name, f"sizeof EXPANDED({use.replace('...', arguments)})")


def test_file_lines():
    yield from (f"#include <{path}>" for (path,) in ROWS["header"] if "kernel" not in path)
    yield PRELUDE
    yield "void in_a_body(void) {"
    yield from macro_lines(ROWS["macro"])
    for name, result, parameters in ROWS["function"]:
        yield holds(name, f"SAME(&{name}, {result} (*)({parameters}))")
        # A macro of the same name may stand before the function.
        types = [cell for cell in parameters.split(", ") if cell not in ("void", "...")]
        call = f"{name}({', '.join(f'({cell}){{0}}' for cell in types)})"
        yield holds(name, f"SAME({call}, {result})")
    for name, value in ROWS["enumerator"]:
        yield holds(name, f"{name} == {value}")
    for name, alignment in ROWS["type"]:
        yield holds(name, f"_Alignof({name}) == {alignment}")
    yield from (holds(name, f"sizeof({name} *)") for (name,) in ROWS["incomplete_type"])
    for struct, name, kind, offset in ROWS["member"]:
        yield holds(f"{struct}.{name}", f"SAME(&(({struct} *)0)->{name}, __typeof__({kind}) *)")
        yield holds(f"{struct}.{name}", f"__builtin_offsetof({struct}, {name}) == {offset}")
    for name, items in ROWS["group"]:
        yield holds(name, f'!__builtin_strcmp({name}(ITEM), " {items}")')
    yield "}"


def template_lines():
    yield "#include <cuterion/kernel.h>\n#include <cuterion/device_assert.h>"
    yield PRELUDE
    yield from macro_lines(ROWS["kernel_macro"])
    for name in (name for (row,) in ROWS["kernel_name"] for name in row.split()):
        yield f"#ifndef {name}\nextern __typeof__({name}) *has_{name};\n#endif"


def meson_lines():
    yield "project('released', 'c')"
    keys = ", ".join(f"'{name}': {value}" for name, value in ROWS["meson_key"])
    yield f"cuterion_suites = {{'all': {{{keys}}}}}"
    yield "subdir('suites')"
    yield from (f"{name}['all'].{use}" for name, use in ROWS["meson_variable"])


def cmake_lines():
    yield "cmake_minimum_required(VERSION 3.20)\nproject(released C)"
    yield "find_package(Cuterion 0.1 REQUIRED)"
    for kind, name in ROWS["cmake"]:
        if kind == "PROPERTY":
            yield f"get_target_property({name} Cuterion::Cuterion {name})"
        yield f"if(NOT {'' if kind == 'PROPERTY' else kind} {name})"
        yield f'message(SEND_ERROR "{name} has changed")\nendif()'
