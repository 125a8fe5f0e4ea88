# Sourced by the other scripts, which install with these whatever they find missing.

WASM=wasm32-unknown-unknown
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/laya-pool

has() { command -v "$1" >/dev/null; }

# Takes a program, and the Debian packages that provide it.
need() {
  has "$1" && return
  local sudo=
  if [ "$(id -u)" != 0 ]; then
    if [ "${LAYA_POOL_SUDO:-}" != 1 ]; then
      echo "$1 is missing. Install ${*:2}, or set LAYA_POOL_SUDO=1 to have sudo do it." >&2
      exit 1
    fi
    sudo=sudo
  fi
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >/dev/null
}

# Takes a version of Rust, and the targets that it needs or `rust-src`. Puts it first on the PATH.
use_rust() {
  local version=$1 home=$TOOLS/rust-$1 part missing=()
  if has micromamba; then
    for part in "${@:2}"; do
      [ "$part" = rust-src ] || part=rust-std-$part
      compgen -G "$home/conda-meta/$part-$version-*" >/dev/null || missing+=("$part=$version")
    done
    [ -d "$home" ] || micromamba create -y -q -p "$home" -c conda-forge "rust=$version"
    [ ${#missing[@]} = 0 ] || micromamba install -y -q -p "$home" -c conda-forge "${missing[@]}"
  else
    for part in "${@:2}"; do
      [ "$part" = rust-src ] && missing+=(--component "$part") || missing+=(--target "$part")
    done
    rustup toolchain install "$version" --profile minimal "${missing[@]}"
    home=$(rustup run "$version" rustc --print sysroot)
  fi
  export PATH=$home/bin:$PATH
  rustc --version | grep -qF "$version"
}
