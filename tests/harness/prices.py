"""Lists of prices in WhatToMine's form, in a file and on loopback."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

NETHASH = 1e15


def listing(tag: str, btc_per_hash_day: float, algorithm: str = "SHA-256", **fields: Any) -> dict:
    """Its chain pays 1,000 coins a day."""
    return {
        "tag": tag,
        "algorithm": algorithm,
        "block_time": "864.0",
        "block_reward": 10,
        "nethash": NETHASH,
        "exchange_rate": btc_per_hash_day * NETHASH / 1000,
        "exchange_rate_curr": "BTC",
        "lagging": False,
        "timestamp": int(time.time()),
        **fields,
    }


def price_list(*listings: dict) -> str:
    return json.dumps({"coins": {f"Coin {number}": each for number, each in enumerate(listings)}})


def write_prices(path: Path, *listings: dict) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(price_list(*listings))
    draft.chmod(0o644)
    draft.replace(path)


class PriceServer:
    """Answers each GET with the text that `pages` has for its path and query, or else with 503."""

    def __init__(self) -> None:
        pages: dict[str, str] = {}
        self.pages = pages

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                text = pages.get(self.path)
                with contextlib.suppress(OSError):
                    self.send_response(503 if text is None else 200)
                    self.end_headers()
                    self.wfile.write((text or self.path).encode())

            def log_message(self, *_: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self) -> "PriceServer":
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
