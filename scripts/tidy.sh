#!/usr/bin/env bash
# Runs clang-tidy, unless it has passed the very same input before. Usage: tidy.sh SOURCE -- FLAG...
set -euo pipefail
cd "$(dirname "$0")/.."
readonly passed=.deps/tidy

# Covers the tool, its settings, the arguments, and every file that clang reads, comments and all.
fingerprint() {
    {
        clang-tidy --version &&
            clang-tidy --dump-config "$1" -- &&
            printf '%s\n' "$@" &&
            clang++ -M -MT '' -D__clang_analyzer__ "$1" "${@:3}" | tr -d ':\134' | xargs sha256sum "$0"
    } | sha256sum | cut -d ' ' -f 1
}

before=$(fingerprint "$@")
[[ ! -e $passed/$before ]] || exit 0
clang-tidy --quiet "$@"
# A file that was edited meanwhile may have been read in either state.
[[ $(fingerprint "$@") == "$before" ]] || exit 0
mkdir -p "$passed"
touch "$passed/$before"
