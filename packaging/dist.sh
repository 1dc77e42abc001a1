#!/bin/sh
# Writes $BUILD/noisebake-$VERSION.tar.gz. Its bytes depend on no owner, umask, clock or order of files on disk.
set -eu
name=noisebake-${VERSION:?}
tarball=${BUILD:?}/$name.tar.gz
date=$(sh packaging/source-date.sh)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Outside a checkout, or where git is missing or will not read it, find leaves out what .gitignore would.
if ! { [ -e .git ] && git ls-files -z >"$work/files"; }; then
    find . \( -name .git -o -path ./build -o -path "./$BUILD" -o -path './examples/*/build' -o -path './out/[!.]*' \
        -o -name node_modules -o -name __pycache__ -o -name '.*_cache' \) -prune \
        -o ! -type d -printf '%P\0' >"$work/files"
fi
LC_ALL=C sort -z -o "$work/files" "$work/files"
tar --create --file "$work/tar" --format=gnu --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX,a-s \
    --mtime="@$date" --transform "s,^,$name/,S" --hard-dereference --no-recursion --null --files-from "$work/files"
gzip -9n "$work/tar"
mkdir -p "$BUILD"
mv "$work/tar.gz" "$tarball"
echo "$tarball"
