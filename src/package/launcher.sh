#!/bin/sh
# Runs fsmcheck on the loader and libraries that came with it, so that it needs none of the system's.
self=$(readlink -f "$0") || exit 2
lib=${self%/bin/*}/lib
export GVBINDIR="$lib/graphviz" FONTCONFIG_FILE="$lib/fonts/fonts.conf"
# The libraries are found through the loader's option, which unlike LD_LIBRARY_PATH is not passed on to git.
exec "$lib/ld.so" --library-path "$lib" --argv0 fsmcheck "$lib/fsmcheck" "$@"
