"""Switching and resting on a real card, by its own rates and watts. The config sets nothing on the card."""

import contextlib

from pytest import approx

from harness.ergo import ErgoPool
from harness.miner import RELEASE, Miner, wait_for
from harness.pool import Pool, difficulty_for
from harness.prices import listing, write_prices
from harness.progpow_pools import progpow_pool
from harness.rig import pool_section


def test_a_card_is_measured_on_each_coin_follows_the_prices_and_rests(tmp_path):
    prices = tmp_path / "coins.json"

    def quote(**pays):
        names = {"ERG": "Autolykos", "FIRO": "FiroPow", "DGB": "SHA-256"}
        write_prices(prices, *(listing(tag, pays.get(tag, 1e-20), name) for tag, name in names.items()))
        # The prices jump, which only a reload vouches for.
        assert miner.command("reload").returncode == 0

    def wait_for_choice(text):
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: text in miner.card()["choice"], 90)
        assert text in miner.card()["choice"], miner.log

    with (
        ErgoPool(hashes_per_share=2e8, height=500_000) as ergo,
        progpow_pool("firopow", hashes_per_share=2e7) as firo,
        Pool(difficulty=difficulty_for(2e9)) as digibyte,
    ):
        coins = [(ergo, "ERG", "autolykos2"), (firo, "FIRO", "firopow"), (digibyte, "DGB", "sha256d")]
        config = "".join(f'{pool_section(pool.url, tag, algo)}coin = "{tag}"\n' for pool, tag, algo in coins)
        config += f'[power]\nprice_per_kwh = 0.1\n[profit]\nsource = "{prices}"\nbtc_price = 1e5\n'
        config += "switch = true\npause_at_loss = true\nmeasure_s = 3\nstay_s = 1\n"
        with Miner(RELEASE, "-d", 0, config=config) as miner:
            quote(FIRO=9e-13)
            wait_for_choice("chose FIRO")
            assert all(f"measuring {tag} at" in miner.log for _, tag, _ in coins)
            firo.wait_for_shares(2)
            card = wait_for(lambda: (now := miner.card())["algo"] == "firopow" and now["rate"] and now)
            assert card["money"]["profit_per_day"] == approx(card["rate"] * 9e-8 - card["watts"] * 0.0024)

            quote(ERG=2e-13)
            wait_for_choice("chose ERG")
            ergo.wait_for_shares(2)
            quote()
            wait_for_choice("resting")
            card = wait_for(lambda: (now := miner.card())["paused_by"] == "loss" and now)
            assert card["energy_kwh"] > 0 and (card["wrong"], card["restarts"]) == (0, 0)
            print(miner.log)
