"""Secrets stay out of what others can read, and the ports serve only whom they may."""

import base64
import html
import json
import socket
import urllib.parse
from pathlib import Path

import pytest

from harness.miner import RELEASE, Miner, run, wait_for
from harness.node import Node
from harness.ports import fetch, free_port
from harness.rig import pool_section
from harness.rpc import Page, failing

PASSWORD = 'Zq7"Xv<9k\\Wp/ü4Ty'
PIECES = ["Zq7", "Xv", "9k", "4Ty"]


def all_that_is_shown(miner, port):
    wait_for(miner.incidents)
    pages = [fetch(port, path).text for path in ["/status", "/incidents", "/healthz", "/metrics"]]
    return "\n".join([miner.log, miner.command("status").stdout, *pages])


def test_a_pool_that_echoes_the_login(start_pool, rig):
    def echoes(request):
        line = json.dumps(request["params"][1])
        return " ".join([line, json.dumps(line), html.escape(line), urllib.parse.quote(line), "the end"])

    pool, port = start_pool(accept_login=False, refusal=echoes), free_port()
    miner = rig.start(f"{pool_section(pool.url)}password = {json.dumps(PASSWORD)}\n[api]\nlisten = {port}")
    shown = all_that_is_shown(miner, port)
    assert "the end" in shown and not [piece for piece in PIECES if piece in shown]


@pytest.mark.parametrize("login", ["password", "cookie"])
@pytest.mark.parametrize("answer", ["page", "error", "rejected block"])
def test_a_node_that_echoes_the_request(login, answer, stack, tmp_path):
    node, port = stack.enter_context(Node()), free_port()
    node.login = f"rig:{PASSWORD}"
    basic = base64.b64encode(node.login.encode()).decode()
    echo = f"POST /v1/K3yInPath?token=T0kenInQuery Basic {basic} {PASSWORD} the end"
    if answer == "rejected block":
        node.methods["submitblock"] = lambda _: echo
    else:
        node.methods["getblocktemplate"] = (
            failing(-1, echo) if answer == "error" else lambda _: Page(500, echo.encode())
        )

    (tmp_path / "cookie").write_text(node.login)
    keys = (
        f'user = "rig"\npassword = {json.dumps(PASSWORD)}'
        if login == "password"
        else 'cookie_file = "cookie"'
    )
    config = f"""[[pool]]
        url = "{node.url}/v1/K3yInPath?token=T0kenInQuery"
        algo = "sha256d"
        address = "mine"
        {keys}
        [network]
        max_rejects = 1
        [api]
        listen = {port}"""
    with Miner(RELEASE, "--backend", "cpu", config=config, folder=tmp_path) as miner:
        shown = all_that_is_shown(miner, port)
    assert "the end" in shown
    assert not [piece for piece in [*PIECES, "K3y", "T0ken", basic[:8], basic[-10:]] if piece in shown]


@pytest.mark.parametrize(
    "flags",
    [
        ["-p", "s3cret"],
        ["-ps3cret"],
        ["--pass=s3cret"],
        ["-O", "wallet:s3cret"],
        ["-p", "s3cret-1", "--userpass=wallet:s3cret-2"],
        ["-x", "socks5://me:s3cret@127.0.0.1:{port}"],
        ["-o", "{pool}", "-o", "http://127.0.0.1:{port}/s3cret", "-p", "s3cret-1", "-p", "s3cret-2"],
    ],
)
def test_ps_shows_no_secret(flags, pool, mine):
    miner = mine(pool.url, *[flag.format(pool=pool.url, port=free_port()) for flag in flags])
    miner.status()
    line = Path(f"/proc/{miner.process.pid}/cmdline").read_text()
    assert "s3cret" not in line and "--backend\0cpu" in line
    if "-x" not in flags:
        pool.wait_for_shares()
        assert pool.requests[1]["params"][1].startswith("s3cret")


def is_served(port, source, request):
    with socket.create_connection(("127.0.0.1", port), 10, (source, 0)) as client:
        try:
            client.sendall(request)
            return client.recv(100) != b""
        except ConnectionError:
            return False


def served(ports):
    requests = [b"GET /status HTTP/1.0\r\n\r\n", b"summary|"]
    return [
        {source for source in ["127.0.0.1", "127.0.1.7"] if is_served(port, source, request)}
        for port, request in zip(ports, requests, strict=True)
    ]


def test_the_ports_serve_only_whom_the_config_allows(pool, mine):
    ports = [free_port(), free_port()]
    miner = mine(
        pool.url, keys='[api]\nlisten = {}\nccminer_listen = {}\nallow = ["127.0.1.0/24"]'.format(*ports)
    )
    miner.status()
    assert served(ports) == [{"127.0.1.7"}] * 2

    for line, sources in [
        ('allow = ["::1", " 127.0.0.1 "]', {"127.0.0.1"}),
        ("", {"127.0.0.1", "127.0.1.7"}),
    ]:
        miner.config.write_text(miner.config.read_text().partition("allow")[0] + line)
        assert miner.command("reload").returncode == 0
        assert served(ports) == [sources] * 2


def test_ccminers_api_allow_is_honoured_and_imported(pool, mine, tmp_path):
    ports = [free_port(), free_port()]
    miner = mine(pool.url, "-b", ports[1], "--api-allow", "W:127.0.1/24", keys=f"[api]\nlisten = {ports[0]}")
    miner.status()
    assert served(ports) == [{"127.0.1.7"}] * 2 and "no effect" not in miner.log

    (tmp_path / "ccminer.conf").write_text('{"api-allow": "W:127.0.0.1, 192.168.1/24,0/0"}')
    imported = run(RELEASE, "import", tmp_path / "ccminer.conf").stdout
    assert 'allow = ["127.0.0.1", "192.168.1.0/24", "0.0.0.0/0"]' in imported
