# shellcheck shell=bash
# Finds or installs the tools that ./dev needs. When all are present, nothing touches the network.

# Before 1.4, Meson does not rebuild a .cu file when a header changes.
oldest_meson=1.4

venv=${root:?}/.venv
PATH=$venv/bin:$PATH

say() {
    echo "dev: $*" >&2
}

die() {
    say "$@"
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

can_use_apt() {
    have apt-get && { [[ $(id -u) == 0 ]] || { have sudo && sudo true; }; }
}

apt_get() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $(id -u) == 0 ]] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=120 -o Acquire::http::Timeout=15 "$@" \
        </dev/null >/dev/null
}

apt_install() {
    apt_get install --no-install-recommends "$@"
}

require_packages() {
    (($#)) || return 0
    if can_use_apt; then
        say "installing with apt-get: $*"
        # One unreachable source fails the update, though the others may have all that is needed.
        apt_get update || true
        apt_install "$@" && return
    fi
    die "cannot install these Debian packages; install them or their equivalents and run again: $*"
}

require_python_packages() {
    (($#)) || return 0
    python3 -c 'import ensurepip' 2>/dev/null || require_packages python3-venv
    say "installing into .venv with pip: $*"
    if ! [[ -x $venv/bin/pip ]]; then
        python3 -m venv --system-site-packages "$venv"
    fi
    # A copy that pip can see elsewhere may have no command on PATH.
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --ignore-installed "$@" ||
        die "pip failed; put these on PATH and run again: $*"
    hash -r
}

meson_is_recent() {
    local version
    version=$(meson --version 2>/dev/null) &&
        printf '%s\n' "$oldest_meson" "$version" | sort --check=quiet --version-sort
}

install_build_tools() {
    local missing=()
    # Unquoted, because CC may be several words, as in "ccache gcc".
    ${CC:-cc} -E -x c - <<<'#include <stdio.h>' &>/dev/null || missing+=(gcc libc6-dev)
    if have nvcc && ! have g++; then
        missing+=(g++)
    fi
    have ninja || missing+=(ninja-build)
    have pkg-config || missing+=(pkg-config)
    pkg-config --exists criterion 2>/dev/null || missing+=(libcriterion-dev)
    have python3 || missing+=(python3)
    if meson_is_recent; then
        require_packages "${missing[@]}"
    else
        # Asked for now, so that someone without root is given the whole list at once.
        python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
        require_packages "${missing[@]}"
        require_python_packages "meson>=$oldest_meson"
    fi
}

# Only some tests need these, and they skip without them.
install_test_tools() {
    local tool missing=() absent=()
    python3 -c 'import numpy' 2>/dev/null || (require_python_packages numpy) ||
        say "cannot install NumPy; the tests that need it will be skipped"
    python3 -c 'import pytest' 2>/dev/null || (require_python_packages pytest) ||
        say "cannot install pytest; the test that needs it will be skipped"
    for tool in g++ clang cmake git chromium gdb; do
        have "$tool" || missing+=("$tool")
    done
    have genhtml || missing+=(lcov)
    [[ -d /usr/include/gtest ]] || missing+=(libgtest-dev)
    [[ -d /usr/include/catch2 ]] || missing+=(catch2)
    python3 -c 'import ctypes; ctypes.CDLL("libblas.so.3")' 2>/dev/null ||
        missing+=(libopenblas0-serial)
    ((${#missing[@]})) || return 0
    if can_use_apt && apt_get update --error-on=any -o Acquire::Retries=0 2>/dev/null; then
        say "installing with apt-get, for some of the tests: ${missing[*]}"
        for tool in "${missing[@]}"; do
            apt_install "$tool" || absent+=("$tool")
        done
    else
        absent=("${missing[@]}")
    fi
    if ((${#absent[@]})); then
        say "cannot install ${absent[*]}; the tests that need them will be skipped"
    fi
}
