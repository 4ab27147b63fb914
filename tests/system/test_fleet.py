"""The playbook, with real Ansible over real SSH, on three rigs on loopback."""

import contextlib
import json
import os
import random
import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from harness import fleet
from harness.container import booted
from harness.miner import ROOT, run
from harness.packages import DEB, package
from harness.pool import Pool, difficulty_for
from harness.ports import free_port

PASSWORD = "hunter2 {{ 6 * 7 }} $HOME '"
BY_SUDO = f"owner ansible_become=true ansible_become_password={fleet.SUDO_PASSWORD}"
PLAYBOOK = ROOT / "ansible/rollout.yml"
LEFT_ALONE = "left alone, since rig1 failed"

Rigs = list[fleet.FleetRig]
Pools = list[Pool]
StartPools = Callable[..., Pools]
Send = Callable[..., "Rollout"]
SendBundle = Callable[..., tuple["Rollout", bytes]]


def config_for(pool: Pool) -> str:
    return f"""
[rig]
backend = "cpu"
[[pool]]
url = "{pool.url}"
user = "wallet.{{rig}}"
password = "{PASSWORD}"
algo = "sha256d"
"""


@pytest.fixture(scope="module")
def key(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("ssh") / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


@pytest.fixture(scope="module")
def containers(make_root: Callable[..., Path], key: Path) -> Iterator[Rigs]:
    base = make_root("bookworm", *fleet.PACKAGES)
    assert not list(base.glob("usr/bin/python*"))
    with contextlib.ExitStack() as stack:
        rigs = []
        for name in ("rig1", "rig2", "rig3"):
            root = base.with_name(name)
            subprocess.run(["cp", "--archive", base, root], check=True)
            (root / "etc/hostname").write_text(name)
            port = fleet.prepare(root, key.with_suffix(".pub"))
            init = stack.enter_context(booted(root, f"--bind-ro={root}/root:/root"))
            rigs.append(fleet.FleetRig(root, init, port))
            rigs[-1].install(package(DEB))
        yield rigs


@pytest.fixture
def start_pools() -> Iterator[StartPools]:
    """One for each rig, as a pool serves one connection."""
    with contextlib.ExitStack() as stack:
        yield lambda **settings: [
            stack.enter_context(Pool(difficulty=difficulty_for(5000), **settings)) for _ in range(3)
        ]


@pytest.fixture
def old_pools(start_pools: StartPools) -> Pools:
    return start_pools()


@pytest.fixture
def rigs(containers: Rigs, old_pools: Pools) -> Iterator[Rigs]:
    for rig, pool in zip(containers, old_pools, strict=True):
        rig.config.write_text(config_for(pool))
        rig.run("systemctl", "start", "adit")
        pool.wait_for_shares(1)
    yield containers
    for rig in containers:
        rig.run("systemctl", "stop", "adit")


@pytest.fixture
def image_rigs(rigs: Rigs) -> Iterator[Rigs]:
    for rig in rigs:
        rig.add_image_scripts()
    yield rigs
    for rig in rigs:
        rig.remove_image_scripts()


class Rollout:
    def __init__(self, result: subprocess.CompletedProcess[str]) -> None:
        self.succeeded = result.returncode == 0
        self.output = result.stdout + result.stderr
        assert "hunter2" not in self.output
        report = result.stdout.partition("Report each rig]")[2].partition("\nTASK [")[0]
        found = re.findall(r"^ok: \[(\w+)\] => (\{$.*?^\})", report, re.MULTILINE | re.DOTALL)
        reports = [json.loads(text)["msg"] for _, text in sorted(found)]
        self.outcomes = [report["outcome"] for report in reports]
        self.dropped = [report["dropped"] for report in reports]
        self.warnings = [report["warnings"] for report in reports]
        self.statuses = [report["status"][0] for report in reports]


@pytest.fixture
def send(containers: Rigs, key: Path, tmp_path: Path) -> Send:
    """Runs the playbook in tmp_path. A rig that is `off` has nothing at its port."""

    def send(
        name: str | Path | None, *options: str, share_wait_s: int = 60, off: str = "", with_sudo: str = "rig2"
    ) -> Rollout:
        inventory = known_hosts = ""
        for rig in containers:
            port = free_port() if rig.name == off else rig.port
            login = BY_SUDO if rig.name == with_sudo else "root"
            inventory += f"{rig.name} ansible_host=127.0.0.1 ansible_port={port} ansible_user={login}\n"
            known_hosts += (
                f"[127.0.0.1]:{port} " + (rig.root / "etc/ssh/ssh_host_ed25519_key.pub").read_text()
            )
        (tmp_path / "inventory").write_text(inventory)
        (tmp_path / "known_hosts").write_text(known_hosts)
        ssh = f"-F none -o IdentitiesOnly=yes -o UserKnownHostsFile={tmp_path}/known_hosts"
        waits = {"share_wait_s": share_wait_s, "poll_s": 1, "reboot_wait_s": 90}
        variables = json.dumps(waits | ({"send": str(name)} if name else {}))
        arguments = [
            "-i",
            "inventory",
            PLAYBOOK,
            "-e",
            variables,
            "--private-key",
            key,
            f"--ssh-common-args={ssh}",
        ]
        # SSH's sockets lie there, and tmp_path may be too long for them.
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "ANSIBLE_HOME": str(key.parent)}
        return Rollout(
            run("ansible-playbook", *arguments, *options, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL)
        )

    return send


@pytest.fixture
def send_configs(send: Send, tmp_path: Path) -> Send:
    def send_configs(pools: Pools, *options: str, **settings: Any) -> Rollout:
        for number, pool in enumerate(pools, 1):
            (tmp_path / f"rig{number}.toml").write_text(config_for(pool))
        return send("{{ inventory_hostname }}.toml", *options, **settings)

    return send_configs


def pids(rigs: Rigs) -> list[str]:
    return [rig.show("MainPID") for rig in rigs]


def assert_mining(rigs: Rigs, pools: Pools) -> None:
    for rig, pool in zip(rigs, pools, strict=True):
        assert rig.config.read_text() == config_for(pool)
        pool.wait_for_shares(1)


def assert_stopped_at_the_first(rollout: Rollout, cause: str) -> None:
    assert not rollout.succeeded and rollout.outcomes[1:] == [LEFT_ALONE] * 2, rollout.output
    assert rollout.outcomes[0].startswith("FAILED: ") and cause in rollout.outcomes[0], rollout.output


def test_the_example_inventory_suits_the_playbook() -> None:
    inventory = ROOT / "ansible/inventory.ini"
    result = run("ansible-playbook", "-i", inventory, PLAYBOOK, "--syntax-check", stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_config_reaches_three_rigs_after_the_first_has_had_a_share(
    rigs: Rigs, start_pools: StartPools, send_configs: Send
) -> None:
    pools = start_pools()
    rollout = send_configs(pools, "-vvvv", "--diff")
    assert rollout.succeeded and rollout.outcomes == ["done"] * 3, rollout.output
    assert [status.split(" sha256d")[0] for status in rollout.statuses] == [
        f"{rig.name}: mining" for rig in rigs
    ]
    assert_mining(rigs, pools)
    assert all(pools[0].shares[0].at < pool.shares[0].job.sent_at for pool in pools[1:])
    for rig, pool in zip(rigs, pools, strict=True):
        assert [f"wallet.{rig.name}", PASSWORD] in [request.get("params") for request in pool.requests]

    again = send_configs(pools)
    assert again.succeeded and again.output.count("changed=0") == 3, again.output


def test_the_pools_alone_a_whole_config_and_a_rollback_of_each(
    rigs: Rigs, old_pools: Pools, start_pools: StartPools, send: Send, send_configs: Send, tmp_path: Path
) -> None:
    def own_settings(number: int) -> str:
        return f"# by the window\n[[gpu]]\nmatch = 0\nstop_temp_c = {80 + number}\n"

    def assert_mining_with_own_settings(pools: Pools) -> None:
        for number, (rig, pool) in enumerate(zip(rigs, pools, strict=True)):
            assert rig.config.read_text() == config_for(pool) + own_settings(number)
            pool.wait_for_shares(1)

    pools = start_pools()
    for number, (rig, old, new) in enumerate(zip(rigs, old_pools, pools, strict=True)):
        rig.config.write_text(config_for(old) + own_settings(number))
        (tmp_path / f"{rig.name}.pools").write_text(config_for(new))
    rollout = send(None, "-vvvv", "-e", json.dumps({"pools": "{{ inventory_hostname }}.pools"}))
    assert rollout.succeeded and rollout.dropped == [[]] * 3, rollout.output
    assert rollout.warnings == [["standard input: only its pools are taken; left out: rig"]] * 3
    assert_mining_with_own_settings(pools)

    assert send(None, "-e", "rollback=true").outcomes == ["done"] * 3
    assert_mining_with_own_settings(old_pools)

    rollout = send_configs(old_pools)
    assert rollout.dropped == [[f"stop_temp_c = {celsius} for card 0"] for celsius in (80, 81, 82)], (
        rollout.output
    )
    assert send(None, "-e", "rollback=true").outcomes == ["done"] * 3
    assert_mining_with_own_settings(old_pools)
    config, kept = (path.stat() for path in [rigs[1].config, rigs[1].config.with_suffix(".toml.previous")])
    assert (kept.st_uid, kept.st_gid, kept.st_mode) == (config.st_uid, config.st_gid, config.st_mode)

    rigs[0].config.with_suffix(".toml.previous").unlink()
    assert_stopped_at_the_first(send(None, "-e", "rollback=true"), "there is nothing to roll back")


@pytest.mark.parametrize("fault", ["accept_login", "accept_shares"])
def test_a_bad_pool_stops_at_the_first_which_mines_on_as_before(
    rigs: Rigs, old_pools: Pools, start_pools: StartPools, send_configs: Send, fault: str
) -> None:
    pools = start_pools(**{fault: False})
    rollout = send_configs(pools, "-vvvv", share_wait_s=5)
    assert_stopped_at_the_first(rollout, "no share was accepted")
    assert "the old config is back" in rollout.outcomes[0]
    assert [pool.connections > 0 for pool in pools] == [True, False, False]
    assert_mining(rigs, old_pools)


def test_a_broken_config_from_the_vault_is_refused_with_its_line_and_its_text_as_it_is(
    rigs: Rigs, old_pools: Pools, send: Send, tmp_path: Path
) -> None:
    (tmp_path / "adit.toml").write_text(config_for(old_pools[0]).replace("password", '"{{ 6 * 7 }}"'))
    (tmp_path / "vault-key").write_text("sesame")
    vault = "--vault-password-file=vault-key"
    run(
        "ansible-vault", "encrypt", vault, "adit.toml", cwd=tmp_path, stdin=subprocess.DEVNULL
    ).check_returncode()
    assert_stopped_at_the_first(send("adit.toml", vault), "adit.toml:7: pool.{{ 6 * 7 }}: unknown key")
    assert_mining(rigs, old_pools)


def test_a_rig_that_is_off_stops_the_others_only_if_it_is_the_first(
    rigs: Rigs, old_pools: Pools, start_pools: StartPools, send_configs: Send
) -> None:
    pools = start_pools()
    assert_stopped_at_the_first(send_configs(pools, off="rig1"), "Connection refused")
    assert_mining(rigs, old_pools)

    rollout = send_configs(pools, off="rig2")
    assert not rollout.succeeded and rollout.outcomes[::2] == ["done"] * 2, rollout.output
    assert "Connection refused" in rollout.outcomes[1]
    assert_mining(rigs, [pools[0], old_pools[1], pools[2]])


def test_bad_requests(rigs: Rigs, send: Send, tmp_path: Path) -> None:
    before = pids(rigs)
    for request in [["adit.conf"], ["adit.toml", "--check"], [""], ["adit.toml", "-e", "rollback=true"]]:
        rollout = send(*request)
        assert not rollout.succeeded and "Name a .toml, .raucb or .deb file" in rollout.output
    assert_stopped_at_the_first(send("none.toml"), f"{tmp_path}/none.toml is missing")
    (tmp_path / "update.raucb").write_text("sound\n")
    assert_stopped_at_the_first(send("update.raucb"), "does not run the rig image")
    (tmp_path / "adit.deb").write_text("no package\n")
    assert_stopped_at_the_first(send("adit.deb"), "not a Debian format archive")
    assert pids(rigs) == before


def test_a_package_restarts_every_miner_on_its_config(rigs: Rigs, old_pools: Pools, send: Send) -> None:
    before = pids(rigs)
    rollout = send(package(DEB))
    assert rollout.succeeded and rollout.outcomes == ["done"] * 3, rollout.output
    assert all(old != new for old, new in zip(before, pids(rigs), strict=True))
    assert_mining(rigs, old_pools)


def test_shares_from_before_a_package_do_not_count(rigs: Rigs, send: Send) -> None:
    forbid_restarts = rigs[0].root / "usr/sbin/policy-rc.d"
    forbid_restarts.write_text("#!/bin/sh\nexit 101\n")
    forbid_restarts.chmod(0o755)
    try:
        assert_stopped_at_the_first(send(package(DEB), share_wait_s=2), "no share was accepted")
    finally:
        forbid_restarts.unlink()


@pytest.fixture
def send_bundle(send: Send, tmp_path: Path) -> SendBundle:
    def send_bundle(first_line: bytes, **settings: Any) -> tuple[Rollout, bytes]:
        content = first_line + b"\n" + random.randbytes(5_000_000)
        (tmp_path / "update.raucb").write_bytes(content)
        return send("update.raucb", with_sudo="", **settings), content

    return send_bundle


def test_a_bundle_reaches_three_rigs(image_rigs: Rigs, old_pools: Pools, send_bundle: SendBundle) -> None:
    rollout, bundle = send_bundle(b"sound")
    assert rollout.succeeded and rollout.outcomes == ["done"] * 3, rollout.output
    assert all(rig.booted_system() == bundle for rig in image_rigs)
    assert_mining(image_rigs, old_pools)


@pytest.mark.parametrize(("kind", "cause"), [(b"unsigned", "was not installed"), (b"broken", "went back")])
def test_a_bad_bundle_stops_at_the_first(
    image_rigs: Rigs, old_pools: Pools, send_bundle: SendBundle, kind: bytes, cause: str
) -> None:
    others = pids(image_rigs[1:])
    assert_stopped_at_the_first(send_bundle(kind)[0], cause)
    assert [rig.booted_system() for rig in image_rigs] == [b"sound\n"] * 3 and pids(image_rigs[1:]) == others
    assert_mining(image_rigs, old_pools)


def test_a_bundle_that_gets_no_share_stops_at_the_first(
    image_rigs: Rigs, old_pools: Pools, send_bundle: SendBundle
) -> None:
    old_pools[0].accept_shares = False
    rollout, bundle = send_bundle(b"sound", share_wait_s=2)
    assert_stopped_at_the_first(rollout, "no share was accepted")
    assert [rig.booted_system() == bundle for rig in image_rigs] == [True, False, False]


def test_an_image_rig_says_why_it_takes_no_update(
    image_rigs: Rigs, send: Send, send_bundle: SendBundle
) -> None:
    assert_stopped_at_the_first(send(package(DEB)), "It runs the rig image")
    (image_rigs[0].root / "srv/rig/config/update.crt").unlink()
    assert_stopped_at_the_first(send_bundle(b"sound")[0], "no update.crt")


def test_removing_the_package_stops_the_service(rigs: Rigs) -> None:
    rig = rigs[0]
    rig.run("dpkg", "--remove", "adit")
    try:
        assert (rig.show("ActiveState"), rig.show("ActiveState", "adit-helper")) == ("inactive", "inactive")
    finally:
        rig.run("dpkg", "--install", "/srv/adit.deb")
