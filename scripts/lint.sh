#!/usr/bin/env bash
# Runs every linter; the arguments are the compiler's flags. With --format, rewrites the sources instead.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:$PWD/.deps/ruff/bin

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
readonly native=('*.cpp' '*.h' '*.hpp' '*.cu' '*.cuh' '*.cl' '*.js')

if [[ ${1-} == --format ]]; then
    files "${native[@]}" | xargs -0 clang-format -i
    ruff format --no-cache --quiet
    exit 0
fi

files "${native[@]}" | xargs -0 clang-format --dry-run --Werror
git grep -zlE --untracked '^(#!/.*[/ ](ba)?sh$|# shellcheck shell=)' | xargs -0 shellcheck
ruff check --no-cache --quiet
ruff format --no-cache --quiet --check
mypy --no-error-summary
scripts/check_layout.py .

# One line of arguments for each run of clang-tidy. Most of its time goes on the libraries' headers, so it
# takes a folder's files as one, where their private names do not clash.
tidy_runs() {
    local -r joined='^(src/cli|src|kernels|tests/(unit|opencl|gpu|emulator|support))/'
    local -r apart='pow/reference|stand_in|emulator/card'
    files '*.cpp' | tr '\0' '\n' | awk -v joined="$joined" -v apart="$apart" -v flags="$*" '
        { key = $0 !~ apart && match($0, joined) ? substr($0, 1, RLENGTH) : $0 }
        key in run { run[key] = run[key] " -include " $0; next }
        { run[key] = $0 " -- " flags }
        END { for (key in run) print run[key] }'
}

# Device code is checked where the CPU backend includes it; launch code has nvcc's warnings alone.
tidy_runs "$@" | xargs -P "$(nproc)" -L 1 scripts/tidy.sh 2>&1 | sed -E '/^[0-9]+ warnings? generated\.$/d'
echo "The linters found nothing."
