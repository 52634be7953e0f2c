# ./dev opt: builds the driver and runs it.

# Usage: build_tool NAME
build_tool() {
  if [[ -x $built/tools/$1 ]]; then
    build_quietly "//tools:$1"
  else
    say "building $1; the first build takes several minutes"
    run_bazel build --show_progress_rate_limit=5 "//tools:$1"
  fi
}

command_opt() {
  require_build_tools
  # Only format=html needs the viewer, so a failure ends only the subshell.
  (require_viewer) || say "warning: the viewer was not bundled, so format=html may fail or be out of date"
  build_tool mhlo-ext-opt || die "mhlo-ext-opt did not build"
  exec "$built/tools/mhlo-ext-opt" "$@"
}
