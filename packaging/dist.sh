#!/usr/bin/env bash
# usage: dist.sh BINARY FOLDER
# Makes the .deb, the tarball and the package for Hive OS, with their checksums.
set -euo pipefail
umask 022

(($# == 2)) || { echo "usage: $0 BINARY FOLDER" >&2 && exit 2; }
sources=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
strip -o "$work/adit" "$1"
version=$("$work/adit" --version | cut -d ' ' -f 2)
readonly deb=adit_${version}_amd64.deb tarball=adit-$version-linux-x86_64.tar.gz
# Hive OS takes all before the last hyphen for the miner's name.
readonly hive=adit-$version.tar.gz

# A checkout's owner and umask have no say in a package.
pack() { tar --create --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX --exclude=__pycache__ --sort=name "$@"; }
copy() { pack --directory "$1" "${@:3}" | tar --extract --directory "$2"; }

add_licences() {
    install -m 644 "$sources/LICENSE" "$1/copyright"
    "$sources/packaging/licences.sh" "$1/licences"
}

# usage: stage ROOT PREFIX
stage() {
    local -r doc=$1$2/share/doc/adit man=$1$2/share/man/man1
    "$sources/scripts/install.sh" "$work/adit" "$1" "$2"
    mkdir -p "$doc" "$man"
    copy "$sources" "$doc" README.md CHANGELOG.md docs config ansible
    add_licences "$doc"
    "$sources/packaging/man-page.sh" "$work/adit" | gzip -9 --no-name >"$man/adit.1.gz"
}

make_deb() {
    local -r root=$work/debian/adit
    local size libraries
    stage "$root" /usr
    size=$(du --summarize --apparent-size --block-size=1K "$root" | cut -f 1)
    install -D -m 755 -t "$root/DEBIAN" "$sources"/packaging/debian/{postinst,prerm,postrm}
    # dpkg-shlibdeps works only in what looks like a source package.
    touch "$work/debian/control"
    cp "$sources/packaging/debian/shlibs.local" "$work/debian"
    libraries=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/adit")
    sed "s/@VERSION@/$version/; s/@SIZE@/$size/; s/@LIBRARIES@/${libraries#*=}/" \
        "$sources/packaging/debian/control" >"$root/DEBIAN/control"
    (cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
    dpkg-deb --root-owner-group -Zxz --build "$root" "$work/$deb" >/dev/null
}

make_tarball() {
    stage "$work/tarball" /usr/local
    pack --gzip --file "$work/$tarball" --directory "$work/tarball/usr" --transform "s/^local/${tarball%.tar.gz}/" local
}

make_hive_package() {
    local -r folder=$work/hive/adit
    install -D -t "$folder" "$work/adit"
    copy "$sources/packaging/hive" "$folder" .
    sed -i "s/@VERSION@/$version/" "$folder/h-manifest.conf"
    add_licences "$folder"
    pack --gzip --file "$work/$hive" --directory "$work/hive" adit
}

make_deb
make_tarball
make_hive_package
(cd "$work" && sha256sum "$deb" "$tarball" "$hive" >SHA256SUMS)
install -D -m 644 -t "$2" "$work"/{"$deb","$tarball","$hive",SHA256SUMS}
echo "In $2: $deb, $tarball, $hive (for Hive OS) and SHA256SUMS"
