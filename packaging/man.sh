#!/bin/sh
# usage: man.sh VERSION [RUNNER...] PROGRAM    Prints the man page: a template, filled with the program's own help.
set -eu
version=$1
shift
overview=$("$@" --help)
commands=$(printf '%s\n' "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p')
[ -n "$commands" ]
sed -e "s/@VERSION@/$version/" -e '/^@COMMANDS@$/,$d' packaging/noisebake.1.in
for command in $commands; do
    help=$("$@" "$command" --help)
    printf '%s\n' "$help" | awk -f packaging/man.awk
done
sed '1,/^@COMMANDS@$/d' packaging/noisebake.1.in
