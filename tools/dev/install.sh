# ./dev install: copies the tools, plugin, library and headers under a prefix.

command_install() {
  [[ $# == 1 && -n $1 ]] || die "usage: ./dev install PREFIX"
  local prefix=$1 built=$root/bazel-bin header
  make_writable_directory "$prefix" || die "cannot write to $prefix; choose another prefix"
  require_build_tools
  require_viewer
  # On a disk cache hit Bazel writes only the outputs asked for, so name the generated headers too.
  run_bazel build //tools:mhlo-ext-opt //tools:mhlo-ext-view //tools:libMhloExtPlugin.so \
    //:libMhloExt.so //mhlo_ext:all ||
    die "the build failed; nothing was installed"

  install -D -m 755 -t "$prefix/bin" "$built/tools/mhlo-ext-opt" "$built/tools/mhlo-ext-view"
  install -D -m 644 -t "$prefix/lib" "$built/tools/libMhloExtPlugin.so" "$built/libMhloExt.so"
  install -D -m 644 -t "$prefix/include/mhlo_ext" "$built"/mhlo_ext/*.h.inc
  while IFS= read -r -d '' header; do
    install -D -m 644 "$root/include/mhlo_ext/$header" "$prefix/include/mhlo_ext/$header"
  done < <(find "$root/include/mhlo_ext" -type f ! -name 'BUILD*' -printf '%P\0')
  say "installed in $prefix"
}
