"""Iron Fish and Karlsen on the CPU backend. One miner does it all, since its light cache takes seconds."""

from harness.fishhash_pools import IronFishPool, KarlsenPool
from harness.miner import RELEASE, Miner, wait_for


def test_mines_iron_fish_through_bad_jobs_and_a_pause_and_then_karlsen_with_the_same_dataset():
    with IronFishPool(hashes_per_share=4) as iron_fish, KarlsenPool(hashes_per_share=4) as karlsen:
        config = "".join(
            f'[[pool]]\nurl = "{pool.url}"\nuser = "wallet.rig"\nalgo = "{pool.algorithm}"\n'
            for pool in (iron_fish, karlsen)
        )
        with Miner(RELEASE, "--backend", "cpu", "-d", 0, config=config) as miner:
            wait_for(lambda: iron_fish.shares, 120)
            login = iron_fish.requests[0]["body"]
            assert (login["publicAddress"], login["name"]) == ("wallet", "rig")

            iron_fish.say("mining.notify", miningRequestId=99, header="00" * 80)
            miner.wait_for_log("ignored a job whose header is not 180 bytes of hex")
            iron_fish.wait_for_shares(2, iron_fish.new_block())

            iron_fish.say("mining.wait_for_work")
            miner.wait_for_log("it has no work for now")
            wait_for(lambda: miner.card()["state"] == "idle")
            iron_fish.wait_for_shares(2, iron_fish.new_block())
            assert (iron_fish.connections, karlsen.connections) == (1, 0)

            iron_fish.close()
            karlsen.wait_for_shares(2)
            karlsen.call("mining.notify", "99", [1, 2, 3, 2**64], 5)
            miner.wait_for_log("ignored a job whose hash is not four whole numbers below 2^64")
            karlsen.wait_for_shares(2, karlsen.new_block())

            status = miner.status()
            assert status["wrong"] == 0 and status["rejected"] <= iron_fish.stale
            assert miner.log.count("waiting for the light cache of FishHash") == 1
            assert miner.log.count("building the dataset of FishHash") == 1
