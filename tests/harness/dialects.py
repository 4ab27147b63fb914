"""A pool of each dialect, and ways for it to spell its messages."""

from collections.abc import Callable
from typing import Any

from harness.dag_pools import DagPool
from harness.equihash import EquihashPool
from harness.pool import Pool

Rewrite = Callable[[dict], dict]

DIALECTS = ["bitcoin", "zip301", "kawpow", "ethereum_stratum", "stratum1", "eth_proxy"]


def pool_of(dialect: str, **settings: Any) -> Pool:
    """Each big-endian number of its jobs begins with a zero."""
    if dialect == "bitcoin":
        return Pool(version="00000002", bits="0703a30c", time="0b2e4bbb", **settings)
    if dialect == "zip301":
        return EquihashPool(solutions_per_share=20, announce=[], **settings)
    return DagPool(dialect, hashes_per_share=20, height=1234, **settings)


def _bytes(digits: str) -> str:
    return "0x" + digits.removeprefix("0x").upper()


def _number(digits: str) -> str:
    return f"0x{int(digits, 16):X}"


def _list(hashes: list[str]) -> list[str]:
    return [*map(_bytes, hashes)]


# One for each field of a job. A clean flag is left out, or null where other fields follow it.
_SLOPPY_JOBS: dict[str, list[Callable[[Any], Any]]] = {
    "bitcoin": [str, _bytes, _bytes, _bytes, _list, _number, _number, _number],
    "zip301": [str, *[_bytes] * 6],
    "kawpow": [str, _bytes, _bytes, _number, lambda _: None, str, _number],
    "ethereum_stratum": [str, _bytes, _bytes],
    "stratum1": [str, _bytes, _bytes, _number],
    "eth_proxy": [_bytes, _bytes, _number],
}


def _job_key(message: dict) -> str | None:
    if message.get("method") == "mining.notify":
        return "params"
    return "result" if message["id"] == 0 else None


def sloppy(dialect: str) -> Rewrite:
    """Spells all that it can in another way, with the same meaning."""

    def rewrite(message: dict) -> dict:
        method, result = message.get("method"), message.get("result")
        if key := _job_key(message):
            fields = zip(_SLOPPY_JOBS[dialect], message[key], strict=False)
            message[key] = [spell(field) for spell, field in fields]
        elif method == "mining.set_target":
            message["params"] = [_number(message["params"][0])]
        elif method == "mining.set_difficulty":
            message["params"] = [f"{message['params'][0]:.20f}"]
        elif result is True:
            message["result"] = [True] if message["id"] % 2 else {"status": "OK"}
        elif isinstance(result, list):  # a subscription
            result[1] = _bytes(result[1])
        if method is None:
            message.update(id=str(message["id"]), error=message.get("error") or False)
        return message

    return rewrite


def cutting(field: int) -> Rewrite:
    """Takes the last byte off one field of each job."""

    def rewrite(message: dict) -> dict:
        if key := _job_key(message):
            message[key] = list(message[key])
            message[key][field] = message[key][field][:-2]
        return message

    return rewrite


def refusing(**refusal: Any) -> Rewrite:
    """Sends this in place of each reply that is false."""
    return lambda message: refusal if message.get("result") is False else message
