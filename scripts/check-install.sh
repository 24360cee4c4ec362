#!/usr/bin/env bash
# Installs tfgen from Git and from its packaged archives, and checks that both work with the
# checkout gone: they write the same crate, and that crate is clean, builds and starts.
# It tests the last commit. The builds are unoptimised and share the checkout's target folder.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$repository/target}"

# Cargo would take the checkout's own builds of these packages for the installed ones, and the reverse.
forget_builds() {
    cargo clean --quiet --manifest-path "$repository/Cargo.toml" -p tfgen -p tfgen-generator -p tfgen-runtime
}
trap 'cd /; rm -rf "$work"; forget_builds' EXIT

git clone --quiet "$repository" "$work/checkout"
cp "$work/checkout/tests/fixtures/everything.yaml" "$work/api.yaml"
cd "$work"

forget_builds
cargo install --quiet --debug --locked --git "file://$work/checkout" --root git tfgen

(cd checkout && cargo package --quiet --workspace --no-verify --target-dir "$work/packaged")
mkdir archives
for archive in packaged/package/tfgen-*.crate; do
    tar -xzf "$archive" -C archives
done
rm -rf checkout packaged
generator=$(echo "$work"/archives/tfgen-generator-*)
runtime=$(echo "$work"/archives/tfgen-runtime-*)
forget_builds
cargo install --quiet --debug --path archives/tfgen-[0-9]* --root package \
    --config "patch.crates-io.tfgen-generator.path='$generator'" \
    --config "patch.crates-io.tfgen-runtime.path='$runtime'"
rm -rf archives

# The crate lies inside another workspace, which must not claim it.
printf '[workspace]\n' >Cargo.toml
git/bin/tfgen new api.yaml --out from-git --quiet
package/bin/tfgen new api.yaml --out from-package --quiet
diff -r from-git from-package

# From here the crate's own Cargo configuration is not read, which would rebuild what is shared.
cd "$repository"
crate=(--manifest-path "$work/from-package/Cargo.toml")
cargo fmt "${crate[@]}" --check
cargo clippy "${crate[@]}" --quiet --locked --all-targets -- -D warnings
cargo test "${crate[@]}" --quiet --locked
cargo build "${crate[@]}" --quiet --locked

mkfifo "$work/handshake"
TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2 \
    PLUGIN_PROTOCOL_VERSIONS=6 TF_DISABLE_PLUGIN_TLS=1 TMPDIR="$work" \
    "$CARGO_TARGET_DIR/debug/terraform-provider-odd-one" >"$work/handshake" &
provider=$!
read -r -t 60 handshake <"$work/handshake" || true
kill "$provider"
if [[ "$handshake" != "1|6|"* ]]; then
    echo "the provider did not start: $handshake" >&2
    exit 1
fi
echo "Both installations write the same crate, which builds and starts."
