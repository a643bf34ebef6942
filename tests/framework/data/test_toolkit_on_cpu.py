"""The host's narrow floats, layouts and Philox against the toolkit's, with no GPU."""

import shutil
import tempfile
import unittest
from pathlib import Path

import harness

EXPECTED = """\
ct_half widened: 65536 compared, 0 differ
ct_half rounded: 917504 compared, 0 differ
ct_bfloat16 widened: 65536 compared, 0 differ
ct_bfloat16 rounded: 917504 compared, 0 differ
ct_fp8_e4m3 widened: 256 compared, 0 differ
ct_fp8_e4m3 rounded: 3584 compared, 0 differ
ct_fp8_e5m2 widened: 256 compared, 0 differ
ct_fp8_e5m2 rounded: 3584 compared, 0 differ
ct_half added: 1000000 compared, 0 differ
ct_bfloat16 added: 1000000 compared, 0 differ
philox drawn: 64000 compared, 0 differ
"""


class ToolkitOnCpu(unittest.TestCase):
    maxDiff = None

    def test_nothing_differs(self):
        nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
        if not nvcc:
            self.skipTest("there is no nvcc on PATH or in /usr/local/cuda")
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder) / "on_cpu"
            built = harness.run(
                *(nvcc, "-x", "c++", "-std=c++17", "-O1", "-w", "--cudart=none"),
                *(f"-I{harness.ROOT / 'framework'}", f"-I{harness.ROOT / 'framework/include'}"),
                *(Path(__file__).with_name("on_cpu.cu"), "-o", program),
            )
            self.assertEqual(built.returncode, 0, built.output)
            self.assertEqual(harness.run(program).output, EXPECTED)
