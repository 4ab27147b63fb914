"""What a rig of twelve stand-in cards writes to its stick, with charts and kWh, in WEAR_S seconds."""

import json
import os
import subprocess
import time

from harness.nvml import Nvml
from harness.rig_owner import config_for
from harness.stick import logged_writes

# Two of the periods of 15 minutes, and three of those of 10.
SECONDS = int(os.environ.get("WEAR_S", 1800))
DAY_S = 86400
# A day of twelve cards' charts once they have filled, from docs/monitoring.md. A new rig's are nearly empty.
FULL_CHARTS = 3_000_000
# The smallest stick that fits, with the 300 cycles of the poorest flash, over five years.
ERASED_A_DAY = 4e9 * 300 / (5 * 365)
# Assumed: for small writes, a stick's controller erases far more than it is given.
AMPLIFICATION = 10

ADD_CARDS = """set -e
mkdir -p /run/cards && tar -xp -C /run/cards
for unit in adit adit-helper; do
    mkdir -p /run/systemd/system/$unit.service.d
    printf '%s\\n' '[Service]' ReadWritePaths=/run/cards \\
        'Environment=ADIT_NVML=/run/cards/libnvml-stand-in.so NVML_STAND_IN=/run/cards' \\
        >/run/systemd/system/$unit.service.d/cards.conf
done
mount -o remount,exec /run
systemctl daemon-reload && systemctl restart adit-helper adit
"""


def test_a_cheap_stick_lasts_five_years(vm, pool, tmp_path):
    config = config_for(pool).replace("[api]", '[api]\nlisten = "4067"')
    config = config.replace("[rig]", f"[power]\nprice_per_kwh = 0.15\n[rig]\ndevices = {list(range(12))}")
    vm.stick.write("adit.toml", config.encode())
    vm.power_on(drive=vm.stick.logged_to(tmp_path / "writes"))
    vm.wait_for_shares(pool)
    vm.wait_for_ssh()
    vm.ssh("systemctl stop adit")
    with (
        Nvml(cards=12) as nvml,
        subprocess.Popen(["tar", "-c", "-C", nvml.folder, "."], stdout=subprocess.PIPE) as cards,
    ):
        vm.ssh(ADD_CARDS, stdin=cards.stdout)

    def devices():
        return json.loads(vm.ssh("adit status --json"))["devices"]

    vm.wait_for(lambda: [each["state"] for each in devices() if each["watts"]] == ["mining"] * 12, period=10)
    vm.mine_gently()
    workers = [each["pid"] for each in devices()]
    # Until the boot report has settled.
    time.sleep(150)
    vm.ssh("sync")
    skipped, shares = len(list(logged_writes(tmp_path / "writes"))), len(pool.shares)
    time.sleep(SECONDS)
    vm.ssh("sync")
    writes = list(logged_writes(tmp_path / "writes"))[skipped:]

    assert [each["pid"] for each in devices()] == workers and len(pool.shares) > shares + SECONDS / 60
    assert {"energy", "history-recent"} <= set(vm.ssh("ls /var/lib/adit").split())
    assert all(offset in vm.stick.partition(7) for offset, _ in writes)
    a_day = sum(len(content) for _, content in writes) * DAY_S / SECONDS
    print(f"In {SECONDS} s, with {len(pool.shares) - shares} shares. A day: {a_day / 1e6:.1f} MB", end=" ")
    print(f"in {len(writes) * DAY_S / SECONDS:.0f} writes.")
    assert (a_day + FULL_CHARTS) * AMPLIFICATION <= ERASED_A_DAY
