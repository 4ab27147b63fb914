"""What a miner tells its owner: incidents, notices, and the webhook."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from harness.miner import RELEASE, Miner, run, wait_for


def incidents_of(miner: Miner, kind: str) -> list[dict]:
    return [each for each in miner.incidents() if each["kind"] == kind]


def stored_incidents(state: Path) -> list[dict]:
    return json.loads(run(RELEASE, "incidents", "--json", "--state-dir", state, check=True).stdout)


def notices(miner: Miner) -> list[str]:
    """As the owner sees them."""
    return [line[2:] for line in miner.command("status").stdout.splitlines() if line.startswith("! ")]


def wait_for_notice(miner: Miner, words: str) -> None:
    wait_for(lambda: any(words in line for line in notices(miner)))


def wait_for_no_notice(miner: Miner) -> None:
    try:
        wait_for(lambda: not notices(miner))
    except TimeoutError:
        raise AssertionError(f"still there: {notices(miner)}") from None


class Webhook(HTTPServer):
    """Keeps the path, the login and the body of each post, and turns the first few away."""

    def __init__(self, refusals: int = 0) -> None:
        heard = self.heard = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                heard.append((self.path, self.headers["Authorization"], body))
                self.send_response(503 if len(heard) <= refusals else 204)
                self.end_headers()

        super().__init__(("127.0.0.1", 0), Handler)
        self.section = f'[alerts]\nwebhook = "http://127.0.0.1:{self.server_port}/s3cret"\n'
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def kinds(self) -> list[str]:
        return [body["kind"] for _, _, body in self.heard]
