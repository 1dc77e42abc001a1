#!/bin/sh
# usage: verify.sh COMMAND...    Bakes the golden presets with this noisebake, and checks their hashes.
# They pin voxels, and not containers or encoders. A preset keeps its picture for ever, so a hash changes only for a
# result that was wrong.
set -eu
export LC_ALL=C
golden=$(cd "$(dirname "$0")" && pwd)
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# shellcheck disable=SC2086 # FLAGS holds several words
set -- "$@" ${FLAGS:-} -q
"$@" bake "$golden" --out-dir "$out" --no-warn aliasing
"$@" combine "$out/colors.raw" "$out/power.raw" --mode overlay --base-scale 1.7,0.3,1 --top-scale fit \
    --size 30x31x9 --no-warn seam -o "$out/combined.raw"

cd "$out"
sha256sum -- *.raw | diff "$golden/SHA256SUMS" - >&2 || {
    echo "golden hashes differ: $*" >&2
    exit 1
}
echo "$(wc -l <"$golden/SHA256SUMS") golden hashes match: $*"
