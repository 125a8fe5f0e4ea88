#!/usr/bin/env bash
# Runs the README's example in new projects outside the checkout: from the package, and from git.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
export CARGO_TARGET_DIR=$outside/target

cargo package --locked
tar -xzf "$CARGO_TARGET_DIR"/package/laya-pool-*.crate -C "$outside"

# Each file that the README links to must be in the package.
grep -oP '\]\(\K[^)#]+' README.md | (cd "$outside"/laya-pool-*/ && xargs ls >/dev/null)

# Takes a project's name, and the arguments of its `cargo add`.
try() (
  cargo new --quiet --vcs none "$outside/$1"
  cd "$outside/$1"
  cargo add --quiet laya-pool "${@:2}"
  awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$checkout/README.md" >src/main.rs
  cargo run --quiet | grep -x 'Bullet: 10 made, 1000 shots'
)

try from-package --path "$outside"/laya-pool-*/
try from-git --git "file://$checkout"
