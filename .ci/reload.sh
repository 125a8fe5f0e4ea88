#!/usr/bin/env bash
# Runs the recipe for hot reloading with a real plugin, in each build that places the crate's code
# differently. Each game gets a process, in which the plugin is the first to use the crate.
set -euo pipefail
cd "$(dirname "$0")/../tests/reload"
export CARGO_TARGET_DIR=$PWD/../../target/reload RUSTFLAGS="-C prefer-dynamic" CARGO_PROFILE_DEV_DEBUG=false

# Takes a build's folder, and the arguments of its `cargo build`.
check() {
  local built=$CARGO_TARGET_DIR/$1 game=0 answer
  cargo build --quiet --locked "${@:2}"
  cp "$built/libplugin.so" "$built/first.so"
  cp "$built/libplugin.so" "$built/second.so"
  export LD_LIBRARY_PATH=$built:$(rustc --print target-libdir)
  while true; do
    answer=$("$built/host" "$built/first.so" "$built/second.so" "$game") || { echo "$*: game $game failed" && exit 1; }
    [ "$answer" = played ] || break
    game=$((game + 1))
  done
  echo "$*: $game games survived a reload"
  [ "$game" -gt 0 ]
}

check debug --features common/track-sites
check release --release
