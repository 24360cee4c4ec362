#!/usr/bin/env bash
# Applies each example of a description's provider on the mock, alone and as it stands, with no
# variable set. It fails unless every example is valid and four in five apply.
# Usage: scripts/check-examples.sh TFGEN TERRAFORM DESCRIPTION [FOLDER-GLOB]
set -euo pipefail

if [[ $# -lt 3 ]]; then
    echo "usage: $0 TFGEN TERRAFORM DESCRIPTION [FOLDER-GLOB]" >&2
    exit 2
fi
tfgen=$(realpath "$1") terraform=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE="$work/cli.tfrc" tfgen terraform work
touch "$TF_CLI_CONFIG_FILE"
"$tfgen" new "$3" --name api --out "$work/crate" --quiet

try() {
    local example=$1 name=${1#"$work/crate/examples/"} module outcome=applied
    module=$(mktemp -d --tmpdir="$work")
    cp "$example"/*.tf "$module"
    sed '/^}/q' "$work/crate/examples/provider/provider.tf" >"$module/requirements.tf"
    run() { "$tfgen" dev "$work/crate" --mock --quiet -- "$terraform" -chdir="$module" "$@" -no-color >"$module/log" 2>&1; }
    if ! run apply -auto-approve -input=false; then
        outcome="failed: $(grep --max-count=1 Error "$module/log" || true)"
        run validate || outcome="INVALID: $(grep --max-count=1 Error "$module/log" || true)"
    fi
    echo "$name $outcome"
}
export -f try

find "$work/crate/examples" -name '*.tf' -path "*/examples/${4:-*}/*" -not -name provider.tf -printf '%h\n' | sort |
    xargs --max-procs=2 --replace bash -c 'try "$@"' _ {} >"$work/results"
total=$(wc -l <"$work/results")
applied=$(grep --count ' applied$' "$work/results" || true)
grep --invert-match ' applied$' "$work/results" | sort || true
echo "$applied of $total examples apply"
! grep --quiet INVALID "$work/results" && ((applied * 5 >= total * 4))
