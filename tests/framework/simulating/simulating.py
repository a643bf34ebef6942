"""Runs `cuterion sim` in a folder outside the checkout, with a cache of its own."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).parent
_scratch = tempfile.TemporaryDirectory()
PROJECT = Path(_scratch.name, "a project")
shutil.copytree(HERE / "project", PROJECT)
ENVIRONMENT = {**os.environ, "CUTERION_CACHE": f"{_scratch.name}/cache"}


def sim(*words, folder=PROJECT):
    return harness.run(
        harness.BUILD / "bin/cuterion", "sim", *words, cwd=folder, env=ENVIRONMENT, timeout=600
    )


def succeed(*words):
    result = sim(*words)
    if result.returncode:
        raise AssertionError(f"{words} exited with {result.returncode}:\n{result.output[-8000:]}")
    return result


def need(program):
    if not shutil.which(program):
        raise unittest.SkipTest(f"{program} is not installed")


def has_header(name):
    source = PROJECT / "probe.cpp"
    source.write_text(f"#if !__has_include(<{name}>)\n#error\n#endif\n")
    return not harness.run("g++", "-E", f"-I{harness.settled()['cuda_include']}", source).returncode


def need_header(name):
    if not has_header(name):
        raise unittest.SkipTest(f"{name} is not installed")


def compile_c(source, *libraries):
    """With the toolkit's own libraries, as for a GPU. Gives the program."""
    folders = harness.settled()
    program = PROJECT / source.stem
    include, library = folders["cuda_include"], folders["cuda_library"]
    succeed("cc", "-g", source, f"-I{include}", f"-L{library}", *libraries, "-o", program)
    return program
