#!/bin/sh
# usage: setup.sh PACKAGE...    Installs those that are missing, on Debian or Ubuntu.
set -eu
if ! command -v apt-get >/dev/null; then
    echo "setup knows Debian and Ubuntu only. Install your system's equivalents of: $*" >&2
    exit 1
fi
for package; do
    shift
    if ! dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed'; then
        set -- "$@" "$package"
    fi
done
[ $# -gt 0 ] || exit 0
as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}
echo "Installing: $*"
as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
