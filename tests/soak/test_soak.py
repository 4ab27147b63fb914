"""Random faults for SOAK_S seconds, in the order of SOAK_SEED. The pools refuse a bad or repeated share."""

import collections
import contextlib
import os
import random
import signal
import statistics
import time

from harness.chat import Service
from harness.miner import RELEASE, memory_kb, run, wait_for
from harness.nvml import Nvml
from harness.pool import Pool, difficulty_for
from harness.prices import listing, write_prices
from harness.rig import Rig, pool_section, public_copies

CARDS = (0, 1)
LIMITS = """
[network]
login_timeout_s = 2
reply_timeout_s = 2
failback_s = 1
[profit]
source = "coins.json"
switch = true
refresh_s = 1
measure_s = 1
stay_s = 1
[[gpu]]
stop_temp_c = 85
memory_offset_mhz = 1000
"""
WATCHDOG = "stall_s = 3\ncalm_s = 20\nretry_s = 2\nslow_percent = 1\nreset = true"
# The record of incidents and the allocator take a while to fill up.
ALLOWED_GROWTH_KB = 512


class Faults:
    """Each method but the private ones is a fault, and returns once it is over."""

    def __init__(self, rig, pools, chat, chance):
        self._rig, self._pools, self._chat, self._chance, self._nvml = rig, pools, chat, chance, rig.nvml
        self.new_prices()
        self.miner = rig.start(self._config(), "-d", "0,1", binary=RELEASE)

    def _config(self):
        pools = [
            pool_section(pool.url, f"pool {n}") + f'coin = "C{n}"\n' for n, pool in enumerate(self._pools)
        ]
        fans = f"fan_percent = {self._chance.randint(30, 100)}\n"
        alerts = f'[alerts]\ndiscord = "{self._chat.url}"\n'
        return self._rig.config("".join(self._chance.sample(pools, 2)) + alerts + LIMITS + fans, WATCHDOG)

    def _card(self):
        return self._chance.choice(CARDS)

    def _signal(self, pid, number):
        assert pid in self.miner.children()
        os.kill(pid, number)
        wait_for(lambda: pid not in self.miner.children())

    def _for_a_while(self):
        time.sleep(self._chance.uniform(0.5, 4))

    def kill_worker(self):
        self._signal(self.miner.card(self._card())["pid"], signal.SIGKILL)

    def freeze_worker(self):
        self._signal(self.miner.card(self._card())["pid"], signal.SIGSTOP)

    def kill_or_freeze_helper(self):
        # A killed helper stays listed, and in half an hour its id can go to another process.
        helper = wait_for(lambda: set(self._nvml.holders()) & set(self.miner.children())).pop()
        self._signal(helper, self._chance.choice([signal.SIGKILL, signal.SIGSTOP]))

    def xid(self):
        self._nvml.raise_xid(self._card(), self._chance.choice([13, 31, 43, 79, 119]))
        time.sleep(2)

    def heat(self):
        card = self._card()
        self._nvml.set(card, temp_c=90)
        self._for_a_while()
        self._nvml.set(card, temp_c=55)

    def lose_card(self):
        card = self._card()
        self._nvml.vanish(card)
        self._for_a_while()
        self._nvml.set(card, health="healthy")

    def hang_driver(self):
        self._nvml.hang("nvmlDeviceGetPowerUsage")
        self._for_a_while()
        self._nvml.fix("nvmlDeviceGetPowerUsage")

    def hang_up(self):
        for pool in self._pools:
            pool.hang_up()

    def misbehave(self):
        pool = self._chance.choice(self._pools)
        setting = self._chance.choice(["accept_login", "answer_login", "answer_shares", "accept_shares"])
        setattr(pool, setting, False)
        if "login" in setting:
            pool.hang_up()
        self._for_a_while()
        setattr(pool, setting, True)

    def garbage(self):
        for pool in self._pools:
            if pool.connections:
                pool.send_bytes(self._chance.randbytes(self._chance.choice([50, 300_000])) + b"\n")

    def flood_of_jobs(self):
        for pool in self._pools:
            for _ in range(300 if pool.connections else 0):
                pool.notify(clean=self._chance.random() < 0.5, work=self._chance.randrange(3))

    def pause(self):
        assert self.miner.command("pause").returncode == 0
        self._for_a_while()
        assert self.miner.command("resume").returncode == 0

    def new_prices(self):
        pays = [self._chance.choice([1e-14, 2e-14, 4e-14, 0]) for _ in self._pools]
        write_prices(self._rig.folder / "coins.json", *(listing(f"C{n}", pay) for n, pay in enumerate(pays)))
        self._for_a_while()

    def edit(self):
        flags = ["-c", self.miner.config, "--socket", self.miner.socket]
        assert run(RELEASE, "apply", "-", *flags, input="[[pool]]").returncode == 2
        assert run(RELEASE, "apply", "-", *flags, input=self._config()).returncode == 0


def footprint(pid):
    def count(folder):
        return len(os.listdir(f"/proc/{pid}/{folder}"))

    return {"kB": memory_kb(pid, "Anonymous"), "descriptors": count("fd"), "threads": count("task")}


def test_random_faults_leave_memory_and_descriptors_flat():
    chance = random.Random(int(os.environ.get("SOAK_SEED", 1)))
    names = [name for name in vars(Faults) if not name.startswith("_")]
    counts = collections.Counter()
    samples = []
    with contextlib.ExitStack() as stack:
        pools = [
            stack.enter_context(Pool(difficulty=difficulty_for(2000), extranonce1=prefix))
            for prefix in ("aa", "bb")
        ]
        binaries = stack.enter_context(public_copies(RELEASE))
        rig = stack.enter_context(Rig(stack.enter_context(Nvml(2)), binaries))
        chat = stack.enter_context(Service("discord"))
        faults = Faults(rig, pools, chat, chance)
        miner = faults.miner
        miner.wait_until_mining(*CARDS)
        end = time.monotonic() + float(os.environ["SOAK_S"])
        while time.monotonic() < end:
            name = chance.choice(names)
            counts[name] += 1
            getattr(faults, name)()
            # Pools that have failed again and again are tried after a longer wait.
            miner.wait_until_mining(*CARDS, seconds=90)
            samples.append(footprint(miner.process.pid))
        print(f"\n{counts.total()} faults: {dict(counts)}; {sum(len(pool.shares) for pool in pools)} shares")
        print(f"{miner.log.count(': chose ')} choices of a coin, {len(chat.messages)} alerts")

    quarter = len(samples) // 4
    for measure, allowed in [("kB", ALLOWED_GROWTH_KB), ("descriptors", 2), ("threads", 1)]:
        medians = [
            statistics.median(sample[measure] for sample in samples[n * quarter : (n + 1) * quarter])
            for n in range(4)
        ]
        print(f"the supervisor's {measure}, by quarter: {medians}")
        assert medians[3] <= medians[1] + allowed
