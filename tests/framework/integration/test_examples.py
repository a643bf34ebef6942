"""Each example fails when a bug is planted in a copy. Unchanged, they run as ordinary suites."""

import os
import re
import shutil
import unittest

import harness
from adoption import SCRATCH, edit, finding, not_on_gpu, prefix, succeed

EXAMPLES = harness.ROOT / "examples"

MESSAGE = """\
reverse.c:17: out: 644 of 1000 uint8_t differ (64.4%; compared bitwise), 644 never written
           expected  actual
    [31]        210     210
  > [32]        169     252  never written
  > [33]         25     252  never written
  > [34]        123     252  never written
    ...
  > [998]       106     252  never written
  > [999]       147     252  never written
  at count=1000
  reverse ran under --schedule forward
  replay: build/reverse --filter reverse/mirrors_its_input,T=uint8_t,block=32 --seed 1 --at \
count=1000
  smallest failing size: count=33 (no smaller size fails)
"""

RACE = """\
existing.c:20: row_maxima failed: race in `row_maxima`, on byte 128 of shared `best` (element 32, \
at 4 bytes each)
    thread 0 of block 0 reads it
      kernels.cu:19: if (threadIdx.x < half && best[threadIdx.x + half] > best[threadIdx.x])
    thread 32 of block 0 writes it
      kernels.cu:16: best[threadIdx.x] = mine;
    There is no __syncthreads() between these.
"""


def run_with_bug(example, source, file, old, new):
    """Builds the copy as examples/first is built."""
    copy = shutil.copytree(EXAMPLES / example, SCRATCH / example)
    script = (EXAMPLES / "first/meson.build").read_text().replace("reverse.c", source)
    (copy / "meson.build").write_text(script)
    (copy / source).write_text((copy / source).read_text().replace("pad 0:1", "pad 1"))
    edit(copy / file, old, new)
    succeed("meson", "setup", copy, copy / "build", "-Dbuildtype=plain", env=finding(prefix()))
    succeed("ninja", "-C", copy / "build")
    return harness.run("build/reverse", cwd=copy)


def simulate_with_bug(example, file, old, new, *flags):
    """Also runs it unchanged, where the build's own backend cannot."""
    command = [harness.BUILD / "bin/cuterion", "run", f"{example}.c", "--backend=sim", "--strict"]
    copy = shutil.copytree(EXAMPLES / example, SCRATCH / example)
    options = {"cwd": copy, "env": os.environ | {"CUTERION_CACHE": str(SCRATCH / "cache")}}
    if harness.BACKEND == "host":
        succeed(*command, **options)
    edit(copy / file, old, new)
    return harness.run(*command, "--shrink=0", *flags, **options)


needs_nvcc = unittest.skipUnless("sim_nvcc" in harness.settled(), "it needs nvcc")


class PlantedBugs(unittest.TestCase):
    def assert_caught(self, result, *phrases):
        self.assertEqual(result.returncode, 1, result.output)
        for phrase in phrases:
            self.assertIn(phrase, result.output)

    def test_reverse_that_assumes_its_block_size(self):
        result = run_with_bug("first", "reverse.c", "reverse.inl", "i += BLOCK", "i += 96")
        message = MESSAGE
        if harness.BACKEND == "cuda":
            message = re.sub(".*--schedule.*\n", "", message)
        self.assert_caught(result, message, "all 4 have block=32", "4 passed, 4 failed")

        replay = re.search("replay the smallest: (.*)", result.output)[1]
        again = harness.run("sh", "-c", replay, cwd=SCRATCH / "first")
        self.assert_caught(again, "1 of 33 uint8_t differs", "0 passed, 1 failed")

    @needs_nvcc
    def test_hopper_product_with_no_proxy_fence_and_then_with_a_wrong_box(self):
        fence = 'PTX("fence.proxy.async.shared::cta;");'
        flags = ["--arch=90a", "--filter=*T=half"]
        copy = shutil.copytree(EXAMPLES / "hopper", SCRATCH / "hopper")
        options = {"cwd": copy, "env": os.environ | {"CUTERION_CACHE": str(SCRATCH / "cache")}}
        command = [harness.BUILD / "bin/cuterion", "run", "hopper.c", "--backend=sim", *flags]
        edit(copy / "hopper.cu", fence, "")
        self.assert_caught(harness.run(*command, "--shrink=0", **options), "missing proxy fence")
        edit(copy / "hopper.c", "{16, 64}, 128", "{16, 64}, 64")
        result = harness.run(*command, "--shrink=0", **options)
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.output, r"hopper.c:\d+: .*tensor map `b` of gemm needs a box whose")

    def test_the_tutorial_and_the_readme_under_meson(self):
        copy = shutil.copytree(EXAMPLES / "tutorial", SCRATCH / "tutorial")
        succeed(prefix() / "bin/cuterion", "init", cwd=copy)
        succeed("meson", "setup", "build", cwd=copy, env=finding(prefix()))
        output = succeed("meson", "test", "-C", "build", "--suite", "quick", cwd=copy)
        self.assertRegex(output, r"(?s)add.block_256 .* 3 subtests passed.*Ok: +2")
        # The README's tag and its new type.
        edit(copy / "overview.c", "X(ct_half)", "X(ct_half) X(double)")
        output = succeed("meson", "test", "-C", "build", "--suite", "small", cwd=copy)
        self.assertRegex(output, r"(?s)overview .* 4 subtests passed.*Ok: +1")

    def test_softmax_that_drops_one_term_in_256(self):
        bug = "sum += i == 255 ? 0 : expf("
        result = run_with_bug("softmax", "softmax.c", "softmax.inl", "sum += expf(", bug)
        self.assert_caught(result, "0 passed, 6 failed")

    @not_on_gpu
    def test_transpose_that_does_not_turn_its_tile(self):
        result = run_with_bug("transpose", "transpose.c", "transpose.inl", "[x][y]", "[y][x]")
        self.assert_caught(result, "0 passed, 9 failed", "FAILED transpose/swaps_rows_and_columns")

    @needs_nvcc
    def test_transpose_without_its_padding(self):
        old, new = "#if PADDING", "#if !PADDING"
        shutil.rmtree(SCRATCH / "transpose", ignore_errors=True)
        result = simulate_with_bug("transpose", "transpose.c", old, new, "--filter=*conflicts*")
        self.assert_caught(result, "transpose.inl:16: its shared loads have 3968 bank conflicts")

    @needs_nvcc
    def test_argmax_that_takes_the_last_of_equals(self):
        old, new = "values[first] < values[second]", "values[first] <= values[second]"
        self.assert_caught(simulate_with_bug("argmax", "search.cuh", old, new), "T=int8_t")

    @needs_nvcc
    def test_sort_that_ignores_its_first_bit(self):
        old, new = "count, begin_bit, end_bit, stream", "count, 0, end_bit, stream"
        result = simulate_with_bug("sort", "sort.cu", old, new, "--filter=KEY=int16_t")
        self.assert_caught(result, "section some_bits")

    @needs_nvcc
    def test_partition_that_leaves_a_gap(self):
        old, new = (
            "out[atomicAdd(&taken[0], 1)] = in[index]",
            "out[atomicAdd(&taken[0], 1)] = in[index & ~1]",
        )
        result = simulate_with_bug("select", "select.cu", old, new, "--filter=T=int64_t")
        self.assert_caught(result, "missing", "extra")

    @needs_nvcc
    def test_layernorm_that_loses_a_small_spread(self):
        old, new = "first = ct_cast(float, T, in[0]);", "first = 1e6f;"
        self.assert_caught(simulate_with_bug("layernorm", "layernorm.inl", old, new), "pattern=")

    @needs_nvcc
    def test_matmul_that_takes_rows_to_be_packed(self):
        result = simulate_with_bug("matmul", "matmul.cu", "a + top * lda", "a + top * k")
        self.assert_caught(result, "layout=padded", "1 passed, 1 failed")

    @needs_nvcc
    def test_existing_kernel_with_no_barrier(self):
        result = simulate_with_bug("existing", "kernels.cu", "__syncthreads();", "__syncwarp();")
        self.assert_caught(result, RACE, "2 passed, 3 failed")
