"""What the owner of a rig types: its config, and the commands that make an update."""

import subprocess
from pathlib import Path

from harness.miner import BUILD, ROOT
from harness.pool import Pool
from harness.rig_network import POOL_NAME


def config_for(pool: Pool, user: str = "wallet.{rig}") -> str:
    """The stick's own example, filled in, on the CPU backend."""
    text = (ROOT / "image/stick/adit.toml").read_text()
    for old, new in [
        ('url = ""', f'url = "stratum+tcp://{POOL_NAME}:{pool.port}"'),
        ('user = ""', f'user = "{user}"'),
        ('algo = ""', f'algo = "{pool.algorithm}"'),
        ("[rig]", '[rig]\nbackend = "cpu"'),
    ]:
        assert old in text
        text = text.replace(old, new)
    return text


def make(target: str, **variables: object) -> None:
    settings = [f"{name}={value}" for name, value in variables.items()]
    subprocess.run(["make", target, *settings], cwd=ROOT, check=True)


def sign(slot: Path, keys: Path, bundle: Path) -> Path:
    """For a slot that `make bundle` would not make."""
    command = ["image/build/bundle.sh", BUILD / "image/tools.tar", slot, keys, bundle]
    subprocess.run(command, cwd=ROOT, check=True)
    return bundle
