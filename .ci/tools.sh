# Sourced by `run`. Installs what is missing, and sets CHROMIUM and with_oldest_rust.

OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
WASM=wasm32-unknown-unknown

has() { command -v "$1" >/dev/null; }

apt_install() {
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

has valgrind || apt_install valgrind
has size || apt_install binutils
has npm || apt_install nodejs npm
[ -n "${CHROMIUM:-}" ] || has chromium || apt_install chromium
CHROMIUM=${CHROMIUM:-$(command -v chromium)}
npm install --prefix .ci/browser --no-audit --no-fund --no-package-lock --silent

rustup_has_oldest() {
  has rustup && rustup toolchain list | grep "^$OLDEST_RUST" >/dev/null &&
    rustup target list --installed --toolchain "$OLDEST_RUST" | grep -x "$WASM" >/dev/null
}

if rustup_has_oldest || ! has micromamba; then
  rustup_has_oldest || rustup toolchain install "$OLDEST_RUST" --profile minimal --target "$WASM"
  with_oldest_rust() { rustup run "$OLDEST_RUST" "$@"; }
else
  OLDEST_HOME=${XDG_CACHE_HOME:-$HOME/.cache}/laya-pool/rust-$OLDEST_RUST
  [ -d "$OLDEST_HOME/lib/rustlib/$WASM" ] ||
    micromamba create -y -q -p "$OLDEST_HOME" -c conda-forge "rust=$OLDEST_RUST" "rust-std-$WASM=$OLDEST_RUST"
  with_oldest_rust() { PATH="$OLDEST_HOME/bin:$PATH" "$@"; }
fi
with_oldest_rust rustc --version | grep -F "$OLDEST_RUST"
