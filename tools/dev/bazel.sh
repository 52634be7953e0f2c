# Finds or installs the build tools, and calls Bazel.

build_packages=(clang-22 lld-22 llvm-22-dev llvm-22-tools libmlir-22-dev mlir-22-tools
  bazel-rules-cc libstdc++-12-dev python3)

# What Bazel is told, and where its results are.
bazel_flags=(--config=offline ${MHLO_EXT_DISK_CACHE:+"--disk_cache=$MHLO_EXT_DISK_CACHE"})
built=$root/bazel-bin

# Sets $bazel.
require_bazel() {
  if bazel=$(command -v bazel) && [[ $(cd "$root" && "$bazel" --version 2>/dev/null </dev/null) == "bazel 7."* ]]; then
    return
  fi
  require_conda_environment bazel bazel=7.7.1
  bazel=$cache/bazel/bin/bazel
}

# Usage: require_build_tools [EXTRA_DEBIAN_PACKAGE...]
require_build_tools() {
  # Bazel first: a missing conda should be reported before apt's long download.
  require_bazel
  require_debian_packages "${build_packages[@]}" "$@"
}

# conda-forge's Bazel crashes on any JDK but the one installed beside it.
use_bazels_jdk() {
  local prefix
  prefix=$(dirname "$(dirname "$(readlink -f "$bazel")")")
  [[ ! -d $prefix/conda-meta ]] || export JAVA_HOME=$prefix/lib/jvm
}

# Usage: run_bazel build|test ARGS...
run_bazel() (
  cd "$root" || exit
  use_bazels_jdk
  "$bazel" "$1" "${bazel_flags[@]}" "${@:2}" </dev/null >&2
)

# Prints only warnings and errors.
build_quietly() {
  run_bazel build --ui_event_filters=-info --noshow_progress --show_result=0 "$@"
}
