#!/bin/sh
# usage: install.sh install|uninstall    mk/install.mk sets the folders. Both actions walk one list, each_file.
set -eu
umask 022
: "${VERSION:?}" "${BUILD:?}" "${DESTDIR=}" "${PREFIX=}"
: "${BINDIR:?}" "${LIBDIR:?}" "${INCLUDEDIR:?}" "${DATADIR:?}" "${MANDIR:?}" "${DOCDIR:?}"
CMAKEDIR=$LIBDIR/cmake/noisebake
PRESETDIR=$DATADIR/noisebake/presets

# Calls `$1 MODE FOLDER FILE` for each file.
each_file() {
    $1 755 "$BINDIR" "$BUILD/noisebake"
    $1 644 "$MANDIR/man1" "$BUILD/noisebake.1"
    $1 644 "$LIBDIR" "$BUILD/libnoisebake.a"
    $1 644 "$INCLUDEDIR" src/runtime/noisebake.h
    $1 644 "$LIBDIR/pkgconfig" packaging/noisebake.pc.in
    for file in packaging/*.cmake packaging/*.cmake.in; do $1 644 "$CMAKEDIR" "$file"; done
    for file in presets/*.json; do $1 644 "$PRESETDIR" "$file"; done
    $1 644 "$PRESETDIR/schema" presets/schema/preset.schema.json
    for file in LICENSE docs/*.md; do $1 644 "$DOCDIR" "$file"; done
}

# Replaces each @NAME@ of a template by the variable NAME, with a backslash before each character that is in $2.
# shellcheck disable=SC2016
fill() {
    CMAKEDIR=$CMAKEDIR PRESETDIR=$PRESETDIR ESCAPED=$2 awk '{
        for (rest = $0; match(rest, /@[A-Z]+@/); rest = substr(rest, RSTART + RLENGTH)) {
            value = ENVIRON[substr(rest, RSTART + 1, RLENGTH - 2)]
            printf "%s", substr(rest, 1, RSTART - 1)
            for (i = 1; i <= length(value); i++)
                printf "%s%s", (index(ENVIRON["ESCAPED"], substr(value, i, 1)) ? "\\" : ""), substr(value, i, 1)
        }
        print rest
    }' "$1"
}

target_of() {
    name=${2##*/}
    target=$DESTDIR$1/${name%.in}
}

# The old file is removed first, since it may be a running program or a link.
install_file() {
    target_of "$2" "$3"
    mkdir -p "$DESTDIR$2"
    rm -f "$target"
    case $3 in
    *.pc.in) fill "$3" " #\\\"'" >"$target" ;;
    *.in) fill "$3" '\"$' >"$target" ;;
    *) cp "$3" "$target" ;;
    esac
    chmod "$1" "$target"
}

uninstall_file() {
    target_of "$2" "$3"
    rm -f "$target"
}

for folder in "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR" "$MANDIR" "$DOCDIR"; do
    case $folder in
    /*) ;;
    *)
        echo "$1: $folder is not an absolute path; set PREFIX to one, such as \"\$HOME/.local\"" >&2
        exit 1
        ;;
    esac
done

each_file "$1_file"
if [ "$1" = uninstall ]; then
    # Folders that other software shares stay, and so do ours if they hold a file of the user's.
    for folder in "$PRESETDIR/schema" "$PRESETDIR" "$DATADIR/noisebake" "$CMAKEDIR" "$DOCDIR"; do
        rmdir "$DESTDIR$folder" 2>/dev/null || true
    done
fi
printf '%sed noisebake %s under %s\n' "$1" "$VERSION" "$DESTDIR$PREFIX"
