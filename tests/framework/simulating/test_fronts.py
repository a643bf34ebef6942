"""The driver API, cuBLAS and cuRAND answer as an H200 did, and NVRTC's output runs.

To record again, compile each program as for a GPU, and save what it prints.
"""

import ctypes.util
import re
import unittest

import harness
from simulating import HERE, PROJECT, compile_c, need_header, sim, succeed

COMPILING = r"""#include <cuda.h>
#include <nvrtc.h>
int main(int count, char **words)
{
    static char cubin[1 << 16];
    nvrtcProgram program; CUcontext context; CUmodule module; CUfunction kernel; CUdeviceptr out;
    nvrtcCreateProgram(&program,
                       "extern \"C\" __global__ void k(int *out) {\n*out = threadIdx.x; }",
                       "made.cu", 0, 0, 0);
    nvrtcCompileProgram(program, 1, (const char *[]){"--gpu-architecture=sm_80"});
    nvrtcGetCUBIN(program, cubin);
    cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context);
    count > 1 ? cuModuleLoad(&module, words[1]) : cuModuleLoadData(&module, cubin);
    cuModuleGetFunction(&kernel, module, "k");
    cuMemAlloc(&out, 4);
    cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, 0, (void *[]){&out}, 0);
}
"""
HINTING = """#include <cuda.h>
int main(void)
{
    const CUstreamAttrID policy = CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY;
    CUcontext context; CUstream first, second; CUstreamAttrValue copied = {0};
    cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context);
    cuStreamCreate(&first, 0); cuStreamCreate(&second, 0);
    cuStreamSetAttribute(first, policy, &(CUstreamAttrValue){.syncPolicy = CU_SYNC_POLICY_YIELD});
    cuStreamCopyAttributes(second, first);
    cuStreamGetAttribute(second, policy, &copied);
    return copied.syncPolicy != CU_SYNC_POLICY_YIELD;
}
"""
DRAWING = """int cudaGraphicsGLRegisterBuffer(void **, unsigned, unsigned);
int main(int count, char **words)
{
    return count > 1 && cudaGraphicsGLRegisterBuffer(0, 0, 0);
}
"""


def recorded(name):
    """Less cuBLAS's own complaints."""
    return re.sub(r"(?m)^ \*\* .*\n", "", (HERE / name).read_text())


class Fronts(unittest.TestCase):
    maxDiff = None

    def test_the_drivers_answers(self):
        answers = sim(compile_c(HERE / "driver_answers.c", "-lcuda", "-lcudart")).stdout
        known = recorded("driver_answers.txt")
        if "cuFuncGetParamInfo" not in answers:
            known = re.sub(
                r"(?m)^(cuFuncGetParamInfo|offset|.*(FunctionCount|listed)).*\n", "", known
            )
        self.assertEqual(answers, known)

    def test_a_stream_keeps_the_drivers_attributes(self):
        (PROJECT / "hinting.c").write_text(HINTING)
        self.assertEqual(sim(compile_c(PROJECT / "hinting.c", "-lcuda")).returncode, 0)

    def test_the_libraries_answer_and_are_checked(self):
        need_header("cublas_v2.h")
        if not ctypes.util.find_library("blas"):
            self.skipTest("libblas.so.3 is not installed")
        program = compile_c(HERE / "library_answers.c", "-lcublas", "-lcurand", "-lcudart")
        self.assertEqual(succeed(program).stdout, recorded("library_answers.txt"))
        call = r"cublasSgemm_v2 at \S+library_answers.c:\d+"
        for mistake, status, report in (
            ("stream", 1, rf"race between streams(.|\n)*{call} on stream 1"),
            ("undefined", 1, f"{call} reads undefined values from A"),
            ("bounds", 1, f"{call} needs 12 bytes of C"),
            ("unawaited", 1, f"{call} needs 12 bytes of C"),
            ("random", 1, "curandGenerate at .* writes 16384 bytes"),
            ("lacking", 77, "lacks cuBLAS beyond GEMM and GEMV, for cublasSscal"),
        ):
            with self.subTest(mistake):
                result = sim(program, mistake)
                self.assertEqual(result.returncode, status)
                self.assertRegex(result.stderr, report)

    def test_only_a_gemm_needs_a_blas(self):
        need_header("cublas_v2.h")
        program = compile_c(HERE / "library_answers.c", "-lcublas", "-lcurand", "-lcudart")
        (PROJECT / "no blas").mkdir()
        (PROJECT / "no blas/libblas.so.3").touch()
        hidden = ["sh", "-c", 'LD_LIBRARY_PATH="no blas:$LD_LIBRARY_PATH" exec "$@"', "sh", program]
        result = sim(*hidden)
        self.assertEqual(result.returncode, 77)
        self.assertIn("cublasSgemm_v2 needs a BLAS, such as libopenblas0", result.stderr)
        self.assertIn("lacks cuBLAS beyond GEMM", sim(*hidden, "lacking").stderr)

    def test_calls_of_headers_that_need_other_packages_link(self):
        (PROJECT / "drawing.c").write_text(DRAWING)
        program = compile_c(PROJECT / "drawing.c", "-lcudart")
        succeed(program)
        result = sim(program, "draw")
        self.assertEqual(result.returncode, 77)
        self.assertRegex(result.stderr, "lacks graphics .* cudaGraphicsGLRegisterBuffer at .*c:4")

    def test_cubins_of_nvrtc_and_of_nvcc(self):
        need_header("nvrtc.h")
        (PROJECT / "compiling.c").write_text(COMPILING)
        program = compile_c(PROJECT / "compiling.c", "-lcuda", "-lnvrtc")
        self.assertRegex(sim(program).stderr, r"race in `k`(.|\n)*made.cu:2")
        (PROJECT / "k.cu").write_text('extern "C" __global__ void k(int *o) { *o = threadIdx.x; }')
        succeed("nvcc", "-cubin", "k.cu")
        self.assertIn("race in `k`", sim(program, "k.cubin").stderr)
        nvcc = harness.settled()["sim_nvcc"].split("\t")[0]
        harness.run(nvcc, "-cubin", "k.cu", cwd=PROJECT)
        self.assertIn("holds only a GPU's machine code", sim(program, "k.cubin").stderr)
