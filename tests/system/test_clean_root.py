"""The README's two commands, in a clone, as an ordinary user on a fresh Debian."""

import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from harness.chroot import enter
from harness.miner import ROOT


def publish_working_tree(repository):
    """Makes a repository of the files as they are, so that what is not yet committed is tested too."""
    names = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT)
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="]
    subprocess.run(
        [*git, "update-index", "--add", "--remove", "-z", "--stdin"], input=names, cwd=ROOT, check=True
    )
    subprocess.run([*git, "commit", "--quiet", "--no-gpg-sign", "--message", "The working tree"], check=True)


class Machine:
    def __init__(self, root):
        self.root = root
        # A network that inspects TLS is trusted inside as it is outside.
        shutil.copytree(
            "/usr/local/share/ca-certificates", root / "usr/local/share/ca-certificates", dirs_exist_ok=True
        )
        (root / "etc/sudoers.d/miner").write_text(
            "miner ALL=(ALL) NOPASSWD: ALL\nDefaults logfile=/var/log/sudo.log, loglinelen=0\n"
        )
        (root / "etc/hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
        publish_working_tree(root / "home/miner/origin.git")
        enter(
            root,
            "sh",
            "-c",
            "PATH=$PATH:/usr/sbin; update-ca-certificates && useradd miner && chown -R miner /home/miner",
        ).check_returncode()
        self.run("git clone --quiet file:///home/miner/origin.git adit", folder="~")

    def run(self, command, succeeds=True, folder="~/adit"):
        as_miner = ["setpriv", "--reuid=miner", "--regid=miner", "--clear-groups"]
        result = enter(self.root, *as_miner, "sh", "-c", f"cd {folder} && {command}")
        assert (result.returncode == 0) == succeeds, result.stdout[-6000:]
        return result.stdout

    def installed_demo(self):
        """With the checkout out of reach, as the installed program must need nothing from it."""
        self.run("make install PREFIX=$HOME/.local")
        return self.run("mv ~/adit ~/moved && ~/.local/bin/adit demo && mv ~/moved ~/adit", folder="/")

    def sudo_commands(self):
        log = self.root / "var/log/sudo.log"
        return (
            [line.split("COMMAND=")[1] for line in log.read_text().splitlines() if "COMMAND=" in line]
            if log.exists()
            else []
        )


def test_without_any_cuda(make_root):
    machine = Machine(make_root("bookworm", "git", "make", "sudo", "ca-certificates"))
    assert "Missing packages: g++ libcli11-dev" in machine.run("make", succeeds=False)
    assert machine.sudo_commands() == []

    output = machine.run("make demo")
    assert output.startswith("Installing with sudo apt-get: g++ ")
    assert "CPU backend alone" in output and "micromamba" in output
    assert " accepted, 0 rejected, 0 wrong" in output
    assert " accepted, 0 rejected, 0 wrong" in machine.installed_demo()

    assert " passed" in machine.run("make test").splitlines()[-1]
    assert machine.sudo_commands() and all("apt-get" in command for command in machine.sudo_commands())


def test_with_micromamba(make_root):
    micromamba = shutil.which("micromamba")
    if not micromamba:
        pytest.skip("micromamba is not installed")
    machine = Machine(make_root("trixie", "git", "make", "sudo", "ca-certificates"))
    shutil.copy(Path(micromamba), machine.root / "usr/local/bin")

    output = machine.run("make demo")
    assert "Installing from conda-forge into .deps/cuda" in output
    assert "(CUDA 12.9 for sm_86)" in output
    assert " accepted, 0 rejected, 0 wrong" in output
    assert " accepted, 0 rejected, 0 wrong" in machine.installed_demo()
    assert " passed" in machine.run("make test").splitlines()[-1]
