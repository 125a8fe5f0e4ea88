#!/usr/bin/env bash
# Builds the library with the lowest version of each direct dependency that Cargo.toml allows.
set -euo pipefail
cd "$(dirname "$0")/.."
copy=target/lowest/crate
rm -rf "$copy"
mkdir -p "$copy"
cp -r src README.md "$copy"
# The dependencies of the tests would raise some of the versions.
{ sed '/^\[dev-dependencies\]/,$d' Cargo.toml && printf '[workspace]\n[lints.rust]\nunexpected_cfgs = "allow"\n'; } |
  sed "/^\[target.'cfg(laya_pool_loom)'/,/^$/d" >"$copy/Cargo.toml"
cd "$copy"
RUSTC_BOOTSTRAP=1 cargo generate-lockfile --quiet -Zdirect-minimal-versions
cargo build --locked --all-features --target-dir ..
