#!/bin/sh
# Usage: round_trip.sh FILE SCRATCH
#
# FILE is spelled as the writer spells it. Checks that it comes back line for
# line, comments and blank lines aside: directly, and by way of each MLIR form.
set -eu
file=$1
scratch=$2

strip() { sed -e '/^ *\/\//d' -e '/^$/d' "$1"; }

check() {
  echo "checking $1"
  mhlo-ext-opt "$1" --emit-hlo -o "$scratch.written"
  strip "$scratch.written" | diff -u "$scratch.expected" -
}

strip "$file" >"$scratch.expected"
check "$file"
mhlo-ext-opt "$file" -o "$scratch.custom"
check "$scratch.custom"
mhlo-ext-opt "$file" --mlir-print-op-generic -o "$scratch.generic"
check "$scratch.generic"
mhlo-ext-opt "$file" --emit-bytecode -o "$scratch.bytecode"
check "$scratch.bytecode"
