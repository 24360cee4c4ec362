#!/usr/bin/env bash
# Installs what `tfgen release` needs for its six platforms, on a Linux machine without rustup,
# and prints the folder to put first on PATH. It needs micromamba and Python's venv module.
#
#   PATH="$(scripts/install-toolchain.sh):$PATH" tfgen release
set -euo pipefail

# The newest Rust for which conda-forge has these standard libraries. The rest are built from source.
rust=1.94.0
zigbuild=0.24.1
zig=0.17.1

tools=${TFGEN_TOOLS:-$HOME/.cache/tfgen-tools}
mkdir -p "$tools"
prefix=$(cd "$tools" && pwd)/release-$rust-$zigbuild-$zig

install() {
    rm -rf "$prefix"
    mkdir -p "$prefix/bin"
    micromamba create --yes --quiet --channel conda-forge --prefix "$prefix/rust" \
        {rust,rust-src,rust-std-{aarch64,x86_64}-apple-darwin}="$rust"
    python3 -m venv "$prefix/python"
    "$prefix/python/bin/pip" install --quiet --disable-pip-version-check \
        "cargo-zigbuild==$zigbuild" "ziglang==$zig"
    # Only these go on PATH: the two environments also hold compilers and a Python of their own.
    ln -s "$prefix"/rust/bin/{cargo,rustc} "$prefix"/python/bin/cargo-zigbuild \
        "$prefix"/python/lib/python*/site-packages/ziglang/zig "$prefix/bin"
    # Written last, so that an interrupted installation is done again.
    touch "$prefix/.installed"
}

exec 9>"$tools/micromamba.lock"
flock 9
[[ -e "$prefix/.installed" ]] || install >&2
echo "$prefix/bin"
