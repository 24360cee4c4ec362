#!/usr/bin/env bash
# For each description, checks what tfgen writes without compiling it: regenerating changes nothing,
# `inspect --yaml` gives the same provider, and every example is valid and formatted.
# Usage: scripts/check-output.sh TFGEN TERRAFORM DESCRIPTION...
set -euo pipefail

if [[ $# -lt 3 ]]; then
    echo "usage: $0 TFGEN TERRAFORM DESCRIPTION..." >&2
    exit 2
fi
tfgen=$1 terraform=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE="$work/cli.tfrc"
touch "$TF_CLI_CONFIG_FILE"

check() {
    "$tfgen" new "$1" --name api --out "$work/crate" --quiet &&
        "$tfgen" generate "$work/crate" --check --quiet &&
        "$tfgen" inspect "$work/crate" --yaml --quiet >"$work/api.yaml" &&
        "$tfgen" new "$work/api.yaml" --out "$work/again" --quiet &&
        diff -r "$work/crate/src" "$work/again/src" &&
        diff -r "$work/crate/docs" "$work/again/docs" &&
        gather '*.tf' >"$work/module/main.tf" &&
        gather '*.tfquery.hcl' >"$work/module/main.tfquery.hcl" &&
        "$terraform" -chdir="$work/module" fmt -check -diff &&
        "$tfgen" dev "$work/api.yaml" -- "$terraform" -chdir="$work/module" validate -query -no-color >"$work/log" ||
        return 1
}

gather() {
    find "$work/crate/examples" -name "$1" -exec cat {} +
}

status=0
for description in "$@"; do
    rm -rf "$work/crate" "$work/again" "$work/module"
    mkdir "$work/module"
    if check "$description"; then
        echo "ok      $description"
    else
        echo "FAILED  $description"
        status=1
    fi
done
exit "$status"
