"""Includes, calls and imports point one way: from a layer to those before it."""

import ast
import graphlib
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import harness

# Lowest first. The folders of one row do not use each other.
C_LAYERS = [
    ["framework/include"],
    ["framework/support"],
    ["framework/elements"],
    ["framework/sim"],
    ["framework/backends"],
    ["framework/cases"],
    ["framework/buffers"],
    ["gen", "framework/checks"],
    ["framework/launch"],
    ["framework/report"],
    ["framework/runner/records"],
    ["framework/runner/criterion"],
    ["framework/runner/command_line"],
    ["framework/runner/executors"],
    ["framework/runner/mutation"],
    ["framework/runner/program"],
]
SIM = "framework/sim"
SIM_LAYERS = [
    [f"{SIM}/{name}" for name in row]
    for row in (
        ["suspect"],
        ["table", "problem", "form", "launch"],
        ["asynchronous"],
        ["call_site", "source", "memory", "instructions"],
        ["ptx", "ptxas"],
        ["kernel"],
        ["paths"],
        ["decoder", "machine"],
        ["checks", "mutation"],
        ["device"],
        ["runtime"],
        ["fronts"],
    )
]
PYTHON_LAYERS = [
    ["tools/param_expand.py", "tools/cuterion/__init__.py"],
    ["tools/cuterion/errors.py", "tools/cuterion/gpu.py", "tools/cuterion/toolchain.py"],
    ["tools/cuterion/c_text.py"],
    ["tools/cuterion/reading"],
    ["tools/cuterion/planning"],
    ["tools/cuterion/stamping", "tools/cuterion/reporting", "tools/cuterion/sanitize.py"],
    ["tools/cuterion/running", "tools/cuterion/init.py"],
    ["tools/cuterion/simulating"],
    ["tools/cuterion/cli.py"],
]
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]', re.MULTILINE)


def includes(root):
    """Read as text, so that every backend and every branch of an #if counts."""
    for path in (*root.glob("framework/**/*"), *root.glob("gen/**/*")):
        if path.suffix in (".c", ".h", ".cu", ".cuh", ".inl", ".def"):
            yield path, path, "is"
            for name in INCLUDE.findall(path.read_text()):
                folders = (path.parent, root / "framework", root / "framework/include")
                found = [folder / name for folder in folders if (folder / name).is_file()]
                if found:
                    yield path, found[0].resolve(), "includes"


def imports(root):
    tools = root / "tools"
    for path in tools.glob("cuterion/**/*.py"):
        yield path, path, "is"
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                level = getattr(node, "level", 0)
                base = path.parents[level - 1] if level else tools
                base /= (getattr(node, "module", None) or "").replace(".", "/")
                for module in (base, *(base / name.name.replace(".", "/") for name in node.names)):
                    for file in (module.with_suffix(".py"), module / "__init__.py"):
                        if file.is_file():
                            yield path, file, "imports"


def library_objects():
    """The source of each object in the build's libraries."""
    objects = {}
    for entry in json.loads((harness.BUILD / "compile_commands.json").read_bytes()):
        if re.search(r"(^|/)libcuterion[^/]*\.a\.p/.*\.o$", entry["output"]):
            source = (harness.BUILD / entry["file"]).resolve()
            # A generated source belongs to the folder that generates it.
            if source.is_relative_to(harness.BUILD.resolve()):
                source = harness.ROOT / source.relative_to(harness.BUILD.resolve())
            objects[harness.BUILD / entry["output"]] = source
    for path in harness.BUILD.glob("framework/backends/cuda/*.o"):
        objects[path] = harness.ROOT / path.relative_to(harness.BUILD).with_suffix(".cu")
    return objects


def calls(objects):
    """Declaring a function by hand, or in a public header, hides a call from the includes."""
    listing = harness.run("nm", "--print-file-name", "--extern-only", *objects)
    assert listing.returncode == 0, listing.stderr
    symbols = re.findall(r"^(.*\.o):[0-9a-f ]+ (\w) (\S+)$", listing.stdout, re.MULTILINE)
    owners = {name: objects[Path(path)] for path, kind, name in symbols if kind not in "Uwv"}
    for path, kind, name in symbols:
        # The linker's --wrap sends a call to the wrapper. The simulator is not linked with it.
        is_wrapped = not objects[Path(path)].is_relative_to(harness.ROOT / SIM)
        for symbol in (name, f"__wrap_{name}")[: 1 + is_wrapped] if kind in "Uwv" else ():
            if symbol in owners:
                yield objects[Path(path)], owners[symbol], f"uses {symbol} of"


def backward(edges, layers, root=harness.ROOT):
    def place(path):
        for rank, row in enumerate(layers):
            for layer in row:
                if path.is_relative_to(root / layer) or path.with_suffix("") == root / layer:
                    return rank, layer
        return None

    found = set()
    for user, used, verb in edges:
        names = [os.path.relpath(path, root) for path in (user, used)]
        if not place(user) or not place(used):
            found.add(f"{names[bool(place(user))]} is in no layer")
        elif place(user) != place(used) and place(user)[0] <= place(used)[0]:
            found.add(f"{names[0]} {verb} {names[1]}")
    return sorted(found)


def within(folder, edges):
    return [edge for edge in edges if all(path.is_relative_to(folder) for path in edge[:2])]


def circle(edges):
    """The names of files that use each other in a circle, if any. A header counts as its source."""
    graph = {}
    for user, used, _ in edges:
        if user.with_suffix("") != used.with_suffix(""):
            graph.setdefault(user.with_suffix(""), set()).add(used.with_suffix(""))
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return sorted({path.name for path in error.args[1]})
    return []


def mutable_globals(objects):
    """Tables that are const but hold addresses lie in .data.rel.ro."""
    listing = harness.run("nm", "--format=sysv", *objects)
    assert listing.returncode == 0, listing.stderr
    pattern = r"^([a-z][\w.]*) *\|.*\| *(?:OBJECT|TLS)\|.*\|\.t?(?:data|bss)(?!\.rel\.ro)"
    return re.findall(pattern, listing.stdout, re.MULTILINE)


class Layers(unittest.TestCase):
    maxDiff = None

    def assert_one_way(self, edges, layers, at_least):
        edges = list(edges)
        self.assertGreater(sum(user != used for user, used, _ in edges), at_least)
        self.assertEqual(backward(edges, layers), [])

    def test_includes(self):
        self.assert_one_way(includes(harness.ROOT), C_LAYERS, 300)

    def test_undefined_symbols(self):
        self.assert_one_way(calls(library_objects()), C_LAYERS, 300)

    def test_the_simulator_has_layers_and_no_circles(self):
        edges = within(harness.ROOT / SIM, [*includes(harness.ROOT), *calls(library_objects())])
        self.assert_one_way(edges, SIM_LAYERS, 200)
        # The generated table of the driver's calls lists the calls that read it too.
        tables = ("uses ct_driver_entry_points of", "uses ct_driver_error_name of")
        self.assertEqual(circle(edge for edge in edges if edge[2] not in tables), [])

    @harness.only_if("no_sim" not in harness.settled())
    def test_checks_and_machine_have_no_mutable_globals(self):
        folders = [harness.ROOT / SIM / name for name in ("checks", "machine")]
        objects = [
            path
            for path, source in library_objects().items()
            if any(source.is_relative_to(folder) for folder in folders)
        ]
        self.assertGreater(len(objects), 20)
        self.assertEqual(mutable_globals(objects), [])

    def test_python_imports(self):
        self.assert_one_way(imports(harness.ROOT), PYTHON_LAYERS, 40)


class PlantedEdges(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)

    def plant(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def test_includes_up_and_sideways_and_a_new_folder(self):
        self.plant(
            {
                "framework/checks/high.h": '#include "support/low.c"',
                "framework/support/low.c": '#if 0\n # include "../checks/high.h"\n#endif',
                "gen/peer.c": "#include <checks/high.h>",
                "framework/stray/new.c": "",
            }
        )
        expected = [
            "framework/stray/new.c is in no layer",
            "framework/support/low.c includes framework/checks/high.h",
            "gen/peer.c includes framework/checks/high.h",
        ]
        self.assertEqual(backward(includes(self.root), C_LAYERS, self.root), expected)

    def test_a_call_that_no_include_shows(self):
        sources = {
            "framework/cases/low.c": "void up(void), lib(void); void down(void) { up(); lib(); }",
            "framework/report/high.c": "void down(void); void up(void) { down(); }\n"
            "void __wrap_lib(void) {}",
        }
        self.plant(sources)
        objects = {(self.root / name).with_suffix(".o"): self.root / name for name in sources}
        for output, source in objects.items():
            self.assertEqual(harness.run("cc", "-c", source, "-o", output).output, "")
        expected = [
            f"framework/cases/low.c uses {name} of framework/report/high.c"
            for name in ("__wrap_lib", "up")
        ]
        self.assertEqual(backward(calls(objects), C_LAYERS, self.root), expected)

    def test_a_circle_and_a_mutable_global(self):
        sources = {
            "one.c": "void two(void); static int calls; int one(void) { two(); return ++calls; }",
            "two.c": "int one(void); int (*const table[])(void) = {one}; void two(void) { one(); }",
        }
        self.plant(sources)
        objects = {(self.root / name).with_suffix(".o"): self.root / name for name in sources}
        for output, source in objects.items():
            self.assertEqual(harness.run("cc", "-fPIC", "-c", source, "-o", output).output, "")
        self.assertEqual(circle(calls(objects)), ["one", "two"])
        self.assertEqual(mutable_globals(objects), ["calls"])

    def test_each_form_of_import(self):
        forms = ["from ..stamping import high", "from ..stamping.high import x"]
        forms += ["def f():\n import cuterion.stamping.high"]
        self.plant({f"tools/cuterion/reading/low{i}.py": form for i, form in enumerate(forms)})
        self.plant({"tools/cuterion/stamping/high.py": "from ..reading import low0"})
        expected = [
            f"tools/cuterion/reading/low{i}.py imports tools/cuterion/stamping/high.py"
            for i in range(len(forms))
        ]
        self.assertEqual(backward(imports(self.root), PYTHON_LAYERS, self.root), expected)
