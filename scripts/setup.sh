# shellcheck shell=bash
# Shared by the scripts: installs what is missing and builds. Prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkg-config coinor-libclp-dev libcli11-dev libeigen3-dev
  libfmt-dev libgmp-dev libhwy-dev libmpfr-dev libsodium-dev libutf8proc-dev libxgboost-dev
  libzstd-dev nlohmann-json3-dev zlib1g-dev)
test_packages=(ccache chromium clang-tidy-22 fonts-dejavu-core git libbenchmark-dev libgtest-dev
  python3 python3-dev python3-venv)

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

# Reads Ninja's output. Shows how far it is, on one line of a terminal or now and then in a log, and
# writes all else to standard output.
show_progress() {
  local line shown=
  while IFS= read -r line; do
    if [[ ! $line =~ ^\[([0-9]+)/([0-9]+)\]\ (Building|Linking) ]]; then
      printf '%s\n' "$line"
      continue
    fi
    line="leakbound: building, ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]} steps done"
    if [[ -t 2 ]]; then
      printf '\r%s\e[K' "$line" >&2
      shown=$SECONDS
    elif [[ -z $shown ]] || ((SECONDS >= shown + 30)); then
      echo "$line" >&2
      shown=$SECONDS
    fi
  done
  [[ ! -t 2 || -z $shown ]] || printf '\r\e[K' >&2
}

# build FOLDER "TARGET..." [CMAKE_OPTION...]
build() (
  local folder=$1 goals output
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
  output=$(NINJA_STATUS='[%f/%t] ' cmake --build "$folder" --target "${goals[@]}" \
    --parallel "$(nproc)" 2>&1 </dev/null | show_progress) || {
    printf '%s\nleakbound: set-up failed at: building %s\n' "$output" "$folder" >&2
    exit 3
  }
)

install_test_packages() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  # Spark runs on any Java from 17, and a machine that has one needs no second.
  command -v java >/dev/null || install_packages default-jre-headless
}

install_python_tools() {
  local venv=$root/build/venv wanted=$root/scripts/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    quietly python3 -m venv "$venv"
    quietly "$venv/bin/pip" install -r "$wanted"
    # It pins old versions of pandas and NumPy, and its checks run as well on ours.
    quietly "$venv/bin/pip" install --no-deps pycanon==1.3.6
    cp "$wanted" "$venv/requirements.txt"
  fi
}

# A second environment, with the oldest versions of the libraries that leakbound supports.
install_oldest_libraries() {
  local venv=$root/build/oldest wanted=$root/scripts/requirements-oldest.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    quietly python3 -m venv --clear --without-pip "$venv"
    quietly "$root/build/venv/bin/pip" --python "$venv/bin/python" install --no-compile -r "$wanted"
    cp "$wanted" "$venv/requirements.txt"
  fi
}

# Keeps what is compiled in the user's cache folder, where it serves other clones too, and the
# copies of the project that the tests build.
use_compiler_cache() {
  cache=${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/leakbound
  mkdir -p "$cache" 2>/dev/null && [[ -w $cache ]] || cache=$root/build/cache
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}
  # The first keeps the build's folder out of the key when there is debugging information, and
  # ccache needs the second for a precompiled header.
  export CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros
}

# How the tests and the linters configure a build.
# shellcheck disable=SC2034
checked_options=(-DLEAKBOUND_TESTS=ON -DLEAKBOUND_WERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
# shellcheck disable=SC2034
python_options=(-DLEAKBOUND_PYTHON=ON "-DPython_EXECUTABLE=$root/build/venv/bin/python")
