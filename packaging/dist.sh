#!/usr/bin/env bash
# usage: dist.sh RELEASE_FOLDER FOLDER
# Makes the .deb, the tarball and the package for Hive OS, with their checksums. Its tools are the release's own, and
# its time is that of their lock file, so the packages are the same to the bit for everyone.
set -euo pipefail
shopt -s inherit_errexit
umask 022

(($# == 2)) || { echo "usage: $0 RELEASE_FOLDER FOLDER" >&2 && exit 2; }
sources=$(realpath "$(dirname "$0")/..")
source "$sources/scripts/archives.sh"
toolchain=$("$sources/scripts/toolchain.sh")
SOURCE_DATE_EPOCH=$(lock_epoch "$sources/locks/release.lock")
export SOURCE_DATE_EPOCH LC_ALL=C PATH=$toolchain/bin:$PATH
unset GZIP TAR_OPTIONS XZ_DEFAULTS XZ_OPT

readonly release=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A checkout's owner, umask and times have no say in a package.
pack() {
    tar --create --format=gnu --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX,a-s --mtime="@$SOURCE_DATE_EPOCH" \
        --exclude=__pycache__ --sort=name "$@"
}
copy() { pack --directory "$1" "${@:3}" | tar --extract --directory "$2"; }

add_licences() {
    install -m 644 "$sources/LICENSE" "$1/copyright"
    "$sources/packaging/licences.sh" "$toolchain" "$1/licences" "${@:2}"
}

# usage: stage ROOT PREFIX
stage() {
    local -r doc=$1$2/share/doc/adit man=$1$2/share/man/man1
    "$sources/scripts/install.sh" "$release/adit" "$1" "$2"
    mkdir -p "$doc" "$man"
    copy "$sources" "$doc" README.md CHANGELOG.md docs config ansible
    add_licences "$doc"
    cp "$work/adit.1.gz" "$man"
}

make_deb() {
    local -r root=$work/debian/data control=$work/debian/control
    local size
    stage "$root" /usr
    size=$(find "$root" -type f -printf '%s\n' | awk '{ kb += int(($1 + 1023) / 1024) } END { print kb }')
    install -D -m 755 -t "$control" "$sources"/packaging/debian/{postinst,prerm,postrm}
    sed "s/@VERSION@/$version/; s/@SIZE@/$size/" "$sources/packaging/debian/control" >"$control/control"
    (cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >"$control/md5sums")
    (
        cd "$work/debian"
        echo 2.0 >debian-binary
        for part in control data; do pack --directory $part . | xz --threads=0 --block-size=32MiB >$part.tar.xz; done
        ar rcD "$work/$deb" debian-binary control.tar.xz data.tar.xz
    )
}

make_tarball() {
    stage "$work/tarball" /usr/local
    pack --directory "$work/tarball/usr" --transform "s/^local/${tarball%.tar.gz}/" local | gzip --no-name >"$work/$tarball"
}

make_hive_package() {
    local -r folder=$work/hive/adit
    copy "$sources/packaging/hive" "$folder" .
    sed -i "s/@VERSION@/$version/" "$folder/h-manifest.conf"
    # shellcheck disable=SC2086 # a word for each package
    add_licences "$folder" $carried
    pack --directory "$work/hive" adit | gzip --no-name >"$work/$hive"
}

# This copy has its libraries with it, and so runs on any builder.
readonly runnable=$work/hive/adit/adit
carried=$("$sources/packaging/hive-programs.sh" "$toolchain" "$release/adit-for-hive" "${runnable%/*}")
version=$("$runnable" --version | cut -d ' ' -f 2)
readonly deb=adit_${version}_amd64.deb tarball=adit-$version-linux-x86_64.tar.gz
# Hive OS takes all before the last hyphen for the miner's name.
readonly hive=adit-$version.tar.gz

"$sources/packaging/man-page.sh" "$runnable" | gzip -9 --no-name >"$work/adit.1.gz"
make_deb
make_tarball
make_hive_package
(cd "$work" && sha256sum "$deb" "$tarball" "$hive" >SHA256SUMS)
install -D -m 644 -t "$2" "$work"/{"$deb","$tarball","$hive",SHA256SUMS}
echo "In $2: $deb, $tarball, $hive (for Hive OS) and SHA256SUMS"
