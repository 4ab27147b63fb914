#!/usr/bin/env bash
# usage: licences.sh FOLDER
# Gathers the terms of all that is compiled or linked into the release.
set -euo pipefail

readonly folder=$1
declare -rA debian_package=([CLI11]=libcli11-dev [fmt]=libfmt-dev [libmicrohttpd]=libmicrohttpd-dev
    [libuv]=libuv1-dev [nlohmann-json]=nlohmann-json3-dev [tomlplusplus]=libtomlplusplus-dev)

# Debian's files refer to the common ones.
install -D -m 644 -t "$folder" "$(dirname "$0")"/licences/* /usr/share/common-licenses/{Apache-2.0,CC0-1.0,LGPL-2.1}
for library in "${!debian_package[@]}"; do
    install -m 644 "/usr/share/doc/${debian_package[$library]}/copyright" "$folder/$library"
done
dpkg-query --show --showformat '    ${source:Package} ${source:Version}\n' "${debian_package[@]}" >>"$folder/NOTICE"
