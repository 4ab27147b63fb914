"""The ways to reach a pool."""

import os
import shutil
import socket
import subprocess

import pytest

from harness.certificate import Certificate
from harness.miner import wait_for
from harness.node import Node


@pytest.fixture
def certificate(tmp_path):
    return Certificate(tmp_path, "pool")


@pytest.fixture
def tls_pool(start_pool, certificate):
    return start_pool(tls=certificate.context)


def test_a_node_behind_tls(stack, certificate, mine):
    node = stack.enter_context(Node(tls=certificate.context))
    login = ("-u", "rig", "-p", "open sesame", "--coinbase-addr", "mine")
    mine(node.url, *login).wait_for_log("set tls_ca_file or tls_pin")
    assert not node.calls
    mine(node.url, *login, keys=f'tls_pin = "{certificate.pin}"').wait_for_log("block 1000 accepted")


def test_ipv6(start_pool, mine):
    try:
        pool = start_pool("::1")
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    mine(pool.url)
    pool.wait_for_shares()


def test_host_name(pool, mine):
    mine(f"stratum+tcp://localhost:{pool.port}")
    pool.wait_for_shares()


def test_tls_with_a_ca_file(tls_pool, certificate, mine):
    mine(tls_pool.url, keys=f'tls_ca_file = "{certificate.path}"')
    tls_pool.wait_for_shares()


def test_tls_with_a_pin(tls_pool, certificate, mine):
    mine(tls_pool.url.replace("ssl", "tls"), keys=f'tls_pin = "{certificate.pin}"')
    tls_pool.wait_for_shares()


def test_tls_delivers_all_of_a_long_burst(tls_pool, certificate, mine):
    miner = mine(tls_pool.url, keys=f'tls_pin = "{certificate.pin}"')
    tls_pool.difficulty = 1e9
    miner.wait_for_log("mining sha256d")
    tls_pool.notify()
    miner.wait_for_log("difficulty 1e+09")
    tls_pool.send_bytes(b" " * 200_000 + b'{"method":"client.show_message","params":["the end"]}\n')
    miner.wait_for_log("the end")


@pytest.mark.parametrize(
    ("trust", "complaint"),
    [
        ("", "set tls_ca_file or tls_pin"),
        ('tls_ca_file = "{other.path}"', "certificate"),
        ('tls_pin = "{other.pin}"', "does not match tls_pin"),
        ('tls_ca_file = "{own.path}"\ntls_pin = "{other.pin}"', "does not match tls_pin"),
    ],
)
def test_a_refused_certificate_gets_no_login(trust, complaint, tls_pool, certificate, mine, tmp_path):
    miner = mine(tls_pool.url, keys=trust.format(own=certificate, other=Certificate(tmp_path, "other")))
    miner.wait_for_log(complaint)
    wait_for(lambda: tls_pool.connections >= 2)
    assert tls_pool.requests == []


def test_a_certificate_for_another_host_is_refused(start_pool, mine, tmp_path):
    certificate = Certificate(tmp_path, "elsewhere", "DNS:elsewhere.example")
    pool = start_pool(tls=certificate.context)
    mine(pool.url, keys=f'tls_ca_file = "{certificate.path}"').wait_for_log("subject name")
    assert pool.requests == []


@pytest.fixture(params=["socks5h", "http"])
def proxy(request, start_server, free_port, tmp_path):
    """A real proxy that wants a password. Gives its URL and its process."""
    if request.param == "socks5h":
        command = ["microsocks", "-i", "127.0.0.1", "-p", free_port, "-u", "me", "-P", "hunter2"]
    else:
        (tmp_path / "proxy.conf").write_text(
            f"Listen 127.0.0.1\nPort {free_port}\nTimeout 600\nBasicAuth me hunter2\n"
        )
        command = ["tinyproxy", "-d", "-c", tmp_path / "proxy.conf"]
    command[0] = shutil.which(command[0], path=os.environ["PATH"] + ":/usr/sbin")
    return f"{request.param}://me:hunter2@127.0.0.1:{free_port}", start_server(
        *command, stdout=subprocess.DEVNULL
    )


@pytest.mark.parametrize("tls", [False, True])
def test_proxy_carries_everything(tls, proxy, start_pool, certificate, mine):
    url, process = proxy
    pool = start_pool(tls=certificate.context if tls else None)
    trust = f'tls_pin = "{certificate.pin}"' if tls else ""
    miner = mine(pool.url, keys=f'{trust}\n[network]\nproxy = "{url}"', env={**os.environ, "no_proxy": "*"})
    pool.wait_for_shares()
    process.kill()
    miner.wait_for_log("cannot connect to the proxy")
    assert pool.connections == 1
    assert "hunter2" not in miner.log + str(miner.status())


def test_a_proxy_that_refuses_the_password(proxy, pool, mine):
    miner = mine(pool.url, "-x", proxy[0].replace("hunter2", "mistaken"))
    miner.wait_for_log("trying again")
    assert pool.connections == 0
    assert "mistaken" not in miner.log


def test_proxies_in_the_environment_are_ignored(pool, mine, free_port):
    dead = f"http://127.0.0.1:{free_port}"
    mine(pool.url, env={**os.environ, "http_proxy": dead, "all_proxy": dead, "no_proxy": "", "NO_PROXY": ""})
    pool.wait_for_shares()


def test_redirect_and_the_way_back(pool, start_pool, mine):
    other = start_pool(extranonce1="0badcafe")
    mine(pool.url)
    pool.wait_for_shares()
    pool.call("client.reconnect", "127.0.0.1", str(other.port), 0)
    other.wait_for_shares()
    assert other.requests[0]["params"][1] == "resume-me"
    other.close()
    wait_for(lambda: pool.connections == 2)
    pool.wait_for_shares()


def test_redirect_to_another_host_needs_the_config(pool, start_pool, mine, stack):
    allowed = start_pool("127.0.0.2")
    stranger = stack.enter_context(socket.create_server(("127.0.0.3", 0)))
    miner = mine(pool.url, keys='redirect_hosts = ["127.0.0.2"]')
    pool.wait_for_shares()
    pool.call("client.reconnect", *stranger.getsockname())
    miner.wait_for_log('ignored a redirect to "127.0.0.3"')
    pool.call("client.reconnect", "127.0.0.2", allowed.port)
    allowed.wait_for_shares()
    stranger.setblocking(False)
    with pytest.raises(BlockingIOError):
        stranger.accept()
