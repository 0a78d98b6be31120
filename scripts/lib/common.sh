# Shared by the scripts: paths, messages and resumable steps. Sourced, not run.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=$ROOT/.cache
cd "$ROOT"
mkdir -p "$CACHE"

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# at_least HAVE WANT compares two version numbers.
at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"
  elif have sudo; then sudo "$@"
  else fail "this step needs root, and sudo is missing. Run as root: $*"
  fi
}

# cached NAME VERSION COMMAND... runs `COMMAND... .cache/NAME` unless that version is already there.
# The stamp is written last, so an interrupted step starts again from an empty folder.
cached() {
  local dir=$CACHE/$1 version=$2
  shift 2
  (
    flock 9
    if [ "$(cat "$dir/.installed" 2>/dev/null)" = "$version" ]; then exit; fi
    say "Installing $version into ${dir#"$ROOT"/}"
    rm -rf "$dir"
    "$@" "$dir" 9>&-
    printf '%s\n' "$version" >"$dir/.installed"
  ) 9>"$dir.lock"
}
