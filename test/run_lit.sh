#!/usr/bin/env bash
# Runs one lit test. Usage: run_lit.sh LIT DRIVER PLUGIN TEST
set -euo pipefail
PATH=$PWD/$(dirname "$1"):$PWD/$(dirname "$2"):$PATH
export MHLO_EXT_PLUGIN=$PWD/$3 MHLO_EXT_EXAMPLES=$PWD/examples
exec "$1" --verbose "$4"
