"""KawPow and Etchash need a process and shared memory for the light cache, which the sandbox must allow."""

from harness.dag_pools import DagPool
from harness.rig_network import POOL
from harness.rig_owner import config_for


def test_it_mines_both_and_across_a_change_of_epoch(new_vm):
    with DagPool("kawpow", host=POOL) as kawpow, DagPool("eth_proxy", host=POOL) as etchash, new_vm() as vm:
        vm.stick.write("adit.toml", config_for(kawpow).encode())
        vm.power_on()
        vm.wait_for_shares(kawpow)
        next_epoch = kawpow.move_to(7500)
        vm.wait_for(lambda: kawpow.shares[-1].job is next_epoch)

        vm.wait_for_ssh()
        vm.ssh("adit apply -", input=config_for(etchash))
        vm.wait_for_shares(etchash)
        for pool in (kawpow, etchash):
            assert pool.faults == []
            pool.check_share(pool.shares[-1])
