"""Finding the CUDA toolkit, in mock trees."""

import platform
import sys
import tempfile
import unittest
from pathlib import Path

import harness

MACHINE = platform.machine()
TARGET = f"targets/{MACHINE}-linux"
# The folders of the headers and of the libraries.
LAYOUTS = {
    "nvidia": (f"{TARGET}/include", f"{TARGET}/lib"),
    "flat": ("include", "lib64"),
    "conda": (f"{TARGET}/include", f"{TARGET}/lib"),
    "debian": ("include", f"lib/{MACHINE}-linux-gnu"),
}


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o755)


class Finder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="cuda toolkit ")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()

    def toolkit(self, layout):
        root, (include, library) = self.scratch / layout, LAYOUTS[layout]
        for path in ("bin/nvcc", f"{include}/cuda_runtime_api.h", f"{library}/libcudart_static.a"):
            touch(root / path)
        if layout == "nvidia":
            (root / "include").symlink_to(include)
            (root / "lib64").symlink_to(library)
        if layout == "conda":
            touch(root / "include/zlib.h")
            touch(root / "lib/libz.so")
            (root / TARGET / "bin").mkdir()
            (root / TARGET / "bin/nvcc").symlink_to(root / "bin/nvcc")
        return root

    def configure(self, *options, build=None, **variables):
        build = build or tempfile.mkdtemp(dir=self.scratch)
        command = [sys.executable, harness.ROOT / "tools/configure.py", "--backend=cuda"]
        environment = {name: str(value) for name, value in {"PATH": "/none", **variables}.items()}
        return harness.run(*command, "--build", build, *options, env=environment)

    def assert_finds(self, root, result):
        self.assertEqual(result.returncode, 0, result.output)
        found = dict(line.split("=", 1) for line in result.stdout.splitlines())
        self.assertEqual(
            [found["cuda_nvcc"].split("\t")[0], found["cuda_include"], found["cuda_library"]],
            [str(root / path) for path in ("bin/nvcc", *LAYOUTS[root.name])],
        )

    def assert_refuses(self, cause, result):
        self.assertEqual(result.returncode, 1)
        self.assertIn(cause, result.stderr)
        self.assertEqual(len(result.stderr.splitlines()), 1)

    def test_each_layout_on_the_path(self):
        for root in map(self.toolkit, LAYOUTS):
            with self.subTest(root.name):
                self.assert_finds(root, self.configure(PATH=root / "bin"))

    def test_each_variable_comes_before_the_path(self):
        root, other = self.toolkit("nvidia"), self.toolkit("flat")
        variables = dict.fromkeys(("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"), root)
        for name, value in {**variables, "CUDACXX": root / "bin/nvcc"}.items():
            with self.subTest(name):
                self.assert_finds(root, self.configure(PATH=other / "bin", **{name: value}))

    def test_conda_by_its_prefix_or_its_target_folder(self):
        root = self.toolkit("conda")
        self.assert_finds(root, self.configure(CONDA_PREFIX=root))
        self.assert_finds(root, self.configure(CUDA_HOME=root / TARGET))

    def test_a_link_to_nvcc_is_followed(self):
        root = self.toolkit("nvidia")
        (self.scratch / "nvcc").symlink_to(root / "bin/nvcc")
        self.assert_finds(root, self.configure(PATH=self.scratch))

    def test_a_target_for_another_processor_is_passed_over(self):
        root = self.toolkit("nvidia")
        touch(root / "targets/aarch64-qnx/include/cuda_runtime_api.h")
        touch(root / "targets/aarch64-qnx/lib/libcudart_static.a")
        self.assert_finds(root, self.configure(CUDA_HOME=root))

    def test_a_build_folder_keeps_its_toolkit(self):
        first, later = self.toolkit("conda"), self.toolkit("nvidia")
        self.configure(build=self.scratch, CUDA_HOME=first)
        self.assert_finds(first, self.configure(build=self.scratch, CUDA_HOME=later))

    def test_architectures_reach_nvcc(self):
        options = ["--architecture=80", "--architecture=90a"]
        output = self.configure(*options, CUDA_HOME=self.toolkit("flat")).stdout
        self.assertIn("compute_80,code=sm_80\t-gencode=arch=compute_90a,code=sm_90a", output)

    def fake_nvcc(self, understood):
        """It leaves PTX as text if it is given `understood`."""
        root = self.toolkit("flat")
        (root / "bin/nvcc").write_text(
            "#!/bin/sh\nfor output; do :; done\n"
            f'case "$*" in *{understood}*) echo ".entry probe(" >"$output" ;;\n'
            '*) echo "nvcc fatal : no such flag" >&2; exit 1 ;; esac\n'
        )
        return root

    def test_sim_takes_the_flags_that_this_nvcc_understands(self):
        for flag in ("--no-compress", "-Xfatbin=-compress=false"):
            options = ["--backend=sim", "--architecture=90", "--nvcc-flag=-G"]
            output = self.configure(*options, CUDA_HOME=self.fake_nvcc(flag)).stdout
            target = "-gencode=arch=compute_90,code=compute_90"
            self.assertIn(f"sim_nvcc_flags=-cudart=none\t{flag}\t{target}\t-G\n", output)

    def test_an_unfit_nvcc_stops_sim_and_no_other_backend(self):
        root = self.fake_nvcc("nothing")
        self.assert_refuses("sim: no such flag", self.configure("--backend=sim", CUDA_HOME=root))
        result = self.configure("--backend=host", "--offer-others", CUDA_HOME=root)
        self.assertEqual(result.returncode, 0, result.output)
        self.assertRegex(
            result.stdout, "backend=host\n.*\nno_sim=.*no such flag.*\nbackends=host\n"
        )

    def test_auto_with_no_gpu_is_sim_if_nvcc_is_fit_and_else_host(self):
        def choice(understood):
            root = self.fake_nvcc(understood)
            options = ["--backend=auto", "--architecture=75", "--architecture=90"]
            return self.configure(*options, CUDA_HOME=root, CUDA_VISIBLE_DEVICES="").stdout

        self.assertRegex(choice("--no-compress"), "(?s)^backend=sim\n.*sim_architecture=90\n")
        self.assertRegex(choice("nothing"), "^backend=host\nreason=.*no such flag")

    def test_other_backends_are_offered_after_the_chosen_one(self):
        root = self.fake_nvcc("--no-compress")
        result = self.configure("--backend=sim", "--offer-others", CUDA_HOME=root)
        self.assertIn("backends=sim\thost\tcuda\n", result.stdout)
        self.assertIn("backends=sim\n", self.configure("--backend=sim", CUDA_HOME=root).stdout)

    def test_what_is_wrong_is_named(self):
        touch(self.scratch / "bare/bin/nvcc")
        self.assert_refuses("libcudart_static.a", self.configure(CUDA_HOME=self.scratch / "bare"))
        self.assert_refuses("CUDACXX is 'nvc'", self.configure(CUDACXX="nvc"))
        several = ["--backend=sim", "--architecture=80", "--architecture=90"]
        self.assert_refuses("not '80,90'", self.configure(*several))
        self.assert_refuses("not 'sm_90'", self.configure("--architecture=sm_90"))
