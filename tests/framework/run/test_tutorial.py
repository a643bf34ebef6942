"""Follows docs/tutorial.md."""

import re
import shutil

import harness
from workplace import COMMAND, Workplace

FAILURE = """\
2_reference.c:11: add wrote past the end of `sums` (1 x int32_t): 4 bytes of the guard zone, at [1]
"""


class Tutorial(Workplace):
    def follow(self, *command):
        folder = self.folder / "tutorial"
        if not folder.exists():
            shutil.copytree(harness.ROOT / "examples/tutorial", folder)
        return harness.run(*command, cwd=folder, env=self.environment).output

    def test_each_step_stands_alone(self):
        counts = {"1_kernel": 1, "2_reference": 1, "3_types": 17, "4_own_type": 3, "5_variants": 6}
        for step, count in counts.items():
            output = self.follow(COMMAND, "run", f"{step}.c", "--backend", harness.BACKEND)
            self.assertIn(f"\n{count} passed, 0 failed, 0 skipped", output)

    def test_the_failure_and_its_replay(self):
        self.follow("sed", "-i", "s/i < count/i <= count/", "add.inl")
        output = self.follow(COMMAND, "run", "2_reference.c", "--backend", "host")
        self.assertIn(FAILURE, output)
        self.assertIn(FAILURE, self.follow("sh", "-c", re.search("replay: (.*)", output)[1]))
