"""A wall clock of a miner's own, through libfaketime. It does not go with the sanitizers."""

import time
from datetime import datetime
from pathlib import Path

from harness.miner import run


class FakeClock:
    def __init__(self, folder: Path) -> None:
        self._offset = folder / "offset"
        self.jump("+0")
        self.environment = {
            "LD_PRELOAD": run(Path("g++"), "-print-file-name=faketime/libfaketimeMT.so.1").stdout.strip(),
            "FAKETIME_TIMESTAMP_FILE": str(self._offset),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }

    def jump(self, offset: str) -> None:
        """From the true time, as in "+400d"."""
        draft = self._offset.with_name("next")
        draft.write_text(offset)
        draft.replace(self._offset)

    def set(self, moment: datetime) -> None:
        self.jump(f"{moment.timestamp() - time.time():+.0f}")
