"""The command's flags and exit status, and what its stand-ins make of a build's flags."""

import sys
import unittest

import harness
from simulating import PROJECT, compile_c, sim

sys.path.insert(0, str(harness.ROOT / "tools"))
from cuterion.simulating import linker, nvcc

# With an argument, it launches until that succeeds.
HEEDLESS = r"""#include <cuda.h>
int main(int count, char **words)
{
    CUcontext context; CUmodule module; CUfunction kernel;
    cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxSetCurrent(context);
    cuModuleLoadData(&module,
                     ".version 8.0\n.target sm_80\n.address_size 64\n.entry k() { trap; }");
    cuModuleGetFunction(&kernel, module, "k");
    do {
        cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
    } while (count > 1 && cuCtxSynchronize());
}
"""
# It waits, with no call, for a host function.
WAITING = r"""#include <cuda_runtime_api.h>
#include <unistd.h>
static void wake(void *pipe) { write(((int *)pipe)[1], "", 1); }
int main(void)
{
    int ends[2];
    alarm(60);
    return pipe(ends) || cudaLaunchHostFunc(0, wake, ends) || read(ends[0], &(char){0}, 1) != 1;
}
"""


class Command(unittest.TestCase):
    def test_the_exit_status_is_the_commands(self):
        self.assertEqual(sim("sh", "-c", "exit 5").returncode, 5)
        self.assertEqual(sim("--", "true").returncode, 0)
        self.assertEqual(sim("sh", "-c", "kill -9 $$").returncode, 137)
        self.assertEqual(sim("no-such-command").returncode, 127)

    def test_flags_become_variables(self):
        flags = ["--no-check", "sync", "--no-check=races", "--check", "same-value", "--seed=0"]
        result = sim(*flags, "sh", "-c", "echo $CT_SIM_UNCHECKED $CT_SIM_SAME_VALUE $CT_SIM_SEED")
        self.assertEqual(result.stdout, "sync,races 1 0\n")

    def test_ccache_keeps_the_architectures_apart(self):
        show = ["printenv", "CCACHE_NAMESPACE"]
        names = {sim(*flags, *show).stdout for flags in ([], ["--arch=80"], ["--arch=90"])}
        self.assertEqual(len(names - {""}), 3)

    def test_bad_flags_start_nothing(self):
        for words, cause in (
            (["--sed", "1", "echo"], "no flag --sed; did you mean --seed"),
            (["--arch", "70", "echo"], "--arch takes 80, .* not '70'"),
            (["--no-check=race", "echo"], "--no-check takes"),
            (["--coverage", "no/folder/file", "echo"], "no/folder/file: error: No such file"),
            (["--seed", "1"], "give it a command"),
        ):
            result = sim(*words)
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertRegex(result.stderr, cause)

    def test_a_program_that_ignores_errors_ends_and_fails(self):
        (PROJECT / "heedless.c").write_text(HEEDLESS)
        program = compile_c(PROJECT / "heedless.c", "-lcuda")
        result = sim(program, "loop")
        self.assertEqual(result.returncode, 1)
        self.assertIn("stopped the program", result.stderr)
        # Its one launch is never waited for.
        result = sim(program)
        self.assertEqual(result.returncode, 1)
        self.assertIn("trap", result.stderr)

    def test_work_runs_when_the_host_is_idle(self):
        (PROJECT / "waiting.c").write_text(WAITING)
        self.assertEqual(sim(compile_c(PROJECT / "waiting.c", "-lcudart")).returncode, 0)

    def test_nvcc_compiles_for_one_architecture(self):
        for flags, chosen in (
            ("", "80"),
            ("-arch native", "80"),
            ("-arch=sm_75 -dlto", "75"),
            ("-gencode arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=sm_80", "80"),
            ("--generate-code=arch=compute_90a,code=[sm_90a] -arch sm_120", "90a"),
            ("--gpu-architecture=compute_120 --gpu-code=sm_120 -Xfatbin -compress-all", "90"),
        ):
            target = f"-gencode=arch=compute_{chosen},code=compute_{chosen}"
            words = nvcc.rewrite([*flags.split(), "-G", "-g", "a.cu"], "", "plain")
            self.assertEqual(words, [target, "plain", "-G", "-g", "a.cu"])

    def test_the_linker_replaces_only_nvidias_libraries(self):
        for word in ("-lcudart_static", "-l:libcudart.so.13", "/a b/libcudart_static.a", "-lcuda"):
            self.assertIn("/ours.so", linker.rewrite([word], "/ours.so", ["cuda", "cudart"]))
        others = ["-lcudadevrt", "-L/libcuda.so", "mylibcuda.a", "-o", "libcuda.so"]
        self.assertEqual(linker.rewrite(others, "/ours.so", ["cuda", "cudart"]), others)
