# Sourced by `run`. Installs what is missing, and sets CHROMIUM and with_oldest_rust.

OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
source .ci/install.sh

need valgrind valgrind
need size binutils
need npm nodejs npm
[ -n "${CHROMIUM:-}" ] || need chromium chromium
CHROMIUM=${CHROMIUM:-$(command -v chromium)}
npm install --prefix .ci/browser --no-audit --no-fund --no-package-lock --silent

with_oldest_rust() (
  use_rust "$OLDEST_RUST" "$WASM"
  "$@"
)
with_oldest_rust rustc --version
