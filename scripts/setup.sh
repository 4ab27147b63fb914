#!/usr/bin/env bash
# Installs what is missing for the named purposes: build, release, lock, image, flash, test, gpu-test,
# system-test, image-test, opencl-resources, soak, fuzz, lint, ci.
# It says first what it will install, and uses sudo for Debian's or Ubuntu's packages alone; all else goes
# into .deps, a link to ~/.cache/adit. With --check it only names the missing packages, and fails if there are any.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/archives.sh

# Each line: a package, how to tell that it is there, and the purposes that need it.
readonly packages='
g++                   compiler                           build
libcli11-dev          header:CLI/CLI.hpp                 build
libcurl4-openssl-dev  header:curl/curl.h                 build
libfmt-dev            header:fmt/format.h                build
libmicrohttpd-dev     header:microhttpd.h                build
libssl-dev            header:openssl/sha.h               build
libsystemd-dev        header:systemd/sd-daemon.h         build
libtomlplusplus-dev   header:toml++/toml.h               build
libuv1-dev            header:uv.h                        build
nlohmann-json3-dev    header:nlohmann/json.hpp           build
opencl-c-headers      header:CL/cl.h                     build
unzip                 command:unzip                      release
zstd                  command:zstd                       release
ca-certificates       command:update-ca-certificates     release test
libgtest-dev          header:gtest/gtest.h               test gpu-test system-test lint
libgmock-dev          header:gmock/gmock.h               test gpu-test system-test lint
python3-pytest        python:pytest                      test gpu-test system-test image-test soak
python3-pytest-xdist  python:xdist                       test
openssl               command:openssl                    test image
libfaketime           library:faketime/libfaketimeMT.so.1 test
tzdata                file:/usr/share/zoneinfo/Europe/Berlin test
ocl-icd-libopencl1    library:libOpenCL.so.1             test system-test gpu-test
oclgrind              command:oclgrind                   test system-test
jq                    command:jq                         test lock
microsocks            command:microsocks                 test
tinyproxy-bin         command:tinyproxy                  test
litecoind             command:litecoind                  test
nodejs                command:node                       test system-test
npm                   command:npm                        test system-test
libnode-dev           node-headers                       test
python3-setuptools    python:setuptools                  test
libsodium-dev         header:sodium.h                    test
libboost-system-dev   header:boost/system/error_code.hpp test
libboost-context-dev  library:libboost_context.so        test system-test lint
git                   command:git                        system-test image-test lint
mmdebstrap            command:mmdebstrap                 system-test
debian-archive-keyring file:/usr/share/keyrings/debian-archive-keyring.gpg lock image opencl-resources
xz-utils              command:xz                         release image flash test
mtools                command:mcopy                      flash test image-test
pv                    command:pv                         flash test image-test
dosfstools            command:mkfs.vfat                  test image-test
openssh-client        command:ssh-keygen                 test system-test image-test
qemu-system-x86       command:qemu-system-x86_64         image-test
ovmf                  file:/usr/share/OVMF/OVMF_CODE_4M.fd image-test
dnsmasq-base          command:dnsmasq                    image-test
iproute2              command:ip                         image-test
tcpdump               command:tcpdump                    image-test
apt-utils             command:apt-ftparchive             image-test
gnupg                 command:gpg                        image-test
squashfs-tools        command:unsquashfs                 image-test
systemd-container     command:systemd-nspawn             system-test
ansible-core          command:ansible-playbook           system-test
mandoc                command:mandoc                     system-test
prometheus            command:prometheus                 system-test
chromium              command:chromium                   system-test
chromium-driver       command:chromedriver               system-test
python3-selenium      python:selenium                    system-test
fonts-dejavu-core     file:/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf system-test
python3-msgpack       python:msgpack                     opencl-resources
clang                 command:clang++                    fuzz lint
libclang-rt-dev       libfuzzer                          fuzz
clang-format          command:clang-format               lint
clang-tidy            command:clang-tidy                 lint
shellcheck            command:shellcheck                 lint
mypy                  command:mypy                       lint
ccache                command:ccache                     ci
'

node_folder() { dirname "$(dirname "$(realpath "$(command -v node)")")"; }

present() {
    case $1 in
    compiler) command -v "${CXX:-g++}" ;;
    header:*) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${1#*:}" | "${CXX:-g++}" -E -x c++ - ;;
    library:*) [[ $("${CXX:-g++}" -print-file-name="${1#*:}") == /* ]] ;;
    command:*) PATH=$PATH:/usr/sbin command -v "${1#*:}" ;;
    file:*) [[ -f ${1#*:} ]] ;;
    python:*) "${PYTHON:-/usr/bin/python3}" -c "import ${1#*:}" ;;
    libfuzzer) compgen -G "$(clang++ -print-runtime-dir)/libclang_rt.fuzzer*.a" ;;
    node-headers) command -v node && [[ -f $(node_folder)/include/node/node.h ]] ;;
    esac >/dev/null 2>&1
}

wanted() {
    local purpose
    for purpose in "$@"; do [[ " ${purposes[*]} " == *" $purpose "* ]] && return 0; done
    return 1
}

missing_packages() {
    local -a line
    while read -ra line; do
        if wanted "${line[@]:2}" && ! present "${line[1]}"; then echo "${line[0]}"; fi
    done <<<"$packages"
}

install_packages() {
    local -a as_root=()
    command -v apt-get >/dev/null || fail "Install your system's counterparts of these Debian packages: $*"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "There is no sudo. As root, run: apt-get install $*"
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: $*"
    "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be updated; going on." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

# All of a user's clones share what is fetched and cached. With no home to write to, each keeps its own.
link_deps() {
    local cache=${XDG_CACHE_HOME:-~/.cache}/adit
    if mkdir -p "$cache" 2>/dev/null && [[ -w $cache ]]; then
        ln -sfn "$cache" .deps
    else
        rm -f .deps && mkdir .deps
    fi
}

install_from_conda_forge() {
    local folder=.deps/$1
    shift
    echo "Installing from conda-forge into $folder: $*"
    micromamba create --quiet --yes --prefix "$(realpath "$folder")" --override-channels --channel conda-forge "$@"
}

# 12.9 builds for every card from Pascal on, and its programs run on drivers from 525 on.
install_cuda() {
    [[ -z ${NVCC+chosen} && -z $(scripts/find-nvcc.sh) ]] && command -v micromamba >/dev/null || return 0
    install_from_conda_forge cuda cuda-version=12.9 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-static cuda-cccl \
        libnvptxcompiler-dev
}

# KawPow needs it, and some installs of the toolkit lack it. It has to read the PTX of their nvcc.
install_ptx_compiler() {
    local nvcc version
    nvcc=${NVCC-$(scripts/find-nvcc.sh)}
    [[ -n $nvcc ]] && command -v micromamba >/dev/null || return 0
    "$nvcc" -E -x cu -include nvPTXCompiler.h /dev/null >/dev/null 2>&1 && return 0
    version=$("$nvcc" --version | sed -nE 's/.*release ([0-9.]+),.*/\1/p')
    [[ ! -d .deps/ptx-$version/targets ]] || return 0
    install_from_conda_forge "ptx-$version" --no-deps "libnvptxcompiler-dev_linux-64=${version/#12.*/12.9}" ||
        echo "That failed, so this build will not mine KawPow on a card." >&2
}

install_ruff() {
    [[ -x .deps/ruff/bin/ruff ]] && return 0
    command -v micromamba >/dev/null || command -v ruff >/dev/null || fail "Put ruff or micromamba on the PATH."
    command -v ruff >/dev/null || install_from_conda_forge ruff ruff
}

# Debian's is too old to have sub-groups.
install_pocl() {
    [[ -d .deps/pocl/etc/OpenCL/vendors ]] && return 0
    if command -v micromamba >/dev/null; then
        install_from_conda_forge pocl pocl-cpu=7.1
    else
        echo "There is no micromamba to fetch PoCL with, so the tests on that OpenCL runtime will be skipped." >&2
    fi
}

install_ntfy() {
    [[ ! -x .deps/ntfy/bin/ntfy ]] && command -v micromamba >/dev/null || return 0
    install_from_conda_forge ntfy ntfy
}

# The pool server for tests. Its hashing module predates C++17 and GCC 14, and is wrong under strict aliasing.
install_foundation() {
    local folder=.deps/foundation inputs
    inputs=$(node --version && sha256sum tests/foundation/package-lock.json)
    cmp -s - "$folder/installed" <<<"$inputs" && return 0
    echo "Installing from npm into $folder: foundation-stratum, a pool server for the tests (about 2 minutes)"
    rm -rf "$folder" && mkdir "$folder"
    cp tests/foundation/package.json tests/foundation/package-lock.json "$folder"
    (
        cd "$folder"
        unset MAKEFLAGS
        npm ci --ignore-scripts --no-audit --no-fund &&
            sed -i -E 's/-std=(c|gnu)\+\+[0-9a-z]+/-std=c++17/' node_modules/foundation-multi-hashing/binding.gyp &&
            CFLAGS='-fno-strict-aliasing -fpermissive' JOBS=max npm_config_nodedir=$(node_folder) \
                npm rebuild foundation-multi-hashing bignum &&
            echo "$inputs" >installed
    ) >"$folder/install.log" 2>&1 || fail "That failed; see $folder/install.log."
}

# Iron Fish's own pool, for tests. Its hashing module comes ready-built, so nothing has to run or compile.
install_iron_fish() {
    local folder=.deps/iron-fish inputs
    inputs=$(sha256sum tests/iron_fish/package-lock.json)
    cmp -s - "$folder/installed" <<<"$inputs" && return 0
    echo "Installing from npm into $folder: @ironfish/sdk, a pool server for the tests (about 500 MB)"
    rm -rf "$folder" && mkdir "$folder"
    cp tests/iron_fish/package.json tests/iron_fish/package-lock.json "$folder"
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund && echo "$inputs" >installed) \
        >"$folder/install.log" 2>&1 || fail "That failed; see $folder/install.log."
}

check_only=false
if [[ ${1-} == --check ]]; then
    check_only=true
    shift
fi
purposes=("$@")
mapfile -t missing < <(missing_packages)
[[ -d .deps ]] || link_deps

if $check_only; then
    ((${#missing[@]} == 0)) ||
        fail "Missing packages: ${missing[*]}" "Install them with apt-get, or run 'make demo', which does it for you."
    exit 0
fi

((${#missing[@]} == 0)) || install_packages "${missing[@]}"
# Another clone may be installing the same.
exec {lock}<.deps && flock "$lock"
if wanted build; then install_cuda; fi
if wanted build; then install_ptx_compiler; fi
if wanted test; then install_foundation; fi
if wanted system-test; then install_iron_fish; fi
if wanted system-test; then install_ntfy; fi
if wanted test system-test image-test; then install_pocl; fi
if wanted opencl-resources; then scripts/fetch-opencl-compilers.sh; fi
if wanted lint; then install_ruff; fi
