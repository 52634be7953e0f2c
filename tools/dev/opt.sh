# ./dev opt: builds the driver and runs it.

driver=$root/bazel-bin/tools/mhlo-ext-opt

build_driver() {
  if [[ -x $driver ]]; then
    build_quietly //tools:mhlo-ext-opt
  else
    say "building mhlo-ext-opt; the first build takes several minutes"
    run_bazel build --show_progress_rate_limit=5 //tools:mhlo-ext-opt
  fi
}

command_opt() {
  require_build_tools
  build_driver || die "mhlo-ext-opt did not build"
  exec "$driver" "$@"
}
