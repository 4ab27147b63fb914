"""Discord, Slack, Telegram, ntfy and a heartbeat monitor on loopback. Each refuses what the service would."""

import json
import math
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from harness.miner import wait_for

SECRET = "s3cretT0ken"
CHATS = ["discord", "slack", "telegram", "ntfy"]
PATHS = {
    "discord": f"/api/webhooks/1234/{SECRET}",
    "slack": f"/services/T01/B02/{SECRET}",
    "telegram": f"/bot1234:{SECRET}/sendMessage?chat_id=-1005",
    "ntfy": f"/{SECRET}",
    "heartbeat": f"/ping/{SECRET}",
    "webhook": f"/hook/{SECRET}",
}
# So many requests in so many seconds.
RATES = {"discord": (5, 2), "slack": (1, 1), "telegram": (1, 1), "ntfy": (60, 300), "heartbeat": (5, 60)}
LINK = r"[a-z]://|\w\.[a-z]{2}|\d+\.\d+\.\d+\.\d+"


class Request(NamedTuple):
    method: str
    path: str
    query: dict[str, str]
    headers: Any
    body: bytes

    def json(self) -> dict:
        """Empty if it is none."""
        try:
            return json.loads(self.body) if "application/json" in self.headers["Content-Type"] else {}
        except (TypeError, ValueError):
            return {}


class Message(NamedTuple):
    text: str  # as it is shown
    active: list[str]  # its mentions, links and markup


class RefusalError(Exception):
    def __init__(self, status: int, body: Any, **headers: Any) -> None:
        self.status = status
        self.body = body
        self.headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def take_discord(request: Request) -> Message:
    if not request.headers["User-Agent"].startswith("DiscordBot ("):
        raise RefusalError(403, "error code: 1010")
    if request.path != PATHS["discord"]:
        raise RefusalError(404, {"message": "Unknown Webhook", "code": 10015})
    fields = request.json()
    text = fields.get("content", "")
    if not 0 < utf16_length(text.strip()) <= 2000 or fields.get("flags", 0) & ~(4 | 4096):
        raise RefusalError(400, {"message": "Invalid Form Body", "code": 50035})
    unescaped = re.sub(r"\\.", " ", text)
    active = re.findall(LINK + r"|@everyone|@here|<[@#:/t]|[*~`|]|\b_|__|^[#>-]", unescaped, re.MULTILINE)
    if fields.get("allowed_mentions") != {"parse": []}:
        active.append("mentions are allowed")
    return Message(re.sub(r"\\(.)", r"\1", text), active)


def take_slack(request: Request) -> Message:
    if request.path != PATHS["slack"]:
        raise RefusalError(404, "no_service")
    if not (fields := request.json()):
        raise RefusalError(400, "invalid_payload")
    if not (text := fields.get("text", "")):
        raise RefusalError(400, "no_text")
    markup = r"|[*_~`]" if fields.get("mrkdwn", True) else ""
    shown = text[:4000].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Message(shown, re.findall(LINK + r"|<.*?>|\B:[a-z]+:" + markup, text))


def take_telegram(request: Request) -> Message:
    def refusal(status: int, description: str) -> RefusalError:
        return RefusalError(status, {"ok": False, "error_code": status, "description": description})

    if request.path.lower() != urlsplit(PATHS["telegram"]).path.lower():
        raise refusal(401, "Unauthorized")
    fields = request.json() | request.query
    if str(fields.get("chat_id")) != "-1005":
        raise refusal(400, "Bad Request: chat not found")
    if not 0 < utf16_length(text := fields.get("text", "")) <= 4096:
        raise refusal(400, "Bad Request: message text is empty or too long")
    entities = r"|\B@\w{2}|(?<![\w/<>])/\w+(?![\w/<>])|\B#\w|\B\$[A-Z]"
    return Message(text, re.findall(LINK + entities, text) + (["markup"] if "parse_mode" in fields else []))


def take_ntfy(request: Request) -> Message:
    if request.path != PATHS["ntfy"]:
        raise RefusalError(403, {"code": 40301, "http": 403, "error": "forbidden"})
    if len(request.body) >= 4096:
        raise RefusalError(400, {"code": 40014, "http": 400, "error": "attachments not allowed"})
    text = request.body.decode()
    plain = {"host", "user-agent", "accept", "content-type", "content-length", "x-markdown"}
    return Message(
        text, re.findall(LINK, text) + [name for name in request.headers if name.lower() not in plain]
    )


def take_ping(request: Request) -> Message:
    if request.path != PATHS["heartbeat"]:
        raise RefusalError(404, "not found")
    return Message(request.method, [])


def take_webhook(request: Request) -> Message:
    if request.path != PATHS["webhook"]:
        # As many servers do.
        raise RefusalError(404, f"Cannot POST {request.path}")
    return Message(json.dumps(request.json()), [])


TAKERS: dict[str, Callable[[Request], Message]] = {
    "discord": take_discord,
    "slack": take_slack,
    "telegram": take_telegram,
    "ntfy": take_ntfy,
    "heartbeat": take_ping,
    "webhook": take_webhook,
}


def too_many(name: str, seconds: float) -> RefusalError:
    whole = math.ceil(seconds)
    bodies = {
        "discord": {"message": "You are being rate limited.", "retry_after": seconds, "global": False},
        "telegram": {"ok": False, "error_code": 429, "parameters": {"retry_after": whole}},
    }
    if name == "ntfy":
        return RefusalError(429, {"code": 42901, "http": 429})
    return RefusalError(429, bodies.get(name, "rate_limited"), Retry_After=whole)


class Service(ThreadingHTTPServer):
    """Keeps each message that it takes, and the status of each answer."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.messages: list[Message] = []
        self.statuses: list[int] = []
        self.is_down = False
        self._times: dict[str, list[float]] = defaultdict(list)
        self._barred_until = 0.0
        self._bar_s = 0.0
        self._lock = threading.Lock()
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                status, reply, headers = answer(
                    Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
                )
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

            def do_GET(self) -> None:
                self.do_POST()

            def log_message(self, *_: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}{PATHS[name]}"
        self.key = f'{name} = "{self.url}"\n'
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def bar(self, seconds: float) -> None:
        """From the next request on, as if other rigs had used up the rate."""
        self._bar_s = seconds

    def texts(self) -> list[str]:
        return [message.text for message in self.messages]

    def wait_for(self, words: str) -> str:
        try:
            return wait_for(lambda: next((text for text in self.texts() if words in text), None), 90)
        except TimeoutError:
            raise AssertionError(
                f"{self.name} never heard {words!r}: {self.texts()} {self.statuses}"
            ) from None

    def _answer(self, request: Request) -> tuple[int, Any, dict[str, str]]:
        with self._lock:
            try:
                if self.is_down:
                    raise RefusalError(502, f"no upstream for {request.path}")
                self._count(request.path)
                self.messages.append(TAKERS[self.name](request))
                successes = {"discord": (204, ""), "telegram": (200, {"ok": True})}
                answer: tuple[int, Any, dict[str, str]] = (*successes.get(self.name, (200, "ok")), {})
            except RefusalError as refusal:
                answer = (refusal.status, refusal.body, refusal.headers)
            self.statuses.append(answer[0])
            return answer

    def _count(self, path: str) -> None:
        now = time.monotonic()
        if self._bar_s:
            self._barred_until, self._bar_s = now + self._bar_s, 0
        if now < self._barred_until:
            raise too_many(self.name, self._barred_until - now)
        count, span = RATES.get(self.name, (1000, 1))
        times = self._times[path]
        if len(times) >= count and now < times[-count] + span:
            raise too_many(self.name, times[-count] + span - now)
        times.append(now)
