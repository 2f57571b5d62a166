#!/usr/bin/env bash
# Installs what is missing, builds lbmsim and runs it.
#   ./run.sh                  runs the lid-driven cavity
#   ./run.sh CASE.ini ...     runs any case; every argument goes to lbmsim
#   ./run.sh test [OPTION...] runs the tests; the options go to ctest
#   ./run.sh lint             checks the format and runs the linters
# LBMSIM_BUILD names the build folder (build), and LBMSIM_CMAKE holds more options for cmake.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
build=${LBMSIM_BUILD:-$root/build}
venv=${LBMSIM_VENV:-$root/.venv}
read -ra cmake_options <<<"${LBMSIM_CMAKE:-}"

build_packages=(gcc libc6-dev make cmake pkg-config ocl-icd-opencl-dev libglib2.0-dev libpng-dev zlib1g-dev libinih-dev
    libmuparser-dev libcairo2-dev libjansson-dev libudunits2-dev libcsv-dev libtiff-dev fonts-dejavu-core)
test_packages=(libcmocka-dev pocl-opencl-icd oclgrind pngcheck openmpi-bin libopenmpi-dev locales python3-venv dpkg-dev file
    libgl1 libxrender1)
lint_packages=(clang-format clang-tidy shellcheck git python3-venv)

say() {
    echo "run.sh: $*" >&2
}

# Prints those of the packages that this release of the system has.
on_offer() {
    local package
    for package in "$@"; do
        [[ $(LC_ALL=C apt-cache policy "$package") != *"Candidate: "[0-9]* ]] || echo "$package"
    done
}

# apt installs nothing if it lacks one of the packages, so it is asked only for those that it has.
install_on_offer() {
    local offered apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    command -v apt-get >/dev/null && command -v "${apt[0]}" >/dev/null || return 0
    # A package that the release lacks must not ask for a password on every run.
    [[ -n $(on_offer "$@") || -z $(apt-get indextargets) ]] || return 0
    "${apt[@]}" update >&2 || true
    mapfile -t offered < <(on_offer "$@")
    ((${#offered[@]})) || return 0
    say "installing ${offered[*]}"
    "${apt[@]}" install -y --no-install-recommends "${offered[@]}" >/dev/null || true
}

not_installed() {
    local package
    for package in "$@"; do
        # shellcheck disable=SC2016
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || echo "$package"
    done
}

# It lists what it cannot install, and goes on: the packages may be there under other names.
install_packages() {
    local missing
    mapfile -t missing < <(not_installed "$@")
    ((${#missing[@]})) || return 0
    install_on_offer "${missing[@]}"
    mapfile -t missing < <(not_installed "${missing[@]}")
    ((${#missing[@]} == 0)) || say "going on without Debian packages that cannot be installed here: ${missing[*]}"
}

install_python_packages() {
    cmp -s "$root/tests/requirements.txt" "$venv/requirements.txt" && return 0
    say "installing $(xargs <"$root/tests/requirements.txt") into $venv"
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$root/tests/requirements.txt" >&2
    cp "$root/tests/requirements.txt" "$venv/"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

configure() {
    quietly cmake -S "$root" -B "$build" "$@" "${cmake_options[@]}"
}

compile() {
    [[ -x $build/lbmsim ]] || say "building in $build"
    quietly cmake --build "$build" --parallel "$(nproc)" "$@"
}

configure_tests() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    install_python_packages
    configure -DLBMSIM_TESTS=ON "-DLBMSIM_PYTHON=$venv/bin/python"
}

lint() {
    local status=0 settings=tests/pyproject.toml
    cd "$root"
    git ls-files -z '*.c' '*.h' '*.cl' | xargs -0 clang-format --dry-run -Werror || status=1
    "$venv/bin/ruff" check --config "$settings" . || status=1
    "$venv/bin/ruff" format --check --config "$settings" . || status=1
    git ls-files -z '*.py' ':!tests' | xargs -0 -r "$venv/bin/mypy" --config-file "$settings" || status=1
    git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck || status=1
    git ls-files -z '*.c' | xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated/d' || status=1
    return "$status"
}

case ${1:-} in
test)
    configure_tests
    compile
    cd "$build"
    # PoCL would hide a division by zero in the host code too.
    export POCL_SIGFPE_HANDLER=0
    # For a build with LBMSIM_SANITIZE. The leak check can crash on the thread storage of libraries loaded at run time.
    export ASAN_OPTIONS=intercept_tls_get_addr=0
    export LSAN_OPTIONS="suppressions='$root/tests/leaks.supp':print_suppressions=0" G_SLICE=always-malloc
    exec ctest --output-on-failure --timeout 900 --parallel "$(nproc)" "${@:2}"
    ;;
lint)
    install_packages "${lint_packages[@]}"
    configure_tests
    lint
    ;;
*)
    install_packages "${build_packages[@]}"
    [[ -x $build/lbmsim ]] || configure
    compile --target lbmsim
    "$build/lbmsim" devices >/dev/null 2>&1 || install_packages pocl-opencl-icd
    (($#)) || set -- "$root/configs/cavity.ini"
    exec "$build/lbmsim" "$@"
    ;;
esac
