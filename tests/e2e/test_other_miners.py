"""Lines in the form of the manuals of T-Rex, lolMiner, GMiner, Rigel, SRBMiner and miniZ."""

import json
import shlex
import urllib.request
from pathlib import Path

import pytest

from harness.certificate import Certificate
from harness.dag_pools import DagPool
from harness.equihash import EquihashPool
from harness.login_pools import QuantusPool
from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.ports import free_port, is_listening

HOST = "127.0.0.1"
TCP, SSL = f"stratum+tcp://{HOST}", f"stratum+ssl://{HOST}"

# A line, and of each of its pools the URL, the user, the algorithm and any other keys.
LINES = [
    (
        f"t-rex -a etchash -o stratum2+tcp://{HOST}:1 -u 0xAb12 -p x -w rig0 --no-watchdog",
        [(f"{TCP}:1", "0xAb12.rig0", "etchash", {"dialect": "ethereum_stratum"})],
    ),
    (
        f"./t-rex -a kawpow --coin xna -o {TCP}:1 -u Nb1.rig -p x -o {SSL}:2 -u Nb2.rig -p x",
        [(f"{TCP}:1", "Nb1.rig", "neurai", {"coin": "XNA"}), (f"{SSL}:2", "Nb2.rig", "neurai", {})],
    ),
    (
        f"lolMiner.exe --algo EQUI144_5 --pers BgoldPoW --pool {HOST}:1 --user Gf1.rig --tls on",
        [(f"{SSL}:1", "Gf1.rig", "equihash_144_5", {"personalization": "BgoldPoW"})],
    ),
    (
        f"./lolMiner --algo KARLSENV2 --pool {HOST}:1 --user karlsen:qq1 --pool {HOST}:2 --user karlsen:qq2",
        [(f"{TCP}:1", "karlsen:qq1", "karlsenhashv2", {}), (f"{TCP}:2", "karlsen:qq2", "karlsenhashv2", {})],
    ),
    (
        f"./lolMiner --coin ZER --pool {HOST} --port 1 --user t1a --devices ALL --longstats 120",
        [(f"{TCP}:1", "t1a", "equihash_192_7", {"personalization": "ZERO_PoW"})],
    ),
    (
        f"miner --algo eth --server {HOST}:1 --user 3Ls --proto stratum --ssl 1 --templimit 80 --pec 1",
        [(f"{SSL}:1", "3Ls", "ethash", {"dialect": "ethereum_stratum"})],
    ),
    (
        f"miner.exe --algo rvn --server {HOST} --port 1 --user R1.w --server {HOST} --port 2 --user R2.w",
        [(f"{TCP}:1", "R1.w", "kawpow", {}), (f"{TCP}:2", "R2.w", "kawpow", {})],
    ),
    (
        f"./rigel -a ethash --coin octa -o ethproxy+ssl://{HOST}:1 -u 0xAb12 -w my_rig --no-tui",
        [(f"{SSL}:1", "0xAb12.my_rig", "octaspace", {"dialect": "eth_proxy", "coin": "OCTA"})],
    ),
    (
        f"rigel.exe --algorithm xelishashv3 --url {TCP}:1 --username xel:a1 --log-file logs/miner.log",
        [(f"{TCP}:1", "xel:a1", "xelishash3", {})],
    ),
    (
        f"./SRBMiner-MULTI --disable-cpu --algorithm progpow_zano --pool {HOST}:1,{HOST}:2 --wallet Zx1,Zx2",
        [(f"{TCP}:1", "Zx1", "progpowz", {}), (f"{TCP}:2", "Zx2", "progpowz", {})],
    ),
    (
        f"./miniZ --url=ssl://t1a.rig@{HOST}:1 --par=192,7 --pers=ZcashPoW --gpu-line --extra",
        [(f"{SSL}:1", "t1a.rig", "equihash_192_7", {"personalization": "ZcashPoW"})],
    ),
    (
        f"-a ergo -o {TCP}:1 -u 9gp.rig -o1 {TCP}:2",
        [(f"{TCP}:1", "9gp.rig", "autolykos2", {}), (f"{TCP}:2", "9gp.rig", "autolykos2", {})],
    ),
]


def imported(tmp_path, *words, binary=RELEASE):
    """The effective config of what `adit import` prints, and its warnings."""
    result = run(binary, "import", "--", *words, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (tmp_path / "adit.toml").write_text(result.stdout)
    checked = run(RELEASE, "check", "--json", tmp_path / "adit.toml")
    assert checked.returncode == 0, checked.stderr + result.stdout
    return json.loads(checked.stdout), result.stderr


@pytest.fixture
def paste(stack):
    """Starts a miner on the CPU backend with a line."""

    def start(line, binary=RELEASE, **options):
        return stack.enter_context(Miner(binary, *shlex.split(line), "--backend", "cpu", **options))

    return start


def shown_by_ps(miner):
    return Path(f"/proc/{miner.process.pid}/cmdline").read_text()


@pytest.mark.parametrize(("line", "pools"), LINES, ids=[line.split()[0] for line, _ in LINES])
def test_a_line_becomes_a_config(line, pools, tmp_path):
    config, warnings = imported(tmp_path, *line.split())
    for pool, (url, user, algorithm, keys) in zip(config["pool"], pools, strict=True):
        assert pool.items() >= {"url": url, "user": user, "algo": algorithm, **keys}.items()
    assert "placeholder" not in warnings


def test_import_takes_a_line_in_quotes_and_says_what_it_leaves_out(tmp_path):
    line = f"""sudo ./t-rex -a kawpow -o {HOST}:1 -u YOUR_WALLET -w "my rig" -d 0 2 -i 20 --no-nvml
        --api-bind-http 0.0.0.0:4067 --temperature-limit 80 --log-path t-rex.log\r\n"""
    config, warnings = imported(tmp_path, line, binary=SANITIZED)
    assert (config["rig"]["name"], config["rig"]["devices"]) == ("my rig", ["0", "2"])
    assert (config["api"]["listen"], config["gpu"][0]["stop_temp_c"]) == ("0.0.0.0:4067", 80)
    named = [warning.split(": ")[1] for warning in warnings.splitlines()]
    assert named == ["--no-nvml", "--intensity", "--log-file", "-u"]
    assert [path.name for path in tmp_path.iterdir()] == ["adit.toml"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (f"-a ETCHASH -p {HOST}:1 -u me", "write --pool"),
        (f"import -- miner -a kawpow -s {HOST} -n 1 -u me", "write --server"),
        (f"-a kawpow -o {HOST}:1 -u me --mclock 1000", "memory_offset_mhz"),
        (f"import -- -a etchash -o {HOST}:1 -u me --dual-algo blake3 --pass2 s3cret", "dual mining"),
        (f"-a kawpow -o {HOST}:1 -u me --some-key s3cret --other=s3cret", "--some-key: unknown flag"),
        (f"--coin NEW1 -o {HOST}:1 -u me", "--coin: adit does not know the algorithm of NEW1"),
        (f"-a x11 -o {HOST}:1 -u me --log-file absent/log", "--log-file: cannot open absent/log"),
        ("--log-file ./rig.toml", "--log-file: is the config"),
        ("import -- -c rig.toml -w rig", "-c: import takes"),
    ],
)
def test_a_refused_line_says_what_to_write(line, complaint, tmp_path):
    (tmp_path / "rig.toml").write_text("[rig]\n")
    more = [] if line.startswith("import") else ["-c", "rig.toml", "--backend", "cpu", "--time-limit", 1]
    result = run(RELEASE, *line.split(), *more, cwd=tmp_path, timeout=60)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr and "s3cret" not in result.stderr
    assert (tmp_path / "rig.toml").read_text() == "[rig]\n"


def test_gminers_line_mines_at_its_backup_with_a_log_and_an_api(paste, start_pool, tmp_path):
    first, spare, port, log = (
        start_pool(accept_login=False),
        start_pool(),
        free_port(),
        tmp_path / "miner.log",
    )
    log.write_text("of the last run\n")
    miner = paste(
        f"""--algo SHA256 --server {HOST} --port {first.port} --user YOUR_WALLET --pass s3cret-1
        --server {HOST} --port {spare.port} --user two --pass=s3cret-2 --worker rig0 --devices 0 1
        --api {port} --logfile {log} --watchdog 0""",
        binary=SANITIZED,
    )
    miner.wait_until_mining(0, 1)
    assert first.requests[1]["params"] == ["YOUR_WALLET.rig0", "s3cret-1"]
    assert spare.requests[1]["params"] == ["two.rig0", "s3cret-2"]
    with urllib.request.urlopen(f"http://{HOST}:{port}/status", timeout=30) as answer:
        assert json.load(answer)["rig"] == "rig0"
    assert f"api.listen: serving on {HOST}:{port}" in miner.log
    assert "s3cret" not in shown_by_ps(miner)

    assert miner.stop() == 0
    wait_for(lambda: "stopped after" in log.read_text())
    earlier, *lines = log.read_text().splitlines()
    assert earlier == "of the last run" and len(lines) == len(miner.log.splitlines())
    assert "warning: --watchdog: has no effect here" in lines[0] and "s3cret" not in "".join(lines)
    assert any("-u: is a placeholder" in line for line in lines)


def test_minizs_line_mines(paste, stack):
    pool = stack.enter_context(EquihashPool())
    miner = paste(f"--url=t1a.rig:s3cret@{HOST}:{pool.port} --par=48,5 --pers=BgoldPoW --telemetry=0 --ocX")
    pool.wait_for_shares(1)
    assert pool.requests[1]["params"] == ["t1a.rig", "s3cret"] and "s3cret" not in shown_by_ps(miner)


def test_rigels_line_mines_in_the_dialect_of_its_scheme(paste, stack):
    pool = stack.enter_context(DagPool("eth_proxy"))
    paste(f"-a etchash -o ethproxy+tcp://{HOST}:{pool.port} -u 0xAb12 -w my_rig --no-tui")
    pool.wait_for_shares(1)
    assert (pool.requests[0]["method"], pool.requests[0]["worker"]) == ("eth_submitLogin", "my_rig")


def test_srbminers_line_mines_over_tls_and_so_does_its_config(paste, start_pool, tmp_path):
    certificate = Certificate(tmp_path, "pool")
    pool = start_pool(tls=certificate.context)
    line = f"""--disable-cpu --algorithm sha256d --pool {HOST}:{pool.port} --tls true
        --wallet me --password s3cret#!1"""
    miner = paste(line)
    miner.wait_for_log("set tls_ca_file or tls_pin")
    assert "s3cret" not in shown_by_ps(miner) and miner.stop() == 0 and pool.requests == []

    paste("", config=run(RELEASE, "import", "--", *line.split()).stdout + f'tls_pin = "{certificate.pin}"\n')
    pool.wait_for_shares(1)
    assert pool.requests[1]["params"] == ["me", "s3cret!1"]


def test_a_coin_alone_names_the_algorithm(paste, stack):
    pool, port = stack.enter_context(QuantusPool()), free_port()
    miner = paste(f"--coin quantus --pool {HOST}:{pool.port} --user qz1.rig --worker rig --apiport {port}")
    pool.wait_for_shares(1)
    assert pool.requests[0]["params"]["login"] == "qz1.rig" and is_listening(port)
    assert miner.card(0)["algo"] == "quantus"
