#!/usr/bin/env bash
# Runs the tests and examples of each release against today's library, as an outside crate would.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
RELEASES=(abd0741 c45ab83)
export CARGO_TARGET_DIR=$checkout/target/released CARGO_PROFILE_DEV_DEBUG=false

for release in "${RELEASES[@]}"; do (
  rm -rf "${CARGO_TARGET_DIR:?}/$release"
  mkdir -p "$CARGO_TARGET_DIR/$release"
  cd "$CARGO_TARGET_DIR/$release"
  git -C "$checkout" archive "$release" tests ':(glob)examples/*.rs' | tar -x
  cp "$checkout/Cargo.lock" .
  cat >Cargo.toml <<END
[package]
name = "released-$release"
edition = "2024"

[workspace]

[features]
default = ["spawn"]
spawn = []
track-sites = ["laya-pool/track-sites"]

[lints.rust]
unexpected_cfgs = "allow"

[dependencies]
laya-pool = { path = "$checkout" }
END
  # Its tests and examples may use any dependency that it had.
  git -C "$checkout" show "$release:Cargo.toml" |
    awk '/^\[/ { inside = /^\[(dev-)?dependencies\]/; next } inside && /^[a-z]/ && !seen[$1]++ { sub(/, optional = true/, ""); print }' >>Cargo.toml
  mapfile -t skips < <(awk -v release="$release" '$1 == release { print "--skip=" $2 }' "$checkout/.ci/corrected.txt")
  cargo test --quiet --no-fail-fast --tests -- "${skips[@]}" >tests.log 2>&1 || { cat tests.log && exit 1; }
  for example in examples/*.rs; do
    cargo run --quiet --example "$(basename "$example" .rs)" >/dev/null
  done
  count=$(awk '/^test result: ok/ { sum += $4 } END { print sum + 0 }' tests.log)
  echo "$release: $count tests passed, and its examples ran"
  [ "$count" -gt 0 ]
); done

# It takes over ten minutes to build, so it runs only where it is installed.
if cargo semver-checks --version >/dev/null 2>&1; then
  cargo semver-checks --baseline-rev "${RELEASES[-1]}" --release-type minor --default-features
else
  echo "semver: not checked, since cargo-semver-checks is not installed"
fi
