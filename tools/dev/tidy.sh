# Runs clang-tidy on all cores, skipping files that passed before with the same inputs.

# Usage: tidy_file FILE COMPILER_FLAG...
tidy_file() {
  set -o pipefail
  local file=$1 flags=(-xc++ -std=c++17 "${@:2}") hash output
  [[ $file != *.c ]] || flags=("${@:2}")
  # -frewrite-includes gives the file and all it includes, comments and macros intact.
  hash=$({
    echo "$file ${flags[*]}"
    clang-tidy-22 --version
    clang-tidy-22 --dump-config "$file" --
    clang-22 -E -frewrite-includes "${flags[@]}" "$file"
  } 2>/dev/null | sha256sum) || hash=''
  local stamp=$tidy_stamps/${hash%% *}
  [[ -z $hash || ! -e $stamp ]] || return 0

  if ! output=$(clang-tidy-22 --quiet "$file" -- "${flags[@]}" 2>&1); then
    echo "$output"
    return 1
  fi
  [[ -z $hash ]] || touch "$stamp"
}

# Usage: tidy_in_parallel COMPILER_FLAG...    (reads file names from stdin)
tidy_in_parallel() (
  export tidy_stamps=$cache/clang-tidy
  export -f tidy_file
  mkdir -p "$tidy_stamps"
  xargs -d '\n' -P "$(nproc)" -I {} bash -c 'tidy_file "$@"' tidy_file {} "$@"
)

# Usage: run_clang_tidy FILE...
run_clang_tidy() {
  local file project=() reference=() status=0
  for file; do
    if [[ $file == tools/xla-ref/* ]]; then reference+=("$file"); else project+=("$file"); fi
  done
  if ((${#project[@]})); then
    require_compile_flags || return
    printf '%s\n' "${project[@]}" | tidy_in_parallel "${compile_flags[@]}" || status=1
  fi
  if ((${#reference[@]})); then
    require_tensorflow
    printf '%s\n' "${reference[@]}" | tidy_in_parallel "${xla_ref_flags[@]}" || status=1
  fi
  return "$status"
}
