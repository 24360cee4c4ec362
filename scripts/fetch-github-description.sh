#!/usr/bin/env bash
# Prints the path of GitHub's description (13 MB, MIT), which npm fetches the first time.
set -euo pipefail

version=23.0.2
tools=${TFGEN_TOOLS:-$HOME/.cache/tfgen-tools}
file=$tools/github-$version.json
if [[ ! -e $file ]]; then
    mkdir -p "$tools"
    work=$(mktemp -d "$tools/github.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    (cd "$work" && npm pack --silent "@octokit/openapi@$version" >/dev/null)
    tar -xzf "$work"/*.tgz -C "$work" package/generated/api.github.com.json
    mv "$work/package/generated/api.github.com.json" "$file"
fi
echo "$file"
