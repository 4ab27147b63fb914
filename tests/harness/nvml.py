"""Cards that do not exist, behind the library that tests/nvml/stand_in.cpp builds.

Each takes 100 to 350 W (250 by default), a core clock of 210 to 2100 MHz, a core offset of -1000 to 1000, a
memory offset of -2000 to 6000, and 30 to 100 percent on its two fans.
"""

import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from harness.miner import BUILD, is_running

LIBRARY = BUILD / "libnvml-stand-in.so"
NOT_SUPPORTED = 3
NO_PERMISSION = 4
FUNCTION_NOT_FOUND = 13
UNKNOWN_ERROR = 999
SETTERS = [
    "nvmlDeviceSetPowerManagementLimit",
    "nvmlDeviceSetGpuLockedClocks",
    "nvmlDeviceResetGpuLockedClocks",
    "nvmlDeviceSetMemoryLockedClocks",
    "nvmlDeviceResetMemoryLockedClocks",
    "nvmlDeviceSetClockOffsets",
    "nvmlDeviceSetGpcClkVfOffset",
    "nvmlDeviceSetMemClkVfOffset",
    "nvmlDeviceSetFanSpeed_v2",
    "nvmlDeviceSetDefaultFanSpeed_v2",
    "nvmlDeviceSetFanControlPolicy",
]

# Like the real one, a reset fails while a process has the driver open, and wipes the card's settings.
RECOVERY_SCRIPT = """
cd "$(dirname "$0")" || exit 1
ln -s "$1 $ADIT_GPU_PCI" "cures/$(ls cures | wc -l)"
[ "$1" = reset ] || exit 0
for pid in $(ls holders); do
    if grep -qs '^State:.[^Z]' "/proc/$pid/status"; then echo "the card is in use" && exit 1; fi
done
cd "cards/$ADIT_GPU_PCI" || exit 1
case $(readlink health) in lost | vanished) echo "no such card" && exit 1 ;; esac
rm -f set/* health recovery_action
"""


class Call(NamedTuple):
    card: int
    name: str
    arguments: tuple[int, ...]


class Nvml:
    """Any user can use it. Cards are numbered in PCI order, and a card of None means all."""

    def __init__(self, cards: int = 1) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="adit-nvml-")
        self.folder = Path(self._temporary.name)
        self.pci = [f"0000:{card + 9:02x}:00.0" for card in range(cards)]
        self.uuid = [f"GPU-5eed0000-0000-0000-0000-{card:012x}" for card in range(cards)]
        shared = ["calls", "cures", "faults", "hanging", "holders"]
        for name in shared + [
            f"cards/{pci}/{part}" for pci in self.pci for part in ("faults", "set", "xids")
        ]:
            (self.folder / name).mkdir(parents=True)
        for folder, _, _ in os.walk(self.folder):
            os.chmod(folder, 0o777)
        for card in range(cards):
            self.set(card, name="Stand-in GeForce", uuid=self.uuid[card], temp_c=55, watts=120)

        # A copy, since the build folder may be closed to the miner's user.
        library = Path(shutil.copy(LIBRARY, self.folder))
        script = self.folder / "cure.sh"
        script.write_text(RECOVERY_SCRIPT)
        for file in (library, script):
            file.chmod(0o644)
        self.environment = {"ADIT_NVML": str(library), "NVML_STAND_IN": str(self.folder)}
        self.reset_command = f"sh {script} reset"
        self.reboot_command = f"sh {script} reboot"
        # For [watchdog]. They turn nothing on.
        self.harmless_commands = (
            f'reset_command = "{self.reset_command}"\nreboot_command = "{self.reboot_command}"\n'
        )

    def __enter__(self) -> "Nvml":
        return self

    def __exit__(self, *_: object) -> None:
        self._temporary.cleanup()

    def set(self, card: int, **values: Any) -> None:
        """temp_c, memory_temp_c (-1 for none), slowdown_temp_c, watts, slowed, name, recovery_action, and
        health: healthy, needs_reset or lost."""
        for name, value in values.items():
            self._put(self._card(card) / name, int(value) if isinstance(value, bool) else value)

    def vanish(self, card: int) -> None:
        """It is lost, and no longer counted. A health of "healthy" brings it back."""
        self.set(card, health="vanished")

    def raise_xid(self, card: int, xid: int) -> None:
        self._put(self._card(card) / "xids" / f"{time.monotonic_ns():020}", xid)

    def hang(self, call: str, card: int | None = None) -> None:
        """Until `fix`. Unlike a real hang, SIGKILL ends it."""
        self._put(self._card(card) / "faults" / call, "hang")

    def fail(self, call: str, error: int, card: int | None = None) -> None:
        self._put(self._card(card) / "faults" / call, error)

    def fix(self, call: str, card: int | None = None) -> None:
        (self._card(card) / "faults" / call).unlink()

    def hide_temperature(self, card: int, hidden: bool = True) -> None:
        for call in ["nvmlDeviceGetTemperatureV", "nvmlDeviceGetTemperature"]:
            self.fail(call, UNKNOWN_ERROR, card) if hidden else self.fix(call, card)

    def deny_setters(self) -> None:
        """As the driver does to all but root."""
        for call in SETTERS:
            self.fail(call, NO_PERMISSION)

    def settings(self, card: int) -> dict[str, Any]:
        """What differs from the card's own, by the config's keys. Fans that disagree come as a tuple."""
        values: dict[str, Any] = {
            name: int(text) for name, text in self._links(self._card(card) / "set").items()
        }
        if "power_limit_mw" in values:
            values["power_limit_w"] = values.pop("power_limit_mw") / 1000
        fans = (values.pop("fan0", None), values.pop("fan1", None))
        if fans != (None, None):
            values["fan_percent"] = fans[0] if fans[0] == fans[1] else fans
        return values

    def calls(self) -> list[Call]:
        """Every call of a setter in order, also those that failed."""
        return [
            Call(self.pci.index(pci), name, tuple(map(int, arguments)))
            for pci, name, *arguments in self._numbered("calls")
        ]

    def recoveries(self) -> list[tuple[str, ...]]:
        """Each run of the harmless commands, as ("reset", PCI) or ("reboot",)."""
        return [tuple(words) for words in self._numbered("cures")]

    def hanging(self) -> list[str]:
        """The calls that hang now, once for each thread."""
        threads = self._links(self.folder / "hanging")
        return [call for thread, call in threads.items() if is_running(int(thread.split("-")[0]))]

    def holders(self) -> list[int]:
        """The processes that have the driver open."""
        return [int(pid) for pid in self._links(self.folder / "holders") if is_running(int(pid))]

    def _card(self, card: int | None) -> Path:
        return self.folder if card is None else self.folder / "cards" / self.pci[card]

    def _put(self, link: Path, value: Any) -> None:
        draft = self.folder / "draft"
        draft.symlink_to(str(value))
        draft.replace(link)

    def _numbered(self, name: str) -> list[list[str]]:
        links = self._links(self.folder / name)
        return [links[number].split() for number in sorted(links, key=int)]

    @staticmethod
    def _links(folder: Path) -> dict[str, str]:
        links = {}
        for link in folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                links[link.name] = os.readlink(link)
        return links
