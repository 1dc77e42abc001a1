#!/bin/sh
# Prints the time that all files in a package get. A tarball gave it to its Makefile, so it packs to itself again.
set -eu
if [ -n "${SOURCE_DATE_EPOCH-}" ]; then
    echo "$SOURCE_DATE_EPOCH"
elif ! { [ -e .git ] && git log -1 --no-show-signature --format=%ct 2>/dev/null; }; then
    date -r Makefile +%s
fi
