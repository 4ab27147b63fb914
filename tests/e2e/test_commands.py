"""The command line."""

import json
import os
import socket
import stat
import subprocess

import pytest

from harness.algorithms import DEFAULT_ON_CPU, HEADER_HASHES
from harness.miner import RELEASE, ROOT, SANITIZED, run, wait_for
from harness.pool import sha256d
from harness.vectors import check_scan_vectors

HEADER = bytes(range(80))
CPU = ("--backend", "cpu")
NO_CARD = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
POOL_FLAGS = ("-a", "quark", "-o", "stratum+tcp://127.0.0.1:1", "-u", "wallet")


def adit(*arguments, status=0, **options):
    result = run(SANITIZED, *arguments, **options)
    assert result.returncode == status, result.stderr
    return result


def test_help_and_version():
    assert adit("--version").stdout.startswith("adit 0.")
    overview = adit("--help").stdout
    for command in [
        "run",
        "demo",
        "bench",
        "selftest",
        "algorithms",
        "devices",
        "doctor",
        "alert",
        "check",
        "status",
        "hash",
        "scan",
    ]:
        assert f"\n  {command} " in overview
        assert f"Usage: adit {command}" in adit(command, "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "no command"),
        (["mine"], "unknown command 'mine'"),
        (["bench", "--fast"], "--fast"),
        (["bench", "--seconds", "nan"], "--seconds: must be a number"),
        (["bench", "-i", "20,32"], "-i: must be a number from 0 to 31"),
        ([*POOL_FLAGS, "--vote", 1025], "--vote: must be a number from 0 to 1024"),
        (["hash", "-a", "heavy", HEADER.hex()], "has 84 bytes, and this one has 80"),
        (["bench", "--backend", "vulkan"], "must be one of auto, cuda, opencl, cpu"),
        (["bench", *CPU, "-d", "0,x"], "there is no device 'x'"),
        (["hash", "-a", "quack", "00"], "unknown algorithm 'quack'"),
        (["hash", "-a", "quark", "0g"], "not hex"),
        (["hash", "-a", "quark", "00"], "has 80 bytes, and this one has 1"),
        (["scan", "-a", "quark", HEADER.hex(), "--target", "ff", "--count", 1], "--target: must be 64 hex"),
        (
            ["scan", "-a", "quark", HEADER.hex(), "--target", "ff" * 32, "--start", 2**32 - 1, "--count", 2],
            "past the last nonce",
        ),
        (["scan", "-a", "quark", HEADER.hex(), "--target", "ff" * 32, "--count", -1], "--count: must be"),
        (["-a", "quark", "-u", "wallet", "-o", "stratum+tcp://127.0.0.1:70000"], "-o: the port must be"),
        (["run", "-c", "absent.toml"], "absent.toml: cannot read it: No such file"),
        (["check", "."], "Is a directory"),
        (["check", "/dev/zero"], "is larger than 64 KB"),
        (["check", "/dev/null"], "the file is empty"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(arguments, complaint):
    result = adit(*arguments, status=2)
    assert complaint in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


def test_hash():
    assert adit("hash", "-a", "SHA256D", HEADER.hex().upper()).stdout == sha256d(HEADER).hex() + "\n"


@pytest.mark.parametrize(
    ("start", "count", "target"), [(2**32 - 9000, 9000, 2**255), (10, 30000, 2**246), (7, 0, 1)]
)
def test_scan_prints_every_passing_nonce_in_order(start, count, target):
    def passes(nonce):
        return int.from_bytes(sha256d(HEADER[:76] + nonce.to_bytes(4, "little")), "little") <= target

    flags = ["--target", target.to_bytes(32, "little").hex(), "--start", f"0{start}", "--count", count]
    output = adit("scan", "-a", "sha256d", "-d", "0,1", HEADER.hex(), *flags, *CPU).stdout
    assert [int(line) for line in output.split()] == list(filter(passes, range(start, start + count)))


@pytest.mark.parametrize("algorithm", HEADER_HASHES)
def test_scan_reproduces_part_of_the_vectors(algorithm):
    check_scan_vectors(algorithm, *CPU, "-d", "0,1", reach=3000 if algorithm == "scrypt" else 30000)


def test_bench():
    rows = json.loads(adit("bench", *CPU, "-d", "0,1", "--seconds", 0.3, "--json").stdout)
    assert [(row["algo"], row["device"]) for row in rows] == [
        (name, n) for name in DEFAULT_ON_CPU for n in (0, 1)
    ]
    assert all(
        row["rate"] > 0 and row["verified"] > 0 and (row["unit"], row["wrong"]) == ("H/s", 0) for row in rows
    )


@pytest.mark.parametrize(("overcounts", "status"), [(1, 0), (4, 1)])
def test_bench_fails_when_a_card_counts_more_work_than_its_results_show(overcounts, status, rig):
    rig.nvml.set(0, model=1, overcounts=overcounts)
    environment = {**os.environ, **rig.nvml.environment, "LD_PRELOAD": rig.nvml.environment["ADIT_NVML"]}
    result = run(RELEASE, "bench", "-a", "sha256d", *CPU, "-i", 6, "--seconds", 0.5, env=environment)
    assert (result.returncode, "so its rate is not real" in result.stderr) == (status, bool(status))


def test_intensity_sets_each_card_s_batch():
    arguments = ["bench", "-a", "sha256d", *CPU, "-d", "0,1,2", "-i", "8.5, 10", "--seconds", 0.1, "--json"]
    assert [row["batch"] for row in json.loads(adit(*arguments).stdout)] == [362, 1024, 1024]


def test_selftest():
    lines = run(RELEASE, "selftest", *CPU, check=True).stdout.splitlines()
    assert [(line.split()[0], line.split()[-1]) for line in lines] == [
        (name, "ok") for name in DEFAULT_ON_CPU
    ]


@pytest.mark.parametrize("command", ["demo", "devices"])
def test_offline_tools_fall_back_to_the_cpu_and_say_so(command):
    result = run(RELEASE, command, env=NO_CARD)
    assert result.returncode == 0
    assert "using the CPU" in result.stderr


@pytest.mark.parametrize("arguments", [POOL_FLAGS, ("bench", "--backend", "cuda")])
def test_without_a_card_one_line_says_why(arguments):
    result = run(RELEASE, *arguments, env=NO_CARD)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert result.stderr.endswith("; see 'adit doctor'\n")
    assert any(cause in result.stderr for cause in ["no NVIDIA driver", "no NVIDIA card", "no CUDA backend"])


def test_an_old_driver_is_named(stand_in):
    if "no CUDA" in run(RELEASE, "--version").stdout:
        pytest.skip("this build has no CUDA backend")
    driver = stand_in(
        'extern "C" int cuDriverGetVersion(int* version) { *version = 11040; return 0; }', "libcuda.so.1"
    )
    result = run(RELEASE, *POOL_FLAGS, env={**os.environ, "LD_LIBRARY_PATH": str(driver.parent)})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "driver is too old: it runs CUDA 11.4" in result.stderr


def test_check(tmp_path):
    example = ROOT / "config/adit.toml"
    result = adit("check", example)
    assert (result.stdout, result.stderr.count("\n")) == (f"{example}: ok, 1 pool\n", 1)
    assert "pool.user: is a placeholder" in result.stderr

    notepad = tmp_path / "adit.toml"
    notepad.write_text(example.read_text().replace('"x"', '"hunter2"'), encoding="utf-8-sig", newline="\r\n")
    effective = adit("check", notepad, "--json").stdout
    assert effective == adit("check", example, "--json").stdout
    assert json.loads(effective)["pool"][0]["password"] == "***"

    notepad.write_text(example.read_text(), encoding="utf-16")
    assert "save the file as UTF-8" in adit("check", notepad, status=2).stderr


def test_flags_alone_as_for_ccminer(pool, tmp_path):
    adit(
        "-a",
        "sha256d",
        "-o",
        pool.url,
        "-u",
        "me",
        "-p",
        "d=1",
        *CPU,
        "--shares-limit",
        3,
        "--socket",
        tmp_path / "s",
    )
    assert pool.requests[1]["params"] == ["me", "d=1"]
    assert len(pool.shares) >= 3


def test_status(pool, mine):
    miner = mine(pool.url, "-d", "0,1", keys='name = "main"\n[rig]\nname = "shed"\nexpected_gpus = 3')
    status = wait_for(lambda: (now := miner.status())["accepted"] > 20 and now["rate"] > 0 and now)
    assert (status["state"], status["rig"], status["rejected"]) == ("mining", "shed", 0)
    assert (
        status["accepted"]
        == status["pools"][0]["accepted"]
        == sum(card["accepted"] for card in status["devices"])
    )
    text = adit("status", "--socket", miner.socket).stdout
    assert text.startswith("shed: mining sha256d at ")
    assert "pool main (sha256d): mining" in text
    assert "only 2 of the 3 expected cards" in miner.log
    assert stat.S_IMODE(miner.socket.stat().st_mode) == 0o600


def test_status_finds_the_users_own_miner(pool, tmp_path, stack):
    env = {**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)}
    assert "is adit running?" in adit("status", "--socket", tmp_path / "none", status=1).stderr
    miner = stack.enter_context(
        subprocess.Popen([RELEASE, "-a", "sha256d", "-o", pool.url, "-u", "me", *CPU], env=env)
    )
    stack.callback(miner.terminate)
    pool.wait_for_shares()
    assert json.loads(adit("status", "--json", env=env).stdout)["pools"][0]["user"] == "me"


def test_bad_clients_do_not_lock_the_owner_out(pool, mine, stack):
    miner = mine(pool.url)
    miner.status()
    for request in [b""] * 30 + [b"\xff\n", b"x" * 5000, b"status\n" * 5000]:
        client = stack.enter_context(socket.socket(socket.AF_UNIX))
        client.connect(str(miner.socket))
        client.sendall(request)
    pool.wait_for_shares()
    assert miner.status()["state"] == "mining"


def test_only_an_abandoned_socket_is_replaced(pool, tmp_path):
    def complains(path):
        return (
            "mining without 'adit status'"
            in adit(
                "-a", "sha256d", "-o", pool.url, "-u", "me", *CPU, "--time-limit", 0.1, "--socket", path
            ).stderr
        )

    (tmp_path / "notes").write_text("keep me")
    assert complains(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "keep me"
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(str(tmp_path / "socket"))
        other.listen()
        assert complains(tmp_path / "socket")
    assert not complains(tmp_path / "socket")


def test_a_socket_whose_folder_cannot_be_made_is_told_with_the_cause(pool, tmp_path):
    def log_with(path):
        flags = ["-a", "sha256d", "-o", pool.url, "-u", "me", *CPU, "--time-limit", 0.1, "--socket", path]
        return adit(*flags, cwd=tmp_path).stderr

    (tmp_path / "file").touch()
    assert "cannot make the folder of file/adit/socket: Not a directory; mining without" in log_with(
        "file/adit/socket"
    )
    assert "mining without" not in log_with("socket")
