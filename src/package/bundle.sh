#!/usr/bin/env bash
# bundle.sh BUILD OUT: packs the program in BUILD with every library that it loads, as a tarball and an npm package.
# It compiles nothing. It needs Debian, whose packages say which licence each library has.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "$1")
out=$(realpath --canonicalize-missing "$2")
setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
version=$(setting CMAKE_PROJECT_VERSION)
plugins=$(dirname "$(setting GVC_LIBRARY)")/graphviz
font=/usr/share/fonts/truetype/dejavu/DejaVuSans
if [[ $plugins != /usr/lib/* ]]; then
  echo "bundle.sh: $build must be built on Debian's libraries" >&2
  exit 2
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
name=fsmcheck-$version-linux-$(uname -m)
top=$scratch/$name
lib=$top/lib
licences=$top/share/doc/fsmcheck/licences

cmake --install "$build" --prefix "$top" --component program --strip >/dev/null
mkdir -p "$lib/graphviz" "$lib/fonts"
mv "$top/bin/fsmcheck" "$lib"
install "$here/launcher.sh" "$top/bin/fsmcheck"
cp "$here/fonts.conf" "$lib/fonts"

# bundle FILE TO: copies a file of a Debian package.
bundled=()
bundle() {
  cp --dereference "$1" "$2"
  bundled+=("$(realpath "$1")")
}

# Graphviz loads its plugins on demand, from a list: SVG, the two layouts, and PNG.
for plugin in core dot_layout neato_layout pango; do
  file=$(echo "$plugins/libgvplugin_$plugin".so.?)
  bundle "$file" "$lib/graphviz"
  list=$(echo "$plugins"/config?*)
  sed -n "/^${file##*/} /,/^}/p" "$list" >>"$lib/graphviz/${list##*/}"
done
for style in "" -Bold; do bundle "$font$style.ttf" "$lib/fonts"; done

needs=$(ldd "$lib/fsmcheck" "$lib"/graphviz/lib*)
if grep 'not found' <<<"$needs" >&2; then exit 1; fi
while read -r file; do bundle "$file" "$lib"; done < <(awk '$2 == "=>" { print $3 }' <<<"$needs" | sort -u)
bundle "$(awk '$1 ~ /\/ld-/ { print $1; exit }' <<<"$needs")" "$lib/ld.so"

# Debian lists some files under /lib and others under /usr/lib, which are one folder.
mapfile -t packages < <(dpkg-query --search "${bundled[@]/#\/usr/*}" | sed 's/[:,].*//' | sort -u)
for package in "${packages[@]}"; do install -D -m 644 "/usr/share/doc/$package/copyright" "$licences/$package/copyright"; done
cp -r --dereference /usr/share/common-licenses "$licences"
{
  echo "lib/ holds unchanged files of these Debian packages, and you may replace them. Each package's licence is in the"
  echo "folder of its name, and its source is at the address given. The other folders are for code compiled into fsmcheck."
  echo
  dpkg-query --show --showformat '${Package} https://snapshot.debian.org/package/${source:Package}/${source:Version}/\n' \
    "${packages[@]}"
} >"$licences/README"

mkdir -p "$out"
archive() { tar --create --gzip --owner 0 --group 0 --sort name --directory "$scratch" --file "$out/$2" "$1"; }
archive "$name" "$name.tar.gz" &
tarball=$!

# An npm package is the same tree with a manifest, under the name `package`.
cp -r --link "$top" "$scratch/package"
cp "$top/share/doc/fsmcheck/README.md" "$scratch/package"
cat >"$scratch/package/package.json" <<JSON
{
  "name": "fsmcheck",
  "version": "$version",
  "description": "$(setting CMAKE_PROJECT_DESCRIPTION)",
  "license": "SEE LICENSE IN share/doc/fsmcheck/copyright",
  "os": ["linux"],
  "cpu": ["$(node --print process.arch)"],
  "bin": { "fsmcheck": "bin/fsmcheck" }
}
JSON
archive package "fsmcheck-$version.tgz"
wait $tarball
printf '%s\n' "$out/$name.tar.gz" "$out/fsmcheck-$version.tgz"
