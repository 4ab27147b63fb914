#!/usr/bin/env bash
# usage: slot.sh GPUS RIG.tar TOOLS.tar ADIT OUT.squashfs [DRIVER.tar] [OVERLAY]
# The rig's read-only root, with its kernel: what a slot holds, and what an update replaces.
source image/build/common.sh
shopt -s extglob

readonly gpus=$1 own=image/gpus/$1 root=$work/shared/root
readonly units=(adit.service rig-{parameters,prepare,report,trial}.service rig-config.path systemd-networkd.service)
readonly unwanted_units=(getty.target {getty,autovt}@.service sshd-keygen.service ldconfig.service e2scrub_reap.service
    {apt-daily,apt-daily-upgrade,dpkg-db-backup,e2scrub_all,fstrim}.timer wpa_supplicant.service systemd-rfkill.{service,socket}
    systemd-{firstboot,hwdb-update,journal-catalog-update,machine-id-commit,remount-fs,sysusers,update-done}.service)
use_time_of "locks/$gpus.lock"

# A checkout's owner and umask have no say in the image.
add_files() {
    tar --create --directory "$1" --owner=0 --group=0 --mode=u=rwX,go=rX,a-s . |
        tar --extract --keep-directory-symlink --directory "$root"
}

leave_out() {
    local pattern
    listed image/left-out "$own/left-out" | while read -r pattern; do
        compgen -G "$root/${pattern/#MODULES/usr/lib/modules/$kernel/kernel}" | xargs -r -d '\n' rm -r ||
            echo "left-out: nothing matches $pattern"
    done
    find "$root/usr/share/doc" -type f ! -name copyright -delete
}

# That is what the network's modules declare, and the image's own list. A name may be a pattern, or lead through links,
# and each file on the way stays.
keep_firmware_in_use() {
    # shellcheck disable=SC2016 # for the inner shell
    enter "$root" bash -ec '
        cd /usr/lib/firmware
        for name in $1 $(find "/usr/lib/modules/$0/kernel/"{drivers/{net,usb/host},net/wireless} -name "*.ko*" \
            -exec modinfo --field firmware {} +); do
            while [[ -e $name ]]; do
                realpath --canonicalize-existing "$(dirname "$name")" | sed "s|\$|/${name##*/}|"
                [[ -L $name ]] || break
                name=$(cd "$(dirname "$name")" && realpath --no-symlinks "$(readlink "${name##*/}")")
            done
        done | sort -u >/mnt/in-use
        find /usr/lib/firmware ! -xtype d | sort | comm -23 - /mnt/in-use | xargs -r -d "\n" rm
        find /usr/lib/firmware -type d -empty -delete
        find /usr/lib/firmware -xtype l -delete' "$kernel" "$([[ ! -e $own/firmware ]] || listed "$own/firmware")"
}

# Any change of a file changes it.
build_id() { (cd "$root" && find . -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum | cut -c -8); }

unpack "$2" "$root"
unpack "$3" "$work/tools"
kernel=$(ls "$root/usr/lib/modules")

add_files image/root
add_files "$own/root"
install -D -m 644 -t "$root/usr/share/adit-rig" image/stick/adit.toml
enter "$root" dpkg-query --show >"$root/usr/share/adit-rig/packages"
awk -v kernel="$kernel" 'BEGIN { print "those of Linux", kernel } $1 ~ /-opencl-icd/' "$root/usr/share/adit-rig/packages" |
    tr '\t' ' ' >"$root/usr/share/adit-rig/driver"
mkdir "$root/config"
ln -s /var/lib/adit-rig/config "$root/etc/adit"

scripts/install.sh "$4" "$root" /usr
install -D -m 644 LICENSE "$root/usr/share/doc/adit/copyright"
version=$(enter "$root" /usr/bin/adit --version | cut -d ' ' -f -2)
enter "$root" systemd-sysusers >/dev/null 2>&1
enter "$root" systemctl --quiet enable "${units[@]}"
enter "$root" systemctl --quiet --force mask "${unwanted_units[@]}"

rm -f "$root"/{vmlinuz,initrd.img}{,.old}
enter "$root" mkinitramfs -o /boot/initrd.img "$kernel"
mv "$root/boot/vmlinuz-$kernel" "$root/boot/vmlinuz"

leave_out
keep_firmware_in_use
[[ -z ${6-} ]] || unpack "$6" "$root"
[[ -z ${7-} ]] || add_files "$7"
enter "$root" depmod "$kernel"
enter "$root" ldconfig -i
: >"$root/etc/machine-id"
rm -rf "${root:?}"/{run,tmp,var}/*
build=$(build_id)
echo "$version for $gpus, build $build" >"$root/usr/share/adit-rig/version"

# GRUB reads the kernel out of it, and knows no zstd; xz would slow a rig's small processor.
enter "$work/tools" env -u SOURCE_DATE_EPOCH mksquashfs root slot.squashfs -comp gzip -Xcompression-level 6 -no-xattrs \
    -mkfs-time "$epoch" -all-time "$epoch" -quiet -no-progress
mv "$work/shared/slot.squashfs" "$5"
