# Sorts source files by language, for lint and format.

list_all_files() {
  find "$root" -mindepth 1 \( -name .git -o -name node_modules -o -name 'bazel-*' \) -prune \
    -o -type f -printf '%P\n' | sort
}

# Usage: select_sources [FILE...]    (default: the whole checkout)
# Sets cpp_files, starlark_files, shell_files, python_files and viewer_files, relative to the root.
select_sources() {
  local file files=()
  for file; do
    [[ -f $file ]] || die "no such file: $file"
    files+=("$(realpath --relative-to="$root" -- "$file")")
  done
  (($#)) || mapfile -t files < <(list_all_files)

  cpp_files=() starlark_files=() shell_files=() python_files=() viewer_files=()
  for file in "${files[@]}"; do
    case /$file in
      /viewer/dist/* | */node_modules/*) ;;
      *.c | *.cpp | *.h) cpp_files+=("$file") ;;
      */BUILD | */BUILD.* | *.BUILD | */WORKSPACE | *.bzl) starlark_files+=("$file") ;;
      *.sh | /dev | /.ci/run) shell_files+=("$file") ;;
      *.py) python_files+=("$file") ;;
      /viewer/*.ts | /viewer/*.js | /viewer/*.json) viewer_files+=("$file") ;;
    esac
  done
}
