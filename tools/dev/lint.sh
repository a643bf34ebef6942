# shellcheck shell=bash
# `./dev lint`. Every linter runs, so that one pass shows all that there is to mend.

# Pinned, because each release finds new faults in old code.
python_linters=(ruff==0.17.8 mypy==2.5.0)

install_linters() {
    local tool pin missing=()
    for tool in clang-format clang-tidy shellcheck; do
        have "$tool" || missing+=("$tool")
    done
    require_packages "${missing[@]}"
    missing=()
    for pin in "${python_linters[@]}"; do
        [[ "$("${pin%==*}" --version 2>/dev/null) " == "${pin/==/ } "* ]] || missing+=("$pin")
    done
    require_python_packages "${missing[@]}"
}

# on_files PATTERN COMMAND...: runs the command on the sources whose path matches the pattern.
on_files() {
    find . -type d \( -name '.?*' ! -name .ci -o -exec test -e '{}/build.ninja' \; \) -prune \
        -o -type f -regextype posix-extended -regex "\./($1)" -printf '%P\0' |
        sort -z | xargs -0 "${@:2}"
}

check() {
    local name=$1 start=$SECONDS verdict=clean
    if ! on_files "${@:2}"; then
        verdict=FAILED
        failed+=("$name")
    fi
    say "$name: $verdict ($((SECONDS - start)) s)"
}

task_lint() {
    (($# == 0)) || die "lint takes no arguments"
    # Only a build for the host has kernel templates as C, which clang-tidy can read.
    if [[ -z ${CT_BUILD_DIR:-}${backend:-} ]]; then
        build=${root:?}/build-host backend=host
    fi
    prepare
    install_linters
    cd "${root:?}" || exit
    local failed=()
    check clang-format '.*\.(c|h|inl|cu|cuh)' clang-format --dry-run --Werror
    check 'ruff check' '.*\.py' ruff check --quiet
    check 'ruff format' '.*\.py' ruff format --quiet --diff
    check mypy '(tools|bench|framework)/.*\.py|tests/faults/run_faults\.py' mypy --strict --no-error-summary
    check shellcheck 'dev|\.ci/run|.*\.sh' shellcheck
    check clang-tidy '.*\.c' python3 tools/dev/tidy.py "${build:?}"
    ((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
}
