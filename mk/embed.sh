#!/bin/sh
# usage: embed.sh TABLE FILE...    Prints C source that holds the files, as src/base/embedded.h declares it.
set -eu
table=$1
shift
echo '#include "base/embedded.h"'
index=0
for file; do
    echo "static const unsigned char file_${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done
echo "const nb_embedded_file ${table}[] = {"
index=0
for file; do
    echo "{\"${file##*/}\", (const char *)file_$index, sizeof file_$index - 1},"
    index=$((index + 1))
done
echo '{NULL, NULL, 0}};'
