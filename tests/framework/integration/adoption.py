"""Copies of Cuterion outside the checkout, under a path with a space."""

import functools
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

import harness

_scratch = tempfile.TemporaryDirectory(prefix="cuterion user ")
SCRATCH = Path(_scratch.name)
# pkg-config's variables hold a backslash before each space in the path of a moved prefix.
_plain_scratch = tempfile.TemporaryDirectory()

not_on_gpu = unittest.skipIf(harness.BACKEND == "cuda", "the backend does not change this")


def succeed(*command, **options):
    result = harness.run(*command, timeout=600, **options)
    if result.returncode:
        raise AssertionError(f"{command} exited with {result.returncode}:\n{result.output[-8000:]}")
    return result.output


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            raise unittest.SkipTest(f"{program} is not installed")


def edit(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1, f"{path} has {text.count(old)} of {old!r}"
    path.write_text(text.replace(old, new))


def option(name):
    """Its value in the build under test."""
    options = json.loads((harness.BUILD / "meson-info/intro-buildoptions.json").read_bytes())
    return next(entry["value"] for entry in options if entry["name"] == name)


def backend_options(scope=""):
    return [f"-D{scope}ct_backend={harness.BACKEND}", f"-D{scope}gpu_arch={option('gpu_arch')}"]


@functools.cache
def sources():
    """The tree as it is now, committed or not, without its build folders."""
    copy = SCRATCH / "cuterion"
    copy.mkdir()
    for path in harness.ROOT.iterdir():
        if (path / "meson.build").exists():
            shutil.copytree(path, copy / path.name, ignore=shutil.ignore_patterns("__pycache__"))
        elif path.is_file() and path.name != ".git":
            shutil.copy(path, copy)
    return copy


@functools.cache
def repository():
    need("git")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
        succeed("git", *command, cwd=sources())
    return sources()


def configure_library(source, build, *options):
    quick = ["-Dtests=disabled", "-Dbuildtype=plain", "--fatal-meson-warnings"]
    succeed("meson", "setup", source, build, *quick, *backend_options(), *options)


def install(source, prefix, *options):
    """Nothing installed may need the folder that it came from, so this removes it."""
    configure_library(source, source / "build", f"--prefix={prefix}", "--libdir=lib", *options)
    succeed("meson", "install", "-C", source / "build")
    shutil.rmtree(source)
    return prefix


def stage(folder):
    """Installs the build under test and moves it to `folder`, which saves compiling it again."""
    with tempfile.TemporaryDirectory(dir=SCRATCH) as staging:
        succeed("meson", "install", "-C", harness.BUILD, "--no-rebuild", "--destdir", staging)
        shutil.move(staging + option("prefix"), folder)
    return folder


@functools.cache
def prefix():
    if option("b_sanitize") in ("none", []) and not option("b_coverage"):
        return stage(Path(_plain_scratch.name, "prefix"))
    # An instrumented library would not link into a plain project.
    return install(shutil.copytree(sources(), SCRATCH / "to install"), SCRATCH / "prefix")


def finding(installed):
    """An environment in which pkg-config and CMake find an installed Cuterion."""
    folders = [
        *map(str, installed.glob("lib*/**/pkgconfig")),
        os.environ.get("PKG_CONFIG_PATH", ""),
    ]
    found = {"PKG_CONFIG_PATH": os.pathsep.join(folders), "CMAKE_PREFIX_PATH": str(installed)}
    return {**os.environ, **found}
