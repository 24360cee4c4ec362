#!/usr/bin/env bash
# The checks that need real descriptions, which are not ours to ship.
# Usage: scripts/check-descriptions.sh SPECS TERRAFORM
# SPECS is the folder that docs/corpus.md describes.
set -euo pipefail

if [[ $# -ne 2 ]]; then
    echo "usage: $0 SPECS TERRAFORM" >&2
    exit 2
fi
specs=$(realpath "$1") terraform=$2
cd "$(dirname "$0")/.."
built=${CARGO_TARGET_DIR:-target}/debug
tfgen=$(realpath "$built/tfgen")
github=$(scripts/fetch-github-description.sh)
work=$(mktemp -d)
trap 'kill "$(cat "$work/pid" 2>/dev/null)" 2>/dev/null; rm -rf "$work"' EXIT

entry() {
    echo "$specs/$(jq -r --arg name "$1" '.[] | select(.name == $name).entry' "$specs/manifest.json")"
}

TFGEN_CLIENT=$terraform "$built/examples/corpus" "$specs" "github=$github"
scripts/check-output.sh "$tfgen" "$terraform" "$(entry forgejo)" "$(entry powerdns)"
scripts/servers/powerdns.sh 38053 "$work"
scripts/check-regeneration.sh "$tfgen" "$work/spec.json" "$(entry powerdns)"
scripts/check-large-crates.sh "$tfgen" "$github" "$(entry stripe)" "$(entry cloudflare)" "$(entry kubernetes-apps)"
