"""A rig's files and stand-in cards, on which unprivileged miners come and go."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.miner import SANITIZED, Miner
from harness.nvml import Nvml

NOBODY = 65534
UNPRIVILEGED = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def pool_section(url: str, name: str = "main", algo: str = "sha256d") -> str:
    return f'[[pool]]\nname = "{name}"\nurl = "{url}"\nuser = "wallet"\nalgo = "{algo}"\n'


@contextlib.contextmanager
def public_copies(*binaries: Path) -> Iterator[dict[Path, Path]]:
    """The build folder may be closed to other users."""
    with tempfile.TemporaryDirectory(prefix="adit-") as folder:
        os.chmod(folder, 0o755)
        yield {binary: Path(shutil.copy(binary, f"{folder}/{n}")) for n, binary in enumerate(binaries)}


class Rig:
    def __init__(self, nvml: Nvml, binaries: dict[Path, Path]) -> None:
        self.nvml = nvml
        self._binaries = binaries
        self._stack = contextlib.ExitStack()
        self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="adit-")))
        self.state = self.folder / "state"
        if UNPRIVILEGED:
            os.chown(self.folder, NOBODY, NOBODY)

    def __enter__(self) -> "Rig":
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)

    def config(self, sections: str, watchdog: str = "") -> str:
        """Always with harmless commands for reset and reboot."""
        return f"{sections}\n[watchdog]\n{self.nvml.harmless_commands}{watchdog}\n"

    def store(self, files: dict[str, str]) -> None:
        """Fills the state folder, as an earlier miner would have."""
        self.state.mkdir()
        for name, text in files.items():
            (self.state / name).write_text(text)
        for path in [self.state, *self.state.iterdir()] if UNPRIVILEGED else []:
            os.chown(path, NOBODY, NOBODY)

    def start(
        self,
        config: str | None,
        *flags: Any,
        binary: Path = SANITIZED,
        env: dict | None = None,
        **options: Any,
    ) -> Miner:
        """With no config, on the file as it is."""
        miner = Miner(
            self._binaries[binary],
            "--backend",
            "cpu",
            *flags,
            config=config,
            folder=self.folder,
            cwd="/",
            env={**os.environ, **self.nvml.environment, **(env or {})},
            **UNPRIVILEGED,
            **options,
        )
        return self._stack.enter_context(miner)
