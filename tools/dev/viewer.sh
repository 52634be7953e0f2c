# Bundles the viewer, which Bazel embeds in the tools, and runs ./dev view.

viewer=$root/viewer

has_node() {
  command -v npm >/dev/null && [[ $(node --version 2>/dev/null) =~ ^v([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= 18))
}

require_node() {
  has_node && return
  require_debian_packages nodejs npm
  hash -r
  has_node || die "the viewer needs Node.js 18 or later, with npm, first on PATH"
}

require_chromium() {
  command -v chromium >/dev/null || require_debian_packages chromium
}

run_npm() (
  cd "$viewer" || exit
  npm --no-update-notifier "$@" </dev/null
)

# Usage: hash_viewer_files PATH...
hash_viewer_files() (
  cd "$viewer" || exit
  find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum
)

# Stamps are written last, so an interrupted step has none.
require_viewer_packages() {
  local stamp=$viewer/node_modules/.mhlo-ext-stamp hash
  require_node
  hash=$(hash_viewer_files package-lock.json)
  (
    flock 9
    [[ $(cat "$stamp" 2>/dev/null) != "$hash" ]] || exit 0
    say "installing the viewer's packages with npm"
    quietly run_npm ci --include=dev --no-audit --no-fund ||
      die "npm ci failed; check that npm reaches its registry, then run this again"
    echo "$hash" >"$stamp"
  ) 9<"$viewer" || exit
}

# Needs no Node.js while the bundle is up to date.
require_viewer() {
  local stamp=$viewer/dist/.mhlo-ext-stamp hash
  hash=$(hash_viewer_files src build.js package.json package-lock.json tsconfig.json)
  [[ ! -f $viewer/dist/viewer.html || $(cat "$stamp" 2>/dev/null) != "$hash" ]] || return 0
  require_viewer_packages
  rm -f "$stamp"
  quietly run_npm run build || die "the viewer did not build"
  echo "$hash" >"$stamp"
}

command_view() {
  require_build_tools
  require_viewer
  build_tool mhlo-ext-view || die "mhlo-ext-view did not build"
  exec "$built/tools/mhlo-ext-view" "$@"
}
