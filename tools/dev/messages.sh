# Messages go to stderr, since stdout belongs to the program being run.

say() {
  echo "dev: $*" >&2
}

die() {
  say "$@"
  exit 1
}

# Runs a command in silence, and shows the end of its output if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  tail -n 15 <<<"$output" >&2
  return 1
}
