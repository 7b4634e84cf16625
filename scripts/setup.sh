# shellcheck shell=bash
# Shared by the scripts: installs what is missing and builds. Prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkg-config coinor-libclp-dev libcli11-dev libeigen3-dev
  libfmt-dev libgmp-dev libhwy-dev libmpfr-dev libsodium-dev libutf8proc-dev
  libzstd-dev nlohmann-json3-dev zlib1g-dev)
test_packages=(ccache chromium fonts-dejavu-core git libbenchmark-dev libgtest-dev python3
  python3-dev python3-venv)

# Runs a command, and shows its output only when it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    printf '%s\nleakbound: set-up failed at: %s\n' "$output" "$*" >&2
    exit 3
  }
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "leakbound: this is not Debian, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local package installed missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "leakbound: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# build FOLDER "TARGET..." [CMAKE_OPTION...]
build() (
  local folder=$1 goals
  read -ra goals <<<"$2"
  shift 2
  mkdir -p "$folder"
  # Two commands started together must not build in one folder at once.
  exec 9>"$folder/.lock"
  flock 9
  if [[ ! -f $folder/build.ninja ]]; then
    echo "leakbound: building, which takes a few minutes the first time" >&2
  fi
  if [[ ! -f $folder/build.ninja ]] || (($#)); then
    quietly cmake -S "$root" -B "$folder" -G Ninja "$@"
  fi
  quietly cmake --build "$folder" --target "${goals[@]}" --parallel "$(nproc)"
)

install_test_tools() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  # Spark runs on any Java from 17, and a machine that has one needs no second.
  command -v java >/dev/null || install_packages default-jre-headless
  local venv=$root/build/venv wanted=$root/scripts/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    quietly python3 -m venv "$venv"
    quietly "$venv/bin/pip" install -r "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
}

# The tests build the packages again outside the checkout, and take the objects from this cache.
use_compiler_cache() {
  export CCACHE_DIR=${CCACHE_DIR:-$root/build/ccache} CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}
}

# How the tests and the linters configure a build.
# shellcheck disable=SC2034
checked_options=(-DLEAKBOUND_TESTS=ON -DLEAKBOUND_WERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
# shellcheck disable=SC2034
python_options=(-DLEAKBOUND_PYTHON=ON "-DPython_EXECUTABLE=$root/build/venv/bin/python")
