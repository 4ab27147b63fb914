"""What each release stored and named, in tests/released."""

import json
import re
from pathlib import Path
from typing import Any

from harness.miner import ROOT

RELEASES = sorted((ROOT / "tests/released").iterdir())

# Keys and values that 0.1.0 would refuse. They go after a pool.
LATER_KEYS = """
[rig]
devices = ["all"]
[[gpu]]
stop_temp_c = "off"
stop_memory_temp_c = 100
memory_clock_mhz = 810
power_limit_w = 150
[api]
listen = "127.0.0.1:{port}"
allow = ["127.0.0.1"]
"""


def state_of(release: Path) -> dict[str, str]:
    return {file.name: file.read_text() for file in (release / "state").iterdir()}


def config_of(release: Path, pool_url: str, port: int) -> str:
    """With a test's own addresses."""
    text = re.sub(r"stratum\+tcp://[\d.:]+", pool_url, (release / "adit.toml").read_text())
    return re.sub(r'listen = ".*"', f'listen = "127.0.0.1:{port}"', text)


def content(text: str) -> Any:
    """Of a state file."""
    first_line, _, rest = text.partition("\n")
    assert first_line == "# adit state, format 1"
    return json.loads(rest)


def field_names(value: Any, prefix: str = "") -> set[str]:
    """Such as ".devices[].rate"."""
    if isinstance(value, list):
        return {name for item in value for name in field_names(item, prefix + "[]")}
    members = value.items() if isinstance(value, dict) else []
    return {
        name for key, item in members for name in {f"{prefix}.{key}", *field_names(item, f"{prefix}.{key}")}
    }
