"""An HTTP server on loopback that gives fixed answers, in place of a rig's."""

import contextlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class WebServer(ThreadingHTTPServer):
    """`answers` holds, by path, bytes, a value to send as JSON, or a function that gives either."""

    request_queue_size = 256

    def __init__(self, answers: dict[str, Any], host: str = "127.0.0.1", port: int = 0) -> None:
        self.answers = answers
        self.headers: dict[str, str] = {}
        self.asked: list[str] = []
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: WebServer

    def do_GET(self) -> None:
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path)
        if answer is None:
            return self.send_error(404)
        answer = answer() if callable(answer) else answer
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            for name, value in self.server.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

    def log_message(self, *_: Any) -> None:
        pass
