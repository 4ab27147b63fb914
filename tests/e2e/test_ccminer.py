"""Scripts, files and monitoring tools that were made for ccminer."""

import json
import shlex
import socket

import pytest

from harness.miner import RELEASE, SANITIZED, run, wait_for
from harness.pool import meets, sha256d
from harness.ports import connect, exchange, free_port, is_listening, read_to_end
from harness.rig import pool_section


def records(port, request):
    reply = exchange(port, request)
    assert reply.endswith(b"|\0")
    return [
        dict(field.split("=") for field in record.split(";")) for record in reply[:-2].decode().split("|")
    ]


@pytest.fixture
def port():
    return free_port()


def test_an_old_command_line_mines_as_it_says(rig, nvml, start_pool, port):
    first, spare = start_pool(accept_login=False), start_pool()
    nvml.set(0, temp_c=81)
    flags = f"""-a sha256d -o {first.url} -u one -p [a,b] -o {spare.url} -u two -p ''
        -d 1,0 -b {port} -m 2 -T 60 --no-extranonce --max-temp=80 --plimit=150W,0
        -r -1 -R5 -q -q --no-color --mem-clock=-500 -l 48x32"""
    miner = rig.start("", *shlex.split(flags))
    miner.wait_until_mining(1)
    for pool, login in [(first, ["one", "[a,b]"]), (spare, ["two", ""])]:
        assert pool.requests[1]["params"] == login
        assert "mining.extranonce.subscribe" not in [request["method"] for request in pool.requests]
    wait_for(lambda: miner.card(0)["state"] == "hot" and nvml.settings(1) == {"power_limit_w": 150})
    assert nvml.settings(0) == {}
    spare.wait_for_shares(30)
    assert all(meets(sha256d(share.header), 2 * spare.difficulty) for share in spare.shares)
    assert records(port, b"summary")[0]["GPUS"] == "2"
    assert "-r,--retries: has no effect here; adit never gives up" in miner.log
    assert miner.log.count("has no effect here") == 6


def test_the_timeout_and_the_login_in_one(mine, pool):
    miner = mine(pool.url, "-O", "me:pass:word", "-T", 1)
    miner.wait_for_log("no job")
    assert pool.requests[1]["params"] == ["me", "pass:word"]


def test_flags_that_stand_for_other_commands():
    cpu = ["--backend", "cpu"]
    assert run(RELEASE, "-n", *cpu).stdout == run(RELEASE, "devices", *cpu).stdout != ""
    selftest = ["-a", "sha256d", *cpu]
    assert run(RELEASE, "--cputest", *selftest).stdout == run(RELEASE, "selftest", *selftest).stdout != ""
    result = run(RELEASE, "--benchmark", "-a", "bmw512", "--time-limit", 0.1, *cpu)
    assert result.returncode == 0 and "bmw512" in result.stdout and "quark" not in result.stdout


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("-O secret", "--userpass: must look like USER:PASSWORD"),
        ("-u a -u b", "-u: give it once, or once for each -o"),
        ("-u a -b 70000", "--api-bind: the port must be"),
        ("-u a --plimit 80%", "--plimit: must be a number from 0 to 2000"),
        ("-u a --max-temp 70 --resume-temp 70", "--resume-temp: must be below max-temp"),
        ("-u a --no-such-flag", "--no-such-flag"),
    ],
)
def test_a_bad_flag_is_named(flags, complaint, pool):
    result = run(SANITIZED, "-a", "x11", "-o", pool.url, "--backend", "cpu", *flags.split(), timeout=30)
    assert result.returncode == 2 and complaint in result.stderr and "secret" not in result.stderr


def test_an_imported_file_mines(rig, pool, port, tmp_path):
    old = tmp_path / "ccminer.conf"
    settings = {"algo": "sha256d", "url": pool.url, "userpass": "me:secret", "api-bind": port, "statsavg": 20}
    old.write_text(json.dumps(settings, indent=1), encoding="utf-8-sig", newline="\r\n")
    refusal = run(SANITIZED, "-c", old, "--backend", "cpu")
    assert refusal.returncode == 2 and f"'adit import {old}'" in refusal.stderr

    result = run(SANITIZED, "import", old)
    assert (result.returncode, result.stderr) == (0, f"warning: {old}: statsavg: has no effect here\n")
    rig.start(result.stdout).wait_until_mining(0)
    assert pool.requests[1]["params"] == ["me", "secret"] and is_listening(port)

    old.write_text('{\n"algo": "x11"\n"user": "me"}')
    result = run(SANITIZED, "import", old)
    assert (result.returncode, result.stdout) == (2, "") and f"{old}:3: not JSON" in result.stderr


def test_the_api_tells_the_status_and_changes_nothing(rig, pool, start_pool, port):
    spare = start_pool()
    config = pool_section(pool.url, "<b>a;b|c=d") + 'password = "secret"\n' + pool_section(spare.url, "spare")
    with socket.create_server(("127.0.0.1", port)):
        miner = rig.start(config + f"[api]\nccminer_listen = {port}\n", "-d", "0,1")
        miner.wait_until_mining(0, 1)
        assert [incident["subject"] for incident in miner.incidents()] == ["api.ccminer_listen"]
    wait_for(lambda: is_listening(port) and miner.card(1)["temp_c"])

    before, [summary], after = miner.status(), records(port, b"summary"), miner.status()
    assert before["accepted"] <= int(summary["ACC"]) <= after["accepted"] and float(summary["KHS"]) > 0
    cards = [(card["BUS"], card["TEMP"], card["POWER"]) for card in records(port, b"threads\n")]
    assert cards == [("9", "55.0", "120000"), ("10", "55.0", "120000")]
    assert [next(iter(record)) for record in records(port, b"hwinfo|")] == ["GPU", "GPU", "OS"]
    assert records(port, b"pool|1|")[0]["URL"] == spare.url
    assert records(port, b"pool")[0]["POOL"] == "_b_a_b_c_d"
    assert not any(b"secret" in exchange(port, name) for name in exchange(port, b"help")[:-2].split())

    for request in [b"quit", b"switchpool|1|", f"seturl|{spare.url}|".encode(), b"pool|" + b"0" * 100_000]:
        assert exchange(port, request) == b""
    miner.wait_until_mining(0, 1)
    assert (pool.connections, spare.connections) == (1, 0)

    pool.hang_up()
    wait_for(lambda: records(port, b"pool|0|")[0]["DISCO"] == "1")
    record = miner.status()["pools"][0]
    assert (
        record["reply_ms"] > 0
        and 0 < record["mined_s"] < miner.status()["uptime_s"] > record["last_accepted_s"]
    )


def test_slow_clients_lock_nobody_out(mine, pool, port, stack):
    mine(pool.url, "-b", port).wait_for_log("serving on")
    stalled = [stack.enter_context(connect(port)) for _ in range(300)]
    stalled[-1].sendall(b"sum")
    assert records(port, b"summary")[0]["NAME"] == "adit"
    assert read_to_end(stalled[0]) == b""
    stalled[-1].sendall(b"mary")
    assert read_to_end(stalled[-1]).startswith(b"NAME=adit;")
