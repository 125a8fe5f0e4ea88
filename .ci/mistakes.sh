#!/usr/bin/env bash
# Compiles each file in tests/mistakes, which must fail. The message must contain the text of each
# `//~` line of the file, and that of no `//-` line.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}/debug
cargo build --quiet --locked

for file in tests/mistakes/*.rs; do
  if message=$(rustc --edition 2024 --emit metadata --out-dir "$target/mistakes" -L "$target/deps" \
    --extern "laya_pool=$target/liblaya_pool.rlib" "$file" 2>&1); then
    echo "$file compiles" && exit 1
  fi
  while read -r mark text; do
    [[ $message == *"$text"* ]] && found='//~' || found='//-'
    [ "$found" = "$mark" ] || { printf '%s\n%s: fails "%s %s"\n' "$message" "$file" "$mark" "$text" && exit 1; }
  done < <(grep -E '^//[~-] ' "$file")
  echo "$file: ok"
done
