"""--coverage: one valid lcov file, however many processes counted."""

import shutil
import subprocess

import harness
import running


class Coverage(running.WithFolder):
    def setUp(self):
        super().setUp()
        self.source = self.folder / "kernel.inl"
        self.source.write_text("if (a % 2)\n    odd();\nnever();\n")
        self.path = self.folder / "kernels.info"

    def start(self, *flags, program=None):
        """With a relative path, which the cases' chdir must not move."""
        return subprocess.Popen(
            [program or harness.fixture("runner_coverage"), "--coverage=kernels.info", *flags],
            cwd=self.folder,
            env=running.environment(RUNNER_SOURCE=self.source),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def cover(self, *flags, **options):
        self.assertEqual(self.start("--filter=covers/*", *flags, **options).wait(60), 0)

    def assert_counts(self, even, odd):
        """Each run of the kernel counts in two instantiations."""
        lines = ["TN:", f"SF:{self.source}", f"BRDA:1,0,0,{2 * odd}", f"BRDA:1,0,1,{2 * even}"]
        lines += ["BRDA:3,0,0,-", "BRF:3", "BRH:2", f"DA:1,{2 * (even + odd)}", f"DA:2,{2 * odd}"]
        lines += ["DA:3,0", "LF:3", "LH:2", "end_of_record"]
        self.assertEqual(self.path.read_text().splitlines(), lines)

    def test_executors_are_summed_and_a_new_run_replaces_the_file(self):
        for mode in ("-j1", "-j3", "--isolate", "--no-fork"):
            self.cover(mode)
            self.assert_counts(3, 2)

    def test_shrinking_does_not_count(self):
        self.assertEqual(self.start("--filter=shrinks/*", "--shrink=100").wait(60), 1)
        self.assert_counts(1, 1)

    def test_shards_share_a_file_and_each_counts_once(self):
        for count in (3, 3, 2):
            shards = [self.start("--filter=covers/*", f"--shard={i}/{count}") for i in range(count)]
            self.assertEqual([shard.wait(60) for shard in shards], [0] * count)
            self.assert_counts(3, 2)
        self.cover()
        self.assert_counts(3, 2)
        self.assertFalse((self.folder / "kernels.info.parts").exists())

    def test_the_targets_of_a_harness_share_a_file_until_it_is_removed(self):
        other = self.folder / "other"
        other.symlink_to(harness.fixture("runner_coverage"))
        self.cover("--harness")
        self.cover("--harness", program=other)
        self.assert_counts(6, 4)
        self.path.unlink()
        self.cover("--harness")
        self.assert_counts(3, 2)

    def test_genhtml_reads_it(self):
        if not shutil.which("genhtml"):
            self.skipTest("genhtml is not installed")
        self.cover()
        result = harness.run("genhtml", "--branch-coverage", "-o", self.folder / "html", self.path)
        self.assertEqual(result.returncode, 0, result.output)
        self.assertRegex(result.stdout, r"(?s)2 of 3 lines.*2 of 3 branches")

    def test_refusals(self):
        for flags, backend, words in [
            ([f"--coverage={self.path}"], "host", "need the sim backend"),
            (["--coverage-libraries"], "cuda", "need the sim backend"),
            (["--coverage-libraries"], "sim", "goes with --coverage"),
            ([f"--coverage={self.folder}/missing/file"], "sim", "cannot write"),
            (["--coverage=/" + "x" * 4096], "sim", "under 4096 bytes"),
        ]:
            result = running.run(*flags, program="runner_coverage", RUNNER_BACKEND=backend)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(words, result.stderr)
