#!/usr/bin/env bash
# Runs the tests on other platforms, and checks that the crate compiles for those that cannot be run
# here. It needs Debian, and installs the rest. Name some of the platforms below to do only those.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/install.sh

RUST=1.93.1
ARM=aarch64-unknown-linux-gnu
CHECKED=(aarch64-linux-android aarch64-apple-ios aarch64-apple-darwin x86_64-pc-windows-msvc)
use_rust "$RUST" rust-src "$ARM" "${CHECKED[@]}"
export CARGO_TARGET_DIR=$PWD/target/platforms
mkdir -p "$CARGO_TARGET_DIR"
# A debug build has the largest stack frames. Leaving its debug info out only saves time.
export CARGO_PROFILE_DEV_DEBUG=false

# Takes a platform's name, and the arguments of its `cargo test`.
run_tests() {
  local log=$CARGO_TARGET_DIR/$1.log count test=(cargo test --locked --no-fail-fast "${@:2}")
  # All but the suite make millions of calls, and do not depend on the size of a frame.
  { "${test[@]}" --test suite && "${test[@]}" --test model --test report --test memory --test bytes --config profile.dev.package.laya-pool.opt-level=1; } \
    >"$log" 2>&1 || { grep -v '\.\.\. ok' "$log" && exit 1; }
  count=$(awk '/^test result: ok/ { sum += $4 } END { print sum + 0 }' "$log")
  echo "$1: $count tests passed"
  [ "$count" -gt 0 ]
}

# For the targets whose standard library is built here.
run_tests_with_own_std() {
  RUSTC_BOOTSTRAP=1 run_tests "$@" -Zbuild-std="${BUILD_STD:-std}" --config 'profile.dev.package."*".opt-level=1'
}

windows() {
  local target=x86_64-pc-windows-gnu cc=x86_64-w64-mingw32-gcc extras=$CARGO_TARGET_DIR/windows
  need wine wine wine64
  need "$cc" gcc-mingw-w64-x86-64
  mkdir -p "$extras"
  "$cc" -shared -o "$extras/bcryptprimitives.dll" .ci/bcryptprimitives.c -ladvapi32
  # Building the standard library leaves out these two, which every program is linked with.
  local sysroot && sysroot=$(rustc --print sysroot)
  for object in rsbegin rsend; do
    RUSTC_BOOTSTRAP=1 rustc --target "$target" --emit obj -o "$extras/$object.o" \
      "$sysroot/lib/rustlib/src/rust/library/rtstartup/$object.rs"
  done
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L native=$extras"
  export WINEPREFIX=$extras/wine WINEPATH=$extras WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  run_tests_with_own_std windows --target "$target"
  grep -q 'calls_from_a_thread_locals_destructor.* ok' "$CARGO_TARGET_DIR/windows.log"
}

arm() {
  need qemu-aarch64 qemu-user
  need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
  # Emulation is ten times slower, so the model tries fewer programs.
  PROPTEST_CASES=100 run_tests arm --target "$ARM"
}

i686() {
  local libraries=/usr/i686-linux-gnu/lib
  need i686-linux-gnu-gcc gcc-i686-linux-gnu libc6-dev-i386-cross
  export CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc
  export CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_RUNNER="$libraries/ld-linux.so.2 --library-path $libraries"
  run_tests_with_own_std i686 --target i686-unknown-linux-gnu
}

wasm() {
  local target=wasm32-wasip1 libc=/usr/lib/wasm32-wasi
  need node nodejs
  [ -f "$libc/libc.a" ] || need wasi-libc wasi-libc
  export CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS="-L native=$libc"
  # Node 20 can crash if it collects garbage during a fast call into WASI.
  export CARGO_TARGET_WASM32_WASIP1_RUNNER="node --no-warnings --no-turbo-fast-api-calls $PWD/.ci/wasi-tests.mjs"
  BUILD_STD=std,panic_abort run_tests_with_own_std wasm --target "$target"
  grep -q '^test laya::every_recorded_answer_matches ... ok' "$CARGO_TARGET_DIR/wasm.log"
}

checked() {
  for target in "${CHECKED[@]}"; do
    RUSTFLAGS="-D warnings" cargo check --quiet --locked --all-features --target "$target"
    echo "$target: compiles"
  done
}

[ $# -gt 0 ] || set -- windows arm i686 wasm checked
for platform; do ("$platform"); done
