"""Lists of prices in WhatToMine's form."""

import json
import time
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


def price_list(*listings: dict) -> dict:
    return {"coins": {f"Coin {number}": each for number, each in enumerate(listings)}}


def write_prices(path: Path, *listings: dict) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(price_list(*listings)))
    draft.chmod(0o644)
    draft.replace(path)
