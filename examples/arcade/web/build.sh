#!/usr/bin/env bash
# Builds the game for a browser. It needs Rust's wasm32-unknown-unknown target.
set -euo pipefail
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
site=target/site

# The JavaScript loader supplies the symbols that macroquad leaves undefined.
cargo rustc --release --locked --target "$target" --target-dir target -- -C link-arg=--import-undefined

# That loader must be the one of the macroquad version that was just built.
macroquad=$(cargo metadata --locked --format-version 1 --filter-platform "$target" |
  grep -oE '"manifest_path":"[^"]*macroquad-[0-9][^"]*"' | cut -d '"' -f 4)
mkdir -p "$site"
cp web/index.html "${macroquad%Cargo.toml}js/mq_js_bundle.js" "target/$target/release/laya-pool-arcade.wasm" "$site"
echo "Built. Serve it, for example with: python3 -m http.server --bind 127.0.0.1 --directory \"$PWD/$site\""
