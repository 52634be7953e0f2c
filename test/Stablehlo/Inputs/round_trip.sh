#!/bin/sh
# Usage: round_trip.sh FILE SCRATCH
#
# FILE is spelled as JAX prints it, with numbered values. Checks that it
# comes back line for line: directly, and by way of generic form and bytecode.
set -eu
file=$1
scratch=$2

strip() { sed -e '/^ *\/\//d' -e '/^$/d' "$1"; }

check() {
  echo "checking $1"
  mhlo-ext-opt "$1" -o "$scratch.written"
  strip "$scratch.written" | diff -u "$scratch.expected" -
}

strip "$file" >"$scratch.expected"
check "$file"
mhlo-ext-opt "$file" --mlir-print-op-generic -o "$scratch.generic"
check "$scratch.generic"
mhlo-ext-opt "$file" --emit-bytecode -o "$scratch.bytecode"
check "$scratch.bytecode"
