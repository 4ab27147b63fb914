"""The HTTP port. tests/system has it under Chromium and Prometheus."""

import contextlib
import json
import random
import select
import signal
import socket
import time
from collections import Counter
from pathlib import Path

import pytest

from harness.miner import RELEASE, wait_for
from harness.ports import connect, exchange, fetch, free_port, is_listening, metrics, read_to_end
from harness.rig import pool_section

PATHS = ["/", "/status", "/incidents", "/history", "/metrics", "/healthz"]


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def config(pool, port):
    return pool_section(pool.url) + f'[api]\nlisten = "127.0.0.1:{port}"\n'


@pytest.fixture
def miner(rig, config):
    miner = rig.start(config)
    miner.wait_until_mining(0)
    return miner


def listening_ports(pid):
    sockets = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            sockets.add(str(link.readlink()))
    rows = [
        line.split()
        for table in Path(f"/proc/{pid}/net").glob("tcp*")
        for line in table.read_text().splitlines()[1:]
    ]
    return [int(row[1][-4:], 16) for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


def test_each_path_tells_what_the_control_socket_does(miner, port):
    wait_for(lambda: miner.card()["temp_c"] == 55)
    before, served, samples, after = (
        miner.status(),
        fetch(port, "/status").json(),
        metrics(port),
        miner.status(),
    )
    assert served.keys() == before.keys() and served["devices"][0].keys() == before["devices"][0].keys()
    accepted = samples['adit_shares_total{verdict="accepted"}']
    assert 0 < before["accepted"] <= served["accepted"] <= accepted <= after["accepted"]
    assert samples['adit_card_hashes_per_second{card="0",algo="sha256d"}'] > 0
    assert samples['adit_card_temperature_celsius{card="0"}'] == 55
    assert samples['adit_pool_state{pool="main",state="mining"}'] == 1

    page = fetch(port, "/?from=phone")
    assert page.text.startswith("<!doctype html>") and page.text.endswith("</script>\n")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    head = fetch(port, "/", "HEAD")
    assert (head.text, head.headers["Content-Length"]) == ("", page.headers["Content-Length"])
    assert fetch(port, "/../etc/passwd").status == 404


def test_health_follows_the_pool_the_cards_and_a_pause(miner, config, port, pool):
    assert fetch(port, "/healthz").status == 200
    miner.config.write_text(config + "[rig]\nexpected_gpus = 3\n")
    miner.command("reload")
    health = fetch(port, "/healthz")
    assert health.status == 503 and "only 1 of the 3 expected cards" in health.text
    assert metrics(port)["adit_cards_missing"] == 2
    (served,), (told,) = fetch(port, "/incidents").json(), miner.incidents()
    assert served["duration_s"] <= told["duration_s"] and served | {"duration_s": told["duration_s"]} == told

    miner.config.write_text(config)
    miner.command("reload")
    pool.close()
    wait_for(lambda: fetch(port, "/healthz").text.startswith("connecting"))
    assert fetch(port, "/healthz").status == 503
    miner.command("pause")
    assert fetch(port, "/healthz").status == 200


def test_it_is_off_by_default_and_follows_reloads(rig, pool, config, port):
    miner = rig.start(pool_section(pool.url))
    worker = miner.wait_until_mining(0)[0]["pid"]
    assert listening_ports(miner.process.pid) == []

    miner.config.write_text(config + "[rig]\ndevices = [0, 1]\n")
    assert miner.command("reload").stdout == "reloaded; changed: rig, api\n"
    assert listening_ports(miner.process.pid) == [port]
    assert listening_ports(miner.wait_until_mining(1)[0]["pid"]) == []

    with connect(port) as stalled:
        other = free_port()
        miner.config.write_text(config.replace(str(port), str(other)))
        miner.command("reload")
        assert read_to_end(stalled) == b""
    assert fetch(other, "/status").json()["devices"][0]["pid"] == worker and not is_listening(port)

    # A trial that fails brings the old port back.
    pool.answer_shares = False
    assert miner.command("apply", "-", "-c", miner.config, "--confirm", 1, input=config).returncode == 1
    assert listening_ports(miner.process.pid) == [other]

    miner.config.write_text(pool_section(pool.url))
    miner.command("reload")
    assert listening_ports(miner.process.pid) == [] and pool.connections == 1


def test_ipv6(mine, pool, port):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    mine(pool.url, keys=f'[api]\nlisten = "[::1]:{port}"').wait_for_log("serving on [::1]")
    assert fetch(port, "/status", host="::1").json()["pools"][0]["url"] == pool.url


def test_a_port_in_use_is_reported_once_and_taken_when_it_is_free(rig, config, port):
    with socket.create_server(("127.0.0.1", port)):
        miner = rig.start(config)
        miner.wait_until_mining(0)
        miner.command("reload")
    wait_for(lambda: is_listening(port))
    [incident] = fetch(port, "/incidents").json()
    assert (incident["kind"], incident["subject"], incident["count"]) == ("api", "api.listen", 1)
    assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in incident["text"]


def test_the_history_survives_a_restart_and_a_damaged_one_is_renamed(rig, miner, config, port):
    def recorded():
        return {series["quantity"]: series["points"] for series in fetch(port, "/history").json()["series"]}

    wait_for(lambda: recorded().keys() == {"rate", "temp", "power"})
    miner.command("pause")
    first = recorded()["temp"][0]
    assert first[1] == 55 and recorded()["power"][0][1] == 120
    miner.stop()

    miner = rig.start(config)
    wait_for(lambda: is_listening(port))
    assert recorded()["temp"][0] == first
    miner.stop()

    stored = rig.state / "history"
    stored.write_text(stored.read_text()[:-20])
    rig.start(config).wait_for_log("it is renamed to history.damaged")


def test_no_request_changes_the_miner_or_shows_a_secret(rig, start_pool, pool, port):
    refusing = start_pool(accept_login=False)
    markup = '<b>"rig"\\</b>'
    miner = rig.start(
        pool_section(refusing.url, "picky")
        + 'password = "secret-1"\n'
        + pool_section(f"http://127.0.0.1:{free_port()}/secret-2", "node")
        + 'password = "secret-3"\n'
        + pool_section(pool.url)
        + f'[alerts]\nwebhook = "http://127.0.0.1:{free_port()}/secret-4"\n'
        + f"[rig]\nname = {json.dumps(markup)}\n[api]\nlisten = {port}\n"
    )
    miner.wait_until_mining(0)
    assert "no such login" in fetch(port, "/incidents").text
    assert [path for path in PATHS if "secret-" in fetch(port, path).text] == []
    assert fetch(port, "/status").json()["rig"] == markup
    assert r'adit_info{rig="<b>\"rig\"\\</b>",' in fetch(port, "/metrics").text

    for path in ["/pause", "/reload", "/status?pause"]:
        assert {fetch(port, path, method).status for method in ["POST", "PUT", "DELETE"]} == {405}
    assert fetch(port, "/pause").status == 404
    miner.wait_until_mining(0)
    assert "reloaded" not in miner.log


def test_oversized_and_malformed_requests(miner, port):
    def status_of(request):
        return exchange(port, request)[9:12]

    padded = b"GET /healthz HTTP/1.1\r\nHost: rig\r\nCookie: a=%s\r\n\r\n"
    assert status_of(padded % (b"x" * 4000)) == b"200"
    # The hang-up may overtake the refusal.
    assert status_of(padded % (b"x" * 17_000)) in (b"431", b"")
    assert status_of(b"GET /" + b"x" * 1_000_000) in (b"414", b"")
    assert status_of(b"POST / HTTP/1.1\r\nHost: rig\r\nContent-Length: 999999999\r\n\r\n") == b"405"
    assert status_of(b"\x16\x03\x01 nonsense\r\n\r\n") in (b"400", b"")

    chance = random.Random(7)
    for _ in range(200):
        request = bytearray(padded % b"x")
        for _ in range(3):
            request[chance.randrange(len(request))] = chance.choice(b" \r\n\0:%/\xffx")
        assert exchange(port, request + b"\r\n\r\n")[:7] in (b"HTTP/1.", b"")
    miner.wait_until_mining(0)


def test_slow_clients_are_dropped_and_lock_nobody_out(miner, port, stack):
    stalled = [stack.enter_context(connect(port)) for _ in range(300)]
    assert fetch(port, "/healthz").status == 200
    assert read_to_end(stalled[0]) == b"" and not select.select([stalled[-1]], [], [], 0)[0]

    def drip():
        """True once it is dropped."""
        with contextlib.suppress(ConnectionError):
            dripping.sendall(b"x")
        return select.select([dripping], [], [], 0.2)[0]

    started = time.monotonic()
    dripping = stack.enter_context(connect(port))
    dripping.sendall(b"GET /")
    wait_for(drip)
    assert time.monotonic() - started >= 10
    assert {read_to_end(client) for client in [*stalled, dripping]} == {b""}
    wait_for(lambda: len(list(Path(f"/proc/{miner.process.pid}/fd").iterdir())) < 50)
    miner.wait_until_mining(0)


@pytest.mark.parametrize(
    ("key", "request_bytes", "answer", "refusal"),
    [
        ("listen", b"GET /healthz HTTP/1.0\r\n\r\n", b"HTTP/1.1 200", b"HTTP/1.1 429"),
        ("ccminer_listen", b"summary", b"NAME=adit;VE", b""),
    ],
    ids=["http", "ccminer"],
)
def test_a_flood_is_refused_until_it_ends(rig, config, port, stack, key, request_bytes, answer, refusal):
    miner = rig.start(config.replace("listen", key), binary=RELEASE)
    miner.wait_until_mining(0)
    # The requests wait in the kernel, so that they come at once however slow this machine is.
    miner.process.send_signal(signal.SIGSTOP)
    clients = [stack.enter_context(connect(port)) for _ in range(505)]
    for client in clients:
        client.sendall(request_bytes)
    miner.process.send_signal(signal.SIGCONT)
    assert Counter(read_to_end(client)[:12] for client in clients) == {answer: 500, refusal: 5}
    wait_for(lambda: exchange(port, request_bytes).startswith(answer))
