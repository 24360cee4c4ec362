#!/usr/bin/env bash
# Regenerates a provider from one real version of an API into another and back, and prints the diff.
# It fails if a resource is lost or renamed on the way forward, or if the way back is not exact.
# Usage: scripts/check-regeneration.sh TFGEN OLDER NEWER
set -euo pipefail

if [[ $# -ne 3 ]]; then
    echo "usage: $0 TFGEN OLDER NEWER" >&2
    exit 2
fi
tfgen=$1 older=$2 newer=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$tfgen" new "$older" --name api --out "$work/crate" --quiet
cp -r "$work/crate/docs" "$work/first-docs"
"$tfgen" diff "$work/crate" --spec "$newer" --quiet
"$tfgen" generate "$work/crate" --spec "$newer" --allow-breaking --quiet
"$tfgen" generate "$work/crate" --check --quiet
for page in "$work"/first-docs/resources/*; do
    if [[ ! -f "$work/crate/docs/resources/${page##*/}" ]]; then
        echo "the resource of ${page##*/} was lost" >&2
        exit 1
    fi
done
"$tfgen" generate "$work/crate" --spec "$older" --allow-breaking --quiet
diff -r "$work/first-docs" "$work/crate/docs"
