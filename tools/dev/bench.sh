# ./dev bench: times our passes beside XLA's, in one run.

command_bench() {
  (($# > 0)) || die "usage: ./dev bench DIR...  (./dev corpus DIR writes programs to measure)"
  require_build_tools
  build_quietly //tools:mhlo-ext-opt //bench:time-pass || die "the benchmarks did not build"
  [[ -n ${XLA_REF:-} ]] || require_xla_ref
  export MHLO_EXT_OPT=$driver TIME_PASS=$root/bazel-bin/bench/time-pass XLA_REF=${XLA_REF:-$xla_ref}
  python3 -B "$root/bench/isolation.py" "$@"
  python3 -B "$root/bench/wide_tuple.py"
}
