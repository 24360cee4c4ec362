#!/usr/bin/env bash
# Generates a crate from each description, and builds it with warnings denied.
# Usage: scripts/check-large-crates.sh TFGEN DESCRIPTION...
set -euo pipefail

if [[ $# -lt 2 ]]; then
    echo "usage: $0 TFGEN DESCRIPTION..." >&2
    exit 2
fi
tfgen=$1
shift
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$repository/target}"

for description in "$@"; do
    # One path for every crate, so that the vendored runtime is compiled once.
    rm -rf "$work/new" "$work/crate/src"
    "$tfgen" new "$description" --name large --out "$work/new" --quiet
    if [[ -d "$work/crate" ]]; then
        mv "$work/new/src" "$work/crate/src"
    else
        mv "$work/new" "$work/crate"
    fi
    SECONDS=0
    crate=(--manifest-path "$work/crate/Cargo.toml")
    cargo fmt "${crate[@]}" --check
    cargo rustc "${crate[@]}" --quiet --locked -- -D warnings
    lines=$(find "$work/crate/src/generated" -name '*.rs' -exec cat {} + | wc -l)
    echo "$description: $lines lines, built in $SECONDS s"
done
