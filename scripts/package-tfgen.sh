#!/usr/bin/env bash
# Builds tfgen for this machine, and packs it into FOLDER with its checksum, under the name and in the
# layout that `cargo binstall` looks for. It then generates a crate with what it has packed.
#
#   scripts/package-tfgen.sh FOLDER [EXECUTABLE]    an EXECUTABLE is packed in place of a new build
set -euo pipefail

mkdir -p "${1:?give the folder for the archive}"
out=$(cd "$1" && pwd)
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

host=$(rustc --print host-tuple)
program=tfgen
[[ $host != *windows* ]] || program=tfgen.exe
executable=${2:-$work/bin/$program}
[[ $# -gt 1 ]] || cargo install --locked --profile dist --path "$repository" --root "$work"

version=$("$executable" --version | cut -d' ' -f2)
name=tfgen-$host-v$version
mkdir "$work/$name" "$work/unpacked"
cp "$executable" "$repository"/{LICENSE-APACHE,LICENSE-MIT,README.md} "$work/$name"
cd "$out"
tar -czf "$name.tar.gz" -C "$work" "$name"
openssl dgst -sha256 -r "$name.tar.gz" >"$name.tar.gz.sha256"

tar -xzf "$name.tar.gz" -C "$work/unpacked"
"$work/unpacked/$name/$program" new "$repository/examples/bookshop/openapi.yaml" --out "$work/crate" --quiet
echo "$out/$name.tar.gz"
