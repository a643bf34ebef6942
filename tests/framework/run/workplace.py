"""A folder of a user's, with a space in its path and a cache of its own."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

import harness

COMMAND = harness.BUILD / "bin/cuterion"
needs_nvcc = unittest.skipUnless("sim_nvcc" in harness.settled(), "it needs nvcc")

TEST = """#include <cuterion/cuterion.h>
#include "list.h"
CT_KERNEL(fill, "fill.inl", T *out);
CT_TEST(fill, gives_seven, "[quick]", CT_RUNS(fill), CT_AXIS(T, TYPES))
{
    ct_buffer *out = ct_alloc(p->T, 1);
    ct_launch(fill, ct_grid(1, 1), out);
    ct_check(out, ct_constant(ct_number(p->T, 7), 1));
}
"""
FILES = {
    "test.c": TEST,
    "list.h": "#define TYPES(X) X(int32_t) X(float)\n",
    "fill.inl": '#include "seven.h"\n__global__ void CT(fill)(T *out) { *out = SEVEN; }\n',
    "second/seven.h": "#ifndef SEVEN\n#define SEVEN 7\n#endif\n",
}


class Workplace(unittest.TestCase):
    prefix = "cuterion run's "

    def setUp(self):
        scratch = Path(tempfile.mkdtemp(prefix=self.prefix))
        self.addCleanup(shutil.rmtree, scratch)
        self.folder, self.cache = scratch / "work", scratch / "cache"
        self.environment = os.environ | {"CUTERION_CACHE": str(self.cache)}
        self.write(FILES)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def command(self, *words, backend="host"):
        chosen = ["--backend", backend] if backend else []
        return [COMMAND, "run", "test.c", "-Ifirst", "-I", "second", *chosen, *words]

    def expect(self, status, text, *words, backend="host"):
        command = self.command(*words, backend=backend)
        result = harness.run(*command, cwd=self.folder, env=self.environment)
        self.assertEqual(result.returncode, status, result.output)
        self.assertRegex(result.output, text)
        self.assertNotIn("Traceback", result.output)
        return result

    def built(self, pattern="*.o"):
        return {(path, path.stat().st_mtime_ns) for path in self.cache.rglob(pattern)}
