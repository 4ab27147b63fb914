"""A Debian root, booted with a real systemd."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness.miner import wait_for

# The container gets namespaces and a cgroup tree of its own, so that the host needs no systemd.
BOOT = """
echo $$ >"$0/cgroup.procs"
exec unshare --mount --cgroup --pid --fork --kill-child --mount-proc sh -c '
    mount -t cgroup2 none /sys/fs/cgroup && mount -t tmpfs none /run &&
    SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec systemd-nspawn --quiet --boot --register=no --keep-unit \
        --console=passive "$@"' sh "$@"
"""


def child_of(pid: int | str) -> str:
    return wait_for(Path(f"/proc/{pid}/task/{pid}/children").read_text).split()[0]


@contextlib.contextmanager
def own_cgroup(name: str) -> Iterator[Path]:
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    folder = (
        Path(next(mount[1] for mount in mounts if mount[2] == "cgroup2")) / f"adit-test-{os.getpid()}-{name}"
    )
    folder.mkdir()
    try:
        yield folder
    finally:
        wait_for(lambda: "populated 0" in (folder / "cgroup.events").read_text())
        for inner, _, _ in os.walk(folder, topdown=False):
            os.rmdir(inner)


@contextlib.contextmanager
def booted(root: Path, *nspawn_options: str) -> Iterator[str]:
    """Gives the process id of its systemd."""
    with (
        own_cgroup(root.name) as cgroup,
        subprocess.Popen(["sh", "-c", BOOT, cgroup, f"--directory={root}", *nspawn_options]) as boot,
    ):
        try:
            bus = "root/run/dbus/system_bus_socket"
            wait_for(lambda: Path(f"/proc/{child_of(child_of(boot.pid))}/{bus}").exists(), 60)
            yield child_of(child_of(boot.pid))
        finally:
            boot.send_signal(signal.SIGKILL)


class Container:
    def __init__(self, root: Path, init: str) -> None:
        self.root = root
        self.init = init

    def attempt(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["nsenter", "--all", "--target", self.init, *command], capture_output=True, text=True, timeout=90
        )

    def run(self, *command: str) -> str:
        result = self.attempt(*command)
        assert result.returncode == 0, result.stdout + result.stderr + self.journal()
        return result.stdout.strip()

    def journal(self, *filters: str) -> str:
        return self.attempt("journalctl", "--output=cat", "--lines=60", *filters).stdout

    def show(self, name: str, unit: str = "adit") -> str:
        return self.run("systemctl", "show", "--value", "--property", name, unit)

    def wait_for(self, condition: Callable[[], Any]) -> Any:
        try:
            return wait_for(condition, 60)
        except TimeoutError:
            raise AssertionError(self.journal()) from None
