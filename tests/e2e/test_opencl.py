"""The OpenCL backend from pool to share: on PoCL, and on made-up cards whose runtime fails on request."""

import json
import os

import pytest

from harness.dag_pools import DagPool
from harness.equihash import EquihashPool
from harness.login_pools import QuantusPool
from harness.miner import RELEASE, SANITIZED, Miner, run, wait_for
from harness.opencl import (
    INTEL,
    NVIDIA,
    PROCESSOR,
    ROCM,
    RUSTICL,
    StandIn,
    needs_pocl,
    runtime_environment,
)
from harness.ports import free_port
from harness.progpow_pools import progpow_pool
from harness.rig import pool_section
from harness.sysfs import AMD, Sysfs

pytestmark = needs_pocl

TOO_SMALL = "meowpow needs 9685 MB of card memory for the dataset of epoch 266, and the card has 8192 MB"
SMALL = "equihash_48_5"
# What tells the two variants of its program apart.
FIRST, SECOND = "#define GROUP 64U", "#define GROUP 32U"
# PoCL may have to compile, beside three other tests.
PATIENCE = 240


@pytest.fixture
def runtime(stack):
    return stack.enter_context(StandIn())


@pytest.fixture
def card(runtime):
    return runtime.add(ROCM, "0000:03:00.0")


@pytest.fixture
def pool(stack):
    return stack.enter_context(EquihashPool(port=free_port()))


@pytest.fixture
def start(stack, runtime, pool, tmp_path):
    def start_miner(more=""):
        config = pool_section(pool.url, algo=SMALL) + 'personalization = "BgoldPoW"\n' + more
        return stack.enter_context(Miner(SANITIZED, config=config, folder=tmp_path, env=runtime.env))

    return start_miner


def mined(miner):
    wait_for(lambda: miner.status()["devices"])
    card = miner.wait_until_mining(miner.status()["devices"][0]["index"], seconds=PATIENCE)[0]
    assert card["wrong"] == 0
    return card


def logged(miner, text):
    wait_for(lambda: text in miner.log or miner.process.poll() is not None, PATIENCE)
    assert text in miner.log


def listed(runtime, *flags, **environment):
    result = run(SANITIZED, "devices", *flags, env=runtime.env | environment)
    return [line for line in result.stdout.splitlines() if "CPU backend" not in line]


def bench(runtime):
    return run(SANITIZED, "bench", "-a", SMALL, "--seconds", 0.2, "--json", env=runtime.env)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["equihash_96_5", "quantus"])
def test_a_pool_accepts_shares_from_pocl(algorithm, tmp_path):
    pool = QuantusPool() if algorithm == "quantus" else EquihashPool(96, 5, solutions_per_share=2)
    flags = ["--backend", "opencl", "-a", algorithm, "-o", pool.url, "-u", "me"]
    flags += ["--pers", "BgoldPoW"] * (algorithm != "quantus")
    with pool, Miner(SANITIZED, *flags, env=os.environ | runtime_environment(tmp_path)) as miner:
        mined(miner)
        pool.wait_for_shares(3)
        assert miner.status()["rejected"] == 0


def test_the_demo_takes_an_algorithm_that_the_card_has(runtime, card):
    result = run(SANITIZED, "demo", "--shares-limit", 3, env=runtime.env, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("quantus at ")


def test_a_card_that_two_runtimes_list_is_listed_once_under_its_makers(runtime):
    runtime.add(RUSTICL, "0000:83:00.0")
    runtime.add(RUSTICL)
    runtime.add(ROCM, "0000:83:00.0")
    runtime.add(RUSTICL, "0000:84:00.0")
    first, second = listed(runtime)
    assert "0000:83:00.0" in first and ROCM.platform in first
    assert "0000:84:00.0" in second and RUSTICL.platform in second


def test_an_nvidia_card_is_listed_only_under_the_backends_name(runtime):
    runtime.add(NVIDIA, "0000:01:00.0")
    assert listed(runtime) == []
    assert NVIDIA.name in listed(runtime, "--backend", "opencl")[0]


def test_a_cpu_runtime_is_listed_only_by_the_backends_name_and_without_a_card(runtime):
    runtime.add(PROCESSOR)
    assert listed(runtime) == []
    assert PROCESSOR.name in listed(runtime, "--backend", "opencl")[0]
    with Sysfs() as sysfs:
        sysfs.add_card("0000:03:00.0", AMD, 0x73BF)
        assert listed(runtime, "--backend", "opencl", **sysfs.environment) == []
    runtime.add(INTEL, "0000:03:00.0")
    assert [INTEL.name in line for line in listed(runtime, "--backend", "opencl")] == [True]


def test_an_integrated_gpu_mines_only_if_named(runtime, start):
    runtime.add(ROCM, "0000:05:00.0", integrated=True)
    runtime.add(ROCM, "0000:06:00.0")
    for keys, address in [("", "0000:06:00.0"), ('[rig]\ndevices = ["0000:05:00.0"]', "0000:05:00.0")]:
        miner = start(keys)
        mined(miner)
        assert [card["pci"] for card in miner.status()["devices"]] == [address]
        miner.stop()


def test_a_second_start_neither_compiles_nor_times(runtime, card, start):
    first = start()
    mined(first)
    first.stop()
    assert "uses its group-" in first.log
    assert (runtime.calls("compile"), runtime.calls("load")) == (2, 0)
    second = start()
    mined(second)
    assert "timing" not in second.log
    assert (runtime.calls("compile"), runtime.calls("load")) == (2, 1)


def test_what_a_runtime_prints_breaks_no_report(runtime, card):
    (runtime.folder / "chatty").touch()
    result = bench(runtime)
    assert [row["wrong"] for row in json.loads(result.stdout)] == [0]
    assert "a runtime may print what it likes" in result.stderr


def test_two_cards_of_one_model_share_their_programs(runtime, card):
    runtime.add(ROCM, "0000:04:00.0")
    assert len(json.loads(bench(runtime).stdout)) == 2
    assert (runtime.calls("compile"), runtime.calls("load")) == (2, 2)


def test_a_stored_program_that_the_runtime_refuses_is_built_again(runtime, card):
    assert bench(runtime).returncode == 0
    card.fail("refused_binary")
    assert bench(runtime).returncode == 0
    assert runtime.calls("compile") == 4


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("failed_build", "its OpenCL runtime failed to build"), ("idle_kernel", "it gave no solution")],
)
def test_a_variant_that_fails_is_named_and_another_mines(card, start, fault, reason):
    card.fail(fault, FIRST)
    miner = start()
    assert mined(miner)["restarts"] == 0
    assert f"will not use its group-64 kernel: {reason}" in miner.log
    assert "uses its group-32 kernel" in miner.log


def test_a_variant_that_crashes_the_compiler_is_passed_over(card, start):
    card.fail("crashing_build", FIRST)
    assert mined(start())["restarts"] == 1


def test_a_long_build_is_no_stall(card, start):
    card.fail("slow_build", SECOND)
    miner = start("[watchdog]\nstall_s = 2")
    logged(miner, "preparing its kernels")
    with pytest.raises(TimeoutError):
        wait_for(lambda: miner.status()["devices"][0]["restarts"], 4)
    card.mend("slow_build")
    mined(miner)


def test_a_new_job_during_a_build_does_not_hold_up_the_dataset(stack, runtime, card):
    card.fail("slow_build")
    pool = stack.enter_context(DagPool("kawpow"))
    miner = stack.enter_context(Miner(RELEASE, "-a", "kawpow", "-o", pool.url, "-u", "me", env=runtime.env))
    logged(miner, "preparing its kernels")
    pool.move_to(1)
    pool.call("client.show_message", "after the job")
    logged(miner, "after the job")
    card.mend("slow_build")
    wait_for(lambda: "building the dataset" in miner.status()["devices"][0]["preparing"], PATIENCE)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("failed_build", "<source>:7: error: made-up ?[31mfailure\n"),
        ("refused_buffer", "of card memory, and its runtime refuses a buffer of 1 MB"),
        ("refused_launch", "the card has too little free memory"),
        ("idle_kernel", "it gave no solution in a trial"),
    ],
)
def test_a_card_that_cannot_work_says_why(runtime, card, fault, complaint):
    card.fail(fault)
    result = bench(runtime)
    assert result.returncode == 1
    assert complaint in result.stderr


def test_a_card_too_small_for_one_pool_mines_at_the_next(stack, runtime, pool):
    runtime.add(ROCM, "0000:03:00.0", memory_mib=2048)
    large = stack.enter_context(EquihashPool(192, 7, port=free_port()))
    letters = 'personalization = "BgoldPoW"\n'
    config = (
        pool_section(large.url, "large", "equihash_192_7")
        + letters
        + pool_section(pool.url, algo=SMALL)
        + letters
    )
    miner = stack.enter_context(Miner(SANITIZED, config=config, env=runtime.env))
    mined(miner)
    assert " MB of card memory, and the card has 2048 MB" in miner.log


def test_a_card_too_small_for_a_dataset_says_so_before_it_tries(stack, runtime, pool):
    runtime.add(ROCM, "0000:03:00.0", memory_mib=8192)
    large = stack.enter_context(progpow_pool("meowpow", height=2_000_000, seed="11" * 32))
    config = pool_section(large.url, "large", "meowpow") + pool_section(pool.url, algo=SMALL)
    miner = stack.enter_context(
        Miner(SANITIZED, config=config + 'personalization = "BgoldPoW"\n', env=runtime.env)
    )
    assert mined(miner)["restarts"] == 0
    assert f"{TOO_SMALL}; leaving that pool to the other cards" in miner.log
    assert "light cache" not in miner.log
    assert any("cannot mine at" in notice and "large" in notice for notice in miner.status()["notices"])


def test_a_card_too_small_for_its_only_pool_ends_the_run(runtime, tmp_path):
    runtime.add(ROCM, "0000:03:00.0", memory_mib=8192)
    with progpow_pool("meowpow", height=2_000_000, seed="11" * 32) as pool:
        (tmp_path / "adit.toml").write_text(pool_section(pool.url, algo="meowpow"))
        result = run(
            SANITIZED, "-c", tmp_path / "adit.toml", "--socket", tmp_path / "socket", env=runtime.env
        )
    assert result.returncode == 1 and TOO_SMALL in result.stderr, result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("lost_device", "failed to finish a batch: CL_OUT_OF_RESOURCES"),
        ("endless_event", "it did not finish a batch in 20 s"),
    ],
)
def test_a_card_that_fails_while_it_mines_is_restarted(card, start, fault, complaint):
    miner = start()
    mined(miner)
    card.fail(fault)
    logged(miner, complaint)
    card.mend(fault)
    assert mined(miner)["restarts"] >= 1
    assert any(complaint in json.dumps(incident) for incident in miner.incidents())


def test_a_card_that_is_gone_mines_again_when_it_is_back(card, start):
    miner = start()
    mined(miner)
    card.fail("gone")
    card.fail("lost_device")
    logged(miner, "the card is gone")
    card.mend("lost_device")
    card.mend("gone")
    mined(miner)
