#!/bin/sh
# usage: sysroot.sh ARCHITECTURE FOLDER PACKAGE...    Unpacks another architecture's packages, and all they need.
# apt works on lists of its own here: installing them would upgrade the host's libc.
set -eu
architecture=$1
root=$2
shift 2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/archives/partial"
: >"$state/status"

foreign_apt() {
    apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" \
        -o "Dir::Cache::Archives=$state/archives" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true "$@"
}
foreign_apt update
foreign_apt install --download-only -y --no-install-recommends "$@"

rm -rf "$root"
mkdir -p "$root"
for package in "$state"/archives/*.deb; do
    dpkg -x "$package" "$root"
done
# Absolute links would lead into the host.
find "$root" -type l -lname '/*' -exec sh -c 'for link; do ln -snf "$0$(readlink "$link")" "$link"; done' "$root" {} +
