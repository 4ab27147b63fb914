"""Rigs for Ansible: containers with systemd, sshd on loopback, adit from the .deb, and no Python."""

import json
import shutil
from pathlib import Path

from harness.container import Container
from harness.miner import ROOT
from harness.ports import free_port, is_listening

PACKAGES = [
    "systemd",
    "systemd-sysv",
    "dbus",
    "openssh-server",
    "sudo",
    "jq",
    "libcurl4",
    "ca-certificates",
    "tzdata",
]
SUDO_PASSWORD = "hunter2-for-sudo"
SSHD = """
ListenAddress 127.0.0.1:{port}
AuthorizedKeysFile /etc/ssh/test_key.pub
AuthenticationMethods publickey
UsePAM yes
SetEnv ADIT_RIG_ROOT=/srv/rig
"""

# In place of RAUC, the boot loader and a reboot. A bundle's first line says how it will do.
STAND_INS = {
    "rauc": """
        [[ $(head -n 1 "$2") != unsigned ]] || fail "signature verification failed"
        slot=$(booted_slot | tr AB BA)
        cp "$2" "$top/slot-$slot"
        boot-state set-primary "$slot"
    """,
    "systemctl": """
        [[ $1 == reboot ]] || exec /usr/bin/systemctl "$@"
        systemd-run --quiet --setenv=ADIT_RIG_ROOT /usr/local/bin/no-reboot
    """,
    "no-reboot": """
        sleep 3
        systemctl kill ssh
        systemctl stop ssh adit
        slot=$(boot-state get-primary)
        echo "rauc.slot=$slot" >"$top/proc/cmdline"
        sleep 2
        systemctl start ssh
        [[ $(head -n 1 "$top/slot-$slot") != broken ]] || exec trial 1 1
        systemctl start adit
        trial 60 1
    """,
}


def prepare(root: Path, public_key: Path) -> int:
    """Returns the port of its sshd."""
    port = free_port()
    (root / "etc/ssh/sshd_config").write_text(SSHD.format(port=port))
    shutil.copy(public_key, root / "etc/ssh/test_key.pub")
    (root / "etc/sudoers.d/owner").write_text("owner ALL=(ALL) ALL\nDefaults !fqdn\n")
    # Three miners would leave Ansible no processor time.
    (root / "etc/systemd/system/adit.service.d").mkdir()
    (root / "etc/systemd/system/adit.service.d/test.conf").write_text("[Service]\nNice=19\n")
    return port


class FleetRig(Container):
    def __init__(self, root: Path, init: str, port: int) -> None:
        super().__init__(root, init)
        self.name = root.name
        self.port = port
        self.config = root / "etc/adit/adit.toml"

    def install(self, deb: Path) -> None:
        shutil.copy(deb, self.root / "srv/adit.deb")
        self.run("dpkg", "--install", "/srv/adit.deb")
        self.run("sh", "-c", f"useradd owner && echo owner:{SUDO_PASSWORD} | chpasswd")
        self.wait_for(lambda: is_listening(self.port))

    def status(self) -> dict:
        return json.loads(self.run("adit", "status", "--json"))

    def add_image_scripts(self) -> None:
        """The image's own scripts for updates, with slot A booted and proven."""
        for name in ("usr/bin", "usr/lib/adit-rig"):
            shutil.copytree(ROOT / "image/root" / name, self.root / name, dirs_exist_ok=True)
        for name, script in STAND_INS.items():
            file = self.root / "usr/local/bin" / name
            file.write_text(f"#!/bin/bash\nsource /usr/lib/adit-rig/common.sh\n{script}")
            file.chmod(0o755)
        files = {
            "proc/cmdline": "rauc.slot=A\n",
            "dev/adit/state": "\0" * 1024,
            "config/update.crt": "trusted\n",
            "slot-A": "sound\n",
            "run/adit-rig/.keep": "",
            "var/lib/adit-rig/.keep": "",
        }
        for name, text in files.items():
            (self.root / "srv/rig" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / "srv/rig" / name).write_text(text)

    def remove_image_scripts(self) -> None:
        self.run("sh", "-c", "rm -r /usr/bin/adit-rig /usr/lib/adit-rig /usr/local/bin/* /srv/rig")

    def booted_system(self) -> bytes:
        """The bundle in the slot that runs."""
        slot = (self.root / "srv/rig/proc/cmdline").read_text().strip()[-1]
        return (self.root / f"srv/rig/slot-{slot}").read_bytes()
