"""What `make dist` has made."""

import re
from pathlib import Path

from harness.miner import BUILD

DIST = BUILD / "dist"
DEB = r"adit_[\d.]+_amd64\.deb"
TARBALL = r"adit-[\d.]+-linux-x86_64\.tar\.gz"
HIVE = r"adit-[\d.]+\.tar\.gz"


def package(pattern: str) -> Path:
    found = [path for path in DIST.glob("*") if re.fullmatch(pattern, path.name)]
    assert len(found) == 1, f"{DIST} should hold one {pattern}; run 'make dist'"
    return found[0]
