# Installs Debian packages.

is_debian_package_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Usage: require_debian_packages PACKAGE...
require_debian_packages() {
  local package missing=() as_root=()
  for package; do
    is_debian_package_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  command -v apt-get >/dev/null ||
    die "this needs Debian 12 with these packages, but there is no apt-get: ${missing[*]}"
  local advice="as root, run: apt-get update && apt-get install ${missing[*]}"
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null || die "packages are missing and there is no sudo; $advice"
    as_root=(sudo)
  fi

  say "installing with apt: ${missing[*]}"
  # One unreachable source fails the update, though the others may have all we need.
  "${as_root[@]}" apt-get update >/dev/null 2>&1 </dev/null || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}" ||
    die "apt failed (LLVM 22 needs Debian 12's security suite among its sources); $advice"
}
