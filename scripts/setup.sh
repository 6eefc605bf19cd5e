# shellcheck shell=bash
# The set-up that scripts/run and scripts/test share. Each step does nothing if it is done already,
# and all progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
  echo "$(basename "$0"): $*" >&2
}

# Runs a command and shows its output only if it fails.
quietly() {
  local output
  if ! output=$("$@" 2>&1); then
    echo "$output" >&2
    say "failed: $*"
    return 1
  fi
}

is_installed() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# install_packages GROUP...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian, so the packages in scripts/packages.txt are taken to be installed"
    return
  fi
  local group name missing=() as_root=()
  while read -r group name; do
    if [[ " $* " == *" $group "* ]] && ! is_installed "$name"; then
      missing+=("$name")
    fi
  done <"$root/scripts/packages.txt"
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo; as root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  # One broken source fails the update, although the packages may come from the others.
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || say "going on with the package lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# make_environment FOLDER REQUIREMENTS: a Python virtual environment, made anew when the list changes.
make_environment() {
  local folder=$root/$1 requirements=$root/$2
  if cmp --quiet "$requirements" "$folder/requirements.txt" && "$folder/bin/python" -c ''; then
    return
  fi
  say "installing $2 into $1"
  quietly python3 -m venv --clear "$folder"
  quietly "$folder/bin/python" -m pip install --requirement "$requirements"
  cp "$requirements" "$folder/requirements.txt"
}

# configure FOLDER [MESON-OPTION...]: with line numbers only, which backtraces need, to build sooner.
configure() {
  local folder=$root/$1
  shift
  [[ -f $folder/build.ninja ]] || quietly meson setup -Ddebug=false -Dc_args=-g1 "$@" "$folder" "$root"
}
