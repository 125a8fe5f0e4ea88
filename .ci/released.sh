#!/usr/bin/env bash
# Runs the doc examples and the example programs of the last release against today's library, as an
# outside crate would. A program that follows the released docs must keep working.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
RELEASE=be4a9ca
export CARGO_TARGET_DIR=$checkout/target/released CARGO_PROFILE_DEV_DEBUG=false

rm -rf "${CARGO_TARGET_DIR:?}/$RELEASE"
mkdir -p "$CARGO_TARGET_DIR/$RELEASE"
cd "$CARGO_TARGET_DIR/$RELEASE"
git -C "$checkout" archive "$RELEASE" src README.md ':(glob)examples/*.rs' | tar -x
cp "$checkout/Cargo.lock" .
cat >Cargo.toml <<END
[package]
name = "released"
edition = "2024"

[workspace]

[lib]
path = "docs.rs"

[dependencies]
laya-pool = { path = "$checkout" }
END
# Its examples may use any dependency that it had.
git -C "$checkout" show "$RELEASE:Cargo.toml" |
  awk '/^\[/ { inside = /dependencies\]/ && !/loom/; next } inside && /^[a-z]/ && !seen[$1]++ { sub(/, optional = true/, ""); print }' >>Cargo.toml

# The library is the release's docs, without its code.
while read -r file; do
  sed -nE 's,^ *//[/!] ?,,p' "$file" >"$file.md"
done < <(find src -name '*.rs')
# The module `recycle` is gone, so the examples that use it are left out.
rm -r src/recycle
find README.md src -name '*.md' -exec perl -0pi -e 's/^```.*?^```$/$& =~ m{\brecycle::} ? "" : $&/gmse' {} +
find README.md src -name '*.md' -size +0 | sort |
  awk '{ printf "#[doc = include_str!(\"%s\")]\npub mod page_%d {}\n", $0, NR }' >docs.rs

cargo test --quiet --doc >docs.log 2>&1 || { cat docs.log && exit 1; }
for example in examples/*.rs; do
  cargo run --quiet --example "$(basename "$example" .rs)" >/dev/null
done
count=$(awk '/^test result: ok/ { sum += $4 } END { print sum + 0 }' docs.log)
echo "$RELEASE: $count doc examples passed, and its programs ran"
[ "$count" -gt 0 ]
