"""Alerts to a real ntfy server, with logins and a daily quota."""

import base64
import json
import os
import subprocess
import urllib.request

import pytest

from harness.miner import RELEASE, ROOT, Miner, run, wait_for
from harness.pool import Pool
from harness.ports import free_port, is_listening
from harness.rig import pool_section

NTFY = ROOT / ".deps/ntfy/bin/ntfy"
DAILY_QUOTA = 3
# In a header, ntfy would decode this.
NAME = "=?UTF-8?B?eA==?= æ😀"

pytestmark = pytest.mark.skipif(not NTFY.exists(), reason="there is no micromamba to fetch ntfy with")


class Ntfy:
    def __init__(self, port, token):
        self.address = f"127.0.0.1:{port}"
        self.token = token

    def messages(self):
        login = base64.b64encode(b"owner:hunter2").decode()
        request = urllib.request.Request(
            f"http://{self.address}/rigs/json?poll=1", headers={"Authorization": f"Basic {login}"}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return [json.loads(line) for line in reply]


@pytest.fixture
def ntfy(tmp_path):
    port = free_port()
    config = tmp_path / "server.yml"
    config.write_text(
        f'listen-http: "127.0.0.1:{port}"\nauth-file: {tmp_path}/users.db\nauth-default-access: deny-all\n'
        f"visitor-message-daily-limit: {DAILY_QUOTA}\nvisitor-request-limit-burst: 100000\n"
    )
    with subprocess.Popen([NTFY, "serve", "-c", config]) as server:
        try:
            wait_for(lambda: is_listening(port))
            environment = os.environ | {"NTFY_PASSWORD": "hunter2"}
            run(NTFY, "user", "-c", config, "add", "--role=admin", "owner", env=environment, check=True)
            made = run(NTFY, "token", "-c", config, "add", "owner", check=True)
            (token,) = [word for word in (made.stdout + made.stderr).split() if word.startswith("tk_")]
            yield Ntfy(port, token)
        finally:
            server.kill()


def test_logins_and_the_daily_quota(ntfy, tmp_path):
    def try_url(url):
        config = tmp_path / "adit.toml"
        config.write_text(f'[rig]\nname = "{NAME}"\n[alerts]\nntfy = "{url}"\n')
        return run(RELEASE, "alert", "--test", "-c", config).stdout.split(": ", 1)[1].strip()

    assert "status 403; the topic needs a login" in try_url(f"http://{ntfy.address}/rigs")
    assert "status 401; the login or token" in try_url(f"http://owner:wrong@{ntfy.address}/rigs")
    with_token = f"http://:{ntfy.token}@{ntfy.address}/rigs"
    assert try_url(f"http://owner:hunter2@{ntfy.address}/rigs") == "ok"
    assert try_url(with_token + "?priority=high&title=Shed") == "ok"
    assert try_url(with_token + "?markdown=yes") == "ok"
    assert "the day's quota of messages is used up" in try_url(with_token)

    messages = ntfy.messages()
    assert {each["message"] for each in messages} == {f"🔔 {NAME}: this is a test of adit's alerts"}
    assert [(each.get("title"), each.get("priority")) for each in messages] == [
        (None, None),
        ("Shed", 4),
        (None, None),
    ]
    assert all("markdown" not in each.get("content_type", "") for each in messages)


def test_a_long_message_is_no_attachment_and_its_end_is_told(ntfy):
    with Pool(accept_login=False, refusal=lambda _: "<&" * 200) as pool:
        pools = "".join(
            pool_section(pool.url, f"{n}{'p' * 30}").replace("wallet", f"w{n}") for n in range(14)
        )
        config = f'{pools}[alerts]\nntfy = "http://:{ntfy.token}@{ntfy.address}/rigs"\n'
        with Miner(RELEASE, "--backend", "cpu", config=config):
            (first,) = wait_for(ntfy.messages)
            assert "attachment" not in first and first["message"].count("it refused the login") == 14
            pool.accept_login = True
            wait_for(lambda: any("it works again" in each["message"] for each in ntfy.messages()), 90)
