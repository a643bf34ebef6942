"""nvcc's preprocessor makes of a C compiler's flags what the C compiler does."""

import shutil
import unittest

from adoption import SCRATCH, need, succeed

from cuterion.stamping import nvcc
from cuterion.toolchain import Toolchain

MACROS = [
    "4,8",
    '"a, b"',
    '"$HOME `id`"',
    "'\\n'",
    "'\"'",
    '"say \\"no\\", \\\\"',
    "{1, 2};",
]


class Flags(unittest.TestCase):
    def assert_agree(self, text, flags):
        need("nvcc")
        source = SCRATCH / "flags.cu"
        source.write_text(f"start_of_text\n{text}\n")
        outputs = [
            succeed("cc", *flags, "-E", "-xc", source),
            succeed(
                *nvcc.command(Toolchain("sim", [], [], [shutil.which("nvcc")]), flags), "-E", source
            ),
        ]
        by_cc, by_nvcc = (
            [line for line in text.partition("start_of_text")[2].splitlines() if "seen" in line]
            for text in outputs
        )
        self.assertEqual(by_nvcc, by_cc)
        return by_nvcc

    def test_macros_arrive_whole_and_the_last_word_holds(self):
        flags = [f"-DM{index}={value}" for index, value in enumerate(MACROS)]
        flags += ["-D", "SUM(a,b)=a+b", "-DGONE", "-U", "GONE", "-UBACK", "-Wp,-DBACK=2"]
        flags += ["-fopenmp", "-std=c11", "-O2", "-march=native"]
        text = "".join(f"seen M{index} .\n" for index in range(len(MACROS)))
        text += "seen SUM(1, 2) GONE BACK\n#ifdef _OPENMP\nseen openmp\n#endif"
        expected = [f"seen {value} ." for value in MACROS] + ["seen 1 +2 GONE 2", "seen openmp"]
        self.assertEqual(self.assert_agree(text, flags), expected)

    def test_headers_are_found_by_every_kind_of_path(self):
        flags, text = [], ""
        options = ["-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"]
        for index, option in enumerate(options):
            header = SCRATCH / f"folder {index}, with a comma" / f"h{index}.h"
            header.parent.mkdir()
            header.write_text(f"#define H{index} {index}\n")
            is_file = option in ("-include", "-imacros")
            flags += [option, str(header if is_file else header.parent)]
            text += "" if is_file else f'#include "{header.name}"\n'
        text += "#if H0 + H1 + H2 + H3 + H4 + H5 == 15\nseen all\n#endif"
        self.assertEqual(self.assert_agree(text, flags), ["seen all"])
